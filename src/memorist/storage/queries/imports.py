"""What imports record about themselves, so that one can be interrupted or repeated."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import bindparam, insert, select, update

from memorist.storage.database.base import Transaction, in_batches
from memorist.storage.queries import partitions, settings
from memorist.storage.queries.conversations import StoredConversation
from memorist.storage.tables import idempotency, messages

_RECORDED = select(idempotency.c.key_hash).where(idempotency.c.key_hash.in_(bindparam("keys", expanding=True)))
_NAMED = (messages.c.conversation_row == bindparam("log")) & messages.c.id.in_(bindparam("ids", expanding=True))
_UNREMEMBERED = select(*messages.c["sequence", "id", "body"]).where(_NAMED, messages.c.run_id.is_(None))

Unfinished = Literal["messages", "ingredients"]
"""What an import has yet to write for a row: a conversation's messages, or a memory's ingredients."""


def mark_unfinished(tx: Transaction, kind: Unfinished, row: int, numbers: list[int]) -> None:
    settings.put(tx, _name(kind, row), json.dumps(numbers))


def unfinished(tx: Transaction, kind: Unfinished, row: int) -> list[int] | None:
    """Return the numbers that a row was marked with, or None if it is complete."""
    numbers: list[int] | None = json.loads(settings.get(tx, _name(kind, row)) or "null")
    return numbers


def mark_finished(tx: Transaction, kind: Unfinished, row: int) -> None:
    settings.clear(tx, _name(kind, row))


def recorded(tx: Transaction, key_hashes: Sequence[str]) -> set[str]:
    """Return those of the hashes that an import has recorded."""
    return {key for batch in in_batches(key_hashes) for key in tx.scalars(_RECORDED, {"keys": batch})}


def record(tx: Transaction, key_hashes: Sequence[str], now: datetime) -> None:
    """Store hashes as idempotency records, which outlive an erasure."""
    if rows := [{"key_hash": key, "request_hash": "import", "outcome": {}, "created_at": now} for key in key_hashes]:
        tx.execute(insert(idempotency), rows)


def unremembered(tx: Transaction, conversation_row: int, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Return the bodies of those of the messages that have had no run, by id, in the order of the log."""
    batches = (tx.execute(_UNREMEMBERED, {"log": conversation_row, "ids": batch}) for batch in in_batches(ids))
    found = sorted((row for batch in batches for row in batch), key=lambda row: row.sequence)
    return {row.id: row.body for row in found}


def set_run(tx: Transaction, log: StoredConversation, ids: Sequence[str], run_id: str, scope: dict[str, Any]) -> None:
    """Record the run and the scope that stored messages are remembered under."""
    stamp = partitions.next_stamp(tx, log.partition_row)
    for batch in in_batches(ids):
        change = update(messages).where(_NAMED).values(run_id=run_id, scope=scope, stamp=stamp)
        tx.execute(change, {"log": log.row, "ids": batch})


def _name(kind: Unfinished, row: int) -> str:
    return f"importing_{kind}_{row}"
