"""Chooses memories by scope, filter and date.

The database narrows by columns. Metadata and tags are checked here, so that every database compares alike.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Row,
    Select,
    Table,
    and_,
    case,
    exists,
    false,
    func,
    literal,
    or_,
    select,
    true,
    tuple_,
)

from memorist.models.filters import Filter, Order, accepts, bounds_of, reads_json
from memorist.storage.database.base import Transaction, in_batches
from memorist.storage.queries.memories import IS_NO_CHUNK, IS_REMEMBERED, by_rows, from_columns, selecting
from memorist.storage.queries.memory_records import Scope, StoredMemory
from memorist.storage.tables import Moment, backfills, earlier_versions, memories

_Query = Select[*tuple[Any, ...]]


@dataclass(frozen=True)
class Selection:
    scopes: list[Scope]
    """A property that a scope leaves out matches all values."""
    now: datetime
    where: Filter = field(default_factory=Filter)
    as_of: datetime | None = None
    has_chunks: bool = False
    """Whether the chunks of documents count as memories, as they do in a search."""
    has_noise: bool = True
    """Whether a search offers what an earlier release kept and today's extractor would not. No prompt has it."""


class Place(NamedTuple):
    """Where a memory stands in a list. Only a timeline uses the time."""

    happened_at: datetime | None
    row: int


class Match(NamedTuple):
    row: int
    version: int
    earlier_text: int | None
    """The version of its text, if that is not the current text."""
    pinned: bool
    uses: int
    fresh_at: datetime


def fresh_at(table: Table) -> ColumnElement[datetime]:
    """Build the time when a memory happened or, if that is later, was last used."""
    dated = func.coalesce(table.c.event_time, table.c.valid_from)
    return case((memories.c.used_at > dated, memories.c.used_at), else_=dated)


def place_of(memory: StoredMemory, order: Order) -> Place:
    return Place(None if order == "-created_at" else memory.body.event_time or memory.created_at, memory.row)


def page(
    tx: Transaction, selection: Selection, limit: int, order: Order = "-created_at", after: Place | None = None
) -> list[StoredMemory]:
    backwards, found = order.startswith("-"), []
    for table, query in _queries(tx, selection):
        keys = [memories.c.row] if order == "-created_at" else [_happened_at(table), memories.c.row]
        if after:
            mark = tuple_(*[literal(after.happened_at, Moment), literal(after.row)][-len(keys) :])
            query = query.where(tuple_(*keys) < mark if backwards else tuple_(*keys) > mark)
        query = query.order_by(*(key.desc() if backwards else key for key in keys))
        query = query if reads_json(selection.where) else query.limit(limit)
        found += _accepted(tx, query, selection.where, limit)
    return sorted(map(from_columns, found), key=lambda memory: place_of(memory, order), reverse=backwards)[:limit]


def count(tx: Transaction, selection: Selection) -> int:
    where, total = selection.where, 0
    for table, query in _queries(tx, selection):
        if reads_json(where):
            total += len(_accepted(tx, query.with_only_columns(*table.c["metadata", "tags"]), where))
        else:
            total += tx.execute(query.with_only_columns(func.count())).scalar_one()
    return total


def matches(tx: Transaction, selection: Selection) -> list[Match]:
    """Read what a search needs to know of each selected memory, without its text."""
    found = []
    for table, query in _queries(tx, selection):
        columns = [
            memories.c.row,
            table.c.version,
            func.nullif(table.c.text_version, memories.c.text_version),
            table.c.pinned,
            memories.c.uses,
            fresh_at(table),
            *(table.c["metadata", "tags"] if reads_json(selection.where) else ()),
        ]
        accepted = _accepted(tx, query.with_only_columns(*columns), selection.where)
        found += [Match._make(row[: len(Match._fields)]) for row in accepted]
    return found


def _accepted(tx: Transaction, query: _Query, where: Filter, limit: int | None = None) -> list[Row[*tuple[Any, ...]]]:
    with tx.execute(query) as rows:
        if not reads_json(where):
            return list(rows)
        return list(islice((row for row in rows if accepts(where, row.metadata, row.tags)), limit))


def _queries(tx: Transaction, selection: Selection) -> Iterator[tuple[Table, _Query]]:
    """Yield a query for each partition and table of versions, so that each can walk an index in order."""
    in_scope: dict[int, list[ColumnElement[bool]]] = defaultdict(list)
    for scope in selection.scopes:
        if partition := scope.partition(tx):
            values = [memories.c.properties[name].as_string() == value for name, value in scope.properties.items()]
            in_scope[partition.row].append(and_(memories.c.topic == scope.topic.topic_name, *values))
    for table in [memories, earlier_versions] if selection.as_of else [memories]:
        query = selecting(table).where(_lasts(memories, selection.now), *_filtered(table, selection))
        if not selection.has_chunks:
            query = query.where(IS_NO_CHUNK)
        if selection.as_of:
            query = query.where(*_in_force(table, selection.as_of))
        for partition_row, any_of in in_scope.items():
            yield table, query.where(memories.c.partition_row == partition_row, or_(*any_of))


def _lasts(table: Table, moment: datetime) -> ColumnElement[bool]:
    return or_(table.c.expires_at.is_(None), table.c.expires_at > moment)


def _in_force(table: Table, moment: datetime) -> list[ColumnElement[bool]]:
    if table is memories:
        return [memories.c.valid_from <= moment, _lasts(table, moment)]
    rival = earlier_versions.alias()
    latest = select(rival.c.row).where(rival.c.memory_row == memories.c.row, rival.c.valid_from <= moment)
    latest = latest.order_by(rival.c.valid_from.desc(), rival.c.version.desc()).limit(1)
    return [memories.c.valid_from > moment, table.c.row == latest.scalar_subquery(), _lasts(table, moment)]


def _filtered(table: Table, selection: Selection) -> Iterator[ColumnElement[bool]]:
    where, as_of = selection.where, selection.as_of
    for flag, wanted in ((table.c.archived, where.archived), (table.c.pinned, where.pinned)):
        if wanted is not None:
            # Spelt out, not bound, or the index of pinned memories would not be used.
            yield flag == (true() if wanted else false())
    is_superseded: ColumnElement[bool] = memories.c.superseded_at.is_not(None)
    if as_of:
        is_superseded = and_(is_superseded, memories.c.superseded_at <= as_of)
    for holds, wanted in ((is_superseded, where.superseded), (memories.c.forgotten_at.is_not(None), where.forgotten)):
        if wanted is not None:
            yield holds if wanted else ~holds
    if where.kinds is not None:
        yield table.c.kind.in_(where.kinds)
    if where.keys is not None:
        yield memories.c.key.in_(where.keys)
    for column, span in (
        (_happened_at(table), where.event_time),
        (memories.c.created_at, where.created_at),
        (table.c.importance, where.importance),
    ):
        yield from (compare(column, bound) for compare, bound in bounds_of(span))


def _happened_at(table: Table) -> ColumnElement[Any]:
    return memories.c.happened_at if table is memories else func.coalesce(table.c.event_time, memories.c.created_at)


def unused_since(tx: Transaction, selection: Selection, moment: datetime) -> Iterator[StoredMemory]:
    """Yield the lasting, unpinned memories of one scope that have been neither used nor dated since, oldest first."""
    is_idle = (
        (fresh_at(memories) < moment) & ~memories.c.pinned & ~memories.c.archived & memories.c.expires_at.is_(None)
    )
    # A summary has no kind, so an instruction would be lost in one, and a revised fact would pass for current.
    is_idle &= memories.c.kind.is_distinct_from("instruction") & memories.c.revised_by.is_(None) & IS_REMEMBERED
    # Nor can a summary be sensitive, lapse or be shown as an update. A memory without its labels may need to.
    earlier = memories.alias()
    is_idle &= ~memories.c.sensitive & memories.c.current_until.is_(None)
    is_idle &= ~exists().where(earlier.c.revised_by == memories.c.row)
    is_idle &= ~exists().where(backfills.c.memory_row == memories.c.row)
    for _, query in _queries(tx, selection):
        columns = memories.c["row", "metadata", "tags"] if reads_json(selection.where) else [memories.c.row]
        ordered = query.with_only_columns(*columns).where(is_idle).order_by(fresh_at(memories), memories.c.row)
        for batch in in_batches([found.row for found in _accepted(tx, ordered, selection.where)]):
            yield from map(by_rows(tx, batch).__getitem__, batch)
