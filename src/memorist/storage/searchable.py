"""What the search index reads of memories and messages, and what is stored for it."""

from collections.abc import Hashable
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import select, update

from memorist.models.messages import ChatMessage, searchable_text
from memorist.storage import partitions
from memorist.storage.database import Transaction, in_batches
from memorist.storage.tables import earlier_versions, memories, messages

Kind = Literal["memories", "messages"]
_TABLES = {table.name: table for table in (memories, messages, earlier_versions)}
WITH_VECTORS = list(_TABLES)


class Encoded(NamedTuple):
    """A text as search sees it: its hashed terms, and its windows' vectors if there is an embedder."""

    terms: bytes
    vectors: bytes | None


class MemoryLabel(NamedTuple):
    topic: str
    properties: frozenset[tuple[str, str]]
    archived: bool = False


class MessageLabel(NamedTuple):
    conversation_row: int
    role: str


class Entry(NamedTuple):
    row: int
    label: Hashable
    """What filters choose by: a `MemoryLabel` or a `MessageLabel`."""
    expires_at: datetime | None
    terms: bytes
    vectors: bytes | None


class Unembedded(NamedTuple):
    row: int
    terms: bytes
    text: str


def changed_since(tx: Transaction, kind: Kind, partition_row: int, counter: int) -> list[Entry]:
    table = _TABLES[kind]
    query = select(table.c.row, table.c.terms, table.c.vectors).where(
        table.c.partition_row == partition_row, table.c.stamp > counter
    )
    if kind == "messages":
        found = tx.execute(query.add_columns(table.c.conversation_row, table.c.body["role"].as_string()))
        return [Entry(row, MessageLabel(*label), None, terms, vectors) for row, terms, vectors, *label in found]
    labelled = query.add_columns(table.c.topic, table.c.properties, table.c.archived, table.c.expires_at)
    return [
        Entry(row, MemoryLabel(topic, frozenset(properties.items()), archived), expires_at, terms, vectors)
        for row, terms, vectors, topic, properties, archived, expires_at in tx.execute(labelled)
    ]


def vectors_of(tx: Transaction, memory_rows: list[int]) -> dict[int, bytes]:
    queries = (
        select(*memories.c["row", "vectors"]).where(memories.c.row.in_(batch)) for batch in in_batches(memory_rows)
    )
    return {row: vectors for query in queries for row, vectors in tx.execute(query) if vectors}


def without_vectors(tx: Transaction, name: str, after_row: int, limit: int) -> list[Unembedded]:
    table = _TABLES[name]
    query = select(table.c.row, table.c.terms, table.c.body if table is messages else table.c.content)
    query = query.where(table.c.vectors.is_(None), table.c.terms.is_not(None), table.c.row > after_row)
    return [
        Unembedded(row, terms, searchable_text(ChatMessage.model_validate(value)) if table is messages else value)
        for row, terms, value in tx.execute(query.order_by(table.c.row).limit(limit))
    ]


def add_vectors(tx: Transaction, name: str, entry: Unembedded, vectors: bytes | None) -> None:
    """Store vectors, unless the text has changed since it was read."""
    table = _TABLES[name]
    unchanged = (table.c.row == entry.row) & (table.c.terms == entry.terms)
    change = update(table).where(unchanged).values(vectors=vectors)
    if table is earlier_versions:
        tx.execute(change)
    elif partition_row := tx.scalar(select(table.c.partition_row).where(unchanged)):
        tx.execute(change.values(stamp=partitions.next_stamp(tx, partition_row)))
