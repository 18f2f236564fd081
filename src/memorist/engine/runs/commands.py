"""Queues runs, tries them dry, retries them, and flushes buffers."""

from collections.abc import Callable
from datetime import datetime

from memorist.engine import scoping
from memorist.engine.masking import mask_input
from memorist.engine.runs.reports import find_run, receipt
from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork, Written
from memorist.models.groups import Step
from memorist.models.inputs import AddRequest, Input
from memorist.models.problems import Cause, Problem
from memorist.models.runs import Flushed, FlushRequest, RunReceipt
from memorist.models.scopes import CONVERSATION_ID, ScopedRequest
from memorist.models.traces import DryRun
from memorist.pipeline import executor, graph
from memorist.pipeline.context import StepContext
from memorist.pipeline.drafts import Task, stored
from memorist.pipeline.queue import outcomes
from memorist.pipeline.steps import buffer
from memorist.storage.database.base import Transaction
from memorist.storage.queries import backlog, buffers, fingerprints, groups, partitions, run_states, runs
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.run_states import NewRun, QueuedRun
from memorist.storage.queries.runs import StoredRun


def add(caller: Caller, services: Services, request: AddRequest) -> RunReceipt:
    work = UnitOfWork(services, caller, request.user_id, request.group)
    masked = mask_input(services, caller, request)

    def perform(tx: Transaction) -> Written[RunReceipt]:
        run = queue(tx, work, request, masked.input, request.root)
        speaker_row = partitions.ensure(tx, caller.project_id, work.group(tx).id, work.user_id)
        fingerprints.add(tx, speaker_row, request.all_properties.get(CONVERSATION_ID), masked.fingerprints)
        return as_queued(run)

    return work.once(["add", request], perform, receipt)


def dry_run(caller: Caller, services: Services, request: AddRequest) -> DryRun:
    with services.database.read() as tx:
        group, _, step = _check_input(tx, services, caller, request, request.input, request.root)
    context = StepContext(
        services, group, services.user(caller, request.user_id), request.all_properties, lambda _: None
    )
    return executor.dry_run(context, step, mask_input(services, caller, request).input)


def retry(caller: Caller, services: Services, run_id: str) -> RunReceipt:
    return _retry_or_discard(caller, services, run_id, "retry", run_states.retry)


def discard(caller: Caller, services: Services, run_id: str) -> RunReceipt:
    return _retry_or_discard(caller, services, run_id, "discard", run_states.discard)


def flush(caller: Caller, services: Services, request: FlushRequest) -> Flushed:
    if request.all_users:
        caller.require_project_key("ask for all users")
    work = UnitOfWork(services, caller, request.user_id, request.group, whole_project=bool(request.all_users))

    def perform(tx: Transaction) -> Written[Flushed]:
        group = work.group(tx)
        work.touch(tx, group.topics.values())
        wanted = request.all_properties
        scoping.check_declared(group, wanted)
        if request.step not in [None, *(step.id for step in group.pipeline.steps if step.type == graph.BUFFER)]:
            raise Problem(Cause.INVALID_REQUEST, f"Group {group.name!r} has no buffer step {request.step!r}")
        whose = scoping.whose([group], work.user_id, all_users=request.all_users)
        chosen = [
            run
            for run in _buffers_of(tx, group, whose)
            if request.step in (None, run.buffer_step)
            and all(wanted.get(name, value) == value for name, value in run.properties.items())
        ]
        for run in chosen:
            buffer.fire(tx, run, services.clock())
        receipts = [RunReceipt(run_id=run.id, status="running", error=None) for run in chosen]
        return Written([run.row for run in chosen], Flushed(runs=receipts))

    def replay(tx: Transaction, rows: list[int]) -> Flushed:
        return Flushed(runs=[receipt(tx, row) for row in rows])

    return work.once(["flush", request], perform, replay)


def _retry_or_discard(
    caller: Caller,
    services: Services,
    run_id: str,
    name: str,
    transition: Callable[[Transaction, StoredRun, datetime], None],
) -> RunReceipt:
    with services.database.read() as tx:
        seen = runs.by_id(tx, caller.project_id, run_id)
        group = groups.by_id(tx, seen.group_id).name if seen else None
    work = UnitOfWork(services, caller, seen.user_id if seen and not caller.user_id else None, group)

    def perform(tx: Transaction) -> Written[RunReceipt]:
        find_run(tx, services, caller, run_id)
        work.touch(tx, work.group(tx).topics.values())
        # A shared flush may have changed its status before that lock was taken.
        asked, now = find_run(tx, services, caller, run_id), services.clock()
        if asked.status != "failed":
            raise Problem(Cause.RUN_NOT_FAILED, f"Run {run_id} is {asked.status}, not failed")
        # A run may have failed only because a flush that it fed did.
        for row in [asked.row, *buffers.downstream_of(tx, [asked.row])]:
            if (run := runs.existing(tx, row)).status == "failed" and runs.agenda_of(tx, run):
                transition(tx, run, now)
                outcomes.propagate_status(tx, run, now)
        return Written(asked.row, receipt(tx, asked.row))

    return work.once([name, run_id], perform, receipt)


def _buffers_of(tx: Transaction, group: StoredGroup, whose: str | None) -> list[StoredRun]:
    """Return the open buffers, oldest first. A user's include the shared ones that the user has fed."""
    found = runs.matching(tx, group.project_id, ("gathering",), group_id=group.id, user_id=whose)
    for shared in runs.matching(tx, group.project_id, ("gathering",), group_id=group.id, user_id="") if whose else []:
        if any(feeder.user_id == whose for feeder in runs.by_rows(tx, buffers.feeders_of(tx, [shared.row])).values()):
            found.append(shared)
    return sorted(found, key=lambda run: run.row)


def queue(tx: Transaction, work: UnitOfWork, scope: ScopedRequest, given: Input, root: str | None = None) -> QueuedRun:
    """Check an input against its group, and store it as a run. Unless masking is off, the caller has masked it."""
    services, caller = work.services, work.caller
    group, place, step = _check_input(tx, services, caller, scope, given, root)
    # A pipeline decides for itself where to write.
    caller.check_writable(group.topics.values())
    check_backlog(tx, work)
    partition_row = partitions.ensure(tx, group.project_id, group.id, work.user_id)
    new = NewRun(
        group.project_id, partition_row, scope.all_properties, given.type, place, given.model_dump(mode="json")
    )
    return run_states.enqueue(tx, new, stored([Task(step=step.id)]), services.clock())


def as_queued(run: QueuedRun) -> Written[RunReceipt]:
    return Written(run.row, RunReceipt(run_id=run.id, status="running", error=None))


def check_backlog(tx: Transaction, work: UnitOfWork) -> None:
    """Refuse a new run if the project's queue is full, unless other users filled it.

    A user with under a quarter as many runs as the longest queue may go on, up to twice the limit, so that one user's
    flood does not refuse everyone. Writers in parallel can pass either limit by one run each.
    """
    project_id, most = work.caller.project_id, work.services.max_backlog
    if not backlog.holds_at_least(tx, project_id, most):
        return
    share = backlog.longest_queue(tx, project_id, among=1000) // 4
    own = backlog.count_queued(tx, project_id, share, partitions.of_user(tx, project_id, work.user_id))
    if own >= share or backlog.holds_at_least(tx, project_id, 2 * most):
        raise Problem(Cause.BACKLOG_FULL, f"{most:,} runs are queued already. Nothing was stored")


def _check_input(
    tx: Transaction, services: Services, caller: Caller, scope: ScopedRequest, given: Input, root: str | None
) -> tuple[StoredGroup, int, Step]:
    group = scoping.find_group(tx, caller.project_id, scope.group)
    scoping.for_writing(group, group.topics.values(), services.user(caller, scope.user_id), scope.all_properties)
    extractable = graph.extractable(group)
    for item in given.pre_extracted.items if given.pre_extracted else []:
        if scoping.find_topic(group, item.topic) not in extractable:
            raise Problem(Cause.UNKNOWN_TOPIC, f"An aggregate step writes topic {item.topic!r}, so it takes no input")
    return group, *graph.entry(group.pipeline, given.type, root)
