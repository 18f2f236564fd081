"""What an orchestrator asks of a process. The health checks need no key, and say nothing of the data."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from memorist.engine import Engine
from memorist.models.problems import Cause, Problem
from memorist.server.threads import off_the_loop

LIVE, READY, METRICS = "/health/live", "/health/ready", "/metrics"


async def live(request: Request) -> Response:
    return JSONResponse({"status": "healthy"})


async def ready(request: Request) -> Response:
    await check_ready(request)
    return await live(request)


async def check_ready(request: Request) -> None:
    engine: Engine = request.app.state.engine
    try:
        await off_the_loop(request.scope, "probes", engine.check)
    except Problem as problem:
        raise for_strangers() from problem


def for_strangers() -> Problem:
    """The database's own error may name its host and user."""
    return Problem(Cause.STORAGE_UNAVAILABLE, "The database cannot be used. The server's log says why")
