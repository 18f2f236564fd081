"""An erasure's work on runs: their input, traces, agendas and buffers."""

from datetime import datetime
from typing import Any

from memorist.models.erasures import ErasureReceipt
from memorist.pipeline import graph
from memorist.pipeline.drafts import Draft, Task, stored
from memorist.storage.database.base import Transaction
from memorist.storage.queries import buffers, erasure, run_states, runs, traces
from memorist.storage.queries.erasure import Target
from memorist.storage.queries.runs import StoredRun


def erase_from_runs(tx: Transaction, target: Target, now: datetime, receipt: ErasureReceipt) -> bool:
    """Delete the target's own runs, and redact those that it shares. Return whether there were any."""
    own = runs.in_partitions(tx, target.speaker_rows, target.conversation_id, target.message_ids or ())
    # Shared flushes hold several users' text: redact them, do not delete them.
    own = [run for run in own if run.user_id or run.input_type in graph.EXTRACTORS]
    if target.message_ids is not None:
        own = [run for run in own if _take_messages_out(tx, run, target.message_ids)]
    rows = [run.row for run in own]
    # These may hold others' words too, so they stay, without the target's.
    quoting = erasure.unlink_runs(tx, target)
    mixed = {*buffers.downstream_of(tx, [*rows, *quoting]), *quoting}
    if target.message_ids is None:
        # A user's own flush was fed only by runs that go with it, so none is left waiting.
        receipt.buffered = sum(buffers.count(tx, run.row) for run in own if run.status == "gathering")
        run_states.remove(tx, own, now)
    for row in sorted(mixed | set(rows) if target.message_ids else mixed - set(rows)):
        receipt.buffered += _take_drafts_out(tx, runs.existing(tx, row), target, now)
    receipt.runs = sum(run.status != "gathering" for run in own)
    return bool(own or quoting)


def _take_messages_out(tx: Transaction, run: StoredRun, message_ids: frozenset[str]) -> bool:
    """Blank messages in a run's input. Return whether the input had any."""
    given: Any = runs.input_of(tx, run) if run.input_type == "conversation" else None
    sent = given["conversation"]["messages"] if given else []
    if all(message.get("id") not in message_ids for message in sent):
        return False
    # Emptied where it stands, since the run may have got as far as a message after it.
    sent[:] = [{"role": "user"} if message.get("id") in message_ids else message for message in sent]
    run_states.replace_input(tx, run.row, given)
    return True


def _take_drafts_out(tx: Transaction, run: StoredRun, target: Target, now: datetime) -> int:
    """Redact a run's traces, buffer and pending tasks. Return how many buffered items lost text."""
    traces.redact_run(tx, run.row)
    items = [Draft.model_validate(item) for item in buffers.items(tx, run.row)]
    remains = [item.without(target.covers) for item in items]
    buffers.replace(tx, run.row, stored([draft for left in remains for draft in left]))
    agenda = [Task.model_validate(task) for task in runs.agenda_of(tx, run)]
    for task in agenda:
        task.drafts = [left for draft in task.drafts for left in draft.without(target.covers)]
    # Without its lease, a worker that has read the erased text can commit nothing.
    run_states.revoke_leases(tx, [run.row], now)
    run_states.replace_tasks(tx, run.row, stored(agenda))
    return sum([draft.content for draft in left] != [item.content] for item, left in zip(items, remains, strict=True))
