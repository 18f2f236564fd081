"""Stores records. All are checked and embedded first, and then written in short transactions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice

from memorist.engine.documents.chunker import chunks_of
from memorist.engine.exports.records import DocumentRecord, MemoryRecord, MessageRecord
from memorist.engine.services import Services
from memorist.models.messages import ChatMessage, MessageInput, searchable_text
from memorist.storage.database.base import Transaction
from memorist.storage.database.locks import Locks
from memorist.storage.queries import field_sources
from memorist.storage.queries.searchable import Encoded
from memorist.text.secrets.fingerprints import Fingerprints
from memorist.text.secrets.records import mask_model
from memorist.text.secrets.scanner import Scanner
from memorist.transfer.destination import open_project, telling_how_to_resume
from memorist.transfer.pacer import Pacer, Progress
from memorist.transfer.reader import LocatedRecord, report_location
from memorist.transfer.spool import Spool
from memorist.transfer.validation import check_records
from memorist.transfer.writer import ImportState, RecordWriter, needs_finishing

_RECORDS_AT_A_TIME = 64
_CHANGED_MEANWHILE = "The database was changed after the file had been checked"

_EmbeddedRecord = tuple[LocatedRecord, dict[str, Encoded]]


def import_records(
    services: Services, project: str, records: Iterable[LocatedRecord], progress: Progress
) -> Counter[str]:
    """Import records. Return how many of each type were added, and how many had each other `ImportOutcome`."""
    if services.masking == "everywhere":
        records = _masked(records)
    with closing(Spool[LocatedRecord]()) as checked, closing(Spool[_EmbeddedRecord]()) as embedded:

        def spooled() -> Iterator[LocatedRecord]:
            for located in records:
                checked.append(located)
                progress("Checking", len(checked), None)
                yield located

        check_records(services, project, spooled())
        unread = iter(checked)
        while batch := list(islice(unread, _RECORDS_AT_A_TIME)):
            texts = [_texts_of(record) for _, record in batch]
            encoded = iter(services.encoder.encode_all(list(chain.from_iterable(texts))))
            for located, own in zip(batch, texts, strict=True):
                embedded.append((located, {text: next(encoded) for text in own}))
            progress("Embedding", len(embedded), len(checked))
        with telling_how_to_resume():
            return _write(services, open_project(services, project), embedded, progress)


def _write(services: Services, project_id: str, records: Spool[_EmbeddedRecord], progress: Progress) -> Counter[str]:
    pacer, state = Pacer(lambda: services.write(Locks.of_project(project_id))), ImportState()
    with closing(Spool[LocatedRecord]()) as unfinished:

        def write(tx: Transaction, batch: Iterator[_EmbeddedRecord]) -> None:
            writer = RecordWriter(tx, services, project_id, state)
            for located, encoded in batch:
                with report_location(located.place, _CHANGED_MEANWHILE):
                    writer.write(located.record, encoded)
                if needs_finishing(located.record):
                    unfinished.append(located)

        def finish(tx: Transaction, batch: Iterator[LocatedRecord]) -> None:
            writer = RecordWriter(tx, services, project_id, state)
            for place, record in batch:
                with report_location(place, _CHANGED_MEANWHILE):
                    writer.finish(record)

        for done in pacer.write(records, write):
            progress("Writing", done, len(records))
        for done in pacer.write(unfinished, finish):
            progress("Finishing", done, len(unfinished))
    return state.counts


def _masked(records: Iterable[LocatedRecord]) -> Iterator[LocatedRecord]:
    """Mask each record's secrets. A message is read with those before it in its conversation."""
    conversation, scanner = None, Scanner(Fingerprints())
    for place, record in records:
        with report_location(place):
            if isinstance(record, MessageRecord):
                if conversation != (conversation := (record.user_id, record.conversation_id)):
                    scanner = Scanner(Fingerprints())
                message = MessageInput.model_validate(record.message)
                if (masked := scanner.scan(message).masked) is not message:
                    record = record.model_copy(update={"message": masked.model_dump(mode="json")})
            else:
                record = _masked_memory(record) if isinstance(record, MemoryRecord) else mask_model(record)[0]
        yield LocatedRecord(place, record)


def _masked_memory(record: MemoryRecord) -> MemoryRecord:
    """Mask a memory, and update the digests by which erasure finds its metadata values."""
    if (masked := mask_model(record)[0]) is not record:
        renamed: dict[str, str] = {}
        for before, after in zip(record.versions, masked.versions, strict=True):
            for field in ("metadata", "edit"):
                renamed |= field_sources.renamed(field, getattr(before, field), getattr(after, field))
        for source in masked.field_sources:
            source.digests = sorted({renamed.get(digest, digest) for digest in source.digests})
    return masked


def _texts_of(record: object) -> list[str]:
    if isinstance(record, MessageRecord):
        return [searchable_text(ChatMessage.model_validate(record.message))]
    if isinstance(record, DocumentRecord):
        return [chunk.content for chunk in chunks_of(record.content, record.format)]
    return [version.content for version in record.versions] if isinstance(record, MemoryRecord) else []
