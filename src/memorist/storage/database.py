"""Connections and transactions."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TypeVar

import sqlalchemy
from sqlalchemy.exc import OperationalError

from memorist.models.errors import SetupError
from memorist.models.problems import Cause, Problem

Transaction = sqlalchemy.Connection
T = TypeVar("T")

IN_MEMORY = ":memory:"
BUSY_SECONDS = 20


class Database:
    def __init__(self, location: str | Path) -> None:
        self.path = _file_of(location)
        # Writers queue here instead of polling SQLite's own lock, which is slow and unfair.
        self._write_lock = threading.Lock()
        # An in-memory database is one connection, so its readers must queue too.
        self._read_lock: AbstractContextManager[object] = nullcontext() if self.path else self._write_lock
        pooling = {"poolclass": sqlalchemy.QueuePool, "pool_size": 8, "max_overflow": -1}
        self._engine = sqlalchemy.create_engine(
            "sqlite://",
            creator=self._connect,
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            hide_parameters=True,  # Errors reach the log, and users' text must not.
            **(pooling if self.path else {"poolclass": sqlalchemy.StaticPool}),
        )

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """A consistent view, which does not hold writers up."""
        with self._read_lock, self._connection() as tx:
            tx.exec_driver_sql("BEGIN")
            yield tx

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """A transaction that is on disk when the block ends, or else leaves no trace."""
        with self._write_lock, self._connection() as tx:
            tx.exec_driver_sql("BEGIN IMMEDIATE")
            yield tx
            tx.commit()

    def scrub(self, *, compact: bool) -> None:
        """Remove what deleted rows have left in the files.

        `secure_delete` zeroes a row where it is, but not the copies that SQLite leaves in the unused
        parts of pages when it moves rows about. Only rewriting the file removes those.
        """
        with self._write_lock, self._connection() as connection:
            if compact:
                connection.exec_driver_sql("VACUUM")
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise Problem(Cause.STORAGE_UNAVAILABLE, "Another reader keeps the write-ahead log open")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connection(self) -> Iterator[Transaction]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except OperationalError as error:
            raise Problem(Cause.STORAGE_UNAVAILABLE, f"The database says: {error.orig}") from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path or IN_MEMORY, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    def use_write_ahead_log(self) -> None:
        """Called once the file is known to be ours, since this changes it."""
        with self._write_lock, self._connection() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")


def in_batches(values: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    """Split the values of an IN clause, which databases limit."""
    for start in range(0, len(values), size):
        yield values[start : start + size]


def _file_of(location: str | Path) -> Path | None:
    """Find the database's file, and create it if it is new. None stands for memory."""
    text = str(location)
    if "://" in text and not text.startswith("sqlite:///"):
        # Only the scheme is shown: the rest may hold a password.
        scheme = text.partition("://")[0]
        raise SetupError(f"A {scheme}:// database is not supported. Give a file's path, or sqlite:///PATH.")
    text = text.removeprefix("sqlite:///")
    if text == IN_MEMORY:
        return None
    path = Path(text).expanduser().absolute()
    if path.is_dir():
        raise SetupError(f"The database {path} is a folder. Give a file's path, such as {path / 'memorist.db'}.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise SetupError(f"The database {path} cannot be created: {error.strerror}.") from error
    return path
