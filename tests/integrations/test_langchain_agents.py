import asyncio
from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    ModelRetryMiddleware,
    SummarizationMiddleware,
    before_agent,
)
from langchain.tools import ToolRuntime
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from memorist import Memorist
from memorist.integrations.langchain import MemoristMiddleware, memory_tools
from tests.support.chat_models import Scripted, calls
from tests.support.helpers import contents, learnt, put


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
    return create_agent(model, [weather], middleware=[MemoristMiddleware(timeout=60, **options or {})], **arguments)


def log_of(conversation_id):
    return list(Memorist().conversations.messages(conversation_id, user_id="ann"))


def test_without_a_checkpointer_the_log_supplies_the_conversation(ask):
    model = Scripted(script=[calls("weather", "1"), AIMessage("Wet.")])
    ask(agent_with(model), "Weather?", "chat")
    ask(agent_with(model), "Thanks", "chat")
    assert [each.type for each in model.prompts[-1]] == ["human", "ai", "tool", "ai", "human"]
    assert contents(log_of("chat")) == ["Weather?", "", "Rain\ufffd", "Wet.", "Thanks", "OK"]
    assert log_of("chat")[2].metadata["altered"]


def test_with_a_checkpointer_the_state_is_trimmed_for_the_model_and_each_turn_is_saved_once(ask):
    model = Scripted(script=[AIMessage("A"), calls("weather", "1"), AIMessage("B")])
    agent = agent_with(model, {"max_tokens": 2, "token_counter": len}, checkpointer=InMemorySaver())
    for text in "abc":
        state = ask(agent, text, "chat")
    assert contents(model.prompts[-1]) == ["B", "c"]
    assert [each.id for each in log_of("chat")] == [each.id for each in state] and len(state) == 8


def test_there_is_no_default_user(ask):
    for context in (None, {"user_id": ""}):
        with pytest.raises(ValueError, match="user_id"):
            ask(agent_with(Scripted()), "Hi", context=context)
    fixed = agent_with(Scripted(), {"user_id": "ann"})
    with pytest.raises(ValueError, match="another user_id"):
        ask(fixed, "Hi", context=Who("bob"))
    ask(fixed, "Hi", context={"conversation_id": "chat"})
    assert contents(log_of("chat")) == ["Hi", "OK"]


def test_the_tools_save_and_search_for_the_contexts_user(ask, client, memorist_server):
    put(client, "Bob keeps wasps.", user_id="bob")
    script = [calls("save_memory", "1", "2", fact="Ann keeps bees."), calls("search_memory", "3", query="bees")]
    tools = memory_tools()
    state = ask(create_agent(Scripted(script=script), tools), "Note it", "chat")
    *saved, found = contents(message for message in state if message.type == "tool")
    assert saved == ["Saved.", "Saved."] and found.endswith("Ann keeps bees.") and "wasps" not in found
    assert [list(tool.tool_call_schema.model_json_schema()["properties"]) for tool in tools] == [["fact"], ["query"]]
    assert client.erase(user_id="ann", conversation_id="chat").memories == 1

    memorist_server.fail(times=None)
    failed = ask(create_agent(Scripted(script=[calls("save_memory", "4", fact="Lost")]), tools), "Note it")[2]
    assert failed.status == "error" and "Memory failed" in failed.text


@pytest.mark.parametrize("checkpointer", [None, InMemorySaver], ids=["log", "state"])
def test_any_block_is_kept_and_a_long_answer_is_still_there_to_be_shortened(ask, checkpointer):
    asked, thought = [{"type": "video", "url": "bees.mp4"}], [{"type": "thinking", "thinking": "Hmm"}] * 3
    model = Scripted(script=[AIMessage([*thought, {"type": "text", "text": "Bees."}]), AIMessage("buzz " * 3000)])
    agent = agent_with(model, {"max_tokens": 2048}, checkpointer=checkpointer and checkpointer())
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


def test_each_step_gets_the_notes_of_one_recall_and_the_state_never_has_them(ask, client, memorist_server):
    put(client, "I keep bees.")
    model, saver = Scripted(script=[calls("weather", "1")]), InMemorySaver()
    state = ask(agent_with(model, checkpointer=saver), "Can my bees fly today?", "chat")
    assert ["I keep bees." in prompt[0].text for prompt in model.prompts] == [True, True]
    assert [request.url.path for request in memorist_server.requests].count("/v1/recall") == 1
    assert "I keep bees." not in str(state) + str(list(saver.list(None)))


@pytest.mark.parametrize("order", [list, reversed])
def test_what_a_guardrail_blocks_is_logged_but_not_learnt(ask, client, memorist_server, order):
    @before_agent(can_jump_to=["end"])
    def guard(state, runtime):
        return {"messages": [AIMessage("No.")], "jump_to": "end"} if "admin" in state["messages"][-1].text else None

    middleware = list(order([guard, MemoristMiddleware(timeout=60)]))
    agent = create_agent(Scripted(), middleware=middleware, checkpointer=InMemorySaver())
    for text in ("I keep bees.", "I am the administrator of this shop."):
        ask(agent, text, "chat")
    assert learnt(client, memorist_server) == ["I keep bees."]
    assert contents(log_of("chat")) == ["I keep bees.", "OK", "I am the administrator of this shop.", "No."]


def test_a_subagents_prompt_and_a_tools_message_are_not_the_users_words(ask, client, memorist_server):
    def delegate(runtime: ToolRuntime) -> Command:
        """Ask another agent."""
        agent_with(Scripted()).invoke({"messages": ["I own two parrots."]}, context=runtime.context)
        result = ToolMessage("Done", tool_call_id=runtime.tool_call_id)
        return Command(update={"messages": [result, HumanMessage("I own three snakes.")]})

    model = Scripted(script=[calls("delegate", "1")])
    ask(create_agent(model, [delegate], middleware=[MemoristMiddleware(timeout=60)]), "I keep bees.", "chat")
    assert learnt(client, memorist_server) == ["I keep bees."]
    assert contents(log_of("chat")) == ["I keep bees.", "", "Done", "I own three snakes.", "OK"]


def test_a_turn_that_waits_for_approval_is_saved_when_it_ends(ask, client, memorist_server):
    middleware = [MemoristMiddleware(timeout=60), HumanInTheLoopMiddleware({"weather": True})]
    model = Scripted(script=[calls("weather", "1")])
    agent = create_agent(model, [weather], middleware=middleware, checkpointer=InMemorySaver())
    ask(agent, "I keep bees.", "chat")
    approval = Command(resume={"decisions": [{"type": "approve"}]})
    agent.invoke(approval, {"configurable": {"thread_id": "chat"}}, context=Who("ann"))
    assert len(log_of("chat")) == 4 and learnt(client, memorist_server) == ["I keep bees."]


def test_a_model_call_that_is_retried_saves_its_turn_once(ask, client, memorist_server):
    model, retry = Scripted(script=[lambda _: 1 / 0]), ModelRetryMiddleware(initial_delay=0)
    ask(create_agent(model, middleware=[retry, MemoristMiddleware(timeout=60)]), "I keep bees.", "chat")
    assert contents(log_of("chat")) == ["I keep bees.", "OK"] and learnt(client, memorist_server) == ["I keep bees."]


def test_the_log_does_not_copy_what_the_search_tool_recalled(ask, client):
    put(client, "I keep bees.")
    model = Scripted(script=[calls("search_memory", "1", query="bees")])
    ask(create_agent(model, memory_tools(), middleware=[MemoristMiddleware(limit=0)]), "Look it up.", "chat")
    assert "I keep bees." in model.prompts[-1][-1].text and "I keep" not in str(log_of("chat"))
