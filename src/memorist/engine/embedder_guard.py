"""Records which embedder made a database's vectors, and refuses to mix in those of another."""

from collections.abc import Callable

from memorist.models.errors import SetupError
from memorist.providers.embedder import Embedder
from memorist.storage.database.base import Transaction
from memorist.storage.queries import settings


def record(tx: Transaction, embedder: Embedder | None) -> None:
    """Note what this process will write: vectors of the database's own embedder, or texts without any."""
    if embedder is None:
        settings.note_texts_without_vectors(tx)
    else:
        require_same(settings.get_or_put(tx, settings.EMBEDDER, embedder.name), embedder)


def require_same(recorded: str, embedder: Embedder) -> None:
    if recorded != embedder.name:
        raise SetupError(
            f"This database's vectors were made by {recorded}, and cannot be searched with {embedder.name}. "
            "Set MEMORIST_EMBEDDER and the other embedder settings as they were. "
            f"Or, to change to {embedder.name}, stop all servers and run `memorist reembed` with the same settings."
        )


def is_recorded(tx: Transaction) -> bool:
    return settings.get(tx, settings.EMBEDDER) is not None


def guard(embedder: Embedder | None) -> Callable[[Transaction], None]:
    """Return a check that the database's vectors are still this embedder's, for each read of an index."""
    return lambda tx: settings.require_embedder(tx, embedder.name) if embedder else None
