"""What waits in buffers, and which runs fed which flush.

A buffer that holds anything is a run with the status `gathering`. Firing it makes that run its flush.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Text, cast, delete, insert, select

from memorist.models.batches import grouped
from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.queries.runs import Status
from memorist.storage.tables import buffered, feeds, runs

_FEEDS = select(*feeds.c["flush_row", "feeder_row"]).order_by(*feeds.c["flush_row", "feeder_row"])
_FROM_FEEDERS, _TO_FLUSHES = (_FEEDS.where(in_batch(column)) for column in feeds.c["feeder_row", "flush_row"])
_FEEDER_IDS = _TO_FLUSHES.add_columns(runs.c.id).join_from(feeds, runs, runs.c.row == feeds.c.feeder_row)
_flush = runs.alias("flush")
_WITH_FLUSHES = (
    select(*runs.c["row", "partition_row", "status", "error", "input_type"], *_flush.c["status", "error"])
    .outerjoin_from(runs, feeds, feeds.c.feeder_row == runs.c.row)
    .outerjoin(_flush, _flush.c.row == feeds.c.flush_row)
    .where(in_batch(runs.c.row), cast(runs.c.agenda, Text) == "[]")
    .where(runs.c.status.not_in(("gathering", "completed", "discarded")))
    .order_by(feeds.c.flush_row)
)


def add(tx: Transaction, flush_row: int, feeder_row: int, drafts: list[dict[str, Any]]) -> None:
    _insert(tx, flush_row, drafts)
    link = {"flush_row": flush_row, "feeder_row": feeder_row}
    if tx.execute(select(feeds).filter_by(**link)).first() is None:
        tx.execute(insert(feeds), link)


def count(tx: Transaction, flush_row: int) -> int:
    return tx.count(buffered.c.run_row == flush_row)


def items(tx: Transaction, flush_row: int) -> list[dict[str, Any]]:
    return list(tx.scalars(select(buffered.c.draft).where(buffered.c.run_row == flush_row).order_by(buffered.c.row)))


def replace(tx: Transaction, flush_row: int, drafts: list[dict[str, Any]]) -> None:
    empty(tx, flush_row)
    _insert(tx, flush_row, drafts)


def empty(tx: Transaction, flush_row: int) -> None:
    tx.execute(delete(buffered).where(buffered.c.run_row == flush_row))


def feeders_of(tx: Transaction, flush_rows: Sequence[int]) -> list[int]:
    return sorted({row for _, row in tx.execute_batched(_TO_FLUSHES, flush_rows)})


def downstream_of(tx: Transaction, rows: Sequence[int]) -> list[int]:
    """Return every flush that these runs fed, directly or through other buffers."""
    return list(dict.fromkeys(row for found in downstream_of_each(tx, rows).values() for row in found))


def downstream_of_each(tx: Transaction, rows: Sequence[int]) -> dict[int, list[int]]:
    """Return the flushes that each run fed, nearest first. It takes one query for each buffer in the longest chain."""
    direct: dict[int, list[int]] = {}
    unvisited = list(rows)
    while unvisited:
        direct |= {row: [] for row in unvisited}
        for flush_row, feeder_row in tx.execute_batched(_FROM_FEEDERS, unvisited):
            direct[feeder_row].append(flush_row)
        unvisited = list({row for feeder_row in unvisited for row in direct[feeder_row]} - direct.keys())

    def reached(row: int) -> list[int]:
        return [*direct[row], *(further for flush_row in direct[row] for further in reached(flush_row))]

    return {row: list(dict.fromkeys(reached(row))) for row in rows}


def feeder_ids(tx: Transaction, flush_rows: Sequence[int]) -> dict[int, list[str]]:
    """Return the ids of the runs that fed each flush, oldest first."""
    return grouped((row, run_id) for row, _, run_id in tx.execute_batched(_FEEDER_IDS, flush_rows))


def _insert(tx: Transaction, flush_row: int, drafts: list[dict[str, Any]]) -> None:
    rows = ({"run_row": flush_row, "draft": draft, "memory_row": draft["memory_row"]} for draft in drafts)
    tx.insert_rows(buffered, rows)


class Feeder(NamedTuple):
    """A run that has no steps left, with the status and error of each flush that it fed."""

    row: int
    partition_row: int
    status: Status
    error: str | None
    is_flush: bool
    flushes: list[tuple[Status, str | None]]


def with_flushes(tx: Transaction, rows: Sequence[int]) -> list[Feeder]:
    """Read those of these runs that have no steps left, and whose status can still change."""
    found: dict[int, Feeder] = {}
    for row, partition_row, status, error, input_type, *flush in tx.execute_batched(_WITH_FLUSHES, rows):
        found.setdefault(row, Feeder(row, partition_row, status, error, input_type == "buffer", []))
        if flush[0]:
            found[row].flushes.append((flush[0], flush[1]))
    return list(found.values())
