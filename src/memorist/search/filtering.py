"""Applies a filter to memories through the attribute index, and through the database where the index cannot answer."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memorist.models.filters import Order, reads_json
from memorist.models.times import microseconds
from memorist.search.index.attributes import can_evaluate
from memorist.search.index.cache import IndexCache
from memorist.search.ranking.candidates import Scores
from memorist.search.ranking.scoring import faded
from memorist.storage.database.base import Transaction
from memorist.storage.queries import memories, selection
from memorist.storage.queries.memory_records import StoredMemory
from memorist.storage.queries.selection import Match, Place, Selection


class FilterResult(NamedTuple):
    """The memories that pass a filter."""

    rows: NDArray[np.int64]
    column: Callable[[str], NDArray[Any]]
    """Gives `pinned`, `uses` or `fresh_at` for each row."""

    @classmethod
    def of_matches(cls, matches: list[Match]) -> "FilterResult":
        def column(name: str) -> NDArray[Any]:
            values = [getattr(match, name) for match in matches]
            return np.array(list(map(microseconds, values)) if name == "fresh_at" else values, np.int64)

        return cls(column("row"), column)

    def fading(self, rows: NDArray[np.int64], now: datetime, half_life_days: float) -> Scores:
        """Return how far each of these memories has faded, from 0 to 1. Each use starts that anew, and slows it."""
        fading = faded(microseconds(now) - self.column("fresh_at"), half_life_days * np.sqrt(1 + self.column("uses")))
        fading = np.where(self.column("pinned"), 0, fading)
        if np.array_equal(rows, self.rows):
            return fading
        # The text index may be a moment ahead, and have rows that are dropped from the results later.
        order = np.argsort(self.rows, kind="stable")
        return np.append(fading[order], 0)[np.searchsorted(self.rows[order], rows)]


def from_index(tx: Transaction, indexes: IndexCache, chosen: Selection) -> FilterResult | None:
    """Evaluate a selection within a read. Return None if only the database can, as for a read of the past."""
    if chosen.as_of or not can_evaluate(chosen.where):
        return None
    found, now = [], microseconds(chosen.now)
    for user_id in {scope.user_id for scope in chosen.scopes}:
        scopes = [scope for scope in chosen.scopes if scope.user_id == user_id]
        partition = scopes[0].partition(tx)
        if (segments := indexes.attributes(tx, partition) if partition else []) is None:
            return None
        for segment in segments:
            found.append((segment, segment.matching(scopes, chosen.where, now, has_chunks=chosen.has_chunks)))

    def column(name: str) -> NDArray[Any]:
        return np.concatenate([segment.columns[name][mask] for segment, mask in found] or [np.zeros(0, np.int64)])

    return FilterResult(column("row"), column)


def count(tx: Transaction, indexes: IndexCache, chosen: Selection) -> int:
    selected = from_index(tx, indexes, chosen) if reads_json(chosen.where) else None
    return len(selected.rows) if selected else selection.count(tx, chosen)


def page(
    tx: Transaction,
    indexes: IndexCache,
    chosen: Selection,
    limit: int,
    order: Order = "-created_at",
    after: Place | None = None,
) -> list[StoredMemory]:
    """List memories. The database has indexes for every filter but those on tags and metadata."""
    if not (selected := from_index(tx, indexes, chosen) if reads_json(chosen.where) else None):
        return selection.page(tx, chosen, limit, order, after)
    sign = -1 if order.startswith("-") else 1
    rows = sign * selected.rows
    times = np.zeros_like(rows) if order == "-created_at" else sign * selected.column("happened_at")
    if after:
        time = sign * microseconds(after.happened_at) if after.happened_at else 0
        is_later = (times > time) | ((times == time) & (rows > sign * after.row))
        rows, times = rows[is_later], times[is_later]
    wanted = (sign * rows[np.lexsort((rows, times))[:limit]]).tolist()
    return list(map(memories.by_rows(tx, wanted).__getitem__, wanted))
