"""An index for each partition, kept in step with the database and within a budget of bytes."""

import threading
from collections import OrderedDict
from typing import NamedTuple

from memorist.search.segment import Segment
from memorist.storage import partitions, searchable
from memorist.storage.database import Transaction
from memorist.storage.partitions import Partition
from memorist.storage.searchable import Kind

_INDEX_OVERHEAD_BYTES = 4096


class Index(NamedTuple):
    counter: int
    segments: list[Segment]

    @property
    def bytes(self) -> int:
        return _INDEX_OVERHEAD_BYTES + sum(segment.bytes for segment in self.segments)


class IndexCache:
    def __init__(self, budget_bytes: int) -> None:
        self.used_bytes = 0
        self._budget_bytes = budget_bytes
        self._indexes: OrderedDict[int, Index] = OrderedDict()
        self._lock = threading.Lock()

    def segments(self, tx: Transaction, kind: Kind, partition: Partition) -> list[Segment]:
        """The partition's index, no older than `tx`. That must be a read: a write may yet roll back."""
        with self._lock:
            index = self._indexes.get(partition.row)
            if index and index.counter >= partition.counter:
                self._indexes.move_to_end(partition.row)
                return index.segments
        index = _catch_up(tx, kind, partition, index or Index(0, []))
        self._keep(partition.row, index)
        return index.segments

    def forget(self, partition_rows: list[int]) -> None:
        with self._lock:
            for row in partition_rows:
                self._drop(row)

    def _keep(self, row: int, index: Index) -> None:
        with self._lock:
            self._drop(row)
            # One index that is too large must not push out everyone else's.
            if index.bytes > self._budget_bytes:
                return
            self._indexes[row] = index
            self.used_bytes += index.bytes
            while self.used_bytes > self._budget_bytes:
                self._drop(next(iter(self._indexes)))

    def _drop(self, row: int) -> None:
        if (index := self._indexes.pop(row, None)) is not None:
            self.used_bytes -= index.bytes


def _catch_up(tx: Transaction, kind: Kind, partition: Partition, index: Index) -> Index:
    changed = searchable.changed_since(tx, kind, partition.row, index.counter)
    segments = index.segments
    if segments:
        outdated = [entry.row for entry in changed] + partitions.removed_since(tx, partition.row, index.counter)
        segments = [segment.without(outdated) for segment in segments]
    if changed:
        segments = [*segments, Segment.build(changed)]
    return Index(partition.counter, _compacted(segments))


def _compacted(segments: list[Segment]) -> list[Segment]:
    """Merge segments of like size, so that they stay few and a write seldom copies a large one."""
    kept: list[Segment] = []
    for segment in segments:
        if segment.size == 0:
            continue
        if segment.size * 2 < len(segment.rows):
            segment = Segment.merge([segment])
        while kept and kept[-1].size <= segment.size * 2:
            segment = Segment.merge([kept.pop(), segment])
        kept.append(segment)
    return kept
