"""A client whose server can stop answering."""

import threading
from contextlib import contextmanager

import httpx

from memorist import Memorist


def relayed_client(client, before):
    """Return a client that calls a function with each request's path, and then has the given client send it."""

    def answer(request):
        before(request.url.path)
        return client._session.http.post(
            request.url.path, content=request.content, headers={"Content-Type": "application/json"}
        )

    return Memorist("http://relay.localhost", transport=httpx.MockTransport(answer))


@contextmanager
def stalled_client(client, held="/"):
    """Yield a client whose requests to a path are held until the block ends."""
    released = threading.Event()
    try:
        yield relayed_client(client, lambda path: path.startswith(held) and released.wait(60))
    finally:
        released.set()
        for thread in threading.enumerate():
            if thread.name == "memorist":
                thread.join()
