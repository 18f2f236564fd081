"""Sends httpx's requests for a mocked address to its handler, and lets all others pass."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import httpx
import respx

Handler = Callable[[httpx.Request], httpx.Response]

# respx asks the oldest router first. One router over a stack lets the innermost mock answer instead.
_stack: list[tuple[httpx.URL, Handler]] = []
# This hooks in above respx's default, so a test's own respx routes still get all that passes.
_router = respx.mock(using="httpx", assert_all_called=False)


@contextmanager
def intercept(address: httpx.URL, handler: Handler) -> Iterator[None]:
    if not _stack:
        _router.start()
        _router.route().mock(side_effect=_dispatch)
    _stack.append((address, handler))
    try:
        yield
    finally:
        _stack.remove((address, handler))
        if not _stack:
            _router.stop()


def _dispatch(request: httpx.Request) -> httpx.Response | httpx.Request:
    url = request.url
    for address, handler in reversed(_stack):
        prefix = address.raw_path.rstrip(b"/")
        if (url.scheme, url.netloc) == (address.scheme, address.netloc) and url.raw_path.startswith(prefix + b"/"):
            unprefixed = url.copy_with(raw_path=url.raw_path.removeprefix(prefix))
            return handler(httpx.Request(request.method, unprefixed, headers=request.headers, content=request.read()))
    # To respx, the request itself means "pass it through".
    return request
