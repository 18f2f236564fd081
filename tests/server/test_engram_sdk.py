"""Weaviate's own client, unchanged, against a running server."""

import inspect
from datetime import UTC, datetime
from uuid import uuid4

import engram
import pytest

from tests.support.processes import running

pytestmark = pytest.mark.anyio
KEY = "eng_test"


@pytest.fixture(scope="module")
def url():
    with running("serve", "--db", ":memory:", env={"MEMORIST_ADMIN_KEY": KEY}) as server:
        yield server.url


@pytest.fixture(params=[engram.EngramClient, engram.AsyncEngramClient])
def sdk(request, url):
    return request.param(base_url=url, api_key=KEY)


@pytest.fixture
def user():
    return f"user-{uuid4()}@example.org"


async def done(result):
    return await result if inspect.isawaitable(result) else result


async def add(sdk, given, **scope):
    run = await done(sdk.memories.add(given, **scope))
    assert run.status == "running"
    status = await done(sdk.runs.wait(run.run_id, interval=0.02))
    assert status.status == "completed"
    return status


CALL = engram.ToolCallInput(id="1", function=engram.ToolCallFuncInput(name="f", arguments="{}"))
INPUTS = [
    ("string", "I keep bees."),
    ("string", engram.StringInput(content=["I keep bees."], created_at=datetime(2026, 1, 1, tzinfo=UTC))),
    ("conversation", [{"role": "user", "content": "I keep bees."}, {"role": "assistant", "content": "Nice."}]),
    (
        "conversation",
        engram.ConversationInput(
            messages=[
                engram.MessageInput(role="user", content="I keep bees.", created_at="2026-01-01T00:00:00Z"),
                engram.MessageInput(role="assistant", tool_calls=[CALL]),
                engram.MessageInput(role="tool", content="Done.", tool_call_id="1", name="f"),
            ],
            metadata={"channel": "web"},
            updated_at="2026-01-02T00:00:00Z",
        ),
    ),
    ("pre_extracted", engram.PreExtractedInput([engram.PreExtractedItem("I keep bees.", "UserKnowledge")])),
]


@pytest.mark.parametrize(("input_type", "given"), INPUTS)
async def test_add_wait_get_delete(sdk, user, input_type, given):
    status = await add(sdk, given, user_id=user, group="default", properties={"conversation_id": "c"})
    [created] = status.committed_operations.created
    assert (status.input_type, status.user_id) == (input_type, user)

    memory = await done(sdk.memories.get(created.memory_id, user_id=user))
    assert (memory.content, memory.topic, memory.group, memory.properties) == (
        "I keep bees.",
        "UserKnowledge",
        "default",
        None,
    )

    await done(sdk.memories.delete(memory.id, user_id=user))
    with pytest.raises(engram.APIError) as error:
        await done(sdk.memories.get(memory.id, user_id=user))
    assert error.value.status_code == 404


async def test_every_kind_of_retrieval(sdk, user):
    assert len(await done(sdk.memories.search(query="bees", user_id=user))) == 0
    await add(sdk, "I play the oboe. I keep bees.", user_id=user)
    named = [None, "vector", "bm25", "hybrid", "fetch"]
    for config in [*named, engram.VectorRetrieval(limit=1), engram.BM25Retrieval(), engram.FetchRetrieval(limit=1)]:
        topics = [engram.Topic(name="UserKnowledge")] if config else ["UserKnowledge"]
        found = await done(sdk.memories.search(query="bees", user_id=user, topics=topics, retrieval_config=config))
        assert (found[0].content, found.total) == ("I keep bees.", len(found))


async def test_errors_arrive_as_the_sdks_own(sdk, url):
    with pytest.raises(engram.APIError, match="user_id") as error:
        await done(sdk.memories.add("I keep bees."))
    assert error.value.status_code == 400
    with pytest.raises(engram.AuthenticationError):
        await done(type(sdk)(base_url=url, api_key="eng_wrong").memories.search(query="x", user_id="ann"))
