from typing import Annotated
from uuid import UUID

from fastapi import Depends, Path, Query

from memorist.engine.memories import Address
from memorist.models.fields import Id
from memorist.models.inputs import AddRequest
from memorist.models.memories import (
    CompressRequest,
    History,
    Memory,
    MemoryList,
    MemoryPage,
    PutReply,
    PutRequest,
    ReinforceRequest,
    RestoreRequest,
    UpdateRequest,
)
from memorist.models.problems import Cause
from memorist.models.reads import Count, CountRequest, ListRequest, Lookup, LookupRequest, SearchRequest
from memorist.models.runs import RunReceipt
from memorist.models.traces import DryRun
from memorist.server.routes.common import Read, TryOut, Write, can_fail_with, router_for

router = router_for("Memories", "/v1/memories")

SCOPED = (
    Cause.MISSING_SCOPE,
    Cause.UNKNOWN_PROPERTY,
    Cause.CONFLICTING_FIELDS,
    Cause.UNKNOWN_GROUP,
    Cause.UNKNOWN_TOPIC,
)
FILTERED = (*SCOPED, Cause.INVALID_FILTER)
ADDING = (*SCOPED, Cause.ONE_INPUT_TYPE, Cause.EMPTY_CONTENT, Cause.NO_ENTRY_STEP)
ADDRESSED = (Cause.MISSING_SCOPE, Cause.INVALID_ID, Cause.MEMORY_NOT_FOUND, Cause.UNKNOWN_GROUP)
STORES_TEXT = (Cause.EMPTY_CONTENT, Cause.VERSION_CONFLICT, Cause.GONE, Cause.EMBEDDER_FAILED)


async def _address(
    memory_id: Annotated[UUID, Path(alias="id", description="The memory's id.")],
    user_id: Annotated[Id | None, Query(description="Its user, if its topic is scoped by user.")] = None,
    group: Annotated[str | None, Query(description="Its group. Default: `default`.")] = None,
) -> Address:
    return Address(str(memory_id), user_id, group)


OneMemory = Annotated[Address, Depends(_address)]


@router.post(
    "",
    openapi_extra=can_fail_with(*ADDING, Cause.GONE, Cause.BACKLOG_FULL),
)
async def add_memories(request: AddRequest, call: Write) -> RunReceipt:
    """Hand text, chat messages or facts to the group's pipeline, which decides what to remember.

    The input is on disk when the reply comes, and a run then processes it in the background.
    Check `status` and go on: an application need not wait for the run.
    """
    return await call(call.engine.runs.add, request)


@router.post("/dry-run", openapi_extra=can_fail_with(*ADDING, Cause.MODEL_FAILED, Cause.EMBEDDER_FAILED))
async def dry_run(request: AddRequest, call: TryOut) -> DryRun:
    """Take an input through the pipeline at once, and return the changes without making them.

    It calls the language model, if there is one, and stops at a buffer. Nothing is stored, not even a run.
    """
    return await call(call.engine.runs.dry_run, request)


@router.post("/put", openapi_extra=can_fail_with(*SCOPED, *STORES_TEXT, Cause.FUTURE_FACT, Cause.MESSAGE_NOT_FOUND))
async def put_memories(request: PutRequest, call: Write) -> PutReply:
    """Write memories verbatim, past the pipeline. They can be found as soon as the reply comes.

    An item with a `key` replaces the memory that has this key, as a new version; if nothing differs, the
    version stays. An item without one is always a new memory. All items are written, or none.
    """
    return await call(call.engine.puts.put, request)


@router.post(
    "/search",
    openapi_extra=can_fail_with(*FILTERED, Cause.UNKNOWN_RETRIEVAL_TYPE, Cause.NO_EMBEDDER, Cause.EMBEDDER_FAILED),
)
async def search_memories(request: SearchRequest, call: Read) -> MemoryList:
    """Find the memories that best match a query, best first.

    `hybrid` and `vector` return the nearest memories however far off they are; `bm25` returns only those
    that share a word with the query. A user who has never been seen has no memories.
    """
    return await call(call.engine.retrieval.search, request)


@router.post("/list", openapi_extra=can_fail_with(*FILTERED, Cause.INVALID_CURSOR))
async def list_memories(request: ListRequest, call: Read) -> MemoryPage:
    """Page through the memories in a scope, last stored first or as a timeline, until `next_cursor` is null."""
    return await call(call.engine.retrieval.list_page, request)


@router.post("/count", openapi_extra=can_fail_with(*FILTERED))
async def count_memories(request: CountRequest, call: Read) -> Count:
    """Count the memories in a scope that match a filter, exactly."""
    return await call(call.engine.retrieval.count, request)


@router.post("/lookup", openapi_extra=can_fail_with(*SCOPED))
async def look_up_memory(request: LookupRequest, call: Read) -> Lookup:
    """Read the memory that has a key, or a bounded topic's one memory, whether or not it is archived."""
    return await call(call.engine.retrieval.lookup, request)


@router.post("/reinforce", openapi_extra=can_fail_with(*ADDRESSED, Cause.GONE))
async def reinforce_memories(request: ReinforceRequest, call: Write) -> MemoryList:
    """Record that memories proved useful, so that they fade later and more slowly. This adds no version.

    It matters to searches that give `half_life_days`, and to compression. A search itself never reinforces.
    """
    return await call(call.engine.memories.reinforce, request)


@router.post("/compress", openapi_extra=can_fail_with(*FILTERED, Cause.GONE, Cause.BACKLOG_FULL))
async def compress_memories(request: CompressRequest, call: Write) -> RunReceipt:
    """Start a run that folds old, unused memories into summaries, and archives the originals.

    It takes up to 1,000, oldest first, and passes over those that are pinned, will expire or are long.
    The run's outcome is `nothing_to_keep` when there are none left to fold.
    """
    return await call(call.engine.compression.compress, request)


@router.get("/{id}", openapi_extra=can_fail_with(*ADDRESSED))
async def get_memory(address: OneMemory, call: Read) -> Memory:
    """Read one memory, at its current version."""
    return await call(call.engine.memories.get, address)


@router.patch("/{id}", openapi_extra=can_fail_with(*ADDRESSED, *STORES_TEXT))
async def update_memory(address: OneMemory, request: UpdateRequest, call: Write) -> Memory:
    """Change some fields of a memory. This adds a version; the earlier one stays in its history."""
    return await call(call.engine.memories.update, address, request)


@router.get("/{id}/history", openapi_extra=can_fail_with(*ADDRESSED))
async def get_history(address: OneMemory, call: Read) -> History:
    """Read every version of a memory, oldest first, each with its sources."""
    return await call(call.engine.memories.history, address)


@router.post("/{id}/restore", openapi_extra=can_fail_with(*ADDRESSED, *STORES_TEXT[1:], Cause.VERSION_NOT_FOUND))
async def restore_version(address: OneMemory, request: RestoreRequest, call: Write) -> Memory:
    """Bring an earlier version back, as a new version. Its expiry stays as it is now."""
    return await call(call.engine.memories.restore, address, request)


@router.delete("/{id}", status_code=204, openapi_extra=can_fail_with(*ADDRESSED))
async def delete_memory(address: OneMemory, call: Write) -> None:
    """Remove a memory and its history, for good.

    The run and the messages that it came from stay. To remove those too, use an erasure.
    """
    await call(call.engine.memories.delete, address)
