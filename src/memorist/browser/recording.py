"""Watches a snippet: its HTTP exchanges, and what each server that it used was left with."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self
from unittest.mock import patch

import httpx

from memorist.browser.snapshots import Snapshot, snapshot
from memorist.engine import Engine

MOST_EXCHANGES = 100
LONGEST_BODY = 20_000


class Recording:
    def __init__(self) -> None:
        self._exchanges: list[dict[str, Any]] = []
        self._count = 0
        self._open: list[Engine] = []
        self._closed: list[Snapshot] = []
        self._before_erasure: list[Snapshot] = []
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        open_engine, close_engine, send, send_async = (
            Engine.__init__,
            Engine.close,
            httpx.Client.send,
            httpx.AsyncClient.send,
        )

        def opening(engine: Engine, *args: Any) -> None:
            open_engine(engine, *args)
            self._open.append(engine)

        def closing(engine: Engine) -> None:
            if engine in self._open:
                self._open.remove(engine)
                self._closed.append(snapshot(engine))
            close_engine(engine)

        def sending(client: httpx.Client, request: httpx.Request, **options: Any) -> httpx.Response:
            with self._exchange(request) as replies:
                replies.append(send(client, request, **options))
            return replies[0]

        async def sending_async(client: httpx.AsyncClient, request: httpx.Request, **options: Any) -> httpx.Response:
            with self._exchange(request) as replies:
                replies.append(await send_async(client, request, **options))
            return replies[0]

        self._exits.enter_context(patch.multiple(Engine, __init__=opening, close=closing))
        self._exits.enter_context(patch.object(httpx.Client, "send", sending))
        self._exits.enter_context(patch.object(httpx.AsyncClient, "send", sending_async))
        return self

    def __exit__(self, *error: object) -> None:
        for engine in list(self._open):
            engine.close()
        self._exits.close()

    def report(self) -> dict[str, Any]:
        # Many snippets tidy up by erasing their user, which would leave nothing to look at.
        is_earlier = bool(self._before_erasure) and not any(each.memories or each.runs for each in self._closed)
        shown = self._before_erasure if is_earlier else self._closed
        return {
            "exchanges": self._exchanges,
            "exchangeCount": self._count,
            "memories": [memory for each in shown for memory in each.memories],
            "memoryCount": sum(each.memory_count for each in shown),
            "runs": [run for each in shown for run in each.runs],
            "isBeforeErasure": is_earlier,
        }

    @contextmanager
    def _exchange(self, request: httpx.Request) -> Iterator[list[httpx.Response]]:
        is_erasure = request.url.path == "/v1/erasures"
        self._before_erasure = list(map(snapshot, self._open)) if is_erasure else []
        exchange = {"method": request.method, "path": request.url.raw_path.decode(), "sent": _shown(request.read())}
        self._count += 1
        if self._count <= MOST_EXCHANGES:
            self._exchanges.append(exchange)
        replies: list[httpx.Response] = []
        try:
            yield replies
        except Exception as error:
            exchange |= {"status": type(error).__name__, "received": str(error)}
            raise
        exchange |= {"status": str(replies[0].status_code), "received": _shown(replies[0].read())}


def _shown(body: bytes) -> str:
    text = body.decode(errors="replace")
    if len(text) > LONGEST_BODY:
        return f"{text[:LONGEST_BODY]} […]"
    try:
        return json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    except ValueError:
        return text
