"""Data for the reference's example requests, so that each of them works at the first click."""

from memorist.client.clients import Memorist
from memorist.client.connection import DEFAULT_URL
from memorist.engine import Engine
from memorist.server import examples
from memorist.server.app import create_app
from memorist.server.inline import InlineTransport
from memorist.storage import runs


def store_demo_data(engine: Engine) -> dict[str, str]:
    """Call this before the worker starts. Returns the real id for each id in the examples."""
    bodies = {name: example.body for name, example in examples.EXAMPLES.items()}
    with Memorist(DEFAULT_URL, "", transport=InlineTransport(create_app(engine, None))) as client:
        items = [*bodies["put_memories"]["items"], {"content": "I keep a spare key under the mat."}]
        memory, spare = client.memories.put(items, user_id=examples.USER)
        run = client.memories.add(bodies["add_memories"]["input"]["string"]["content"], user_id=examples.USER)
        failed = [client.memories.add(text, user_id=examples.USER).run_id for text in ("I surf.", "I paint.")]
        client.conversations.append(**bodies["append_messages"])
        client.memories.put([{"content": "I am closing my account."}], **bodies["erase"])
    with engine.database.write() as tx:
        for staged in filter(None, (runs.by_id(tx, engine.default_project_id, run_id) for run_id in failed)):
            runs.change(tx, staged, status="failed", error="Staged, so that the reference has a failed run")
    return {
        examples.MEMORY_ID: memory.id,
        examples.SPARE_MEMORY_ID: spare.id,
        examples.RUN_ID: run.run_id,
        examples.FAILED_RUN_ID: failed[0],
        examples.SPARE_FAILED_RUN_ID: failed[1],
    }
