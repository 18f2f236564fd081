"""The record of each step that a run took."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, func, insert, null, select, update

from memorist.storage.database import Transaction
from memorist.storage.tables import memories, quotations, traces


def add(tx: Transaction, run_row: int, facts: dict[str, Any], text: dict[str, Any], quoted: Collection[int]) -> None:
    """`text` is all that may hold users' words. `quoted` has the rows of the memories that it quotes."""
    still_there = tx.scalar(select(func.count()).where(memories.c.row.in_(list(quoted)))) if quoted else 0
    is_whole = still_there == len(quoted)
    values = {"run_row": run_row, "facts": facts, "text": text if is_whole else None}
    row = tx.execute(insert(traces).returning(traces.c.row), values).scalar_one()
    if quoted and is_whole:
        tx.execute(insert(quotations), [{"trace_row": row, "memory_row": memory_row} for memory_row in quoted])


def of_run(tx: Transaction, run_row: int) -> list[dict[str, Any]]:
    query = select(traces.c.facts, traces.c.text).where(traces.c.run_row == run_row).order_by(traces.c.row)
    return [{**facts, **(text or {}), "is_redacted": text is None} for facts, text in tx.execute(query)]


def redact_run(tx: Transaction, run_row: int) -> None:
    _redact(tx, traces.c.run_row == run_row)


def redact_quoting(tx: Transaction, memory_rows: Sequence[int]) -> None:
    _redact(tx, traces.c.row.in_(select(quotations.c.trace_row).where(quotations.c.memory_row.in_(memory_rows))))


def _redact(tx: Transaction, condition: ColumnElement[bool]) -> None:
    tx.execute(update(traces).where(condition).values(text=null()))
