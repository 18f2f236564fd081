"""The indexes of each partition, kept in step with the database and within a budget of bytes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any, Generic, NamedTuple, TypeVar

from memorist.search.encoding import Query
from memorist.search.index.attributes import Attributes
from memorist.search.index.segment import Segment
from memorist.storage.database.base import Transaction
from memorist.storage.queries import attributes, partitions, searchable
from memorist.storage.queries.partitions import Partition
from memorist.storage.queries.searchable import Kind

_INDEX_OVERHEAD_BYTES = 4096
# A merge needs its size again for a moment, and a search waits for it.
_LARGEST_MERGE_BYTES = 32 * 1024 * 1024
_LOAD_LOCKS = 8

S = TypeVar("S", Segment, Attributes)
_Key = tuple[int, type]
"""A partition's row, and the type of its index's segments."""


class Index(NamedTuple):
    counter: int
    segments: list[Any]

    @property
    def bytes(self) -> int:
        return _INDEX_OVERHEAD_BYTES + sum(int(segment.bytes) for segment in self.segments)


class _Loader(NamedTuple, Generic[S]):
    """How one type of index is read."""

    table: Kind
    changed_since: Callable[[int], Iterator[S]]
    narrow: Callable[[S], S]
    """Shrinks a segment to what one search needs, for an index that is too large to cache."""


class IndexCache:
    def __init__(self, budget_bytes: int, check: Callable[[Transaction], None] = lambda _: None) -> None:
        """Create an empty cache. `check` raises if the stored vectors no longer fit this process's embedder."""
        self.used_bytes = 0
        self._budget_bytes, self._check = budget_bytes, check
        self._indexes: OrderedDict[_Key, Index] = OrderedDict()
        self._lock = threading.Lock()
        # Striped locks: one cold load for each partition, and at most eight at once.
        self._load_locks = [threading.Lock() for _ in range(_LOAD_LOCKS)]

    def segments(self, tx: Transaction, kind: Kind, partition: Partition, query: Query) -> list[Segment]:
        """Return the partition's text index, no older than `tx`. That must be a read: a write may yet roll back.

        One that is too large for the cache is read in pieces, and only what the query needs of each is held.
        """

        def changed_since(counter: int) -> Iterator[Segment]:
            return map(Segment.build, searchable.changed_since(tx, kind, partition.row, counter))

        loader = _Loader(kind, changed_since, lambda segment: segment.narrowed(query))
        return self._current(tx, (partition.row, Segment), partition, loader).segments

    def attributes(self, tx: Transaction, partition: Partition) -> list[Attributes] | None:
        """Return the attribute index of a partition's memories as a read sees them, or None if the cache is ahead."""

        def changed_since(counter: int) -> Iterator[Attributes]:
            return map(Attributes.build, attributes.changed_since(tx, partition.row, counter))

        loader = _Loader("memories", changed_since, lambda segment: segment)
        index = self._current(tx, (partition.row, Attributes), partition, loader)
        return index.segments if index.counter == partition.counter else None

    def forget(self, partition_rows: list[int]) -> None:
        with self._lock:
            for row in partition_rows:
                self._drop((row, Segment))
                self._drop((row, Attributes))

    def _current(self, tx: Transaction, key: _Key, partition: Partition, loader: _Loader[S]) -> Index:
        if (index := self._find(key)).counter >= partition.counter:
            return index
        self._check(tx)
        with nullcontext() if index.segments else self._load_locks[partition.row % _LOAD_LOCKS]:
            if (index := self._find(key)).counter >= partition.counter:
                return index
            return self._catch_up(tx, key, partition, index, loader)

    def _catch_up(self, tx: Transaction, key: _Key, partition: Partition, index: Index, loader: _Loader[S]) -> Index:
        removed = _removed_since(tx, loader.table, partition, index) if index.segments else []
        segments: list[S] = [segment.without(removed) for segment in index.segments]
        fits = True
        for number, piece in enumerate(loader.changed_since(index.counter)):
            size = Index(0, segments).bytes + piece.bytes
            if number == 0 and len(piece.rows) == searchable.PIECE_ROWS:
                # Judged by its first piece, so that one which is too large does not push out everyone else's.
                size = piece.bytes * searchable.count(tx, loader.table, partition.row) // len(piece.rows)
            if fits and not (fits := size <= self._budget_bytes):
                with self._lock:
                    self._drop(key)
                segments = list(map(loader.narrow, segments))
            if index.segments:
                segments = [segment.without(piece.rows.tolist()) for segment in segments]
            elif fits:
                self._make_room(size)
            segments.append(piece if fits else loader.narrow(piece))
            segments = _compacted(segments) if fits else segments
        index = Index(partition.counter, _compacted(segments) if fits else segments)
        if fits:
            self._keep(key, index)
        return index

    def _make_room(self, size: int) -> None:
        with self._lock:
            while self._indexes and self.used_bytes + size > self._budget_bytes:
                self._drop(next(iter(self._indexes)))

    def _find(self, key: _Key) -> Index:
        with self._lock:
            if key not in self._indexes:
                return Index(0, [])
            self._indexes.move_to_end(key)
            return self._indexes[key]

    def _keep(self, key: _Key, index: Index) -> None:
        with self._lock:
            self._drop(key)
            if index.bytes <= self._budget_bytes:
                self._indexes[key] = index
                self.used_bytes += index.bytes
        self._make_room(0)

    def _drop(self, key: _Key) -> None:
        if (index := self._indexes.pop(key, None)) is not None:
            self.used_bytes -= index.bytes


def _removed_since(tx: Transaction, kind: Kind, partition: Partition, index: Index) -> list[int]:
    if index.counter >= partition.pruned_through:
        return partitions.removed_since(tx, partition.row, index.counter)
    living = set(searchable.rows_of(tx, kind, partition.row))
    return [row for segment in index.segments for row in segment.rows.tolist() if row not in living]


def _compacted(segments: Sequence[S]) -> list[S]:
    """Merge segments of like size, so that they stay few and a write seldom copies a large one."""
    kept: list[S] = []
    for segment in segments:
        if segment.size == 0:
            continue
        if segment.size * 2 < len(segment.rows):
            segment = segment.merge([segment])
        while kept and kept[-1].size <= segment.size * 2 and kept[-1].bytes + segment.bytes <= _LARGEST_MERGE_BYTES:
            segment = segment.merge([kept.pop(), segment])
        kept.append(segment)
    return kept
