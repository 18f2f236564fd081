"""Stores records. All are checked and embedded first, and then written in short transactions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice

from memorist.engine.documents.chunker import chunks_of
from memorist.engine.exports.records import (
    ConversationRecord,
    DocumentRecord,
    ExpiredMessageRecord,
    Header,
    MemoryRecord,
    MessageRecord,
    Record,
    RetractionRecord,
    Speaker,
)
from memorist.engine.services import Services
from memorist.models.messages import ChatMessage, MessageInput, searchable_text
from memorist.search.encoding import Encoder
from memorist.storage.database.base import Transaction
from memorist.storage.database.locks import Locks
from memorist.storage.queries import field_sources
from memorist.storage.queries.searchable import Encoded
from memorist.text.secrets.fingerprints import Fingerprints
from memorist.text.secrets.records import mask_model
from memorist.text.secrets.scanner import Scanner
from memorist.transfer.destination import open_project, telling_how_to_resume
from memorist.transfer.erasures import Erasures, watching_erasures
from memorist.transfer.pacer import Pacer, Progress
from memorist.transfer.reader import LocatedRecord, report_location
from memorist.transfer.records.batch import ImportState
from memorist.transfer.records.writer import RecordWriter, needs_finishing
from memorist.transfer.spool import Spool
from memorist.transfer.validation import check_records

_RECORDS_AT_A_TIME = 64
_CHANGED_MEANWHILE = "The database was changed after the file had been checked"

_EmbeddedRecord = tuple[LocatedRecord, dict[str, Encoded]]


def import_records(
    services: Services, project: str, records: Iterable[LocatedRecord], progress: Progress
) -> Counter[str]:
    """Import records. Return how many of each type were added, and how many had each other `ImportOutcome`.

    What is erased in the meantime is left out, and counted as "erased".
    """
    if services.masking == "everywhere":
        records = _masked(records)
    with (
        watching_erasures(services) as erasures,
        closing(Spool[LocatedRecord]()) as checked,
        closing(Spool[_EmbeddedRecord]()) as embedded,
    ):

        def spooled() -> Iterator[LocatedRecord]:
            for located in records:
                checked.append(located)
                progress("Checking", len(checked), None)
                yield located

        check_records(services, project, spooled())
        unread = iter(checked)
        while batch := list(islice(unread, _RECORDS_AT_A_TIME)):
            for with_encodings in _embedded(services.encoder, batch):
                embedded.append(with_encodings)
            progress("Embedding", len(embedded), len(checked))
        with telling_how_to_resume():
            return _write(services, open_project(services, project), embedded, erasures, progress)


def _write(
    services: Services, project_id: str, records: Spool[_EmbeddedRecord], erasures: Erasures, progress: Progress
) -> Counter[str]:
    pacer, state = Pacer(lambda: services.write(Locks.of_project(project_id))), ImportState()
    asked: MessageRecord | None = None
    with closing(Spool[LocatedRecord]()) as unfinished:

        def write(tx: Transaction, batch: Iterator[_EmbeddedRecord]) -> None:
            nonlocal asked
            writer = RecordWriter(tx, services, project_id, state)
            erasures.refresh(tx)
            for (place, record), encoded in batch:
                if isinstance(record, MessageRecord):
                    if record.message["role"] == "user":
                        asked = record
                    elif asked and _is_reply(record, asked) and _is_erased(asked, erasures):
                        record = record.model_copy(update={"withheld": "always"})
                if _is_erased(record, erasures):
                    state.counts["erased"] += 1
                    continue
                with report_location(place, _CHANGED_MEANWHILE):
                    writer.write(record, encoded)
                if needs_finishing(record):
                    unfinished.append(LocatedRecord(place, record))

        def finish(tx: Transaction, batch: Iterator[LocatedRecord]) -> None:
            writer = RecordWriter(tx, services, project_id, state)
            erasures.refresh(tx)
            for place, record in batch:
                if not _is_erased(record, erasures):
                    with report_location(place, _CHANGED_MEANWHILE):
                        writer.finish(record)

        for done in pacer.write(records, write):
            progress("Writing", done, len(records))
        for done in pacer.write(unfinished, finish):
            progress("Finishing", done, len(unfinished))
    return state.counts


def _is_reply(message: MessageRecord, asked: MessageRecord) -> bool:
    return (message.user_id, message.conversation_id) == (asked.user_id, asked.conversation_id)


def _is_erased(record: Record | Header, erasures: Erasures) -> bool:
    """Tell whether a record is, or has the words of, something that was erased during the import."""
    speakers: list[Speaker] = []
    match record:
        case ConversationRecord():
            return erasures.cover(record.user_id, record.conversation_id)
        case MessageRecord() | ExpiredMessageRecord():
            return erasures.cover(record.user_id, record.conversation_id, record.id)
        case MemoryRecord():
            origins = (origin for part in record.ingredients for origin in part.origins)
            speakers += [*record.sources, *record.field_sources, *origins]
        case DocumentRecord() | RetractionRecord():
            speakers.append(record.source)
        case _:
            return False
    is_cited = any(erasures.cover(said.user_id, said.conversation_id, said.message_id) for said in speakers)
    return is_cited or erasures.cover(record.user_id)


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


def _embedded(encoder: Encoder, batch: list[LocatedRecord]) -> Iterator[_EmbeddedRecord]:
    """Encode each record's texts. A message is encoded as an append does it."""
    messages = [ChatMessage.model_validate(record.message) for _, record in batch if isinstance(record, MessageRecord)]
    of_messages = zip(map(searchable_text, messages), encoder.encode_messages(messages), strict=True)
    texts = [_texts_of(record) for _, record in batch]
    of_texts = iter(encoder.encode_all(list(chain.from_iterable(texts))))
    for located, own in zip(batch, texts, strict=True):
        is_message = isinstance(located.record, MessageRecord)
        yield located, dict([next(of_messages)]) if is_message else {text: next(of_texts) for text in own}


def _texts_of(record: object) -> list[str]:
    if isinstance(record, DocumentRecord):
        return [chunk.content for chunk in chunks_of(record.content, record.format)]
    return [version.content for version in record.versions] if isinstance(record, MemoryRecord) else []
