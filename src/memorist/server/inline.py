"""An httpx transport that runs the app in the caller's thread, with no socket and no event loop."""

import anyio.to_thread
import httpx
from starlette.types import ASGIApp, Message

from memorist.server.threads import INLINE


class InlineTransport(httpx.BaseTransport, httpx.AsyncBaseTransport):
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        scope = {
            "type": "http",
            "asgi": {"version": "3.0"},
            "http_version": "1.1",
            "method": request.method,
            "scheme": request.url.scheme,
            "path": request.url.path,
            "query_string": request.url.query,
            "headers": [(name.lower(), value) for name, value in request.headers.raw],
            INLINE: True,
        }
        sent: list[Message] = []

        async def receive() -> Message:
            return {"type": "http.request", "body": request.read()}

        async def send(message: Message) -> None:
            sent.append(message)

        async def serve() -> None:
            await self._app(scope, receive, send)

        # Nothing in the app waits for an event loop when it is inline, so one step takes it to the end.
        try:
            serve().send(None)
        except StopIteration:
            start, *chunks = sent
            body = b"".join(chunk.get("body", b"") for chunk in chunks)
            return httpx.Response(start["status"], headers=start["headers"], content=body)
        raise RuntimeError(f"{request.url.path} waited for an event loop, which an inline request does not have")

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        await request.aread()
        return await anyio.to_thread.run_sync(self.handle_request, request)
