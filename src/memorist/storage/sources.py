"""Who said each memory's text, and where. Erasure finds memories by these."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import bindparam, insert, literal, select

from memorist.storage.database import Transaction, in_batches
from memorist.storage.memories import StoredMemory
from memorist.storage.tables import partitions, sources


class Origin(NamedTuple):
    speaker_row: int
    """The partition of the user who said it."""
    run_id: str | None = None
    conversation_id: str | None = None
    message_id: str | None = None


class StoredSource(NamedTuple):
    origin: Origin
    user_id: str | None
    is_whole: bool
    """Whether it gave all of the text."""


Share = Literal["text", "part", "fields"]
"""What a source gave to a version: all of its text, a part of its text, or its metadata and tags."""

_LINKED = ["memory_row", "version", "share", *Origin._fields]
_IS_LINKED = select(sources.c.row).where(*(sources.c[name].is_not_distinct_from(bindparam(name)) for name in _LINKED))


def link(tx: Transaction, memory: StoredMemory, origins: Iterable[Origin], share: Share) -> None:
    """Record origins of the memory as it now is, each once."""
    version = memory.version if share == "fields" else memory.text_version
    for origin in dict.fromkeys(origins):
        values = dict(zip(_LINKED, (memory.row, version, share, *origin), strict=True))
        if tx.execute(_IS_LINKED, values).first() is None:
            tx.execute(insert(sources), values)


def carry_over(tx: Transaction, memory: StoredMemory, text_version: int) -> None:
    """Give the memory's current text the sources of an earlier one that it repeats."""
    columns = [literal(memory.text_version) if name == "version" else sources.c[name] for name in _LINKED]
    earlier = select(*columns).where(
        sources.c.memory_row == memory.row, sources.c.version == text_version, sources.c.share != "fields"
    )
    tx.execute(insert(sources).from_select(_LINKED, earlier.order_by(sources.c.row)))


def of_memories(tx: Transaction, rows: Sequence[int]) -> dict[tuple[int, int], list[StoredSource]]:
    """The sources of each text, oldest first, by memory row and text version."""
    columns = sources.c["memory_row", "version", "share", *Origin._fields]
    query = select(partitions.c.user_id, *columns).join_from(sources, partitions)
    query = query.where(sources.c.share != "fields").order_by(sources.c.row)
    found = defaultdict(list)
    for batch in in_batches(rows):
        for user_id, row, text_version, share, *origin in tx.execute(query.where(sources.c.memory_row.in_(batch))):
            found[row, text_version].append(StoredSource(Origin(*origin), user_id or None, share == "text"))
    return found
