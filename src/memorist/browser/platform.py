"""Stands in for what Python lacks in a browser: threads, sockets and onnxruntime."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import anyio.to_thread
import httpx

from memorist.browser.transport import ThreadlessTransport
from memorist.providers.embedder import Embedder
from memorist.server import embedded, settings

T = TypeVar("T")


def adapt(embedder: Embedder) -> None:
    """Patch the engine and its libraries, with `embedder` in the place of the built-in model."""
    replacements: list[tuple[object, str, object]] = [
        (anyio.to_thread, "run_sync", _in_this_thread),
        (embedded, "EmbeddedTransport", _embedded_transport),
        (httpx.Client, "_init_transport", _socketless_transport),
        (httpx.AsyncClient, "_init_transport", _socketless_transport),
        (settings, "load_minilm", lambda folder=None: embedder),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)


def _embedded_transport(path: str | Path, embedder: str | None) -> ThreadlessTransport:
    return ThreadlessTransport(settings.Settings.read(db=str(path), embedder=embedder).open_engine())


def _socketless_transport(client: object, transport: object = None, **_: Any) -> object:
    def refuse(request: httpx.Request) -> httpx.Response:
        raise httpx.ConnectError("code in this page reaches only the page's own server", request=request)

    return transport or httpx.MockTransport(refuse)


async def _in_this_thread(function: Callable[..., T], *args: Any, **_: Any) -> T:
    return function(*args)
