import asyncio
from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver

from memorist import AsyncMemorist, Memorist, SetupError
from memorist.integrations.langchain import MemoristMiddleware, memory_tools
from tests.support.chat_models import Scripted, calls
from tests.support.helpers import contents, put


@dataclass
class Who:
    user_id: str


@pytest.fixture(params=["sync", "async"])
def ask(request, memorist_server):
    def ask(agent, text, thread=None, context=Who("ann")):  # noqa: B008
        given = (
            {"messages": [{"role": "user", "content": text}]},
            {"configurable": {"thread_id": thread} if thread else {}},
        )
        is_sync = request.param == "sync"
        return (
            agent.invoke(*given, context=context) if is_sync else asyncio.run(agent.ainvoke(*given, context=context))
        )["messages"]

    return ask


def weather() -> str:
    """Look outside."""
    return "Rain\x00"


def agent_with(model, options=None, **arguments):
    return create_agent(model, [weather], middleware=[MemoristMiddleware(**options or {})], **arguments)


def log_of(conversation_id):
    return list(Memorist().conversations.messages(conversation_id, user_id="ann"))


def test_a_fact_reaches_a_later_conversation_of_its_user_alone(ask, memorist_server):
    agent = agent_with(model := Scripted(), system_prompt="Be brief.")
    ask(agent, "I keep bees.")
    memorist_server.finish_runs()
    state = ask(agent, "Which insects do I have?", context={"user_id": "ann"})
    system, question = model.prompts[-1]
    assert system.text.startswith("Be brief.\n\n") and "- I keep bees." in system.text
    assert contents(state) == [question.text, "OK"]
    ask(agent, "Which insects do I have?", context=Who("bob"))
    assert model.prompts[-1][0].text == "Be brief."


def test_without_a_checkpointer_the_log_supplies_the_conversation(ask):
    model = Scripted(script=[calls("weather", "1"), AIMessage("Wet.")])
    ask(agent_with(model), "Weather?", "chat")
    ask(agent_with(model), "Thanks", "chat")
    assert [each.type for each in model.prompts[-1]] == ["human", "ai", "tool", "ai", "human"]
    assert contents(log_of("chat")) == ["Weather?", "", "Rain\ufffd", "Wet.", "Thanks", "OK"]
    assert log_of("chat")[2].metadata == {"altered": True}


def test_with_a_checkpointer_the_state_is_trimmed_for_the_model_and_each_turn_is_saved_once(ask):
    model = Scripted(script=[AIMessage("A"), calls("weather", "1"), AIMessage("B")])
    agent = agent_with(model, {"max_tokens": 2, "token_counter": len}, checkpointer=InMemorySaver())
    for text in "abc":
        state = ask(agent, text, "chat")
    assert contents(model.prompts[-1]) == ["B", "c"]
    assert [each.id for each in log_of("chat")] == [each.id for each in state] and len(state) == 8


def test_an_outage_is_logged_and_the_agent_answers(ask, memorist_server, caplog):
    memorist_server.fail("disconnect", times=None)
    assert ask(agent_with(Scripted()), "I keep bees.", "chat")[-1].text == "OK"
    assert [each.message.partition(":")[0] for each in caplog.records] == [
        "Nothing was recalled",
        "The turn was not saved",
    ]


def test_there_is_no_default_user(ask):
    for context in (None, {"user_id": ""}):
        with pytest.raises(ValueError, match="user_id"):
            ask(agent_with(Scripted()), "Hi", context=context)
    fixed = agent_with(Scripted(), {"user_id": "ann"})
    with pytest.raises(ValueError, match="another user_id"):
        ask(fixed, "Hi", context=Who("bob"))
    ask(fixed, "Hi", context={"conversation_id": "chat"})
    assert contents(log_of("chat")) == ["Hi", "OK"]


def test_the_async_client_is_refused_by_name():
    with pytest.raises(SetupError, match=r"memorist\.Memorist, not AsyncMemorist"):
        MemoristMiddleware(AsyncMemorist())


def test_the_tools_save_and_search_for_the_contexts_user(ask, client, memorist_server):
    put(client, "Bob keeps wasps.", user_id="bob")
    script = [calls("save_memory", "1", "2", fact="Ann keeps bees."), calls("search_memory", "3", query="insects")]
    tools = memory_tools()
    state = ask(create_agent(Scripted(script=script), tools), "Note it", "chat")
    assert contents(each for each in state if each.type == "tool") == ["Saved.", "Saved.", "- Ann keeps bees."]
    assert [list(tool.tool_call_schema.model_json_schema()["properties"]) for tool in tools] == [["fact"], ["query"]]
    assert client.erase(user_id="ann", conversation_id="chat").memories == 1

    memorist_server.fail(times=None)
    failed = ask(create_agent(Scripted(script=[calls("save_memory", "4", fact="Lost")]), tools), "Note it")[2]
    assert failed.status == "error" and "Memory failed" in failed.text


@pytest.mark.parametrize("checkpointer", [None, InMemorySaver], ids=["log", "state"])
def test_any_block_is_kept_and_a_long_answer_is_still_there_to_be_shortened(ask, checkpointer):
    asked, thought = [{"type": "video", "url": "bees.mp4"}], [{"type": "thinking", "thinking": "Hmm"}] * 3
    model = Scripted(script=[AIMessage([*thought, {"type": "text", "text": "Bees."}]), AIMessage("buzz " * 3000)])
    agent = agent_with(model, checkpointer=checkpointer and checkpointer())
    for text in (asked, "More", "Shorten that"):
        ask(agent, text, "chat")
    assert contents(model.prompts[1])[0] == log_of("chat")[0].content == asked
    assert contents(model.prompts[2]) == ["buzz " * 3000, "Shorten that"]


def test_what_the_user_said_is_saved_though_a_summariser_has_replaced_it(ask):
    summariser = SummarizationMiddleware(Scripted(), trigger=("messages", 4), keep=("messages", 2))
    model = Scripted(script=[calls("weather", each) for each in "123"])
    ask(create_agent(model, [weather], middleware=[summariser, MemoristMiddleware()]), "I keep bees.", "chat")
    assert contents(each for each in log_of("chat") if each.role == "user") == ["I keep bees."]
    assert "summary" in model.prompts[-1][0].text and log_of("chat")[-1].content == "OK"
