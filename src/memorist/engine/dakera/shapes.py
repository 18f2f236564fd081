"""Dakera's fields in terms of the engine's, and back. What has no field of its own lies in reserved metadata."""

from datetime import UTC, datetime, timedelta
from typing import Any, get_args

from memorist.engine.dakera.repository import AgentRepository, id_of
from memorist.models.dakera.fields import RESERVED, MemoryType
from memorist.models.dakera.memories import BatchFilter, Memory, MemoryListing, NewMemory
from memorist.models.filters import Filter
from memorist.models.memories import PutItem
from memorist.search import filtering
from memorist.storage.queries.memory_records import StoredMemory

TYPE, SESSION = f"{RESERVED}type", f"{RESERVED}session"
_USUAL_TYPE = "episodic"


def seconds(moment: datetime) -> int:
    return int(moment.timestamp())


def own_part(metadata: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in metadata.items() if not name.startswith(RESERVED)}


def reserved_part(metadata: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in metadata.items() if name.startswith(RESERVED)}


def as_item(new: NewMemory) -> PutItem:
    metadata = (new.metadata or {}) | {TYPE: new.memory_type} | ({SESSION: new.session_id} if new.session_id else {})
    # The request has been checked, and the reserved keys must not push its metadata past the limit.
    return PutItem.model_construct(
        **{name: getattr(new, name) for name in ("content", "importance", "tags", "event_time", "expires_at")},
        key=new.id,
        metadata=metadata,
        ttl_seconds=None if new.expires_at else new.ttl_seconds,
        created_at=new.created_at,
        valid_from=new.created_at,
    )


def as_memory(stored: StoredMemory, preview_characters: int | None = None) -> Memory:
    body = stored.body
    memory = Memory(
        id=id_of(stored),
        agent_id=str(stored.user_id),
        content=body.content[:preview_characters],
        memory_type=str(body.metadata.get(TYPE, _USUAL_TYPE)),
        importance=body.importance,
        tags=body.tags,
        metadata=own_part(body.metadata) or None,
        session_id=session_of(body.metadata),
        created_at=seconds(stored.created_at),
        last_accessed_at=seconds(stored.used_at or stored.created_at),
        access_count=stored.uses,
        event_time=seconds(body.event_time) if body.event_time else None,
        expires_at=seconds(body.expires_at) if body.expires_at else None,
    )
    if preview_characters is not None:
        memory.content_len, memory.content_truncated = len(body.content), memory.content != body.content
    return memory


def session_of(metadata: dict[str, Any]) -> str | None:
    return str(metadata[SESSION]) if SESSION in metadata else None


def where(memory_type: str | None = None, session_id: str | None = None, **conditions: Any) -> Filter:
    """Build a filter from Dakera's fields and a filter's own `conditions`, leaving out those that are empty or None."""
    metadata: dict[str, Any] = {SESSION: session_id} if session_id else {}
    if memory_type == _USUAL_TYPE:
        # So that it takes in memories which Memorist's own calls wrote, with no type.
        metadata[TYPE] = {"none_of": [other for other in get_args(MemoryType) if other != _USUAL_TYPE]}
    elif memory_type:
        metadata[TYPE] = memory_type
    for name, condition in conditions.items():
        if isinstance(condition, dict):
            conditions[name] = {kind: bound for kind, bound in condition.items() if bound is not None}
    return Filter.model_validate(
        {name: value for name, value in (conditions | {"metadata": metadata}).items() if value}
    )


def batch_where(given: BatchFilter) -> Filter:
    after, before = (
        None if bound is None else datetime.fromtimestamp(bound, UTC)
        for bound in (given.created_after, given.created_before)
    )
    return where(
        given.memory_type,
        given.session_id,
        tags=given.tags,
        importance={"gte": given.min_importance, "lte": given.max_importance},
        # Callers see whole seconds, and the bound takes in all of its own.
        created_at={"gte": after, "lt": before and before + timedelta(seconds=1)},
    )


def page_of(repository: AgentRepository, agent_id: str | None, chosen: Filter, listing: MemoryListing) -> list[Memory]:
    wanted = repository.selection(agent_id, chosen)
    found = filtering.page(repository.tx, repository.services.indexes, wanted, listing.end)[listing.offset :]
    return [as_memory(memory, listing.content_preview_chars) for memory in found]
