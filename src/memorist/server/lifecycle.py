"""The server behind uvicorn."""

import errno
import gc
import os
import signal
import socket
import sys
import threading
import time

from starlette.types import ASGIApp, Receive, Scope, Send

from memorist.models.errors import SetupError
from memorist.server.access import is_loopback
from memorist.server.middleware import STOPPING

STOP_SECONDS = 20


def listen(host: str, port: int, *, has_key: bool) -> socket.socket:
    """Take the port before any slow work, so that a taken one fails at once."""
    try:
        # Without the protocol that this gives, asyncio leaves Nagle's delay on.
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError) as error:
        raise SetupError(f"The host {host!r} is not known: {error}.") from error
    if not has_key and not is_loopback(str(address[0])):
        raise SetupError(
            f"Without a key, anyone who reaches {host} could read every memory. "
            "Run `memorist keys create` or set MEMORIST_ADMIN_KEY, or leave --host at 127.0.0.1."
        )
    listener = socket.socket(family, kind, protocol)
    try:
        # On Windows this option would let two servers share the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
        listener.bind(address)
        listener.listen()
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise SetupError(f"Port {port} is in use. Stop what is on it, or choose another with --port.") from error
        raise SetupError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Answer requests until Ctrl+C or SIGTERM."""
    import uvicorn

    from memorist.server import stalls

    async def with_state(scope: Scope, receive: Receive, send: Send) -> None:
        scope[STOPPING] = lambda: server.should_exit
        await app(scope, receive, send)

    # uvicorn raises the signal again once it has stopped. This lets the caller clean up after that.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # A search gives up the interpreter's lock many times, and by default waits 5 ms for it each time behind a write.
    sys.setswitchinterval(0.0005)
    # Or each full collection would walk all that was imported, and stop every request for a tenth of a second.
    gc.freeze()
    # No access log: addresses hold user ids, and a log would keep them past an erasure.
    config = uvicorn.Config(
        stalls.UploadLimits(with_state),
        http=stalls.IdleTimeoutProtocol,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        lifespan="off",
        timeout_graceful_shutdown=STOP_SECONDS,
    )
    server = uvicorn.Server(config)
    server.run([listener])


def exit_if_calls_hang() -> None:
    """Exit at once if a request's thread is still running. Python would wait for it, perhaps for minutes."""
    deadline = time.monotonic() + 1
    for thread in threading.enumerate():
        if not (thread.daemon or thread is threading.current_thread()):
            thread.join(max(deadline - time.monotonic(), 0))
            if thread.is_alive():
                os._exit(0)
