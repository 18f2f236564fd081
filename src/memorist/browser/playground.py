"""The playground's server: one engine that lasts until the reader starts again."""

import json
from datetime import datetime
from functools import cache

from memorist.browser.transport import ThreadlessTransport
from memorist.engine import Engine, Options
from memorist.handbook import sample_user
from memorist.providers.clock import system_clock
from memorist.server.settings import Settings
from memorist.storage.database.base import IN_MEMORY


class _Server:
    def __init__(self) -> None:
        self.fixed_time: datetime | None = None
        embedder = Settings.read().load_embedder()
        self.engine = Engine(IN_MEMORY, embedder, None, lambda: self.fixed_time or system_clock(), Options())
        self.transport = ThreadlessTransport(self.engine)


_server = cache(_Server)


def answer(method: str, url: str, headers: str, body: str) -> str:
    """Answer a request, after doing the runs that are due. `headers` and the result are JSON."""
    return json.dumps(_server().transport.fetch(method, url, headers, body))


def load_sample() -> str:
    """Store the sample user, and return their id as JSON."""
    server = _server()
    try:
        sample_user.store_sample_user(server.engine, system_clock(), lambda now: setattr(server, "fixed_time", now))
    finally:
        server.fixed_time = None
    return json.dumps(sample_user.USER)


def reset() -> str:
    _server().engine.close()
    _server.cache_clear()
    return json.dumps(None)
