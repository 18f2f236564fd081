"""The one middleware: access, then intake, then the route. Whatever goes wrong leaves as a problem."""

import logging
import traceback
from collections.abc import Callable

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memorist.models.problems import Cause, Problem
from memorist.server import dakera, intake
from memorist.server.errors import problem_response

Admit = Callable[[Scope], None]
"""Raises a Problem for a caller who may not come in."""

log = logging.getLogger("memorist")


class Gate:
    def __init__(self, app: ASGIApp, admit: Admit | None) -> None:
        self._app = app
        self._admit = admit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        respond = dakera.error_response if dakera.is_meant(scope) else problem_response
        try:
            if self._admit:
                self._admit(scope)
            request = Request(scope, receive)
            intake.check_query(request)
            unread: list[Message] = [{"type": "http.request", "body": await intake.read_body(request)}]

            async def receive_again() -> Message:
                return unread.pop() if unread else await receive()

            await self._app(scope, receive_again, send)
        except ClientDisconnect:
            pass
        except Problem as problem:
            await respond(problem)(scope, receive, send)
        except Exception as error:
            # The exception's own message may quote a user's text, so the log gets only its type and place.
            name, trace = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
            log.error("%s in %s %r\n%s", name, scope["method"], scope["path"], trace)
            await respond(Problem(Cause.INTERNAL, f"The server failed with {name}"))(scope, receive, send)
