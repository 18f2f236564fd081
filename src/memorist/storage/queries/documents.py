"""Documents, and the memories that are their chunks."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, bindparam, delete, insert, or_, select, update

from memorist.models.documents import DocumentFormat
from memorist.storage import tables
from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.queries import memories, partitions, retired_versions
from memorist.storage.queries.erasure import Target
from memorist.storage.queries.memory_records import Scope
from memorist.storage.queries.searchable import Encoded
from memorist.storage.queries.sources import Origin
from memorist.storage.tables import documents


class StoredDocument(NamedTuple):
    row: int
    name: str
    topic: str
    properties: dict[str, str]
    format: DocumentFormat
    version: int
    chunks: int
    tags: list[str]
    metadata: dict[str, Any]
    created_at: datetime
    updated_at: datetime
    user_id: str
    """Empty in a shared topic."""


class StoredChunk(NamedTuple):
    row: int
    position: int
    content: str
    citation: dict[str, Any]
    document_row: int
    updated_at: datetime


_SELECT = select(*documents.c[StoredDocument._fields[:-1]], tables.partitions.c.user_id).join_from(
    documents, tables.partitions, tables.partitions.c.row == documents.c.partition_row
)
_CHUNKS = select(*tables.memories.c[StoredChunk._fields])
_CHUNKS_BY_ROWS = _CHUNKS.where(in_batch(tables.memories.c.row))


def find(tx: Transaction, scope: Scope, name: str) -> StoredDocument | None:
    if (partition := scope.partition(tx)) is None:
        return None
    return _first(
        tx, documents.c.partition_row == partition.row, documents.c.scope == scope.digest, documents.c.name == name
    )


def by_row(tx: Transaction, row: int) -> StoredDocument | None:
    return _first(tx, documents.c.row == row)


def content_of(tx: Transaction, row: int) -> str:
    content: str = tx.execute(select(documents.c.content).filter_by(row=row)).scalar_one()
    return content


def page(tx: Transaction, scopes: list[Scope], before_row: int | None, limit: int) -> list[StoredDocument]:
    """List the documents in these scopes, newest first. A property that a scope leaves out matches all values."""
    in_scope = [
        and_(
            documents.c.partition_row == partition.row,
            documents.c.topic == scope.topic.topic_name,
            *(documents.c.properties[name].as_string() == value for name, value in scope.properties.items()),
        )
        for scope in scopes
        if (partition := scope.partition(tx))
    ]
    if not in_scope:
        return []
    query = _SELECT.where(or_(*in_scope), *([] if before_row is None else [documents.c.row < before_row]))
    return list(map(StoredDocument._make, tx.execute(query.order_by(documents.c.row.desc()).limit(limit))))


def save(tx: Transaction, scope: Scope, row: int | None, origin: Origin | None, **columns: Any) -> StoredDocument:
    """Change the document in a row, or else create one. A new one's version comes after any that its name has had.

    With no `origin`, a document keeps the one that it has.
    """
    columns |= {"speaker_row": origin.speaker_row, "conversation_id": origin.conversation_id} if origin else {}
    if row is None:
        address = scope.address("document", columns["name"])
        columns["version"] = max(columns["version"], retired_versions.take(tx, [address]).get(address, 0) + 1)
        columns["partition_row"] = partitions.ensure(tx, scope.group.project_id, scope.group.id, scope.user_id)
        columns |= {"topic": scope.topic.topic_name, "properties": scope.properties, "scope": scope.digest}
        row = tx.execute(insert(documents).returning(documents.c.row), columns).scalar_one()
    else:
        tx.execute(update(documents).filter_by(row=row).values(columns))
    saved = by_row(tx, row)
    assert saved
    return saved


def remove(tx: Transaction, rows: Sequence[int]) -> None:
    """Remove documents with their chunks, and record the last version of each."""
    chunks = select(tables.memories.c.row).where(in_batch(tables.memories.c.document_row))
    memories.remove(tx, [row for (row,) in tx.execute_batched(chunks, rows)])
    identity = documents.c["partition_row", "topic", "properties", "name", "version"]
    removed = tx.execute_batched(delete(documents).where(in_batch(documents.c.row)).returning(*identity), rows)
    scoped = zip(removed, memories.scopes_of(tx, removed), strict=True)
    retired_versions.record(tx, {scope.address("document", row.name): row.version for row, scope in scoped})


def stored_by(tx: Transaction, target: Target) -> list[int]:
    """Return the rows of the documents that an erasure's target stored, in shared topics too."""
    return list(tx.scalars(select(documents.c.row).where(*target.conditions(documents))))


def chunks_of(tx: Transaction, document_row: int) -> list[StoredChunk]:
    query = _CHUNKS.filter_by(document_row=document_row).order_by(tables.memories.c.position)
    return list(map(StoredChunk._make, tx.execute(query)))


def chunks_by_rows(tx: Transaction, rows: Sequence[int]) -> dict[int, StoredChunk]:
    return {chunk.row: chunk for chunk in map(StoredChunk._make, tx.execute_batched(_CHUNKS_BY_ROWS, rows))}


def encoded_chunks(tx: Transaction, document_row: int) -> dict[str, Encoded]:
    """Return the terms and vectors of a document's chunks, by their texts."""
    query = select(*tables.memories.c["content", "terms", "vectors"]).filter_by(document_row=document_row)
    return {content: Encoded(terms, vectors) for content, terms, vectors in tx.execute(query)}


def move_chunks(tx: Transaction, positions: dict[int, int]) -> None:
    """Give new positions to chunks, by their rows. No index holds a position, so none is stamped."""
    if positions:
        moves = [{"own_row": row, "place": position} for row, position in positions.items()]
        tx.execute(memories.UPDATE.values(position=bindparam("place")), moves)


def _first(tx: Transaction, *conditions: ColumnElement[bool]) -> StoredDocument | None:
    found = tx.execute(_SELECT.where(*conditions)).first()
    return StoredDocument._make(found) if found else None
