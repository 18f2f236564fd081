"""Opens a database and puts the use cases together."""

import logging
import secrets
from pathlib import Path

from memorist.engine.compression import Compression
from memorist.engine.contexts import Contexts
from memorist.engine.conversations import Conversations
from memorist.engine.erasures import Erasures
from memorist.engine.groups import Groups, ensure_default_group
from memorist.engine.memories import Memories
from memorist.engine.puts import Puts
from memorist.engine.retrieval import Retrieval
from memorist.engine.run_records import RunRecords
from memorist.engine.runs import Runs
from memorist.engine.services import Options, Services
from memorist.models.errors import SetupError
from memorist.models.problems import Problem
from memorist.pipeline.worker import Worker
from memorist.providers.clock import Clock
from memorist.providers.embedder import Embedder
from memorist.providers.language_model import LanguageModel
from memorist.search.cache import IndexCache
from memorist.search.encoding import Encoder
from memorist.storage import formats, groups, searchable, settings
from memorist.storage.database import Database, Transaction

log = logging.getLogger("memorist")


class Engine:
    def __init__(
        self,
        location: str | Path,
        embedder: Embedder | None,
        model: LanguageModel | None,
        clock: Clock,
        options: Options,
    ) -> None:
        self.database = database = Database(location)
        try:
            formats.prepare(database)
            with database.write() as tx:
                self.default_project_id = groups.ensure_project(tx, "default")
                ensure_default_group(tx, self.default_project_id)
                _check_embedder(tx, embedder)
                folds = _folds_user_ids(tx, options.fold_user_ids)
                secret = bytes.fromhex(settings.get_or_put(tx, "secret", secrets.token_hex(32)))
            services = Services(
                database, clock, Encoder(embedder), IndexCache(options.cache_bytes), model, folds, secret
            )
            self.erasures = Erasures(services, compact=options.compact_on_erase)
            self.erasures.scrub()
            if embedder:
                _embed_what_was_stored_without(services)
        except BaseException as error:
            database.close()
            if isinstance(error, Problem):
                raise SetupError(f"The database {database.path} cannot be opened. {error.detail}.") from error
            raise
        self.services = services
        self.groups = Groups(services)
        self.memories = Memories(services)
        self.puts = Puts(services)
        self.compression = Compression(services)
        self.contexts = Contexts(services)
        self.retrieval = Retrieval(services)
        self.runs = Runs(services)
        self.run_records = RunRecords(services)
        self.conversations = Conversations(services)
        self.worker = Worker(services)
        self.run_queued = services.run_queued

    def close(self) -> None:
        self.database.close()


def _folds_user_ids(tx: Transaction, wanted: bool | None) -> bool:
    recorded = settings.get_or_put(tx, "fold_user_ids", "true" if wanted else "false")
    if wanted is not None and wanted != (recorded == "true"):
        raise SetupError(
            f"This database was created with MEMORIST_FOLD_USER_IDS={recorded}. Changing that would merge or "
            "hide users' data. Unset it, or use a new database."
        )
    return recorded == "true"


def _check_embedder(tx: Transaction, embedder: Embedder | None) -> None:
    if embedder is None:
        settings.put(tx, "lacks_vectors", "true")
    elif (recorded := settings.get_or_put(tx, "embedder", embedder.name)) != embedder.name:
        raise SetupError(
            f"This database's vectors were made by {recorded}, and cannot be searched with {embedder.name}."
        )


def _embed_what_was_stored_without(services: Services) -> None:
    """Whoever began with keywords only, perhaps for want of a network, can turn the embedder on later."""
    database, done = services.database, 0
    with database.read() as tx:
        if not settings.get(tx, "lacks_vectors"):
            return
    for kind in searchable.WITH_VECTORS:
        last_row = 0
        while True:
            with database.read() as tx:
                batch = searchable.without_vectors(tx, kind, last_row, limit=1000)
            if not batch:
                break
            encoded = services.encoder.encode_all([entry.text for entry in batch])
            with database.write() as tx:
                for entry, each in zip(batch, encoded, strict=True):
                    searchable.add_vectors(tx, kind, entry, each.vectors)
            last_row, done = batch[-1].row, done + len(batch)
            log.info("Embedded %d texts that were stored without an embedder.", done)
    with database.write() as tx:
        settings.clear(tx, "lacks_vectors")
