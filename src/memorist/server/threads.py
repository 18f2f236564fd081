"""Where the engine's blocking calls run."""

from collections.abc import Callable
from typing import Literal, TypeVar

import anyio.to_thread
from anyio.lowlevel import RunVar
from starlette.types import Scope

T = TypeVar("T")

Lane = Literal["reads", "writes", "dry runs", "probes"]
"""Each has threads of its own, so that requests which wait for a lock or a model hold up only their like."""

INLINE = "memorist.inline"
"""Set in a request's ASGI scope when there is no event loop to keep free, and perhaps no threads."""

THREADS_IN_A_LANE = 40

_limiters = RunVar[dict[Lane, anyio.CapacityLimiter]]("lanes")


async def off_the_loop(scope: Scope, lane: Lane, work: Callable[[], T]) -> T:
    if INLINE in scope:
        return work()
    if (limiters := _limiters.get(None)) is None:
        _limiters.set(limiters := {})
    if lane not in limiters:
        limiters[lane] = anyio.CapacityLimiter(THREADS_IN_A_LANE)
    return await anyio.to_thread.run_sync(work, limiter=limiters[lane])
