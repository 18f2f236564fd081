"""Lets code that runs in a thread, with no event loop, use what belongs to an async client."""

import asyncio
import concurrent.futures
from collections.abc import Coroutine
from contextvars import ContextVar
from typing import Any, TypeVar

import httpx

from memorist.models.errors import SetupError

T = TypeVar("T")

CALLERS_LOOP: ContextVar[asyncio.AbstractEventLoop | None] = ContextVar("callers_loop", default=None)
"""The event loop on whose behalf this thread works. It must not be blocked while it waits for the thread."""


def run_coroutine(work: Coroutine[Any, Any, T], timeout: float | None = None) -> T:
    """Run a coroutine on the caller's event loop if that is running, and otherwise on a loop of its own."""
    if (loop := CALLERS_LOOP.get()) and loop.is_running():
        return asyncio.run_coroutine_threadsafe(work, loop).result(timeout)
    # In another thread, since this one may be blocking a loop, as in a notebook.
    with concurrent.futures.ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


class BorrowedTransport(httpx.BaseTransport):
    """Sends blocking requests through an async client's transport, and leaves it to that client to close it."""

    def __init__(self, transport: httpx.AsyncBaseTransport) -> None:
        self._transport = transport

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if isinstance(self._transport, httpx.BaseTransport):
            return self._transport.handle_request(request)
        # A connection belongs to one event loop, and the next request may run on another.
        request.headers["Connection"] = "close"
        try:
            return run_coroutine(self._send(request), request.extensions["timeout"]["read"])
        except (TimeoutError, concurrent.futures.CancelledError) as error:
            raise httpx.ReadTimeout("The event loop did not finish the request") from error
        except RuntimeError as error:
            if "event loop" not in str(error).lower():
                raise
            raise SetupError(
                "The async client's transport has connections that belong to another event loop. "
                "In sync code, give the adapter a Memorist, or an AsyncMemorist that nothing else uses."
            ) from error

    async def _send(self, request: httpx.Request) -> httpx.Response:
        response = await self._transport.handle_async_request(request)
        await response.aread()
        # The content is decoded already.
        headers = [(name, value) for name, value in response.headers.multi_items() if name != "content-encoding"]
        return httpx.Response(response.status_code, headers=headers, content=response.content)
