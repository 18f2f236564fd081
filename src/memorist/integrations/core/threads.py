"""Runs requests in threads, so that a caller with or without an event loop can stop waiting for them."""

import asyncio
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from memorist.client.blocking import CALLERS_LOOP

T = TypeVar("T")


def start(work: Callable[[], T], *, after: Future[Any] | None = None, is_async: bool = True) -> Future[T]:
    """Start work in a thread of its own, which outlives a cancelled caller and the caller's event loop."""
    future, context = Future[T](), copy_context()
    if is_async:
        context.run(CALLERS_LOOP.set, asyncio.get_running_loop())

    def run() -> None:
        wait([after] if after else [])
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=context.run, args=[run], name="memorist").start()
    return future


@dataclass(frozen=True)
class Pending(Generic[T]):
    """Work that has started. Await it or call `result`, to wait up to `seconds` and get what `outcome` makes of it."""

    future: Future[Any]
    seconds: float | None
    outcome: Callable[[], T]

    def result(self) -> T:
        wait([self.future], self.seconds)
        return self.outcome()

    def __await__(self) -> Generator[Any, None, T]:
        loop, done = asyncio.get_running_loop(), asyncio.Event()

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(done.set)

        self.future.add_done_callback(wake)
        with suppress(TimeoutError):
            yield from asyncio.wait_for(done.wait(), self.seconds).__await__()
        return self.outcome()


async def in_thread(work: Callable[..., T], *arguments: Any, **options: Any) -> T:
    future = start(lambda: work(*arguments, **options))
    return await Pending(future, None, future.result)
