"""Answers the HTTP reference's requests, where the site has no server behind it."""

import json
from functools import cache

from memorist.browser.transport import ThreadlessTransport
from memorist.handbook.demo import store_demo_data
from memorist.server.settings import Settings
from memorist.storage.database.base import IN_MEMORY


def answer(method: str, url: str, headers: str, body: str) -> str:
    """`headers` and the result are JSON. The examples' ids stand for those of the demo data, both ways."""
    transport, real_ids = _server()
    for shown, real in real_ids.items():
        url, body = url.replace(shown, real), body.replace(shown, real)
    reply = transport.fetch(method, url, headers, body)
    for shown, real in real_ids.items():
        reply["body"] = reply["body"].replace(real, shown)
    return json.dumps(reply)


@cache
def _server() -> tuple[ThreadlessTransport, dict[str, str]]:
    engine = Settings.read(db=IN_MEMORY).open_engine()
    return ThreadlessTransport(engine), store_demo_data(engine)
