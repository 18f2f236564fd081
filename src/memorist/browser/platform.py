"""Stands in for what Python lacks in a browser: threads, sockets and onnxruntime."""

import asyncio
import os
import time
from collections.abc import Callable, Coroutine
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import anyio.to_thread
import httpx
import numpy as np

from memorist.providers.embedder import Vectors
from memorist.providers.minilm import MiniLM
from memorist.server import embedded, settings
from memorist.server.app import create_app
from memorist.server.inline import InlineTransport

T = TypeVar("T")


def adapt(web_model: Any, *, can_suspend: bool) -> None:
    """`web_model` is the worker script's embedder, or None for keywords only."""
    replacements: list[tuple[object, str, object]] = [
        (anyio.to_thread, "run_sync", _in_this_thread),
        (embedded, "EmbeddedTransport", _ThreadlessEmbedded),
        (httpx.Client, "_init_transport", _socketless_transport),
        (httpx.AsyncClient, "_init_transport", _socketless_transport),
    ]
    if web_model:
        model = MiniLM(_WebRuntime(web_model))
        replacements.append((settings, "load_minilm", lambda folder=None: model))
    else:
        os.environ["MEMORIST_EMBEDDER"] = "none"
    if not can_suspend:
        replacements.append((asyncio, "run", _run_blocking))
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)


class _WebRuntime:
    def __init__(self, web_model: Any) -> None:
        from pyodide.ffi import run_sync

        # Each run has a fresh database, and mostly the texts of the run before.
        @lru_cache(maxsize=2000)
        def infer(ids: str) -> Vectors:
            return np.frombuffer(run_sync(web_model.infer(ids)).to_bytes(), np.float32)

        self._infer, self._web_model = infer, web_model

    def tokenize(self, text: str) -> list[int]:
        return list(self._web_model.tokenize(text))

    def infer(self, ids: list[int]) -> Vectors:
        return self._infer(str(ids)).reshape(len(ids), -1)


class _ThreadlessEmbedded(InlineTransport):
    """Does its worker's work before each request."""

    def __init__(self, path: str | Path, embedder: str | None) -> None:
        self._engine = settings.Settings.read(db=str(path), embedder=embedder).open_engine()
        super().__init__(create_app(self._engine, admit=None))

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        self._engine.worker.do_due()
        return super().handle_request(request)

    def close(self) -> None:
        self._engine.close()

    async def aclose(self) -> None:
        self.close()


def _socketless_transport(client: object, transport: object = None, **_: Any) -> object:
    def refuse(request: httpx.Request) -> httpx.Response:
        raise httpx.ConnectError("code in this page reaches only the page's own server", request=request)

    return transport or httpx.MockTransport(refuse)


async def _in_this_thread(function: Callable[..., T], *args: Any, **_: Any) -> T:
    return function(*args)


class _BlockingLoop(asyncio.BaseEventLoop):
    """Pyodide's own loop can be waited for only in a browser that can suspend WebAssembly."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = self

    def select(self, timeout: float | None) -> list[object]:
        if timeout is None:
            raise RuntimeError("Every task is waiting, and nothing can wake one")
        time.sleep(timeout)
        return []

    def _process_events(self, events: object) -> None:
        """There are no sockets."""

    def _write_to_self(self) -> None:
        """There is no other thread to wake the loop from."""


def _run_blocking(main: Coroutine[Any, Any, T], **_: Any) -> T:
    outer, loop = asyncio._get_running_loop(), _BlockingLoop()
    asyncio._set_running_loop(None)
    try:
        return loop.run_until_complete(main)
    finally:
        loop.close()
        asyncio._set_running_loop(outer)
