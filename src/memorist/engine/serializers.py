"""Stored memories and messages as a caller sees them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from memorist.engine.services import Caller
from memorist.models import limits
from memorist.models.documents import Citation
from memorist.models.memories import Memory, MemoryVersion, Source
from memorist.models.messages import Message
from memorist.models.recall import Excerpt
from memorist.storage.database.base import Transaction
from memorist.storage.queries import bulk, conversations, sources, versions
from memorist.storage.queries.conversations import StoredMessage
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import StoredMemory, Version
from memorist.storage.queries.sources import StoredSource


class Reader(NamedTuple):
    """Whoever reads a memory. A key that is bound to a user learns nothing of other users from a shared memory."""

    user_id: str | None
    is_bound: bool


def reader_of(caller: Caller, user_id: str | None) -> Reader:
    return Reader(user_id, caller.user_id is not None)


def as_memories(
    tx: Transaction,
    group: StoredGroup,
    stored: Sequence[StoredMemory],
    reader: Reader,
    *,
    with_messages: bool = False,
) -> list[Memory]:
    linked = sources.of_memories(tx, [memory.row for memory in stored])
    shown = [_visible(linked[memory.row, memory.text_version], reader)[: limits.SOURCES_SHOWN] for memory in stored]
    cited = _cited(tx, group, [source for visible in shown for source in visible]) if with_messages else {}
    later = bulk.memory_ids(tx, [row for memory in stored if (row := memory.status.revised_by)])
    return [
        Memory(
            id=memory.id,
            project_id=group.project_id,
            group=group.name,
            topic=memory.topic,
            user_id=memory.user_id,
            properties=memory.properties or None,
            key=memory.key,
            document=Citation(name=at["name"], section=at["section"]) if (at := memory.citation) else None,
            speaker=_speaker(linked[memory.row, memory.text_version], memory.user_id),
            current_until=memory.status.current_until,
            revised_by=later.get(memory.status.revised_by or 0),
            superseded_at=memory.status.superseded_at,
            forgotten_at=memory.status.forgotten_at,
            created_at=memory.created_at,
            uses=memory.uses,
            used_at=memory.used_at,
            sources=[_source(source, cited.get(source)) for source in visible],
            **_version_fields(memory, memory.user_id, reader),
        )
        for memory, visible in zip(stored, shown, strict=True)
    ]


def as_history(tx: Transaction, memory: StoredMemory, reader: Reader) -> list[MemoryVersion]:
    linked = sources.of_memories(tx, [memory.row])
    return [
        MemoryVersion(
            sources=[_source(source, None) for source in _visible(linked[memory.row, version.text_version], reader)],
            **_version_fields(version, memory.user_id, reader),
        )
        for version in versions.history(tx, memory)
    ]


def as_message(stored: StoredMessage) -> Message:
    return Message(id=stored.id, sequence=stored.sequence, **stored.body)


def as_excerpt(message: StoredMessage, text: str, is_cut: bool) -> Excerpt:
    said = {name: message.body.get(name) for name in ("role", "name", "created_at")}
    place = {"conversation_id": message.conversation_id, "message_id": message.id, "sequence": message.sequence}
    return Excerpt.model_validate(place | said | {"text": text, "is_cut": is_cut})


def _version_fields(version: Version, owner: str | None, reader: Reader) -> dict[str, Any]:
    fields = {"version": version.version, "valid_from": version.valid_from, "updated_at": version.updated_at}
    if owner is not None or not reader.is_bound:
        fields |= version.edit or {}
    return {
        name: value.astimezone(UTC) if isinstance(value, datetime) else value
        for name, value in (fields | vars(version.body)).items()
    }


def _speaker(linked: list[StoredSource], owner: str | None) -> str | None:
    """Name whoever last gave a memory its words. In a shared topic, that is another user's business."""
    said = [source for source in linked if source.origin.position is not None and source.user_id == owner]
    whole = [source for source in said if source.is_whole] or said
    return whole[-1].origin.speaker or "user" if whole else None


def _visible(linked: list[StoredSource], reader: Reader) -> list[StoredSource]:
    speakers = (reader.user_id,) if reader.is_bound else (reader.user_id, None)
    # Messages without ids look alike to a caller, so they are shown once.
    visible = {source.origin[:4]: source for source in linked if source.user_id in speakers}
    return [source for source in visible.values() if source.origin.run_id or source.origin.conversation_id]


def _source(source: StoredSource, message: Message | None) -> Source:
    _, run_id, conversation_id, message_id, *_ = source.origin
    return Source(run_id=run_id, conversation_id=conversation_id, message_id=message_id, message=message)


def _cited(tx: Transaction, group: StoredGroup, linked: list[StoredSource]) -> dict[StoredSource, Message]:
    by_log = defaultdict(list)
    for source in linked:
        if source.origin.conversation_id and source.origin.message_id:
            by_log[source.user_id, source.origin.conversation_id].append((source, source.origin.message_id))
    cited: dict[StoredSource, Message] = {}
    for (user_id, conversation_id), wanted in by_log.items():
        if log := conversations.find(tx, group.project_id, user_id, conversation_id):
            found = conversations.messages_by_id(tx, log.row, [message_id for _, message_id in wanted])
            cited |= {source: as_message(found[message_id]) for source, message_id in wanted if message_id in found}
    return cited
