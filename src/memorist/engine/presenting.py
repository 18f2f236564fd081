"""Stored memories as a caller sees them."""

from collections.abc import Sequence
from typing import Any

from memorist.models import limits
from memorist.models.memories import Memory, MemoryVersion, Source
from memorist.storage import memories, sources
from memorist.storage.database import Transaction
from memorist.storage.groups import StoredGroup
from memorist.storage.memories import StoredMemory, Version
from memorist.storage.sources import StoredSource


def as_memories(
    tx: Transaction, group: StoredGroup, stored: Sequence[StoredMemory], reader: str | None
) -> list[Memory]:
    linked = sources.of_memories(tx, [memory.row for memory in stored])
    return [
        Memory(
            id=memory.id,
            project_id=group.project_id,
            group=group.name,
            topic=memory.topic,
            user_id=memory.user_id,
            properties=memory.properties or None,
            key=memory.key,
            created_at=memory.created_at,
            sources=_visible(linked[memory.row, memory.text_version], reader)[: limits.SOURCES_SHOWN],
            **_version_fields(memory),
        )
        for memory in stored
    ]


def as_history(tx: Transaction, memory: StoredMemory, reader: str | None) -> list[MemoryVersion]:
    linked = sources.of_memories(tx, [memory.row])
    return [
        MemoryVersion(sources=_visible(linked[memory.row, version.text_version], reader), **_version_fields(version))
        for version in memories.history(tx, memory)
    ]


def _version_fields(version: Version) -> dict[str, Any]:
    return {"version": version.version, "updated_at": version.updated_at, **vars(version.body)}


def _visible(linked: list[StoredSource], reader: str | None) -> list[Source]:
    """A shared memory does not show one user the ids of another's conversations."""
    return [
        Source(run_id=origin.run_id, conversation_id=origin.conversation_id, message_id=origin.message_id)
        for origin, speaker in linked
        if speaker in (None, reader) and (origin.run_id or origin.conversation_id)
    ]
