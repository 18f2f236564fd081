"""The backfill's queue: memories that have no labels yet, and old input that may hold requests to forget.

An entry goes in the transaction that does its work, or with the row that it stands for.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlalchemy import delete, exists, func, select, update

from memorist.models.kinds import MemoryKind
from memorist.models.times import microseconds
from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.queries import memories
from memorist.storage.queries.housekeeping import Owner
from memorist.storage.queries.memory_records import StoredMemory
from memorist.storage.tables import backfills, earlier_versions, messages, partitions

Stage = Literal["labels", "requests", "importing"]
"""A memory awaits its labels; or an input awaits the search for requests; or a message awaits the end of its import,
since the memories that its request covers come later in the file."""

_IS_DUE = backfills.c.stage.in_(("labels", "requests"))
ANY_DUE = exists().where(_IS_DUE)


class Pending(NamedTuple):
    """An entry of the queue, which has one of the last three fields."""

    row: int
    memory_row: int | None
    message_row: int | None
    run_row: int | None


def add_memories(tx: Transaction, stored: Sequence[StoredMemory]) -> None:
    rows = (
        {"partition_row": memory.partition_row, "memory_row": memory.row, "place": microseconds(memory.said_at)}
        for memory in stored
    )
    tx.insert_rows(backfills, (row | {"stage": "labels"} for row in rows))


def add_imported_message(tx: Transaction, partition_row: int, message_row: int) -> None:
    row = {"partition_row": partition_row, "message_row": message_row, "place": message_row, "stage": "importing"}
    tx.insert_rows(backfills, [row])


def release_messages(tx: Transaction, conversation_row: int) -> None:
    """Make the imported messages of a conversation due."""
    of_conversation = select(messages.c.row).where(messages.c.conversation_row == conversation_row)
    tx.execute(update(backfills).where(backfills.c.message_row.in_(of_conversation)).values(stage="requests"))


def count(tx: Transaction) -> int:
    return tx.count(_IS_DUE)


def next_partition(tx: Transaction, after_row: int) -> tuple[int, Owner] | None:
    """Return the first partition after a row that has something due, or else the first of all, with its owner."""
    first = select(func.min(backfills.c.partition_row))
    found = [
        tx.scalar(first.where(backfills.c.stage == stage, backfills.c.partition_row > start))
        for start in (after_row, 0)
        for stage in ("labels", "requests")
    ]
    if (row := next(filter(None, found), None)) is None:
        return None
    return row, Owner(*tx.execute(select(*partitions.c[Owner._fields]).where(partitions.c.row == row)).one())


def oldest(tx: Transaction, partition_rows: Sequence[int], stage: Stage, limit: int) -> list[Pending]:
    """Return the oldest entries of a stage, all from the first of these partitions that has any."""
    query = select(*backfills.c[Pending._fields]).order_by(*backfills.c["place", "row"]).limit(limit)
    for partition_row in partition_rows:
        if found := tx.execute(query.filter_by(stage=stage, partition_row=partition_row)).all():
            return list(map(Pending._make, found))
    return []


def take(tx: Transaction, entries: Sequence[Pending]) -> set[int]:
    """Remove entries, and return the rows of those that no other worker, erasure or rewind had removed."""
    deletion = delete(backfills).where(in_batch(backfills.c.row)).returning(backfills.c.row)
    return {row for (row,) in tx.execute_batched(deletion, [entry.row for entry in entries])}


def pending_among(tx: Transaction, column: Literal["memory_row", "message_row"], rows: Sequence[int]) -> set[int]:
    return {
        row for (row,) in tx.execute_batched(select(backfills.c[column]).where(in_batch(backfills.c[column])), rows)
    }


def set_kind(tx: Transaction, memory: StoredMemory, kind: MemoryKind, *, sensitive: bool, fingerprint: str) -> None:
    """Give a memory its kind in place, and its history too, so that a restored version has one."""
    fields = {"kind": kind, "sensitive": sensitive}
    tx.execute(memories.UPDATE, {"own_row": memory.row, "fingerprint": fingerprint, **fields})
    if memory.version > 1:
        tx.execute(update(earlier_versions).filter_by(memory_row=memory.row, kind=None).values(**fields))
