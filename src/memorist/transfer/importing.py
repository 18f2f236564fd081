"""Stores records. All are checked and embedded first, and then written in one transaction."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice

from memorist.engine.groups import ensure_project
from memorist.engine.services import Services
from memorist.models.messages import ChatMessage, searchable_text
from memorist.transfer.reading import Placed, at
from memorist.transfer.records import MemoryRecord, MessageRecord
from memorist.transfer.writing import Writer

_RECORDS_AT_A_TIME = 64


def import_records(
    services: Services, project: str, records: Iterable[Placed], progress: Callable[[str, int, int | None], None]
) -> Counter[str]:
    """Returns how many of each type were added, and how many records met each other `Fate`."""
    # On disk, since the file may be larger than memory. It has no name, so only this process can write it.
    with tempfile.TemporaryFile() as checked, tempfile.TemporaryFile() as embedded:
        total = 0
        for total, placed in enumerate(records, 1):
            pickle.dump(placed, checked)
            progress("Checking", total, None)
        checked.seek(0)
        unread = (pickle.load(checked) for _ in range(total))
        for done in range(0, total, _RECORDS_AT_A_TIME):
            batch: list[Placed] = list(islice(unread, _RECORDS_AT_A_TIME))
            texts = [text for _, record in batch for text in _texts_of(record)]
            pickle.dump((batch, dict(zip(texts, services.encoder.encode_all(texts), strict=True))), embedded)
            progress("Embedding", done + len(batch), total)
        embedded.seek(0)
        with services.database.write() as tx:
            writer = Writer(tx, services, ensure_project(tx, project))
            for done in range(0, total, _RECORDS_AT_A_TIME):
                batch, encoded = pickle.load(embedded)
                for place, record in batch:
                    with at(place):
                        writer.write(record, encoded)
                progress("Writing", done + len(batch), total)
            writer.finish()
    return writer.counts


def _texts_of(record: object) -> list[str]:
    if isinstance(record, MessageRecord):
        return [searchable_text(ChatMessage.model_validate(record.message))]
    return [version.content for version in record.versions] if isinstance(record, MemoryRecord) else []
