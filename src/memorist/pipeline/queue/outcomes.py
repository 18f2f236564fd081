"""Works out the status of a run that has no steps left, from the flushes that it fed."""

from datetime import datetime

from memorist.models.batches import grouped
from memorist.models.runs import RunStatus
from memorist.storage.database.base import Transaction
from memorist.storage.queries import buffers, run_states
from memorist.storage.queries.runs import Status, StoredRun

_Outcome = tuple[RunStatus, str | None]


def settle(tx: Transaction, rows: list[int], now: datetime) -> None:
    """Give each of these runs that has no steps left its status, and pass any change on to the runs that fed it."""
    while rows:
        changed = [run for run in buffers.with_flushes(tx, rows) if _outcome_of(run.flushes) != (run.status, run.error)]
        for (status, error), chosen in grouped((_outcome_of(run.flushes), run) for run in changed).items():
            run_states.set_outcome(tx, chosen, status, error, now)
        rows = buffers.feeders_of(tx, [run.row for run in changed if run.is_flush])


def propagate_status(tx: Transaction, run: StoredRun, now: datetime) -> None:
    """Update the runs that fed this one, after it has failed, been retried or been discarded."""
    if run.input_type == "buffer":
        settle(tx, buffers.feeders_of(tx, [run.row]), now)


def _outcome_of(flushes: list[tuple[Status, str | None]]) -> _Outcome:
    errors = {status: f"The buffer's flush failed. {error}" for status, error in flushes}
    if "failed" in errors:
        return "failed", errors["failed"]
    if errors.keys() - {"completed", "discarded"}:
        return "in_buffer", None
    return ("discarded", errors["discarded"]) if "discarded" in errors else ("completed", None)
