"""Computes the vectors that stored texts lack: after a change of embedder, or after writes with none."""

import logging
from collections.abc import Callable, Iterator

from memorist.engine import embedder_guard
from memorist.providers.embedder import Embedder
from memorist.providers.quotas import waiting_for_quotas
from memorist.search.encoding import Encoder
from memorist.storage.database.base import Database
from memorist.storage.queries import searchable, settings

Progress = Callable[[int, int], None]
"""Is told how many are done, and of how many."""

_TEXTS_IN_A_COMMIT = 200
_MOST_PASSES = 3

log = logging.getLogger("memorist")


def change_to(database: Database, embedder: Embedder) -> None:
    """Drop the vectors of any other embedder. Making the new ones can then stop and go on at any point."""
    with database.write() as tx:
        if settings.get(tx, settings.EMBEDDER) != embedder.name:
            settings.put(tx, settings.EMBEDDER, embedder.name)
            searchable.drop_vectors(tx)
        settings.note_texts_without_vectors(tx)


@waiting_for_quotas()
def embed_missing(database: Database, encoder: Encoder, progress: Progress | None = None) -> int:
    """Embed the texts that have no vectors, as after a start with keywords only. Return how many there were."""
    with database.read() as tx:
        if not settings.get(tx, settings.LACKS_VECTORS):
            return 0
        done, total = 0, searchable.count_without_vectors(tx)
    check = embedder_guard.guard(encoder.embedder)
    # A process without an embedder may still be writing. If it keeps ahead, the next start goes on.
    for _ in range(_MOST_PASSES):
        for name, batch in _batches(database):
            encoded = encoder.encode_all([entry.text for entry in batch])
            with database.write() as tx:
                check(tx)
                for entry, encoding in zip(batch, encoded, strict=True):
                    searchable.add_vectors(tx, name, entry, encoding.vectors)
            done += len(batch)
            (progress or _log_progress)(done, total)
        with database.write() as tx:
            check(tx)
            if not (remaining := searchable.count_without_vectors(tx)):
                settings.clear(tx, settings.LACKS_VECTORS)
                break
        total = done + remaining
    return done


def _batches(database: Database) -> Iterator[tuple[str, list[searchable.Unembedded]]]:
    for name in searchable.WITH_VECTORS:
        last_row = 0
        while True:
            with database.read() as tx:
                batch = searchable.without_vectors(tx, name, last_row, _TEXTS_IN_A_COMMIT)
            if not batch:
                break
            yield name, batch
            last_row = batch[-1].row


def _log_progress(done: int, total: int) -> None:
    log.info("Embedded %d of the %d texts that had no vectors.", done, total)
