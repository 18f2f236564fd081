"""Data for the reference's example requests, so that each of them works at the first click."""

from starlette.types import ASGIApp

from memorist.client.clients import Memorist
from memorist.client.connection import DEFAULT_URL
from memorist.server import examples
from memorist.server.inline import InlineTransport


def store_demo_data(app: ASGIApp) -> dict[str, str]:
    """Returns the real id for each id in the examples."""
    bodies = {name: example.body for name, example in examples.EXAMPLES.items()}
    with Memorist(DEFAULT_URL, "", transport=InlineTransport(app)) as client:
        items = [*bodies["put_memories"]["items"], {"content": "I keep a spare key under the mat."}]
        memory, spare = client.memories.put(items, user_id=examples.USER)
        run = client.memories.add(bodies["add_memories"]["input"]["string"]["content"], user_id=examples.USER)
        client.conversations.append(**bodies["append_messages"])
        client.memories.put([{"content": "I am closing my account."}], **bodies["erase"])
    return {examples.MEMORY_ID: memory.id, examples.SPARE_MEMORY_ID: spare.id, examples.RUN_ID: run.run_id}
