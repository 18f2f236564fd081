"""What routes share: the call into the engine, and the way they declare their errors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

import anyio.to_thread
from fastapi import APIRouter, Depends, Header, Request

from memorist.engine import Caller, Engine
from memorist.models.fields import Id
from memorist.models.problems import Cause

P = ParamSpec("P")
T = TypeVar("T")

INLINE = "memorist.inline"
"""Set in a request's ASGI scope when there is no event loop to keep free, and perhaps no threads."""

CAUSES = "x-causes"


@dataclass(frozen=True)
class Call:
    engine: Engine
    caller: Caller
    is_inline: bool

    async def __call__(self, use_case: Callable[Concatenate[Caller, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        def run() -> T:
            return use_case(self.caller, *args, **kwargs)

        return run() if self.is_inline else await anyio.to_thread.run_sync(run)


def _call(request: Request, idempotency_key: str | None) -> Call:
    engine: Engine = request.app.state.engine
    return Call(engine, Caller(engine.default_project_id, idempotency_key), INLINE in request.scope)


async def _read(request: Request) -> Call:
    return _call(request, None)


async def _write(
    request: Request,
    idempotency_key: Annotated[
        Id | None,
        Header(
            alias="Idempotency-Key",
            description="Any unique text. A retry with the same key and request writes nothing again.",
        ),
    ] = None,
) -> Call:
    return _call(request, idempotency_key)


Read = Annotated[Call, Depends(_read)]
Write = Annotated[Call, Depends(_write)]


def can_fail_with(*causes: Cause) -> dict[str, Any]:
    """A route's own errors, for `openapi_extra`. Those of any key, body or write are added for it."""
    return {CAUSES: [cause.name for cause in causes]}


def router_for(tag: str, prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, tags=[tag], generate_unique_id_function=lambda route: route.name)
