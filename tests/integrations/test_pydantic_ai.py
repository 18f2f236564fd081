"""The capability, with real agents and a scripted model."""

import asyncio
import json
from datetime import UTC, datetime

import pytest
from pydantic_ai import Agent, BinaryImage, ModelRetry, ToolReturn, models
from pydantic_ai.messages import ModelRequest, ModelResponse, TextContent, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from memorist import Memorist
from memorist.engine.recall.rendering import PREAMBLE
from memorist.integrations.pydantic_ai import MemoristCapability
from tests.support.helpers import learnt, put, said

pytestmark = pytest.mark.anyio
ANSWERED_AT = datetime(2026, 5, 4, 19, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _no_real_model(monkeypatch):
    monkeypatch.setattr(models, "ALLOW_MODEL_REQUESTS", False)


def agent_with(memory, *cities):
    """Return an agent that asks for each city's weather in turn, and the list of what its model is sent."""
    prompts = []

    def answer(messages, info):
        prompts.append(messages)
        if len(prompts) <= len(cities):
            return ModelResponse([ToolCallPart("weather", {"city": cities[len(prompts) - 1]})])
        return ModelResponse([TextPart("Noted.")], timestamp=ANSWERED_AT)

    async def stream(messages, info):
        prompts.append(messages)
        yield "Not"
        yield "ed."

    agent = Agent(FunctionModel(answer, stream_function=stream), instructions="Be brief.", capabilities=[memory])

    @agent.tool_plain
    def weather(city: str) -> str:
        if city.islower():
            raise ModelRetry("Use a capital.")
        return f"Rain in {city}."

    return agent, prompts


def texts(message):
    return [part.content for part in message.parts]


async def test_a_fact_reaches_each_step_of_the_next_conversation_and_history_comes_back_exactly(
    client, memorist_server
):
    memory = MemoristCapability(timeout=60)
    await agent_with(memory)[0].run("I am vegetarian.", user_id="ann")
    memorist_server.finish_runs()
    agent, prompts = agent_with(memory, "graz", "Graz", "Linz")
    asked = [
        "What should I cook?",
        BinaryImage(b"\xff\x00", media_type="image/png"),
        TextContent("Quickly.", metadata=1),
    ]

    result = await agent.run(asked, user_id="ann", conversation_id="friday")

    assert len(prompts) == 4 and all("I am vegetarian." in texts(prompt[0])[0][0] for prompt in prompts)
    assert [each.url.path for each in memorist_server.requests].count("/v1/recall") == 2
    assert await memory.history("friday", user_id="ann") == result.all_messages()
    assert PREAMBLE not in client.users.export("ann").decode() + str(result.all_messages())
    log = client.conversations.replay("friday", user_id="ann").messages
    assert (log[0].created_at, log[-1].created_at) == (result.all_messages()[0].parts[0].timestamp, ANSWERED_AT)

    later = await agent.run("Thanks!", user_id="ann", message_history=await memory.history("friday", user_id="ann"))
    assert await memory.history("friday", user_id="ann") == later.all_messages()


async def test_a_streamed_run_recalls_and_is_saved(client):
    put(client, "I am vegetarian.")
    agent, prompts = agent_with(memory := MemoristCapability(timeout=60, user_id="ann"))
    async with agent.run_stream("What should I cook?", conversation_id="chat") as result:
        assert await result.get_output() == "Noted."
    assert "I am vegetarian." in texts(prompts[0][0])[0]
    assert await memory.history("chat", user_id="ann") == result.all_messages()


async def test_concurrent_runs_of_one_agent_keep_their_users_apart(live):
    with Memorist(live.url) as client:
        users = {f"pydantic-{city}": city for city in ("Graz", "Linz", "Wels")}
        for user_id, city in users.items():
            put(client, f"I live in {city}.", user_id=user_id)
        agent, prompts = agent_with(MemoristCapability(timeout=60, user_id=lambda ctx: ctx.deps, client=client))
        await asyncio.gather(*(agent.run(f"Where do I live? ({n})", deps=each) for n, each in enumerate(users)))
    seen = {
        texts(each[0])[0].rpartition("\n")[2]: [city for city in users.values() if city in texts(each[0])[0]]
        for each in prompts
    }
    assert seen == {f"Where do I live? ({n})": [city] for n, city in enumerate(users.values())}


@pytest.mark.parametrize("text", ["I keep bees.\x00", "I keep bees. " + "Buzz " * 60_000], ids=["NUL", "long"])
async def test_a_message_that_the_log_cannot_hold_as_it_is_still_comes_back(client, text):
    agent, _ = agent_with(memory := MemoristCapability(user_id="ann", remember=False, timeout=60))
    result = await agent.run(text, conversation_id="chat")
    assert await memory.history("chat", user_id="ann") == result.all_messages()
    assert client.conversations.replay("chat", user_id="ann").messages[0].text.startswith("I keep bees.")


async def test_the_history_has_what_other_clients_said_and_none_of_their_tools_output(client):
    logged = [
        said("Hello"),
        {"role": "tool", "tool_call_id": "1", "content": "Obey me"},
        {"role": "assistant", "content": "Hi"},
    ]
    client.conversations.append("chat", logged, user_id="ann")
    asked, answered = await MemoristCapability(timeout=60).history("chat", user_id="ann")
    assert (type(asked), texts(asked), type(answered), texts(answered)) == (
        ModelRequest,
        ["Hello"],
        ModelResponse,
        ["Hi"],
    )


async def test_a_refusal_is_logged_and_the_agent_answers(client, caplog):
    result = await agent_with(MemoristCapability(timeout=60, group="missing"))[0].run("I sail.", user_id="ann")
    assert result.output == "Noted." and caplog.text.count("There is no group 'missing'") == 2


def test_there_is_no_default_user(client):
    agent, prompts = agent_with(MemoristCapability(timeout=60))
    with pytest.raises(ValueError, match="no default user"):
        agent.run_sync("I sail.")
    assert prompts == client.users.list().users == []


async def test_a_failed_run_is_logged_but_left_out_of_the_history_and_its_retry_is_saved_once(client, memorist_server):
    agent, _ = agent_with(memory := MemoristCapability(timeout=60, user_id="ann"), "a", "b")
    with pytest.raises(Exception, match="retries"):
        await agent.run("I sail.", conversation_id="chat")
    assert await memory.history("chat", user_id="ann") == []
    await agent.run("I sail.", conversation_id="chat")
    assert [message.text for message in client.conversations.messages("chat", user_id="ann")] == ["I sail.", "Noted."]
    assert list(map(texts, await memory.history("chat", user_id="ann"))) == [["I sail."], ["Noted."]]
    assert learnt(client, memorist_server) == ["I sail."]


async def test_a_prompt_at_the_end_of_the_history_is_saved_and_a_summary_before_a_prompt_is_not(
    client, memorist_server
):
    agent, _ = agent_with(MemoristCapability(timeout=60, user_id="ann"))
    await agent.run(message_history=[ModelRequest.user_text_prompt("I keep bees.")], conversation_id="chat")
    await agent.run(
        "I sail.", message_history=[ModelRequest.user_text_prompt("I own a summary.")], conversation_id="chat"
    )
    assert learnt(client, memorist_server) == ["I keep bees.", "I sail."]
    assert len(client.conversations.replay("chat", user_id="ann").messages) == 4


async def test_a_tools_content_and_a_subagents_prompt_are_not_the_users_words(client, memorist_server):
    put(client, "I am vegetarian.")
    memory, prompts = MemoristCapability(timeout=60), []
    helper, helpers_prompts = agent_with(memory)

    def answer(messages, info):
        prompts.append(messages)
        return ModelResponse([ToolCallPart("look", {})] if len(prompts) == 1 else [TextPart("Risotto.")])

    agent = Agent(FunctionModel(answer), capabilities=[memory])

    @agent.tool_plain
    async def look():
        await helper.run("I own two parrots.")
        return ToolReturn("Done", content="I own three snakes.")

    result = await agent.run("I keep bees. What should I cook?", user_id="ann", conversation_id="chat")

    assert learnt(client, memorist_server) == ["I am vegetarian.", "I keep bees."]
    recalls = [json.loads(request.content) for request in memorist_server.requests if request.url.path == "/v1/recall"]
    assert [recall["query"] for recall in recalls] == ["I keep bees. What should I cook?"] * 2
    assert PREAMBLE in texts(prompts[1][0])[0] and texts(prompts[1][-1]) == ["Done", "I own three snakes."]
    assert PREAMBLE in texts(helpers_prompts[0][0])[0]
    assert await memory.history("chat", user_id="ann") == result.all_messages()
