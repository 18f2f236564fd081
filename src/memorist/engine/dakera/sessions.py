"""Sessions. Each is an archived memory, so no search finds it, and it goes with its agent's erasure."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from memorist.engine.dakera.repository import AgentRepository, ensure_group, id_of, owner_of, writing
from memorist.engine.dakera.shapes import own_part, page_of, seconds, where
from memorist.engine.masking import for_storage
from memorist.engine.memories.direct_writes import direct_origin, texts_of
from memorist.engine.memories.edits import revise_directly
from memorist.engine.services import Caller, Services
from memorist.models.dakera.fields import RESERVED, warnings_for
from memorist.models.dakera.memories import MemoryListing
from memorist.models.dakera.sessions import (
    Ended,
    EndRequest,
    Session,
    SessionListing,
    SessionMemories,
    Sessions,
    Started,
    StartRequest,
    Touched,
)
from memorist.models.filters import Filter
from memorist.models.memories import PutItem
from memorist.models.problems import Cause, Problem
from memorist.search import filtering
from memorist.storage.queries import memories, selection, sources
from memorist.storage.queries.memory_records import StoredMemory

SessionState = Literal["active", "ended"]

_TIMEOUT, _ENDED_AT = f"{RESERVED}idle_timeout_secs", f"{RESERVED}ended_at"
_NO_SUMMARY = "(A session with no summary.)"
_ALL = 2**31
_MOST_SECONDS = 2**34


def start(caller: Caller, services: Services, request: StartRequest) -> Started:
    request = for_storage(services, caller, request.agent_id, request)
    [text] = texts_of(services, [_NO_SUMMARY])
    metadata = (request.metadata or {}) | {_TIMEOUT: request.idle_timeout_secs}
    item = PutItem.model_construct(content=_NO_SUMMARY, metadata=metadata, archived=True)
    ensure_group(services, caller, request.agent_id)
    with writing(services, caller, "Sessions", request.agent_id) as repository:
        [record] = repository.write(request.agent_id, [(item, text)])
        # Only now is its id known. With it as the source, the record goes with the session's erasure.
        sources.name_conversation(repository.tx, record.row, id_of(record))
    return Started(session=_present_one(services, caller, record))


def end(caller: Caller, services: Services, session_id: str, request: EndRequest) -> Ended:
    request = for_storage(services, caller, None, request)
    summary = request.summary if request.summary and request.summary.strip() else None
    text = next(iter(texts_of(services, [summary] if summary else [])), None)
    agent_id = owner_of(services, caller, "Sessions", session_id)
    with writing(services, caller, "Sessions", agent_id) as repository:
        if (record := repository.find(None, session_id)) is None:
            return Ended(session=None, memory_count=0, warnings=["There is no such session"])
        fields = vars(record.body) | {"content": summary or record.body.content}
        if _end_of(record, repository.now) is None:
            fields["metadata"] = record.body.metadata | {_ENDED_AT: seconds(repository.now)}
        origin = direct_origin(repository.tx, repository.scope(record.user_id).group, record.user_id, session_id)
        record = revise_directly(repository.tx, record, fields, text, origin, repository.now)
    session = _present_one(services, caller, record)
    return Ended(session=session, memory_count=session.memory_count, warnings=warnings_for(request))


def touch(caller: Caller, services: Services, session_id: str) -> Touched:
    agent_id = owner_of(services, caller, "Sessions", session_id)
    with writing(services, caller, "Sessions", agent_id) as repository:
        state = note_activity(repository, _required(repository, session_id).user_id, [session_id])[session_id]
        record = _required(repository, session_id)
    session = _present_one(services, caller, record)
    is_timed = state == "active" and session.idle_timeout_secs
    deadline = session.last_activity_at + session.idle_timeout_secs if is_timed else None
    return Touched(session=session, session_state=state, idle_deadline_at=deadline)


def get(caller: Caller, services: Services, session_id: str) -> Session:
    with services.database.read() as tx:
        repository = AgentRepository(tx, services, caller, "Sessions")
        return _present(repository, [_required(repository, session_id)])[0]


def list_page(caller: Caller, services: Services, listing: SessionListing) -> Sessions:
    with services.database.read() as tx:
        repository = AgentRepository(tx, services, caller, "Sessions")
        records = [
            record
            for agent_id in ([listing.agent_id] if listing.agent_id else repository.agents())
            for record in selection.page(tx, repository.selection(agent_id, Filter(archived=True)), _ALL)
            if not (listing.active_only and _end_of(record, repository.now))
        ]
        records.sort(key=lambda record: -record.row)
        return Sessions(sessions=_present(repository, records[listing.offset : listing.end]), total=len(records))


def memories_of(caller: Caller, services: Services, session_id: str, listing: MemoryListing) -> SessionMemories:
    with services.database.read() as tx:
        repository = AgentRepository(tx, services, caller, "Sessions")
        [session] = _present(repository, [_required(repository, session_id)])
        found = page_of(
            replace(repository, kind="Memories"), session.agent_id, where(listing.memory_type, session_id), listing
        )
        return SessionMemories(session=session, memories=found, total=session.memory_count)


def note_activity(
    repository: AgentRepository, agent_id: str | None, session_ids: Iterable[str]
) -> dict[str, SessionState]:
    """Keep those that are active from going idle. An id that no session has is only a label."""
    states: dict[str, SessionState] = {}
    for session_id in session_ids:
        if record := repository.find(agent_id, session_id):
            states[session_id] = "ended" if _end_of(record, repository.now) else "active"
            if states[session_id] == "active":
                memories.reinforce(repository.tx, [(record, repository.now)])
    return states


def _required(repository: AgentRepository, session_id: str) -> StoredMemory:
    if (record := repository.find(None, session_id)) is None:
        raise Problem(Cause.SESSION_NOT_FOUND, f"There is no session {session_id[:80]!r}")
    return record


def _seconds_in(record: StoredMemory, name: str) -> int:
    """Memorist's own calls can write anything there."""
    value = record.body.metadata.get(name)
    return value if type(value) is int and 0 <= value <= _MOST_SECONDS else 0


def _end_of(record: StoredMemory, now: datetime) -> tuple[int, Literal["client", "idle"]] | None:
    if ended_at := _seconds_in(record, _ENDED_AT):
        return ended_at, "client"
    timeout = _seconds_in(record, _TIMEOUT)
    deadline = (record.used_at or record.created_at) + timedelta(seconds=timeout)
    return (seconds(deadline), "idle") if timeout and deadline <= now else None


def _present_one(services: Services, caller: Caller, record: StoredMemory) -> Session:
    """Describe a session after its write, so that counting its memories holds no lock."""
    with services.database.read() as tx:
        return _present(AgentRepository(tx, services, caller, "Sessions"), [record])[0]


def _present(repository: AgentRepository, records: list[StoredMemory]) -> list[Session]:
    """Describe sessions, within a read."""
    of_memories, indexes = replace(repository, kind="Memories"), repository.services.indexes
    sessions = []
    for record in records:
        ended_at, reason = _end_of(record, repository.now) or (None, None)
        own = of_memories.selection(record.user_id, where(session_id=id_of(record)))
        session = Session(
            id=id_of(record),
            agent_id=str(record.user_id),
            started_at=seconds(record.created_at),
            memory_count=filtering.count(repository.tx, indexes, own),
            metadata=own_part(record.body.metadata) or None,
            ended_at=ended_at,
            summary=None if record.body.content == _NO_SUMMARY else record.body.content,
            last_activity_at=seconds(record.used_at or record.created_at),
            ended_reason=reason,
            idle_timeout_secs=_seconds_in(record, _TIMEOUT),
        )
        sessions.append(session)
    return sessions
