"""Creates runs, and moves them from one state to the next. Nothing else writes a run's status."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import bindparam, case, delete, insert, update

from memorist.models.runs import RunStatus, Usage
from memorist.models.scopes import CONVERSATION_ID
from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.queries import queue
from memorist.storage.queries.buffers import Feeder
from memorist.storage.queries.runs import Status, StoredRun
from memorist.storage.tables import NEVER, Moment, runs

Tasks = list[dict[str, Any]]
"""A run's pending tasks, as they are stored."""

TRANSITIONS: dict[Status, set[Status]] = {
    "gathering": {"running"},
    "running": {"completed", "in_buffer", "failed", "discarded"},
    # A run with no steps left follows the flushes that it fed.
    "in_buffer": {"completed", "failed", "discarded"},
    "failed": {"running", "in_buffer", "completed", "failed", "discarded"},
    "completed": set(),
    "discarded": set(),
}

_INSERT = insert(runs).returning(runs.c.row)
_UPDATE = update(runs).where(runs.c.row == bindparam("own_row"))
_UPDATE_LEASED = _UPDATE.where(runs.c.lease == bindparam("held")).returning(runs.c.row)
_UPDATE_ALL = update(runs).where(in_batch(runs.c.row))
# It updates a run that has no lease too, and so waits for a claim that has yet to commit.
_REVOKE = _UPDATE_ALL.values(
    lease=None, due_at=case((runs.c.lease.is_(None), runs.c.due_at), else_=bindparam("now", type_=Moment))
)


class NewRun(NamedTuple):
    project_id: str
    partition_row: int
    properties: dict[str, str]
    input_type: str
    starting_step: int
    input: dict[str, Any] | None = None
    found: int = 0


class QueuedRun(NamedTuple):
    row: int
    id: str


def enqueue(tx: Transaction, new: NewRun, tasks: Tasks, now: datetime) -> QueuedRun:
    """Store a run at the back of its partition's queue."""
    created = _insert(tx, new, now, status="running", agenda=tasks)
    queue.unblock_next(tx, new.partition_row, now)
    return created


def open_buffer(tx: Transaction, new: NewRun, step_id: str, key: str, now: datetime) -> QueuedRun:
    """Store the run that gathers a buffer's items, and will become its flush."""
    return _insert(tx, new, now, status="gathering", agenda=[], buffer_step=step_id, buffer_key=key)


def set_buffer_timer(tx: Transaction, flush: StoredRun, due_at: datetime) -> None:
    tx.execute(_UPDATE, {"own_row": flush.row, "due_at": due_at, "updated_at": flush.updated_at})


def start_flush(tx: Transaction, flush: StoredRun, tasks: Tasks, found: int, now: datetime) -> None:
    _move(tx, [flush], "running", now, agenda=tasks, found=found)


def retry(tx: Transaction, run: StoredRun, now: datetime) -> None:
    _move(tx, [run], "running", now, error=None, failures=0)


def discard(tx: Transaction, run: StoredRun, now: datetime) -> None:
    _move(tx, [run], "discarded", now, agenda=[])


def set_outcome(
    tx: Transaction, chosen: Sequence[StoredRun | Feeder], status: RunStatus, error: str | None, now: datetime
) -> None:
    """Give runs a status in which they are not queued."""
    _move(tx, chosen, status, now, error=error)


def extend_lease(tx: Transaction, run: StoredRun, until: datetime) -> bool:
    """Move the end of the lease in `run`. Return False if the run no longer has that lease."""
    return tx.scalar(_UPDATE_LEASED, {"own_row": run.row, "held": run.lease, "due_at": until}) is not None


def give_up_lease(tx: Transaction, run: StoredRun, now: datetime) -> None:
    """Release the lease in `run` with nothing recorded, if the run still has it."""
    tx.scalar(_UPDATE_LEASED, {"own_row": run.row, "held": run.lease, "lease": None, "due_at": now})


def revoke_leases(tx: Transaction, rows: Sequence[int], now: datetime) -> None:
    """Take these runs from their workers, which can then commit nothing of what they have read."""
    tx.execute_batched(_REVOKE, rows, now=now)


def record_progress(
    tx: Transaction, run: StoredRun, tasks: Tasks, found: int, operations: dict[str, Any], usage: Usage, now: datetime
) -> None:
    """Store what a worker's turn achieved, and release its lease. The caller has checked that lease."""
    _release(tx, run, usage, now, agenda=tasks, found=found, operations=operations, failures=0, due_at=now)
    if tasks:
        queue.unblock_next(tx, run.partition_row, now)


def record_failure(tx: Transaction, run: StoredRun, usage: Usage, now: datetime, retry_at: datetime) -> None:
    """Count a failed attempt, and release its lease. The caller has checked that lease."""
    _release(tx, run, usage, now, failures=run.failures + 1, due_at=retry_at)
    queue.unblock_next(tx, run.partition_row, now)


def set_exclusive_group(tx: Transaction, run: StoredRun, group_id: str | None) -> None:
    """Say whether a released run's next step must wait until no other such run of the group has a lease."""
    if group_id != run.exclusive_group:
        tx.execute(_UPDATE, {"own_row": run.row, "exclusive_group": group_id})


def replace_input(tx: Transaction, row: int, given: dict[str, Any]) -> None:
    tx.execute(_UPDATE.values(input_version=runs.c.input_version + 1), {"own_row": row, "input": given})


def replace_tasks(tx: Transaction, row: int, tasks: Tasks) -> None:
    tx.execute(_UPDATE, {"own_row": row, "agenda": tasks})


def remove(tx: Transaction, chosen: Sequence[StoredRun], now: datetime) -> None:
    tx.execute_batched(delete(runs).where(in_batch(runs.c.row)), [run.row for run in chosen])
    for partition_row in {run.partition_row for run in chosen if run.status == "running"}:
        queue.unblock_next(tx, partition_row, now)


def _insert(tx: Transaction, new: NewRun, now: datetime, **columns: Any) -> QueuedRun:
    values = new._asdict() | dict.fromkeys(("failures", "prompt_tokens", "completion_tokens"), 0) | columns
    values |= {"id": (run_id := str(uuid4())), "conversation_id": new.properties.get(CONVERSATION_ID), "operations": {}}
    values |= {"due_at": NEVER, "created_at": now, "updated_at": now}
    return QueuedRun(tx.execute(_INSERT, values).scalar_one(), run_id)


def _release(tx: Transaction, run: StoredRun, usage: Usage, now: datetime, **columns: Any) -> None:
    columns["prompt_tokens"] = run.prompt_tokens + usage.prompt_tokens
    columns["completion_tokens"] = run.completion_tokens + usage.completion_tokens
    tx.execute(_UPDATE, {"own_row": run.row, "lease": None, "updated_at": now, **columns})


def _move(
    tx: Transaction, chosen: Sequence[StoredRun | Feeder], status: RunStatus, now: datetime, **columns: Any
) -> None:
    if refused := {run.status for run in chosen if status not in TRANSITIONS[run.status]}:
        raise ValueError(f"A run cannot go from {min(refused)} to {status}")
    # A run that rejoins the queue waits for its turn. For any other, retention goes by this time.
    columns |= {"status": status, "updated_at": now, "due_at": NEVER if status == "running" else now}
    tx.execute_batched(_UPDATE_ALL, [run.row for run in chosen], **columns)
    for partition_row in {run.partition_row for run in chosen if "running" in (run.status, status)}:
        queue.unblock_next(tx, partition_row, now)
