"""A batch of memories' attributes, as arrays, on which a filter is evaluated without reading the database."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import and_
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from memorist.models.filters import Condition, Filter, Scalar, as_time, bounds_of, is_number
from memorist.models.times import microseconds
from memorist.search.index.segment import Mask
from memorist.storage.queries.attributes import MemoryAttributes
from memorist.storage.queries.memory_records import Scope

_LARGEST_EXACT = 2**53
_NEVER, _NO_TIME = np.iinfo(np.int64).max, np.iinfo(np.int64).min
_COLUMNS = {
    **dict.fromkeys(("row", "uses", "happened_at", "created_at", "expires_at", "fresh_at"), np.int64),
    "importance": np.float64,
    **dict.fromkeys(("pinned", "archived", "forgotten", "is_chunk"), np.bool_),
}
# A fact is one value of a memory: its topic, a property, its key, a tag or a scalar in its metadata.
_FACTS = {"owner": np.int32, "field": np.int64, "value": np.int64, "number": np.float64, "moment": np.int64}
_Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Attributes:
    """Like a `Segment`, it never changes, so threads can share it."""

    columns: _Arrays
    facts: _Arrays
    alive: Mask

    @classmethod
    def build(cls, memories: Sequence[MemoryAttributes]) -> Self:
        rows = (
            (
                *(memory.row, memory.uses, memory.happened_at, memory.created_at),
                _NEVER if memory.expires_at is None else memory.expires_at,
                memory.fresh_at,
                *(memory.importance, memory.pinned, memory.archived),
                *(memory.forgotten_at is not None, memory.document_row is not None),
            )
            for memory in memories
        )
        facts = ((owner, *fact) for owner, memory in enumerate(memories) for fact in _facts_of(memory))
        return cls(_as_arrays(rows, _COLUMNS), _as_arrays(facts, _FACTS), np.ones(len(memories), bool))

    @classmethod
    def merge(cls, segments: Sequence[Self]) -> Self:
        """Return one segment with the memories that are alive in any of these."""
        facts, offset = [], 0
        for segment in segments:
            kept = {name: values[segment.alive[segment.facts["owner"]]] for name, values in segment.facts.items()}
            facts.append(kept | {"owner": (np.cumsum(segment.alive, dtype=np.int32) - 1 + offset)[kept["owner"]]})
            offset += segment.size
        return cls(
            {name: np.concatenate([segment.columns[name][segment.alive] for segment in segments]) for name in _COLUMNS},
            {name: np.concatenate([kept[name] for kept in facts]) for name in _FACTS},
            np.ones(offset, bool),
        )

    @property
    def rows(self) -> NDArray[np.int64]:
        return self.columns["row"]

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.alive))

    @cached_property
    def bytes(self) -> int:
        return sum(array.nbytes for array in (self.alive, *self.columns.values(), *self.facts.values()))

    def without(self, rows: Sequence[int]) -> Self:
        gone = np.isin(self.rows, rows)
        return replace(self, alive=self.alive & ~gone) if gone.any() else self

    def matching(self, scopes: list[Scope], where: Filter, now: int, *, has_chunks: bool) -> Mask:
        """Mark the memories that are in one of the scopes, have not expired, and pass the filter."""
        columns, in_scope = self.columns, np.zeros_like(self.alive)
        for scope in scopes:
            tests = [self._having(("property", name), [value]) for name, value in scope.properties.items()]
            in_scope |= reduce(and_, tests, self._having("topic", [scope.topic.topic_name]))
        tests = [self.alive, in_scope, columns["expires_at"] > now, has_chunks | ~columns["is_chunk"]]
        tests += [
            columns[name] == flag
            for name in ("pinned", "archived", "forgotten")
            if (flag := getattr(where, name)) is not None
        ]
        tests += [compare(columns["importance"], bound) for compare, bound in bounds_of(where.importance)]
        for name, span in (("happened_at", where.event_time), ("created_at", where.created_at)):
            tests += [compare(columns[name], microseconds(bound)) for compare, bound in bounds_of(span)]
        tests += [self._having("tag", [tag]) for tag in where.tags or ()]
        for field, wanted in (("tag", where.any_tags), ("key", where.keys)):
            tests += [] if wanted is None else [self._having(field, wanted)]
        tests += [self._passing(("metadata", name), condition) for name, condition in (where.metadata or {}).items()]
        mask: Mask = reduce(and_, tests)
        return mask

    def _passing(self, field: object, condition: Condition) -> Mask:
        facts, mask = self.facts, self.alive
        of_field = facts["field"] == hash(field)
        if condition.exists is not None:
            mask = mask & (self._owners(of_field) == condition.exists)
        if condition.none_of:
            mask = mask & ~self._having(field, condition.none_of)
        if condition.any_of is None and not bounds_of(condition):
            return mask
        fits = of_field if condition.any_of is None else self._equal(field, condition.any_of)
        for compare, bound in bounds_of(condition):
            if is_number(bound):
                fits = fits & compare(facts["number"], bound)
            else:
                fits = fits & compare(facts["moment"], microseconds(bound)) & (facts["moment"] != _NO_TIME)
        return mask & self._owners(fits)

    def _having(self, field: object, values: Sequence[Scalar]) -> Mask:
        return self._owners(self._equal(field, values))

    def _equal(self, field: object, values: Sequence[Scalar]) -> Mask:
        return np.isin(self.facts["value"], np.array([_hash(field, value) for value in values], np.int64), kind="sort")

    def _owners(self, facts: Mask) -> Mask:
        mask = np.zeros_like(self.alive)
        mask[self.facts["owner"][facts]] = True
        return mask


def can_evaluate(where: Filter) -> bool:
    """Return False for a filter on what is not indexed, or with a bound that floating point compares inexactly."""
    if where.kinds is not None or where.superseded is not None:
        return False
    bounds = (bound for condition in (where.metadata or {}).values() for _, bound in bounds_of(condition))
    return all(abs(bound) < _LARGEST_EXACT for bound in bounds if is_number(bound))


def _facts_of(memory: MemoryAttributes) -> Iterator[tuple[int, int, float, int]]:
    labels: list[tuple[object, str]] = [("topic", memory.topic), *(("tag", tag) for tag in memory.tags)]
    labels += [(("property", name), value) for name, value in memory.properties.items()]
    labels += [] if memory.key is None else [("key", memory.key)]
    for field, label in labels:
        yield 0, _hash(field, label), math.nan, _NO_TIME
    for name, held in memory.metadata.items():
        field = "metadata", name
        values = [value for value in (held if isinstance(held, list) else [held]) if isinstance(value, Scalar)]
        if not values:
            yield hash(field), 0, math.nan, _NO_TIME
        for value in values:
            number = min(max(value, -_LARGEST_EXACT), _LARGEST_EXACT) if is_number(value) else math.nan
            moment = as_time(value)
            yield hash(field), _hash(field, value), number, _NO_TIME if moment is None else microseconds(moment)


def _hash(field: object, value: Scalar) -> int:
    """Hash a value as JSON compares it: 1 equals 1.0, but not "1" or true. Hashes never leave this process."""
    return hash((field, repr(int(value) if isinstance(value, float) and value.is_integer() else value)))


def _as_arrays(rows: Iterable[tuple[Any, ...]], types: dict[str, Any]) -> _Arrays:
    table = np.fromiter(rows, list(types.items()))
    return {name: table[name].copy() for name in types}
