"""What the search index reads of memories and messages, and what is stored for it."""

from collections.abc import Hashable
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import select, update

from memorist.models.messages import ChatMessage, searchable_text
from memorist.storage import partitions
from memorist.storage.database import Transaction
from memorist.storage.tables import memories, messages

Kind = Literal["memories", "messages"]
_TABLES = {"memories": memories, "messages": messages}


class Encoded(NamedTuple):
    """A text as search sees it: its hashed terms, and its windows' vectors if there is an embedder."""

    terms: bytes
    vectors: bytes | None


class MemoryLabel(NamedTuple):
    topic: str
    properties: frozenset[tuple[str, str]]


class Entry(NamedTuple):
    row: int
    label: Hashable
    """What filters choose by: a `MemoryLabel`, or a message's conversation row."""
    expires_at: datetime | None
    terms: bytes
    vectors: bytes | None


class Unembedded(NamedTuple):
    row: int
    partition_row: int
    stamp: int
    text: str


def changed_since(tx: Transaction, kind: Kind, partition_row: int, counter: int) -> list[Entry]:
    table = _TABLES[kind]
    query = select(table.c.row, table.c.terms, table.c.vectors).where(
        table.c.partition_row == partition_row, table.c.stamp > counter
    )
    if kind == "messages":
        return [
            Entry(row, conversation_row, None, terms, vectors)
            for row, terms, vectors, conversation_row in tx.execute(query.add_columns(table.c.conversation_row))
        ]
    labelled = query.add_columns(table.c.topic, table.c.properties, table.c.expires_at)
    return [
        Entry(row, MemoryLabel(topic, frozenset(properties.items())), expires_at, terms, vectors)
        for row, terms, vectors, topic, properties, expires_at in tx.execute(labelled)
    ]


def without_vectors(tx: Transaction, kind: Kind, after_row: int, limit: int) -> list[Unembedded]:
    table = _TABLES[kind]
    text = table.c.content if kind == "memories" else table.c.body
    query = select(table.c.row, table.c.partition_row, table.c.stamp, text)
    query = query.where(table.c.vectors.is_(None), table.c.row > after_row).order_by(table.c.row).limit(limit)
    return [
        Unembedded(
            row,
            partition_row,
            stamp,
            value if kind == "memories" else searchable_text(ChatMessage.model_validate(value)),
        )
        for row, partition_row, stamp, value in tx.execute(query)
    ]


def add_vectors(tx: Transaction, kind: Kind, entry: Unembedded, vectors: bytes | None) -> None:
    """Store vectors, unless the row has changed since it was read."""
    table = _TABLES[kind]
    unchanged = (table.c.row == entry.row) & (table.c.stamp == entry.stamp)
    if tx.scalar(select(table.c.row).where(unchanged)):
        stamp = partitions.next_stamp(tx, entry.partition_row)
        tx.execute(update(table).where(unchanged).values(vectors=vectors, stamp=stamp))
