"""Writes a document and its chunks."""

from memorist.engine import scoping
from memorist.engine.documents.chunker import chunks_of
from memorist.engine.documents.writer import NewDocument, with_name, write_document
from memorist.engine.exports.records import DocumentRecord
from memorist.storage.queries import documents
from memorist.storage.queries.memory_records import Body
from memorist.storage.queries.searchable import Encoded
from memorist.storage.queries.sources import Origin
from memorist.transfer.records.batch import Batch, ImportOutcome


def write_new_document(batch: Batch, record: DocumentRecord, encoded: dict[str, Encoded]) -> ImportOutcome:
    scope = batch.scope(scoping.find_group(batch.tx, batch.project_id, record.group), record)
    if known := documents.find(batch.tx, scope, record.name):
        return "kept" if documents.content_of(batch.tx, known.row) == record.content else "differs"
    chunks = chunks_of(record.content, record.format)
    texts = [chunk.content for chunk in chunks]
    named = dict(zip(texts, with_name(record.name, map(encoded.__getitem__, texts)), strict=True))
    new = NewDocument(record.name, record.format, Body(record.content, record.metadata, record.tags), chunks, named)
    origin, since = Origin(**batch.speaker(scope.group, record.source)), record.created_at
    write_document(batch.tx, scope, origin, new, None, record.updated_at, version=record.version, created_at=since)
    return "added"
