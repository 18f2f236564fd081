"""Splits a long write into short transactions with pauses, so that a running server's writes get in between."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import chain
from time import monotonic, sleep
from typing import TypeVar

from memorist.storage.database.base import Transaction

T = TypeVar("T")

Progress = Callable[[str, int, int | None], None]
"""Is told the stage, how many are done, and of how many."""

_WRITE_SECONDS = 0.2
# SQLite has no queue of writers. One that waits tries again at least every 0.1 seconds.
_PAUSE_SECONDS = 0.15


class Pacer:
    def __init__(self, open_transaction: Callable[[], AbstractContextManager[Transaction]]) -> None:
        self._open_transaction = open_transaction
        self._written_for, self._committed_at = 0.0, monotonic()

    def write(self, items: Iterable[T], write_batch: Callable[[Transaction, Iterator[T]], object]) -> Iterator[int]:
        """Write the items in as many transactions as it takes. After each commit, yield how many are done.

        `write_batch` takes items until they end. If it stops earlier, the rest go into the next transaction.
        """
        remaining, done = iter(items), 0

        def batch(first: T, deadline: float) -> Iterator[T]:
            nonlocal done
            for item in chain([first], remaining):
                done += 1
                yield item
                if monotonic() >= deadline:
                    return

        for first in remaining:
            self._pause()
            with self._open_transaction() as tx:
                began = monotonic()
                write_batch(tx, batch(first, began + _WRITE_SECONDS - self._written_for))
            self._committed_at = monotonic()
            self._written_for += self._committed_at - began
            yield done

    def _pause(self) -> None:
        """Leave the database alone for a pause, once the writes since the last one have used up their time."""
        owed = self._committed_at + _PAUSE_SECONDS - monotonic()
        if owed <= 0 or self._written_for >= _WRITE_SECONDS:
            sleep(max(owed, 0))
            self._written_for = 0
