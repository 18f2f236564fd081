"""Dakera's agent-memory API. This file holds what the gate needs; the routes are imported when first asked for."""

from starlette.responses import JSONResponse, Response
from starlette.types import Scope

from memorist.models.problems import Cause, Problem

PREFIX = "/dakera"
HEALTH_PATHS = [f"{PREFIX}/health{ending}" for ending in ("", "/live", "/ready")]

CODES = {
    400: "INVALID_REQUEST",
    401: "AUTHENTICATION_REQUIRED",
    403: "INSUFFICIENT_SCOPE",
    404: "VECTOR_NOT_FOUND",
    405: "METHOD_NOT_ALLOWED",
    409: "CONFLICT",
    413: "PAYLOAD_TOO_LARGE",
    500: "INTERNAL_ERROR",
    501: "NOT_IMPLEMENTED",
    503: "SERVICE_UNAVAILABLE",
}


def is_meant(scope: Scope) -> bool:
    return bool(scope["path"].startswith(f"{PREFIX}/"))


def error_response(problem: Problem) -> Response:
    # Dakera's clients have no exception of their own for the other statuses.
    status = problem.cause.status if problem.cause.status in CODES else 400
    headers = {"WWW-Authenticate": "Bearer"} if problem.cause is Cause.UNAUTHENTICATED else None
    return JSONResponse(
        {"error": problem.detail, "code": CODES[status], "details": problem.cause.code}, status, headers
    )
