from typing import Annotated
from uuid import UUID

from fastapi import Depends, Path, Query

from memorist.engine.memories import compression, edits, puts, reads
from memorist.engine.memories.edits import Address
from memorist.engine.runs import commands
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
from memorist.server.routes.common import SCOPED, DryRunCall, Read, Write, can_fail_with, router_for

router = router_for("Memories", "/v1/memories")

FILTERED = (*SCOPED, Cause.INVALID_FILTER)
ADDING = (*SCOPED, Cause.ONE_INPUT_TYPE, Cause.EMPTY_CONTENT, Cause.NO_ENTRY_STEP)
ADDRESSED = (Cause.MISSING_SCOPE, Cause.INVALID_ID, Cause.MEMORY_NOT_FOUND, Cause.UNKNOWN_GROUP)
STORES_TEXT = (Cause.EMPTY_CONTENT, Cause.VERSION_CONFLICT, Cause.GONE, Cause.EMBEDDER_FAILED)


async def _address(
    memory_id: Annotated[UUID, Path(alias="id", description="The memory's id.")],
    user_id: Annotated[Id | None, Query(description="The memory's user, if its topic is scoped by user.")] = None,
    group: Annotated[str | None, Query(description="The memory's group. Default: `default`.")] = None,
) -> Address:
    return Address(str(memory_id), user_id, group)


OneMemory = Annotated[Address, Depends(_address)]


@router.post(
    "",
    openapi_extra=can_fail_with(*ADDING, Cause.GONE, Cause.BACKLOG_FULL),
    response_description="The input is stored, and a run will process it.",
)
async def add_memories(request: AddRequest, call: Write) -> RunReceipt:
    """Send text, chat messages or facts to the group's pipeline, which extracts the memories worth keeping.

    The input is on disk when the reply comes, and a run then processes it in the background. An application
    need not wait for that run; to follow it, pass `run_id` to `GET /v1/runs/{run_id}`.
    """
    return await call(commands.add, request)


@router.post(
    "/dry-run",
    openapi_extra=can_fail_with(*ADDING, Cause.MODEL_FAILED, Cause.EMBEDDER_FAILED),
    response_description="The changes that a real run would make, and each step on the way.",
)
async def dry_run(request: AddRequest, call: DryRunCall) -> DryRun:
    """Preview the memories that an input would create, update or delete, without storing anything.

    The input goes through the pipeline at once. A dry run calls the LLM, if the server has one, and stops at
    a buffer. It leaves no record of a run.
    """
    return await call(commands.dry_run, request)


@router.post(
    "/put",
    openapi_extra=can_fail_with(*SCOPED, *STORES_TEXT, Cause.FUTURE_FACT, Cause.MESSAGE_NOT_FOUND),
    response_description="The stored memories, in the order of `items`.",
)
async def put_memories(request: PutRequest, call: Write) -> PutReply:
    """Store memories word for word, with no extraction. They are searchable as soon as the reply comes.

    An item with a `key` replaces the memory that has this key, as a new version; if nothing differs, the
    version stays. An item without a `key` is always a new memory. All items are written, or none.
    """
    return await call(puts.put, request)


@router.post(
    "/search",
    openapi_extra=can_fail_with(*FILTERED, Cause.UNKNOWN_RETRIEVAL_TYPE, Cause.NO_EMBEDDER, Cause.EMBEDDER_FAILED),
    response_description="The matching memories, best first.",
)
async def search_memories(request: SearchRequest, call: Read) -> MemoryList:
    """Find the memories that best match a query, by meaning and by keyword.

    `hybrid` and `vector` search return the closest memories even when none is relevant, unless you set
    `min_similarity`. `bm25` returns only memories that share a word with the query. An unknown user gets an
    empty list, not an error.
    """
    return await call(reads.search, request)


@router.post(
    "/list",
    openapi_extra=can_fail_with(*FILTERED, Cause.INVALID_CURSOR),
    response_description="One page of memories, and the cursor of the next page.",
)
async def list_memories(request: ListRequest, call: Read) -> MemoryPage:
    """List the memories in a scope, one page at a time: the last stored first, or as a timeline.

    For the next page, send the same request with `cursor` set to `next_cursor`, until `next_cursor` is null.
    """
    return await call(reads.list_page, request)


@router.post("/count", openapi_extra=can_fail_with(*FILTERED), response_description="The number of matching memories.")
async def count_memories(request: CountRequest, call: Read) -> Count:
    """Get the exact number of memories in a scope that match a filter."""
    return await call(reads.count, request)


@router.post(
    "/lookup", openapi_extra=can_fail_with(*SCOPED), response_description="The memory, or null if there is none."
)
async def look_up_memory(request: LookupRequest, call: Read) -> Lookup:
    """Read a memory by its `key`, or read a bounded topic's one memory. An archived memory is found too."""
    return await call(reads.lookup, request)


@router.post(
    "/reinforce",
    openapi_extra=can_fail_with(*ADDRESSED, Cause.GONE),
    response_description="The memories, with their new `uses` and `used_at`.",
)
async def reinforce_memories(request: ReinforceRequest, call: Write) -> MemoryList:
    """Record that memories proved useful, so that they fade later and more slowly. This adds no version.

    Reinforcement affects searches that set `half_life_days`, and compression. A search itself never reinforces.
    """
    return await call(edits.reinforce, request)


@router.post(
    "/compress",
    openapi_extra=can_fail_with(*FILTERED, Cause.GONE, Cause.BACKLOG_FULL),
    response_description="A run is queued to write the summaries.",
)
async def compress_memories(request: CompressRequest, call: Write) -> RunReceipt:
    """Start a run that folds old, unused memories into summaries, and archives the originals.

    One run takes up to 1,000 memories, oldest first, and skips those that are pinned, will expire or are long.
    The run's outcome is `nothing_to_keep` when no memories are left to fold.
    """
    return await call(compression.compress, request)


@router.get("/{id}", openapi_extra=can_fail_with(*ADDRESSED), response_description="The memory.")
async def get_memory(address: OneMemory, call: Read) -> Memory:
    """Read one memory by its id, at its current version."""
    return await call(edits.get, address)


@router.patch(
    "/{id}",
    openapi_extra=can_fail_with(*ADDRESSED, *STORES_TEXT),
    response_description="The memory, at its new version.",
)
async def update_memory(address: OneMemory, request: UpdateRequest, call: Write) -> Memory:
    """Change some fields of a memory. This adds a version; the earlier one stays in its history."""
    return await call(edits.update, address, request)


@router.get(
    "/{id}/history",
    openapi_extra=can_fail_with(*ADDRESSED),
    response_description="The memory's versions, oldest first.",
)
async def get_history(address: OneMemory, call: Read) -> History:
    """Read every version of a memory, oldest first, each with its sources."""
    return await call(edits.history, address)


@router.post(
    "/{id}/restore",
    openapi_extra=can_fail_with(*ADDRESSED, *STORES_TEXT[1:], Cause.VERSION_NOT_FOUND),
    response_description="The memory, at its new version.",
)
async def restore_version(address: OneMemory, request: RestoreRequest, call: Write) -> Memory:
    """Undo changes to a memory by copying an earlier version to a new version. The memory's expiry is unchanged."""
    return await call(edits.restore, address, request)


@router.delete(
    "/{id}",
    status_code=204,
    openapi_extra=can_fail_with(*ADDRESSED, Cause.VERSION_CONFLICT, Cause.PART_OF_DOCUMENT),
    response_description="The memory is deleted.",
)
async def delete_memory(
    address: OneMemory,
    call: Write,
    expected_version: Annotated[
        int | None, Query(ge=0, description="Delete only if the memory is still at this version.")
    ] = None,
) -> None:
    """Delete a memory and its history. This cannot be undone.

    The run and the messages that it came from stay. To remove those too, use `POST /v1/erasures`.
    """
    await call(edits.delete, address, expected_version)
