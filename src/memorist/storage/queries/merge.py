"""Gives one user's rows to another. Whatever belongs to a user refers to one of their partitions."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Column, delete, func, literal, select, union, update

from memorist.models.batches import grouped
from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.queries import partitions
from memorist.storage.queries.memory_records import StoredMemory
from memorist.storage.queries.searchable import whole_terms
from memorist.storage.tables import (
    NEVER,
    Moment,
    buffered,
    conversations,
    documents,
    feeds,
    ingredients,
    memories,
    messages,
    quotations,
    retractions,
    run_origins,
    runs,
    schema,
    sources,
    tombstones,
)
from memorist.storage.tables import partitions as partition_table

MOVED: list[Column[int]] = [
    key.parent
    for table in schema.sorted_tables
    for key in sorted(table.foreign_keys, key=lambda key: key.parent.name)
    if key.references(partition_table) and table is not tombstones
]
"""The columns that say whose a row is, or who said it."""
# A document's conversation is its speaker's, wherever the document is.
_IN_CONVERSATION = [column for column in MOVED if column.name == "speaker_row"] + [
    table.c.partition_row for table in (conversations, runs)
]


def partitions_of(tx: Transaction, project_id: str, user_id: str) -> dict[str, partitions.Partition]:
    """Return a user's partitions, by their group's id."""
    query = select(*partition_table.c["group_id", "row", "counter"]).filter_by(project_id=project_id, user_id=user_id)
    return {group_id: partitions.Partition(*fields) for group_id, *fields in tx.execute(query)}


def conversation_ids(tx: Transaction, partition_rows: list[int]) -> set[str]:
    """Return the ids of a user's conversations, even those that have no log and are known only as a source."""
    queries = (select(column.table.c.conversation_id).where(column.in_(partition_rows)) for column in _IN_CONVERSATION)
    return set(filter(None, tx.scalars(union(*queries))))


def documents_in(tx: Transaction, partition_rows: list[int]) -> Sequence[Any]:
    columns = documents.c["row", "partition_row", "topic", "properties", "name", "version"]
    return tx.execute(select(*columns).where(documents.c.partition_row.in_(partition_rows))).all()


def sequences_in(tx: Transaction, partition_rows: list[int]) -> dict[int, list[int]]:
    """Return the sequence numbers of a user's messages, by their conversation's row."""
    place = messages.c["conversation_row", "sequence"]
    query = select(*place).where(messages.c.partition_row.in_(partition_rows)).order_by(*place)
    return grouped((row, sequence) for row, sequence in tx.execute(query))


def message_rows(tx: Transaction, partition_rows: list[int]) -> list[int]:
    return list(tx.scalars(select(messages.c.row).where(messages.c.partition_row.in_(partition_rows))))


def memories_said_by(tx: Transaction, speaker_rows: list[int]) -> list[int]:
    return list(tx.scalars(select(sources.c.memory_row).where(sources.c.speaker_row.in_(speaker_rows)).distinct()))


def runs_quoting(tx: Transaction, speaker_rows: list[int]) -> list[int]:
    return list(tx.scalars(select(run_origins.c.run_row).where(run_origins.c.speaker_row.in_(speaker_rows)).distinct()))


def deleted_texts(tx: Transaction, partition_rows: list[int]) -> dict[bytes, datetime]:
    """Return the terms of each text that a user has deleted or forgotten, with the last time that they did."""
    deleted = select(retractions.c.terms, func.max(retractions.c.retracted_at)).group_by(retractions.c.terms)
    deleted = deleted.where(retractions.c.partition_row.in_(partition_rows), retractions.c.is_deletion)
    forgotten = select(memories.c.terms, func.max(memories.c.forgotten_at)).group_by(memories.c.terms)
    forgotten = forgotten.where(memories.c.partition_row.in_(partition_rows), memories.c.forgotten_at.is_not(None))
    found = (row for query in (deleted, forgotten) for row in tx.execute(query))
    return {whole_terms(terms): moment for terms, moment in found if terms}


def remembered_with(tx: Transaction, partition_rows: list[int], terms: Collection[bytes]) -> dict[int, bytes]:
    """Find the memories that have exactly one of these sets of terms. Return their terms by row."""
    query = select(*memories.c["row", "terms"]).where(
        memories.c.partition_row.in_(partition_rows),
        memories.c.forgotten_at.is_(None),
        memories.c.document_row.is_(None),
    )
    found = ((row, whole_terms(own)) for row, own in (tx.execute(query) if terms else ()))
    return {row: own for row, own in found if own in terms}


def fingerprints_of(tx: Transaction, memory_rows: Sequence[int]) -> dict[int, str]:
    return dict(
        tx.execute_batched(select(*memories.c["row", "fingerprint"]).where(in_batch(memories.c.row)), memory_rows)
    )


def backdate(tx: Transaction, memory: StoredMemory, created_at: datetime) -> None:
    """Make a memory at least this old, and have cached indexes read it again."""
    moment, stamp = min(memory.created_at, created_at), partitions.next_stamp(tx, memory.partition_row)
    happened_at = func.coalesce(memories.c.event_time, literal(moment, Moment))
    change(tx, "memories", memory.row, created_at=moment, happened_at=happened_at, stamp=stamp)


def change(tx: Transaction, table: str, row: int, **values: Any) -> None:
    """Set columns of one row. No index is told, so the row must be moved or stamped too."""
    tx.execute(update(schema.tables[table]).filter_by(row=row).values(values))


def redirect_memory(tx: Transaction, old_row: int, new_row: int) -> None:
    """Make what quotes a memory, is made from it or is revised by it refer to the one that takes its place."""
    quoting = select(quotations.c.trace_row).filter_by(memory_row=new_row).correlate(None)
    tx.execute(delete(quotations).filter_by(memory_row=old_row).where(quotations.c.trace_row.in_(quoting)))
    for column in (quotations.c.memory_row, buffered.c.memory_row, ingredients.c.own_row, memories.c.revised_by):
        tx.execute(update(column.table).where(column == old_row).values({column: new_row}))


def join_buffers(tx: Transaction, old_row: int, new_row: int) -> None:
    """Give one open buffer the items and the feeders of another."""
    for column in (buffered.c.run_row, feeds.c.flush_row):
        tx.execute(update(column.table).where(column == old_row).values({column: new_row}))


def rename_conversation(tx: Transaction, partition_rows: list[int], old_id: str, new_id: str) -> None:
    for column in _IN_CONVERSATION:
        renaming = update(column.table).where(column.in_(partition_rows)).filter_by(conversation_id=old_id)
        tx.execute(renaming.values(conversation_id=new_id))


def move(tx: Transaction, new_rows: dict[int, int]) -> None:
    """Move all that refers to each of these partitions to its new one, and remove the old ones.

    Queued runs wait for `queue.unblock_next`, since a partition has only one active run.
    """
    old_rows = list(new_rows)
    tx.execute(update(runs).where(runs.c.partition_row.in_(old_rows), runs.c.status == "running").values(due_at=NEVER))
    # The index knows a retraction by its speaker's id, in the shared partition too.
    spoken = retractions.c.speaker_row.in_(old_rows)
    for row in tx.scalars(select(retractions.c.partition_row).where(spoken).distinct()).all():
        restamping = update(retractions).where(spoken).filter_by(partition_row=row)
        tx.execute(restamping.values(stamp=partitions.next_stamp(tx, row)))
    for old_row, new_row in new_rows.items():
        for column in MOVED:
            table = column.table
            is_indexed = column.name == "partition_row" and "stamp" in table.c
            stamp = {"stamp": partitions.next_stamp(tx, new_row)} if is_indexed else {}
            tx.execute(update(table).where(column == old_row).values({column.name: new_row, **stamp}))
    partitions.remove(tx, old_rows)
