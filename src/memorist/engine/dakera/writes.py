"""Stores, changes and forgets an agent's memories. Each call is one transaction."""

import time
from dataclasses import replace
from itertools import groupby

from memorist.engine.dakera import sessions
from memorist.engine.dakera.repository import AgentRepository, ensure_group, writing
from memorist.engine.dakera.shapes import TYPE, as_item, as_memory, batch_where, reserved_part, where
from memorist.engine.masking import for_storage
from memorist.engine.memories.direct_writes import direct_origin, texts_of
from memorist.engine.memories.edits import revise_directly
from memorist.engine.services import Caller, Services
from memorist.models.dakera.fields import warnings_for
from memorist.models.dakera.memories import (
    BatchForgetRequest,
    BatchStored,
    BatchStoreRequest,
    ForgetRequest,
    Forgotten,
    ImportanceRequest,
    Memory,
    Stored,
    StoreRequest,
    Updated,
    UpdateRequest,
)
from memorist.models.filters import Filter
from memorist.models.problems import Cause, Problem
from memorist.storage.queries import memories, retractions, selection
from memorist.storage.queries.memory_records import IndexedText, StoredMemory


def store(caller: Caller, services: Services, request: StoreRequest) -> Stored:
    batch, states = _store(caller, services, BatchStoreRequest(agent_id=request.agent_id, memories=[request]))
    return Stored(
        memory=batch.stored[0],
        embedding_time_ms=batch.total_embedding_time_ms,
        session_state=next(iter(states.values()), None),
        warnings=batch.warnings,
    )


def store_batch(caller: Caller, services: Services, request: BatchStoreRequest) -> BatchStored:
    return _store(caller, services, request)[0]


def update(caller: Caller, services: Services, agent_id: str, memory_id: str, request: UpdateRequest) -> Memory:
    request = for_storage(services, caller, agent_id, request)
    text = next(iter(texts_of(services, [request.content] if request.content else [])), None)
    with writing(services, caller, "Memories", agent_id) as repository:
        memory = required(repository, agent_id, memory_id)
        metadata = memory.body.metadata
        if request.metadata is not None:
            metadata = request.metadata | reserved_part(metadata)
        changes = request.model_dump(include={"content", "importance", "tags"}, exclude_none=True)
        changes["metadata"] = metadata | ({TYPE: request.memory_type} if request.memory_type else {})
        return as_memory(_revise(repository, memory, text, **changes))


def set_importance(caller: Caller, services: Services, request: ImportanceRequest) -> Updated:
    ids = dict.fromkeys(filter(None, [request.memory_id, *(request.memory_ids or ())]))
    with writing(services, caller, "Memories", request.agent_id) as repository:
        for memory_id in ids:
            _revise(repository, required(repository, request.agent_id, memory_id), None, importance=request.importance)
    return Updated(updated_count=len(ids))


def forget(caller: Caller, services: Services, request: ForgetRequest) -> Forgotten:
    chosen = where(
        request.memory_type, request.session_id, any_tags=request.tags, importance={"lt": request.below_importance}
    )
    return _forget(caller, services, request.agent_id, chosen, request.memory_ids)


def forget_batch(caller: Caller, services: Services, request: BatchForgetRequest) -> Forgotten:
    return _forget(caller, services, request.agent_id, batch_where(request.filter), None)


def required(repository: AgentRepository, agent_id: str | None, memory_id: str) -> StoredMemory:
    if (memory := repository.find(agent_id, memory_id)) is None:
        raise Problem(Cause.MEMORY_NOT_FOUND, f"There is no memory {memory_id[:80]!r}")
    return memory


def _store(
    caller: Caller, services: Services, request: BatchStoreRequest
) -> tuple[BatchStored, dict[str, sessions.SessionState]]:
    request = for_storage(services, caller, request.agent_id, request)
    if any((new.model_extra or {}).get("attachment_ref") for new in request.memories):
        raise Problem(Cause.NOT_OFFERED, "Memorist does not offer attachments. Nothing was stored")
    ids = [new.id for new in request.memories if new.id]
    if len(set(ids)) < len(ids):
        raise Problem(Cause.CONFLICTING_FIELDS, "Two memories of the batch have the same id")
    started = time.perf_counter()
    texts = texts_of(services, [new.content for new in request.memories])
    milliseconds = round((time.perf_counter() - started) * 1000)
    ensure_group(services, caller, request.agent_id)
    with writing(services, caller, "Memories", request.agent_id) as repository:
        for own_id in filter(repository.may_be_generated, ids):
            if (known := repository.find(request.agent_id, own_id)) and known.key is None:
                # The id was one of ours, and from now on is a key.
                memories.remove(repository.tx, [known.row])
        stored: list[Memory] = []
        for session_id, of_session in groupby(
            zip(request.memories, texts, strict=True), lambda pair: pair[0].session_id
        ):
            items = [(as_item(new), text) for new, text in of_session]
            stored += map(as_memory, repository.write(request.agent_id, items, session_id))
        named = dict.fromkeys(new.session_id for new in request.memories if new.session_id)
        states = sessions.note_activity(replace(repository, kind="Sessions"), request.agent_id, named)
    batch = BatchStored(
        stored=stored,
        stored_count=len(stored),
        total_embedding_time_ms=milliseconds,
        ended_sessions=[session_id for session_id, state in states.items() if state == "ended"],
        warnings=warnings_for(request, *request.memories),
    )
    return batch, states


def _revise(
    repository: AgentRepository, memory: StoredMemory, text: IndexedText | None, **changes: object
) -> StoredMemory:
    origin = direct_origin(repository.tx, repository.scope(memory.user_id).group, memory.user_id, None)
    return revise_directly(repository.tx, memory, vars(memory.body) | changes, text, origin, repository.now)


def _forget(caller: Caller, services: Services, agent_id: str, chosen: Filter, ids: list[str] | None) -> Forgotten:
    if ids is None and chosen == Filter():
        raise Problem(Cause.INVALID_FILTER, "Say which memories to forget: nothing here narrows them")
    with writing(services, caller, "Memories", agent_id) as repository:
        wanted, picks = repository.selection(agent_id, chosen), []
        if ids is not None:
            picks.append({memory.row for memory_id in ids if (memory := repository.find(agent_id, memory_id))})
        if chosen != Filter():
            picks.append({match.row for match in selection.matches(repository.tx, wanted)})
        retractions.remove_memories(repository.tx, rows := list(set.intersection(*picks)), repository.now)
    return Forgotten(deleted_count=len(rows))
