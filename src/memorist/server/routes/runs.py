from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Path

from memorist.models.problems import Cause
from memorist.models.runs import Run
from memorist.server.routes.common import Read, can_fail_with

router = APIRouter(prefix="/v1/runs", tags=["Runs"])


@router.get("/{run_id}", openapi_extra=can_fail_with(Cause.RUN_NOT_FOUND))
async def get_run(run_id: Annotated[UUID, Path(description="The id that the add returned.")], call: Read) -> Run:
    """Read a run's status, and the changes that it has committed.

    A `completed` run with no operations found nothing new to keep. A `failed` one has an `error`.
    """
    return await call(call.engine.runs.get, str(run_id))
