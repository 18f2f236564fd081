"""Passes HTTP requests to an engine that has no worker thread."""

import json
from typing import Any

import httpx

from memorist.engine import Engine
from memorist.server.app import create_app
from memorist.server.inline import InlineTransport


class ThreadlessTransport(InlineTransport):
    """Owns an engine, and does the runs that are due before each request."""

    def __init__(self, engine: Engine) -> None:
        super().__init__(create_app(engine, authenticate=None))
        self.engine = engine

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        self.engine.worker.do_due()
        return super().handle_request(request)

    def fetch(self, method: str, url: str, headers: str, body: str) -> dict[str, Any]:
        """Send a page's request, whose headers are JSON. Return the arguments of JavaScript's `Response`."""
        reply = self.handle_request(httpx.Request(method, url, headers=json.loads(headers), content=body))
        return {
            "status": reply.status_code,
            "statusText": reply.reason_phrase,
            "headers": dict(reply.headers),
            "body": reply.text,
        }

    def close(self) -> None:
        self.engine.close()

    async def aclose(self) -> None:
        self.close()
