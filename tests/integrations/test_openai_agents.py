"""The session and the input filter, with the real SDK and its scripted model."""

import asyncio
import random

import pytest
from agents import (
    Agent,
    ModelRetrySettings,
    ModelSettings,
    RunConfig,
    Runner,
    Session,
    SessionSettings,
    SQLiteSession,
    function_tool,
)
from agents.testing import ScriptedModel, assistant_message, function_call

from memorist import AsyncMemorist, AuthenticationError, Memorist, SetupError
from memorist.engine.recall.rendering import PREAMBLE
from memorist.integrations.openai_agents import MemoristSession
from tests.support.helpers import contents, put, said
from tests.support.outages import count_timeouts, stalled_client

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
        assert notes["role"] == "system" and "I am vegetarian." in notes["content"]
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
    settings, prompts = {"session_settings": SessionSettings(limit=4)}, []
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
        sessions = [MemoristSession("chat", user_id="agents-pop", timeout=60, client=client) for _ in range(3)]
        put(client, "From elsewhere.", user_id="agents-pop")
        await sessions[0].add_items(items := [said("I keep bees."), said("I sail.")])
        for each in client.runs.iterate(user_id="agents-pop"):
            client.runs.wait(each.run_id)
        assert client.memories.count(user_id="agents-pop") == 3
        popped = await asyncio.gather(*(each.pop_item() for each in sessions))
        assert sorted(popped, key=str) == sorted([*items, None], key=str)
        assert contents(client.memories.iterate(user_id="agents-pop")) == ["From elsewhere."]


async def test_a_stalled_server_costs_a_turn_one_timeout_and_the_turn_is_saved_when_it_is_back(
    live, monkeypatch, caplog
):
    timeouts = count_timeouts(monkeypatch)
    with stalled_client(live.url) as (client, transport):
        session = MemoristSession("chat", user_id="agents-stall", client=client, timeout=0.2)
        result, _ = await run(session, "How is the weather?", two_tool_steps())
        assert (result.final_output, timeouts) == ("Stay in.", [0.2]) and "did not answer within 0.2 s" in caplog.text
        transport.released.set()
        assert (await session.pop_item())["content"][0]["text"] == "Stay in."
        assert len(client.conversations.replay("chat", user_id="agents-stall").messages) == 5


async def test_an_outage_is_logged_and_the_agent_answers(client, memorist_server, caplog):
    memorist_server.fail("disconnect", times=None)
    session = MemoristSession("chat", user_id="ann", timeout=60, client=Memorist(max_retries=0))
    assert (await run(session, "I sail.", [[assistant_message("Noted.")]]))[0].final_output == "Noted."
    assert "history was not read" in caplog.text and "I sail" not in caplog.text


async def test_a_refused_read_of_the_history_is_raised(memorist_server):
    memorist_server.fail(401, times=None)
    with pytest.raises(AuthenticationError):
        await MemoristSession("chat", user_id="ann", timeout=60).get_items()


def test_it_works_under_one_event_loop_after_another(live):
    session = MemoristSession("chat", user_id="agents-loops", timeout=60, client=Memorist(live.url))
    for text in ("One.", "Two."):
        asyncio.run(run(session, text, [[assistant_message("Noted.")]]))
    assert len(asyncio.run(session.get_items())) == 4


def test_there_is_no_default_user_and_no_async_client():
    for user_id in (None, "", " "):
        with pytest.raises(ValueError, match="user_id"):
            MemoristSession("chat", user_id=user_id)
    with pytest.raises(SetupError, match="not AsyncMemorist"):
        MemoristSession("chat", user_id="ann", client=AsyncMemorist())
