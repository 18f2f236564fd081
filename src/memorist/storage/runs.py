"""Runs, and the queue that they form."""

from datetime import datetime
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import ColumnElement, delete, exists, insert, select, update

from memorist.models.inputs import InputType
from memorist.models.runs import RunStatus
from memorist.storage.database import Transaction
from memorist.storage.tables import partitions, runs


class StoredRun(NamedTuple):
    row: int
    id: str
    partition_row: int
    conversation_id: str | None
    status: RunStatus
    due_at: datetime
    lease: str | None
    failures: int
    input_type: InputType
    starting_step: int
    created_at: datetime
    updated_at: datetime
    error: str | None
    properties: dict[str, str]
    operations: dict[str, Any]
    project_id: str
    group_id: str
    user_id: str | None


class Payload(NamedTuple):
    """The parts of a run that hold text. They can be large, so they are read apart from the rest."""

    input: dict[str, Any]
    agenda: list[dict[str, Any]]


_SELECT = select(*runs.c[StoredRun._fields[:-3]], *partitions.c[StoredRun._fields[-3:]]).join(partitions)

_earlier = runs.alias("earlier")
# Runs in one partition apply in order, so only the oldest that is still running may be worked on.
_AT_THE_FRONT = (runs.c.status == "running") & ~exists().where(
    _earlier.c.partition_row == runs.c.partition_row,
    _earlier.c.status == "running",
    _earlier.c.row < runs.c.row,
)


def create(tx: Transaction, payload: Payload, now: datetime, **columns: Any) -> int:
    values = {"id": str(uuid4()), "status": "running", "failures": 0, "operations": {}}
    times = {"due_at": now, "created_at": now, "updated_at": now}
    creation = insert(runs).returning(runs.c.row)
    return int(tx.execute(creation, {**values, **times, **payload._asdict(), **columns}).scalar_one())


def by_id(tx: Transaction, project_id: str, run_id: str) -> StoredRun | None:
    return _first(tx, (runs.c.id == run_id) & (partitions.c.project_id == project_id))


def by_row(tx: Transaction, row: int) -> StoredRun | None:
    return _first(tx, runs.c.row == row)


def payload(tx: Transaction, row: int) -> Payload:
    return Payload(*tx.execute(select(runs.c.input, runs.c.agenda).where(runs.c.row == row)).one())


def first_due(tx: Transaction, now: datetime) -> StoredRun | None:
    return _first(tx, _AT_THE_FRONT & (runs.c.due_at <= now))


def next_due_at(tx: Transaction) -> datetime | None:
    due_at: datetime | None = tx.scalar(select(runs.c.due_at).where(_AT_THE_FRONT).order_by(runs.c.due_at).limit(1))
    return due_at


def change(tx: Transaction, run: StoredRun, **columns: Any) -> bool:
    """Change the run if its lease is still the one in `run`. Returns whether it was."""
    held = (runs.c.row == run.row) & (runs.c.lease == run.lease)
    return tx.execute(update(runs).where(held).values(**columns)).rowcount == 1


def any_running(tx: Transaction, group_id: str) -> bool:
    return _first(tx, (runs.c.status == "running") & (partitions.c.group_id == group_id)) is not None


def of_conversation(tx: Transaction, partition_rows: list[int], conversation_id: str) -> list[StoredRun]:
    condition = runs.c.partition_row.in_(partition_rows) & (runs.c.conversation_id == conversation_id)
    return [_run(*found) for found in tx.execute(_SELECT.where(condition))]


def remove(tx: Transaction, run: StoredRun) -> None:
    tx.execute(delete(runs).where(runs.c.row == run.row))


def _first(tx: Transaction, condition: ColumnElement[bool]) -> StoredRun | None:
    found = tx.execute(_SELECT.where(condition).order_by(runs.c.due_at, runs.c.row).limit(1)).first()
    return _run(*found) if found else None


def _run(*columns: Any) -> StoredRun:
    run = StoredRun(*columns)
    return run._replace(user_id=run.user_id or None)
