"""Reports on runs: their status, their steps, and lists of them."""

from typing import get_args

from memorist.engine import cursors, scoping
from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import gone
from memorist.models.problems import Cause, Problem
from memorist.models.runs import CommittedOperations, Outcome, Run, RunListRequest, RunPage, RunReceipt, RunStatus
from memorist.models.traces import RunTrace, StepTrace
from memorist.storage.database.base import Transaction
from memorist.storage.queries import buffers, groups, runs, traces
from memorist.storage.queries.runs import StoredRun


def get(caller: Caller, services: Services, run_id: str) -> Run:
    # Clients poll this, and most runs are described by one row.
    with services.database.read_latest() as tx:
        run = find_run(tx, services, caller, run_id)
        if not (run.has_fed_a_buffer or run.input_type == "buffer"):
            return _present(tx, [run])[0]
    with services.database.read() as tx:
        return _present(tx, [find_run(tx, services, caller, run_id)])[0]


def trace(caller: Caller, services: Services, run_id: str) -> RunTrace:
    with services.database.read() as tx:
        run = find_run(tx, services, caller, run_id)
        return RunTrace(input=runs.input_of(tx, run), steps=[StepTrace(**step) for step in traces.of_run(tx, run.row)])


def list_page(caller: Caller, services: Services, request: RunListRequest) -> RunPage:
    if request.all_users:
        caller.require_project_key("ask for all users")
    limit = request.limit or cursors.PAGE_SIZE
    with services.database.read() as tx:
        only = None if request.group is None else scoping.find_group(tx, caller.project_id, request.group)
        among = [only] if only else groups.of_project(tx, caller.project_id)
        found = runs.matching(
            tx,
            caller.project_id,
            (request.status,) if request.status else get_args(RunStatus),
            group_id=only.id if only else None,
            user_id=scoping.whose(among, services.user(caller, request.user_id), all_users=request.all_users),
            conversation_id=request.conversation_id,
            before_row=cursors.row_before(request.cursor, "r"),
            limit=limit + 1,
        )
        return RunPage(runs=_present(tx, found[:limit]), next_cursor=cursors.next_cursor(found, limit, "r"))


def find_run(tx: Transaction, services: Services, caller: Caller, run_id: str) -> StoredRun:
    run = runs.by_id(tx, caller.project_id, run_id)
    if run is None or services.fold(caller.user_id) not in (None, run.user_id):
        raise Problem(Cause.RUN_NOT_FOUND, f"There is no run {run_id}")
    return run


def receipt(tx: Transaction, row: int) -> RunReceipt:
    if (run := runs.by_row(tx, row)) is None:
        raise gone()
    return RunReceipt.model_validate({"run_id": run.id, "status": run.status, "error": run.error})


def _present(tx: Transaction, page: list[StoredRun]) -> list[Run]:
    """Describe runs. Each flush is read and parsed once, however many of these runs fed it."""
    downstream: dict[int, list[int]] = {run.row: [] for run in page}
    downstream |= buffers.downstream_of_each(tx, [run.row for run in page if run.has_fed_a_buffer])
    flushes = runs.by_rows(tx, list({row for rows in downstream.values() for row in rows}))
    fed_by = buffers.feeder_ids(tx, [run.row for run in page if run.input_type == "buffer"])
    own = {run.row: CommittedOperations.model_validate(run.operations) for run in (*page, *flushes.values())}
    described = []
    for run in page:
        operations = CommittedOperations()
        # What came of an input includes what came of it after a buffer.
        for row in (run.row, *downstream[run.row]):
            for name, listed in own[row]:
                getattr(operations, name).extend(listed)
        outcome: Outcome = "changed" if any(listed for _, listed in operations) else "nothing_new"
        fields = {
            "run_id": run.id,
            "committed_operations": operations,
            "outcome": None if run.status != "completed" else outcome if run.found else "nothing_to_keep",
            "usage": {"prompt_tokens": run.prompt_tokens, "completion_tokens": run.completion_tokens},
            "fed_by": fed_by[run.row],
            "flushed_by": [flushes[row].id for row in downstream[run.row] if flushes[row].status != "gathering"],
        }
        described.append(Run.model_validate(run._asdict() | fields))
    return described
