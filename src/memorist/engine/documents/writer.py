"""Replaces a document's chunks, and keeps those that have not changed."""

import json
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from memorist.engine.documents.chunker import Chunk
from memorist.models.documents import DocumentFormat
from memorist.search.encoding import fingerprint, stored_terms
from memorist.storage.database.base import Transaction
from memorist.storage.queries import documents, memories
from memorist.storage.queries.documents import StoredChunk, StoredDocument
from memorist.storage.queries.memory_records import Body, ChunkPlace, IndexedText, NewMemory, Precedence, Scope
from memorist.storage.queries.searchable import Encoded
from memorist.storage.queries.sources import Origin


class NewDocument(NamedTuple):
    name: str
    format: DocumentFormat
    body: Body
    """Its whole text, with the tags and metadata that each chunk gets."""
    chunks: list[Chunk]
    encoded: dict[str, Encoded]
    """By the chunks' contents."""


def with_name(name: str, encoded: Iterable[Encoded]) -> list[Encoded]:
    """Add a document's name to its chunks' keywords, so that "my lease" finds lease.txt."""
    terms = stored_terms(name.rpartition(".")[0] or name)
    return [text._replace(terms=text.terms + terms) for text in encoded]


def write_document(
    tx: Transaction,
    scope: Scope,
    origin: Origin,
    new: NewDocument,
    known: StoredDocument | None,
    now: datetime,
    *,
    version: int = 1,
    created_at: datetime | None = None,
) -> StoredDocument:
    """Store a document in place of the known one, whose version rises only if something differs.

    `version` and `created_at` are for a new document that is imported.
    """
    columns = {"name": new.name, "format": new.format, "chunks": len(new.chunks), "content": new.body.content}
    columns |= {"tags": new.body.tags, "metadata": new.body.metadata}
    if known is None:
        saved = documents.save(
            tx, scope, None, origin, **columns, version=version, created_at=created_at or now, updated_at=now
        )
        _write_chunks(tx, scope, saved.row, new, now)
        return saved
    old = Body(documents.content_of(tx, known.row), known.metadata, known.tags)
    if not (old.is_same_as(new.body) and known.format == new.format):
        columns |= {"version": known.version + 1, "updated_at": now}
    has_same_labels = replace(old, content=new.body.content).is_same_as(new.body)
    _write_chunks(tx, scope, known.row, new, now, documents.chunks_of(tx, known.row), keeps=has_same_labels)
    # An erasure follows whoever gave the text, so sending the same text again must not take it over.
    return documents.save(tx, scope, known.row, None if old.content == new.body.content else origin, **columns)


def _write_chunks(
    tx: Transaction,
    scope: Scope,
    document_row: int,
    new: NewDocument,
    now: datetime,
    old: Iterable[StoredChunk] = (),
    *,
    keeps: bool = True,
) -> None:
    """Replace a document's chunks. With `keeps`, those that are unchanged stay, with their ids."""
    unused: dict[str, deque[StoredChunk]] = defaultdict(deque)
    for stored in old:
        unused[json.dumps([stored.content, stored.citation], sort_keys=True)].append(stored)
    news, moved = [], dict[int, int]()
    for position, chunk in enumerate(new.chunks):
        citation = {
            "name": new.name,
            "section": list(chunk.section),
            **({"spans": chunk.secrets} if chunk.secrets else {}),
        }
        if keeps and (same := unused[json.dumps([chunk.content, citation], sort_keys=True)]):
            kept = same.popleft()
            moved |= {} if kept.position == position else {kept.row: position}
            continue
        text = IndexedText(fingerprint(chunk.content), new.encoded[chunk.content], Precedence(now, now))
        place = ChunkPlace(document_row, position, citation)
        news.append(NewMemory(None, replace(new.body, content=chunk.content), text, chunk=place))
    memories.remove(tx, [stored.row for same in unused.values() for stored in same])
    documents.move_chunks(tx, moved)
    if news:
        memories.create(tx, scope, news, now)
