from typing import Annotated
from uuid import UUID

from fastapi import Path

from memorist.engine.runs import commands, reports
from memorist.models.problems import Cause
from memorist.models.runs import Flushed, FlushRequest, Run, RunListRequest, RunPage, RunReceipt
from memorist.models.traces import RunTrace
from memorist.server.routes.common import Read, Write, can_fail_with, router_for

router = router_for("Runs", "/v1")

RunId = Annotated[UUID, Path(description="The run's id.")]
FAILED_RUN = (Cause.RUN_NOT_FOUND, Cause.RUN_NOT_FAILED, Cause.GONE)
BY_USER = (Cause.MISSING_SCOPE, Cause.CONFLICTING_FIELDS, Cause.UNKNOWN_GROUP)


@router.get(
    "/runs/{run_id}",
    openapi_extra=can_fail_with(Cause.RUN_NOT_FOUND),
    response_description="The run, with its status and changes.",
)
async def get_run(run_id: RunId, call: Read) -> Run:
    """Read a run's status, and the changes that it has committed.

    A `completed` run has an `outcome`, and a `failed` one has an `error`.
    """
    return await call(reports.get, str(run_id))


@router.post(
    "/runs/list",
    openapi_extra=can_fail_with(*BY_USER, Cause.INVALID_CURSOR),
    response_description="One page of runs, and the cursor of the next page.",
)
async def list_runs(request: RunListRequest, call: Read) -> RunPage:
    """List runs, newest first and one page at a time, filtered by user, group, conversation or status."""
    return await call(reports.list_page, request)


@router.get(
    "/runs/{run_id}/trace",
    openapi_extra=can_fail_with(Cause.RUN_NOT_FOUND),
    response_description="The run's input and its steps.",
)
async def trace_run(run_id: RunId, call: Read) -> RunTrace:
    """Read a run's input, and each step's input, output and time, with the model's prompt and raw reply."""
    return await call(reports.trace, str(run_id))


@router.post(
    "/runs/{run_id}/retry", openapi_extra=can_fail_with(*FAILED_RUN), response_description="The run is queued again."
)
async def retry_run(run_id: RunId, call: Write) -> RunReceipt:
    """Queue a failed run again, from where it stopped. Its input keeps its time, so it overwrites nothing newer."""
    return await call(commands.retry, str(run_id))


@router.post(
    "/runs/{run_id}/discard", openapi_extra=can_fail_with(*FAILED_RUN), response_description="The run is discarded."
)
async def discard_run(run_id: RunId, call: Write) -> RunReceipt:
    """Give up on a failed run. It cannot be retried afterwards, and no longer blocks a change to its group."""
    return await call(commands.discard, str(run_id))


@router.post(
    "/buffers/flush",
    openapi_extra=can_fail_with(*BY_USER, Cause.UNKNOWN_PROPERTY, Cause.GONE),
    response_description="One run for each buffer that was flushed.",
)
async def flush_buffers(request: FlushRequest, call: Write) -> Flushed:
    """Process the items in buffers now, without waiting for a buffer's count or time. Each flush is its own run.

    A flush takes the items that have reached a buffer, not those of runs that are still on their way there.
    """
    return await call(commands.flush, request)
