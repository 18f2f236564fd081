"""Records of the writes that came with an idempotency key."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select

from memorist.storage.database.base import Transaction
from memorist.storage.tables import idempotency


class Record(NamedTuple):
    request_hash: str
    outcome: Any


_FIND = select(*idempotency.c[Record._fields]).where(idempotency.c.key_hash == bindparam("key_hash"))


def find(tx: Transaction, key_hash: str) -> Record | None:
    if key_hash in tx.cache.idempotency_records:
        return tx.cache.idempotency_records[key_hash]
    found = tx.execute(_FIND, {"key_hash": key_hash}).first()
    return Record(*found) if found else None


def add(tx: Transaction, key_hash: str, record: Record, now: datetime) -> None:
    tx.insert_rows(idempotency, [{"key_hash": key_hash, "created_at": now, **record._asdict()}])
