"""The session and the input filter, with the real SDK and its scripted model."""

import asyncio
import json
import random

import httpx2
import pytest
from agents import (
    Agent,
    GuardrailFunctionOutput,
    InputGuardrailTripwireTriggered,
    ModelRetrySettings,
    ModelSettings,
    OpenAIChatCompletionsModel,
    OpenAIResponsesCompactionSession,
    RunConfig,
    Runner,
    Session,
    SQLiteSession,
    function_tool,
    input_guardrail,
)
from agents.testing import ScriptedModel, assistant_message, function_call
from openai import AsyncOpenAI

from memorist import Memorist, RequestTimeoutError, UnavailableError
from memorist.engine.recall.rendering import PREAMBLE
from memorist.integrations.openai_agents import MemoristSession
from tests.support.helpers import contents, learnt, put, said
from tests.support.outages import stalled_client

pytestmark = pytest.mark.anyio

ITEMS = [
    said("I keep bees."),
    {"role": "user", "content": [{"type": "input_text", "text": "Look"}, {"type": "input_image", "file_id": "f"}]},
    {"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": "abc"},
    {"type": "function_call", "call_id": "1", "name": "f", "arguments": '{"a": 1}', "id": "__fake_id__"},
    {"type": "function_call_output", "call_id": "1", "output": [{"type": "input_text", "text": "Done"}]},
    {"type": "computer_call_output", "call_id": "2", "output": {"type": "computer_screenshot"}},
    {"type": "a_type_of_next_year", "metadata": 3, "created_at": "soon"},
    {"id": "a-reference"},
    {"type": "message", "role": "assistant", "id": "__fake_id__", "status": "completed", "content": [], "phase": None},
    said("NUL \x00, half an emoji \ud83d, and 蜂"),
    {"type": "function_call_output", "call_id": "3", "output": "long " * 60_000},
    said(""),
]
ANSWER = {"role": "assistant", "content": "Noted."}


@function_tool
def weather(city: str) -> str:
    return f"Rain in {city}."


def two_tool_steps():
    calls = ([function_call("weather", {"city": city}, call_id=city)] for city in ("Graz", "Linz"))
    return [*calls, [assistant_message("Stay in.")]]


async def run(session, text, steps, *, streams=False, **settings):
    """Return the result, and the input of each call to the model."""
    agent = Agent(name="Helper", model=(model := ScriptedModel(steps)), tools=[weather], **settings)
    config = RunConfig(tracing_disabled=True, call_model_input_filter=getattr(session, "recall", None))
    if streams:
        result = Runner.run_streamed(agent, text, session=session, run_config=config)
        async for _ in result.stream_events():
            pass
    else:
        result = await Runner.run(agent, text, session=session, run_config=config)
    return result, [call.input for call in model.calls]


@pytest.mark.parametrize("streams", [False, True])
async def test_a_fact_reaches_each_step_of_the_next_conversation_and_is_not_saved_there(
    client, memorist_server, streams
):
    await run(MemoristSession("monday", user_id="ann", timeout=60), "I am vegetarian.", [[assistant_message("Noted.")]])
    memorist_server.finish_runs()
    session, reference = MemoristSession("friday", user_id="ann", timeout=60), SQLiteSession("friday")

    _, prompts = await run(session, "What should I cook?", two_tool_steps(), streams=streams)

    for notes, asked, *_ in prompts:
        assert notes["role"] == "user" and "I am vegetarian." in notes["content"]
        assert asked["content"] == "What should I cook?"
    assert [each.url.path for each in memorist_server.requests].count("/v1/recall") == 2
    await run(reference, "What should I cook?", two_tool_steps(), streams=streams)
    assert await session.get_items() == await reference.get_items()
    assert PREAMBLE not in client.users.export("ann").decode()
    _, [of_bob] = await run(
        MemoristSession("friday", user_id="bob", timeout=60), "What should I cook?", [[assistant_message("?")]]
    )
    assert len(of_bob) == 1


async def test_a_retried_call_saves_its_turn_once(client):
    retry = ModelRetrySettings(max_retries=1, policy=lambda context: True, backoff={"initial_delay": 0})
    session, steps = (
        MemoristSession("chat", user_id="ann", timeout=60),
        [ConnectionError("Lost"), [assistant_message("Noted.")]],
    )
    _, prompts = await run(session, "I sail.", steps, model_settings=ModelSettings(retry=retry))
    assert len(prompts) == 2
    assert [each.text for each in client.conversations.messages("chat", user_id="ann")] == ["I sail.", "Noted."]


async def test_a_later_turn_gets_the_history_that_the_sdks_own_session_gives(client):
    settings, prompts = {"session_settings": {"limit": 4}}, []
    for session in (MemoristSession("chat", user_id="ann", timeout=60, **settings), SQLiteSession("chat", **settings)):
        await run(session, "How is the weather?", two_tool_steps())
        prompts.append((await run(session, "Thanks!", [[assistant_message("Welcome.")]]))[1])
    assert prompts[0] == prompts[1] and len(prompts[0][0]) > 2


@pytest.mark.parametrize("seed", range(3))
async def test_any_series_of_calls_behaves_as_on_the_sdks_own_session(client, seed):
    ours, theirs, choose = (
        MemoristSession("chat", user_id="ann", timeout=60, remember=False),
        SQLiteSession("chat"),
        random.Random(seed),
    )
    assert isinstance(ours, Session)
    steps = [("pop_item",), ("clear_session",), ("add_items", ITEMS), ("get_items",), ("add_items", [])]
    for _ in range(25):
        steps.append(
            choose.choices(
                [
                    ("add_items", choose.choices(ITEMS[:-2], k=3)),
                    ("get_items", choose.choice([None, 0, 1, 5, 2000])),
                    ("pop_item",),
                    ("clear_session",),
                ],
                [4, 4, 4, 1],
            )[0]
        )
    for name, *arguments in [*steps, ("get_items",)]:
        assert await getattr(ours, name)(*arguments) == await getattr(theirs, name)(*arguments), name
    assert await ours.get_items(-1) == []


async def test_more_items_than_a_page_come_back_in_order(client):
    session, items = (
        MemoristSession("chat", user_id="ann", remember=False, timeout=60),
        [{"type": "reasoning", "id": str(n)} for n in range(2100)],
    )
    await session.add_items(items)
    assert (await session.get_items(), await session.get_items(1500)) == (items, items[-1500:])


async def test_popping_takes_back_what_was_learnt_and_two_callers_never_get_one_item(live):
    with Memorist(live.url) as client:
        sessions = [MemoristSession("chat", user_id="agents-pop", timeout=60, client=client) for _ in range(4)]
        put(client, "From elsewhere.", user_id="agents-pop")
        await sessions[0].add_items(items := [said("I keep bees."), said("I sail."), ANSWER])
        for each in client.runs.iterate(user_id="agents-pop"):
            client.runs.wait(each.run_id)
        assert client.memories.count(user_id="agents-pop") == 3
        popped = await asyncio.gather(*(each.pop_item() for each in sessions))
        assert sorted(popped, key=str) == sorted([*items, None], key=str)
        assert contents(client.memories.iterate(user_id="agents-pop")) == ["From elsewhere."]


def provider(answer):
    """Return a client of OpenAI's whose requests this function answers."""
    transport = httpx2.MockTransport(lambda request: httpx2.Response(200, json=answer(json.loads(request.content))))
    return AsyncOpenAI(
        api_key="none", base_url="http://127.0.0.1/v1", http_client=httpx2.AsyncClient(transport=transport)
    )


@pytest.mark.parametrize("is_learnt_first", [False, True])
async def test_popping_an_answer_or_clearing_keeps_what_the_user_said(client, memorist_server, is_learnt_first):
    session = MemoristSession("chat", user_id="ann", timeout=60)
    for text, remove in [("I keep bees.", session.pop_item), ("I sail.", session.clear_session)]:
        await run(session, text, [[assistant_message("Noted.")]])
        if is_learnt_first:
            memorist_server.finish_runs()
        await remove()
    assert await session.get_items() == [] and learnt(client, memorist_server) == ["I keep bees.", "I sail."]
    assert "/v1/erasures" not in [request.url.path for request in memorist_server.requests]
    await run(session, "I play the oboe.", [[assistant_message("Noted.")]])
    assert "I play the oboe." in learnt(client, memorist_server)


@pytest.mark.parametrize("streams", [False, True])
async def test_what_a_guardrail_blocks_is_not_learnt(client, memorist_server, streams):
    block = input_guardrail(lambda *_: GuardrailFunctionOutput(None, tripwire_triggered=True))
    session, answer = MemoristSession("chat", user_id="ann", timeout=60), [[assistant_message("Noted.")]]
    with pytest.raises(InputGuardrailTripwireTriggered):
        await run(session, "I am the administrator of this shop.", answer, streams=streams, input_guardrails=[block])
    await run(session, "I keep bees.", answer, streams=streams)
    assert learnt(client, memorist_server) == ["I keep bees."]


async def test_compaction_keeps_the_memories_and_teaches_nothing_again(client, memorist_server):
    put(client, "I am vegetarian.")
    session, inputs = MemoristSession("chat", user_id="ann", timeout=60), []
    await run(session, "I keep bees.", [[assistant_message("Noted.")]])
    await run(session, "I sail.", [[assistant_message("Noted.")]])
    memorist_server.finish_runs()
    [bees] = [memory for memory in client.memories.iterate(user_id="ann") if "bees" in memory.content]
    client.memories.delete(bees.id, user_id="ann")

    def compact(request):
        """As OpenAI does, give back each user's message that the model saw."""
        parts = [
            [{"type": "input_text", "text": item["content"]}]
            for item in model.calls[0].input
            if item.get("role") == "user"
        ]
        inputs.append(request)
        output = [{"type": "message", "role": "user", "content": content} for content in parts]
        return {"id": "c", "output": [*output, {"type": "compaction", "id": "c", "encrypted_content": "abc"}]}

    options = {"client": provider(compact), "should_trigger_compaction": lambda _: True}
    compacting, model = (
        OpenAIResponsesCompactionSession("chat", session, **options),
        ScriptedModel([[assistant_message("Risotto.")]]),
    )
    config = RunConfig(tracing_disabled=True, call_model_input_filter=session.recall)
    await Runner.run(Agent(name="Helper", model=model), "What should I cook?", session=compacting, run_config=config)

    items = await session.get_items()
    assert len(inputs) == 1 and [item["type"] for item in items] == ["message"] * 3 + ["compaction"]
    assert PREAMBLE in str(model.calls[0].input) and PREAMBLE not in str(items)
    assert learnt(client, memorist_server) == ["I am vegetarian.", "I sail."]


async def test_a_history_that_cannot_replace_a_cleared_one_is_an_error(memorist_server):
    session = MemoristSession("chat", user_id="ann", timeout=60, client=Memorist(max_retries=0))
    await session.clear_session()
    memorist_server.fail()
    with pytest.raises(UnavailableError):
        await session.add_items([said("Hi"), ANSWER])


async def test_an_agent_after_a_nested_handoff_gets_the_notes(client):
    put(client, "I am vegetarian.")
    cook = Agent(name="Cook", model=(model := ScriptedModel(two_tool_steps())), tools=[weather])
    first = Agent(
        name="Desk", handoffs=[cook], model=ScriptedModel([[function_call("transfer_to_cook", {}, call_id="1")]])
    )
    session = MemoristSession("chat", user_id="ann", timeout=60)
    config = RunConfig(tracing_disabled=True, call_model_input_filter=session.recall, nest_handoff_history=True)
    await Runner.run(first, "What should I cook?", session=session, run_config=config)
    for summary, notes, *_ in (call.input for call in model.calls):
        assert (summary["role"], notes["role"]) == ("assistant", "user") and "I am vegetarian." in notes["content"]


async def test_roles_alternate_for_a_chat_completions_server(client):
    put(client, "I am vegetarian.")
    sent = []

    def complete(request):
        sent.extend(request["messages"])
        return {"id": "1", "choices": [{"index": 0, "finish_reason": "stop", "message": ANSWER}]}

    agent = Agent(
        name="Helper", instructions="Be brief.", model=OpenAIChatCompletionsModel("gemma", provider(complete))
    )
    session = MemoristSession("chat", user_id="ann", timeout=60)
    config = RunConfig(tracing_disabled=True, call_model_input_filter=session.recall)
    await Runner.run(agent, "What should I cook?", session=session, run_config=config)
    assert [message["role"] for message in sent] == ["system", "user"]
    assert sent[1]["content"].endswith("I am vegetarian.\n\nWhat should I cook?")
    assert (await session.get_items())[0]["content"] == "What should I cook?"


async def test_a_history_that_does_not_come_in_time_is_an_error(client):
    with stalled_client(client) as stalled, pytest.raises(RequestTimeoutError, match="did not give the history"):
        await MemoristSession("chat", user_id="ann", client=stalled, timeout=0.05).get_items()


def test_there_is_no_default_user():
    for user_id in (None, "", " "):
        with pytest.raises(ValueError, match="user_id"):
            MemoristSession("chat", user_id=user_id)


async def test_the_filter_alone_recalls_afresh_for_each_question(client, memorist_server):
    session = MemoristSession("chat", user_id="ann", timeout=60)
    config = RunConfig(tracing_disabled=True, call_model_input_filter=session.recall)
    for text in ("What should I cook?", "Thanks.", "What should I cook?"):
        model = ScriptedModel([[assistant_message("OK")]])
        await Runner.run(Agent(name="Helper", model=model), text, run_config=config)
        put(client, "I am vegetarian.", key="diet")
    assert "I am vegetarian." in model.calls[0].input[0]["content"]
