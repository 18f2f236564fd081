"""Who said each memory's text, and where. Erasure finds memories by these."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Literal, NamedTuple

from sqlalchemy import bindparam, delete, insert, literal, select, update

from memorist.models.batches import grouped
from memorist.storage.database.base import Transaction, in_batch, in_batches
from memorist.storage.queries import searchable
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import StoredMemory
from memorist.storage.tables import groups, partitions, sources


class Origin(NamedTuple):
    speaker_row: int
    """The partition of the user who said it."""
    run_id: str | None = None
    conversation_id: str | None = None
    message_id: str | None = None
    speaker: str | None = None
    """The message's `name`."""
    said_at: str | None = None
    """When it was said, in ISO 8601, which keeps the speaker's time zone. None for a direct write."""
    position: int | None = None
    """The message's place among those of its run or its log. None if the text was not a chat message."""


class StoredSource(NamedTuple):
    origin: Origin
    user_id: str | None
    is_whole: bool
    """Whether it gave all of the text."""


Contribution = Literal["text", "part", "echo"]
"""What a source did for a text: said all of it, gave a part of it, or agreed with it and changed nothing."""

_LINKED = ["memory_row", "version", "share", *Origin._fields]
_GROUPS_OF_USER = (
    select(*partitions.c["row", "group_id"])
    .join_from(partitions, groups, groups.c.id == partitions.c.group_id)
    .where(partitions.c.project_id == bindparam("project_id"), partitions.c.user_id == bindparam("user_id"))
)
_OF_MEMORIES = (
    select(partitions.c.user_id, *sources.c[*_LINKED])
    .join_from(sources, partitions)
    .where(in_batch(sources.c.memory_row))
    .order_by(sources.c.row)
)


def link_new(tx: Transaction, links: Iterable[tuple[StoredMemory, Sequence[Origin], Contribution]]) -> None:
    """Record the origins of texts that have no sources yet."""
    rows = [
        {"memory_row": memory.row, "version": memory.text_version, "share": share, **origin._asdict()}
        for memory, origins, share in links
        for origin in dict.fromkeys(origins)
    ]
    tx.insert_rows(sources, rows)


def link(tx: Transaction, links: Sequence[tuple[StoredMemory, Sequence[Origin], Contribution]]) -> None:
    """Record the origins of each memory's text, leaving out those that it has already."""
    wanted = {
        (memory.row, memory.text_version, share, *origin): memory
        for memory, origins, share in links
        for origin in origins
    }
    speakers = list({origin.speaker_row for _, origins, _ in links for origin in origins})
    texts = list({(memory.row, memory.text_version) for memory, _, _ in links})
    for batch, speaker_rows in product(in_batches(texts), in_batches(speakers)):
        rows, numbers = map(set, zip(*batch, strict=True))
        query = select(*sources.c[*_LINKED]).where(sources.c.memory_row.in_(rows), sources.c.version.in_(numbers))
        for known in tx.execute(query.where(sources.c.speaker_row.in_(speaker_rows))):
            wanted.pop(tuple(known), None)
    tx.insert_rows(sources, (dict(zip(_LINKED, values, strict=True)) for values in wanted))
    for partition_row, changed in grouped({(memory.partition_row, memory.row) for memory in wanted.values()}).items():
        searchable.restamp(tx, partition_row, changed)


def unlink_all(tx: Transaction, memory_row: int) -> None:
    tx.execute(delete(sources).filter_by(memory_row=memory_row))


def name_conversation(tx: Transaction, memory_row: int, conversation_id: str) -> None:
    tx.execute(update(sources).filter_by(memory_row=memory_row).values(conversation_id=conversation_id))


def demote_parts(tx: Transaction, memory_row: int, text_version: int) -> None:
    """Mark partial contributions `echo`, so that they do not protect this text from erasure."""
    tx.execute(
        update(sources).filter_by(memory_row=memory_row, version=text_version, share="part").values(share="echo")
    )


def carry_over(tx: Transaction, memory: StoredMemory, text_version: int) -> None:
    """Give the memory's current text the sources of an earlier one that it repeats."""
    columns = [literal(memory.text_version) if name == "version" else sources.c[name] for name in _LINKED]
    earlier = select(*columns).where(sources.c.memory_row == memory.row, sources.c.version == text_version)
    tx.execute(insert(sources).from_select(_LINKED, earlier.order_by(sources.c.row)))


def memories_from(tx: Transaction, origin: Origin) -> list[int]:
    """Return the rows of the memories that cite a message. Without an id, it is known by its place in its run."""
    names = ("message_id",) if origin.message_id else ("run_id", "position")
    place = {name: getattr(origin, name) for name in ("speaker_row", "conversation_id", *names)}
    return list(tx.scalars(select(sources.c.memory_row).filter_by(**place).distinct()))


def conversations_of_other_groups(tx: Transaction, group: StoredGroup, user_id: str | None) -> set[str]:
    """Return the ids of a user's conversations that gave memories to other groups, and none to this one."""
    owned = tx.execute(_GROUPS_OF_USER, {"project_id": group.project_id, "user_id": user_id or ""}).all()

    def conversations(speaker_rows: list[int]) -> set[str]:
        query = select(sources.c.conversation_id).where(sources.c.speaker_row.in_(speaker_rows)).distinct()
        return set(filter(None, tx.scalars(query))) if speaker_rows else set()

    others = conversations([row for row, group_id in owned if group_id != group.id])
    return others and others - conversations([row for row, group_id in owned if group_id == group.id])


def of_memories(tx: Transaction, rows: Sequence[int]) -> dict[tuple[int, int], list[StoredSource]]:
    """Return the sources of each text, oldest first, by memory row and text version."""
    return grouped(
        ((row, text_version), StoredSource(Origin(*origin), user_id or None, share == "text"))
        for user_id, row, text_version, share, *origin in tx.execute_batched(_OF_MEMORIES, rows)
    )


def asking(linked: list[StoredSource]) -> list[StoredSource]:
    """Return the sources that made a request to forget, which alone both give a text and are covered by it."""
    covered = {source.origin for source in linked if not source.is_whole}
    return [source for source in linked if source.is_whole and source.origin in covered]
