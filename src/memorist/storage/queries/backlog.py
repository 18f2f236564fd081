"""Measures the queue of runs."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, func, literal_column, select

from memorist.storage.database.base import Transaction
from memorist.storage.tables import partitions, runs

UNFINISHED = ("running", "in_buffer", "gathering", "failed")

_IS_QUEUED = runs.c.status == literal_column("'running'")
_QUEUED = select(runs.c.row).where(runs.c.project_id == bindparam("project"), _IS_QUEUED)
_PAST = _QUEUED.offset(bindparam("skip")).limit(1)
_first, _last = (_QUEUED.order_by(order).limit(1).scalar_subquery() for order in (runs.c.row, runs.c.row.desc()))
UPPER_BOUND = _last - _first + 1
"""No more than this many of a project's runs are queued. Unlike a count, it takes two look-ups at any size."""


class Queue(NamedTuple):
    counts: dict[str, int]
    oldest_due_since: datetime | None


def holds_at_least(tx: Transaction, project_id: str, count: int) -> bool:
    if tx.cache.backlog_bounds.get(project_id, count) < count:
        return False
    return tx.scalar(_PAST, {"project": project_id, "skip": count - 1}) is not None


def longest_queue(tx: Transaction, project_id: str, among: int) -> int:
    """Count the runs of the user who has the most among the project's `among` oldest queued runs.

    Users take turns, so the oldest runs are those of the longest queues, and the rest need not be read.
    """
    oldest = _QUEUED.with_only_columns(runs.c.partition_row).order_by(runs.c.row).limit(among).subquery()
    counts = select(func.count()).join_from(oldest, partitions, partitions.c.row == oldest.c.partition_row)
    longest = counts.group_by(partitions.c.user_id).order_by(func.count().desc()).limit(1)
    return tx.scalar(longest, {"project": project_id}) or 0


def count_queued(tx: Transaction, project_id: str, up_to: int, partition_rows: list[int] | None = None) -> int:
    """Count the queued runs of a project, or of some partitions. It stops at `up_to`, so a long queue is not read."""
    whose = runs.c.project_id == project_id if partition_rows is None else runs.c.partition_row.in_(partition_rows)
    queued = select(runs.c.row).where(whose, _IS_QUEUED).limit(up_to)
    return tx.execute(select(func.count()).select_from(queued.subquery())).scalar_one()


def state(tx: Transaction) -> Queue:
    counted = select(runs.c.status, func.count()).where(runs.c.status.in_(UNFINISHED)).group_by(runs.c.status)
    oldest = select(runs.c.updated_at).where(runs.c.status == "running").order_by(runs.c.updated_at).limit(1)
    return Queue(dict.fromkeys(UNFINISHED, 0) | dict(tx.execute(counted).all()), tx.scalar(oldest))


def count_unfinished(tx: Transaction, project_id: str, user_id: str | None) -> int:
    query = select(func.count()).join_from(runs, partitions).where(partitions.c.project_id == project_id)
    query = query.where(runs.c.status.in_(("running", "in_buffer", "failed")))
    return tx.execute(query if user_id is None else query.where(partitions.c.user_id == user_id)).scalar_one()
