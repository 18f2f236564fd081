"""The record of each step that a run took."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, insert, null, select, update

from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.tables import earlier_versions, memories, quotations, traces

_REDACT = update(traces).values(text=null())
_REDACT_QUOTING = _REDACT.where(
    traces.c.row.in_(select(quotations.c.trace_row).where(in_batch(quotations.c.memory_row)))
)
_LAST_OF_RUN = select(func.max(traces.c.row)).where(traces.c.run_row == bindparam("run")).scalar_subquery()
_INSERT_QUOTATION = insert(quotations).values(trace_row=_LAST_OF_RUN).inline()
_EARLIER_VERSIONS = select(*earlier_versions.c["memory_row", "version"]).where(in_batch(earlier_versions.c.memory_row))
_VERSIONS = select(*memories.c["row", "version"]).where(in_batch(memories.c.row))


class NewTrace(NamedTuple):
    facts: dict[str, Any]
    text: dict[str, Any]
    """All that may hold users' words."""
    quoted: Collection[tuple[int, int]]
    """The row and version of each memory that it quotes."""


def add(tx: Transaction, run_row: int, new: Sequence[NewTrace]) -> None:
    """Store traces. One that quotes a version which has since been removed is stored without its text."""
    missing = _missing(tx, {version for trace in new for version in trace.quoted})
    for facts, text, quoted in new:
        is_whole = missing.isdisjoint(quoted)
        tx.insert_rows(traces, [{"run_row": run_row, "facts": facts, "text": text if is_whole else None}])
        if quoted and is_whole:
            tx.execute(_INSERT_QUOTATION, [{"run": run_row, "memory_row": row} for row in dict(quoted)])


def of_run(tx: Transaction, run_row: int) -> list[dict[str, Any]]:
    query = select(traces.c.facts, traces.c.text).where(traces.c.run_row == run_row).order_by(traces.c.row)
    return [{**facts, **(text or {}), "is_redacted": text is None} for facts, text in tx.execute(query)]


def redact_run(tx: Transaction, run_row: int) -> None:
    tx.execute(_REDACT.where(traces.c.run_row == run_row))


def redact_quoting(tx: Transaction, memory_rows: Sequence[int]) -> None:
    tx.execute_batched(_REDACT_QUOTING, memory_rows)


def _missing(tx: Transaction, versions: set[tuple[int, int]]) -> set[tuple[int, int]]:
    for query in (_VERSIONS, _EARLIER_VERSIONS):
        versions = versions - set(map(tuple, tx.execute_batched(query, dict(versions))))
    return versions
