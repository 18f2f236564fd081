"""Who said each memory's text, and where. Erasure finds memories by these."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import insert, select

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


def link(tx: Transaction, memory: StoredMemory, origins: Iterable[Origin], *, is_whole: bool) -> None:
    """Record origins of the memory's current text, each once."""
    for origin in dict.fromkeys(origins):
        values = {"memory_row": memory.row, "text_version": memory.text_version, **origin._asdict()}
        known = select(sources.c.row).where(*(sources.c[name] == value for name, value in values.items()))
        if tx.scalar(known.limit(1)) is None:
            tx.execute(insert(sources), {**values, "is_whole": is_whole})


def of_memories(tx: Transaction, rows: Sequence[int]) -> dict[tuple[int, int], list[StoredSource]]:
    """The sources of each text, oldest first, by memory row and text version."""
    columns = sources.c["memory_row", "text_version", *Origin._fields]
    query = select(partitions.c.user_id, *columns).join_from(sources, partitions).order_by(sources.c.row)
    found = defaultdict(list)
    for batch in in_batches(rows):
        for user_id, row, text_version, *origin in tx.execute(query.where(sources.c.memory_row.in_(batch))):
            found[row, text_version].append(StoredSource(Origin(*origin), user_id or None))
    return found
