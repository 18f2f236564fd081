"""Puts the ASGI application together."""

from functools import partial

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from memorist.engine import Engine
from memorist.models.problems import ERRORS_PAGE
from memorist.server import access, errors
from memorist.server.gate import Admit, Gate
from memorist.server.routes import contexts, conversations, erasures, groups, memories, runs, service


def create_app(engine: Engine | None, admit: Admit | None) -> FastAPI:
    """Without an engine the app only describes itself. Without `admit` it takes any caller."""
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        separate_input_output_schemas=False,
        exception_handlers={
            RequestValidationError: errors.on_invalid_request,
            HTTPException: errors.on_http_error,
        },
        # Embedded, these would reach the host program's exporters, with users' text in them.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.engine = engine
    app.add_middleware(Gate, admit=admit)
    for part in (memories, contexts, conversations, runs, groups, erasures, service):
        # `include_router` would analyse each route again, which is most of the time that a mocked server takes.
        app.router.routes += part.router.routes
    app.add_route(ERRORS_PAGE, errors.errors_page, include_in_schema=False)
    return app


def admit_by(key: str | None) -> Admit:
    return partial(access.require_key, key=key) if key else access.require_local
