"""Records of the writes that came with an idempotency key."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import insert, select

from memorist.storage.database import Transaction
from memorist.storage.tables import idempotency


class Record(NamedTuple):
    request_hash: str
    outcome: Any


def find(tx: Transaction, key_hash: str) -> Record | None:
    query = select(idempotency.c.request_hash, idempotency.c.outcome)
    found = tx.execute(query.where(idempotency.c.key_hash == key_hash)).first()
    return Record(*found) if found else None


def add(tx: Transaction, key_hash: str, record: Record, now: datetime) -> None:
    tx.execute(insert(idempotency), {"key_hash": key_hash, "created_at": now, **record._asdict()})
