"""Where the engine's blocking calls run."""

from collections.abc import Callable
from typing import TypeVar

import anyio.to_thread
from starlette.types import Scope

T = TypeVar("T")

INLINE = "memorist.inline"
"""Set in a request's ASGI scope when there is no event loop to keep free, and perhaps no threads."""


async def off_the_loop(scope: Scope, work: Callable[[], T]) -> T:
    return work() if INLINE in scope else await anyio.to_thread.run_sync(work)
