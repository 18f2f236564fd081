"""The data that the HTTP reference's example requests start from, so that each of them works at the first click."""

from memorist.client.clients import Memorist
from memorist.client.connection import DEFAULT_URL
from memorist.engine import Engine
from memorist.server import examples
from memorist.server.app import create_app
from memorist.server.examples import USER
from memorist.server.inline import InlineTransport
from memorist.storage.queries import run_states, runs

_OLD_TRIPS = [
    {"content": "I visited Porto.", "event_time": "2024-05-04T12:00:00Z"},
    {"content": "I visited Seville.", "event_time": "2024-09-14T12:00:00Z"},
]
_JOURNAL = {"topic_name": "Journal", "description": "What the user did each day."}
# The buffer has no timer, so it holds its item until the reader flushes it.
_BUFFERED_STEPS = [
    {"id": "text", "type": "ExtractFromString", "next": ["gather"]},
    {"id": "gather", "type": "Buffer", "config": {"count": 10}, "next": ["save"]},
    {"id": "save", "type": "Commit"},
]


def store_demo_data(engine: Engine) -> dict[str, str]:
    """Store the demo data, and return the real id for each id in the examples. Call this before the worker starts."""
    with Memorist(DEFAULT_URL, "", transport=InlineTransport(create_app(engine, None))) as client:
        spare_key = {"content": "I keep a spare key under the mat."}
        memory, spare, *_ = client.memories.put([examples.ALLERGY, spare_key, *_OLD_TRIPS], user_id=USER)
        client.memories.put([{"content": "I am closing my account."}], user_id=examples.LEAVER)
        for name, text in examples.DOCUMENTS.items():
            client.documents.put(name, text, user_id=examples.OWNER)
        client.conversations.append(examples.CONVERSATION, examples.EARLIER_MESSAGES, user_id=USER)
        client.groups.put(examples.BUFFERED_GROUP, topics=[_JOURNAL], pipeline={"steps": _BUFFERED_STEPS})
        client.memories.add("I walked along the river today.", user_id=USER, group=examples.BUFFERED_GROUP)
        completed = client.memories.add(examples.EARLIER_FACT, user_id=USER)
        engine.worker.do_due()
        failed = [client.memories.add(text, user_id=USER).run_id for text in ("I surf.", "I paint.")]
        client.conversations.append(examples.CONVERSATION, examples.EARLIER_MESSAGES, user_id=examples.OWNER)
    with engine.database.write() as tx:
        for staged in filter(None, (runs.by_id(tx, engine.default_project_id, run_id) for run_id in failed)):
            run_states.set_outcome(tx, [staged], "failed", examples.FAILURE, engine.services.clock())
    return {
        examples.MEMORY_ID: memory.id,
        examples.SPARE_MEMORY_ID: spare.id,
        examples.RUN_ID: completed.run_id,
        examples.FAILED_RUN_ID: failed[0],
        examples.SPARE_FAILED_RUN_ID: failed[1],
    }
