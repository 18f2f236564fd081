"""A PostgreSQL transaction that saves round trips.

A statement that returns no rows is held back, and goes to the server together with the next one that does, or with the
commit. Its error is raised then. Its `rowcount` is unknown, so use RETURNING.
"""

import hashlib
import json
from typing import Any

import psycopg
import sqlalchemy
from sqlalchemy import event

from memorist.storage.database import base
from memorist.storage.database.base import Transaction
from memorist.storage.database.locks import Locks

# All are local to the transaction, as a connection pooler needs. They keep a frozen process from holding locks.
_TIMEOUTS = "set_config('lock_timeout', %s, true), set_config('idle_in_transaction_session_timeout', '60000', true)"
_DATABASE_KEY = "hashtext('memorist'), hashtext(current_schema())"


class PipelinedTransaction(Transaction):
    def __init__(self, engine: sqlalchemy.Engine) -> None:
        super().__init__(engine)
        self.held_back: list[tuple[str, list[Any]]] = []
        """Each statement, with its sets of parameters."""
        self.may_hold_back = False
        self._has_locks = False

    def send_later(self, statement: str, parameters: Any = None) -> None:
        self.held_back.append((statement, [parameters]))

    def acquire(self, locks: Locks) -> None:
        """Take advisory locks. A SELECT evaluates its columns from left to right, which keeps their order."""
        calls, values = [], list[object]()
        if not self._has_locks:
            mode = "" if locks.is_exclusive and locks.project_id is None else "_shared"
            calls += [_TIMEOUTS, f"pg_advisory_xact_lock{mode}({_DATABASE_KEY})"]
            values.append(str(round(base.BUSY_SECONDS * 1000)))
            # A migration reads row counts.
            self._has_locks, self.may_hold_back = True, bool(mode)
        if locks.project_id:
            calls.append(f"pg_advisory_xact_lock{'' if locks.is_exclusive else '_shared'}(%s::bigint)")
            calls += ["pg_advisory_xact_lock(%s::bigint)"] * len(locks.owners)
            values += [_key(locks.project_id), *(_key(locks.project_id, owner) for owner in locks.owners)]
        self.send_later(f"SELECT {', '.join(calls)}", values)
        super().acquire(locks)

    def is_project_free(self, project_id: str) -> sqlalchemy.ColumnElement[bool]:
        key = sqlalchemy.literal(_key(project_id), sqlalchemy.BigInteger)
        return sqlalchemy.func.pg_try_advisory_xact_lock_shared(key, type_=sqlalchemy.Boolean)


def install(engine: sqlalchemy.Engine) -> None:
    """Send an engine's statements through the pipeline."""

    def execute_one(cursor: Any, statement: str, parameters: Any, context: Any) -> bool:
        return _execute(cursor, statement, [parameters], context)

    event.listen(engine, "do_execute", execute_one)
    event.listen(engine, "do_executemany", _execute)


def _execute(cursor: Any, statement: str, parameter_sets: list[Any], context: Any) -> bool:
    """Return whether the statement has been dealt with. If not, SQLAlchemy sends it as usual."""
    tx = context.root_connection
    if not isinstance(tx, PipelinedTransaction):
        return False
    if tx.may_hold_back and context.is_crud and not context.compiled.effective_returning:
        tx.held_back.append((statement, parameter_sets))
        return True
    if not tx.held_back:
        return False
    held_back, tx.held_back = tx.held_back, []
    can_join = not isinstance(cursor, psycopg.ServerCursor)
    with cursor.connection.pipeline():
        for earlier, its_parameters in held_back:
            _send(cursor.connection.cursor(), earlier, its_parameters)
        if can_join:
            _send(cursor, statement, parameter_sets)
    return can_join


def _send(cursor: psycopg.Cursor[Any], statement: Any, parameter_sets: list[Any]) -> None:
    if len(parameter_sets) == 1:
        cursor.execute(statement, parameter_sets[0])
    else:
        cursor.executemany(statement, parameter_sets)


def _key(*names: str) -> int:
    return int.from_bytes(hashlib.blake2b(json.dumps(names).encode(), digest_size=8).digest(), signed=True)
