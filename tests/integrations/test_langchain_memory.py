import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_classic.chains import LLMChain
from langchain_core.chat_history import InMemoryChatMessageHistory
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder

from memorist import Memorist, UnavailableError
from memorist.integrations.langchain import MemoristMemory
from memorist.testing import MockServer
from tests.support.chat_models import Scripted, calls
from tests.support.helpers import contents

pytestmark = pytest.mark.filterwarnings("ignore::langchain_core._api.LangChainDeprecationWarning")


@pytest.fixture
def server():
    with MockServer(embedder="none") as server:
        yield server


@pytest.fixture(params=["window", "history", "memorist"])
def make(request, server):
    """Each call is a restart."""
    storage = {"window": {}, "history": {"history": InMemoryChatMessageHistory()}, "memorist": {"user_id": "ann"}}
    return lambda **options: MemoristMemory(**{"session_id": "chat"} | storage[request.param] | options)


stored = pytest.mark.parametrize("make", ["history", "memorist"], indirect=True)


def say(memory, *texts):
    for text in texts:
        memory.save_context({"input": text}, {"output": text.upper()})
    return memory


def test_a_chain_gets_its_history_with_the_session_on_each_message(make):
    model, memory = Scripted(script=[AIMessage("Nice.")]), make()
    prompt = ChatPromptTemplate([MessagesPlaceholder("chat_history"), ("human", "{question}")])
    chain = LLMChain(llm=model, prompt=prompt, memory=memory)
    chain.invoke({"question": "I keep bees."})
    chain.invoke({"question": "So?"})
    assert contents(model.prompts[1]) == ["I keep bees.", "Nice.", "So?"]
    assert [each.additional_kwargs["session_id"] for each in memory.chat_history] == ["chat"] * 4


@pytest.mark.anyio
async def test_it_works_from_async_code(make):
    memory = make(return_messages=False)
    await memory.asave_context({"input": "Hi", "mood": "fine"}, {"output": "Hello", "steps": []})
    assert await memory.aload_memory_variables({}) == {"chat_history": "Human: Hi\nAI: Hello"}
    await memory.aclear(delete_history=True)
    assert memory.chat_history == []


def test_keys_that_could_mean_two_things_are_refused(make):
    with pytest.raises(ValueError, match=r"'output'.*\['a', 'b'\]"):
        (memory := make()).save_context({"input": "Hi"}, {"a": "1", "b": "2"})
    assert memory.chat_history == []


def test_the_window_keeps_to_its_budget(make):
    memory = say(make(max_tokens=3, token_counter=len), "a", "b", "c")
    assert contents(memory.chat_history) == ["B", "c", "C"]
    assert say(make(session_id="other", max_tokens=20), "word " * 100).chat_history == []


def test_the_llm_counts_if_it_can(caplog):
    counting = Scripted(custom_get_token_ids=lambda text: [0] * 1000)
    assert contents(say(MemoristMemory(llm=counting), "a", "b").chat_history) == ["b", "B"]

    class WithoutTokenizer(Scripted):
        def get_token_ids(self, text):
            raise ImportError

    assert len(say(MemoristMemory(llm=WithoutTokenizer()), "a", "b").chat_history) == 4
    assert caplog.text.count("no tokenizer") == 1


@stored
def test_a_restart_refills_the_window_from_its_own_session(make):
    first = make()
    first.add_messages([HumanMessage(str(number)) for number in range(250)])
    first.add_messages([calls("look", "1", where="shed"), ToolMessage("No", tool_call_id="1", status="error")])
    say(make(session_id="other"), "elsewhere")
    *numbers, call, result = make(max_tokens=230, token_counter=len).chat_history
    assert contents(numbers) == [str(number) for number in range(22, 250)]
    assert (call.tool_calls[0]["args"], result.tool_call_id, result.status) == ({"where": "shed"}, "1", "error")


def test_a_cleared_window_stays_empty(make):
    memory = say(make(), "a")
    memory.clear()
    assert memory.chat_history == memory.load_memory_variables({})["chat_history"] == []
    assert contents(say(memory, "b").chat_history) == ["b", "B"]


@stored
def test_clear_keeps_the_history_unless_told_to_delete_it(make):
    def kept():
        return contents(
            memory.history.messages if memory.history else Memorist().conversations.messages("chat", user_id="ann")
        )

    memory = say(make(), "a")
    memory.clear()
    assert kept() == ["a", "A"]
    say(memory, "b")
    assert contents(make().chat_history) == ["b", "B"]
    other = say(make(session_id="other"), "x")
    memory.clear(delete_history=True)
    assert make().chat_history == [] and not {"a", "b"} & set(kept())
    assert contents(other.chat_history) == ["x", "X"]
    assert contents(say(memory, "c").chat_history) == ["c", "C"]


def test_in_memorist_a_clear_outlives_a_restart_and_a_deletion_takes_the_memories(server):
    say(MemoristMemory(session_id="chat", user_id="ann", remember=True), "I keep bees.").clear()
    server.finish_runs()
    again = MemoristMemory(session_id="chat", user_id="ann")
    assert again.chat_history == []
    assert Memorist().memories.count(user_id="ann") == 1
    again.clear(delete_history=True)
    assert Memorist().memories.count(user_id="ann") == 0


def test_an_outage_is_raised(server):
    server.fail(times=None)
    with pytest.raises(UnavailableError):
        say(MemoristMemory(user_id="ann"), "a")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"session_id": ""}, "session_id"),
        ({"remember": True}, "user_id"),
        ({"max_token": 5}, "max_token"),
        ({"user_id": "ann", "history": InMemoryChatMessageHistory.model_construct()}, "one long-term storage"),
    ],
)
def test_bad_arguments_are_named(options, named):
    with pytest.raises(ValueError, match=named):
        MemoristMemory(**options)


@settings(deadline=None, max_examples=60, derandomize=True, database=None)
@given(st.lists(st.integers(0, 3), max_size=8), st.integers(0, 8), st.booleans())
def test_a_tool_call_is_never_parted_from_its_results(exchanges, budget, has_history):
    history = InMemoryChatMessageHistory() if has_history else None
    memory = MemoristMemory(max_tokens=budget, token_counter=len, history=history)
    for number, size in enumerate(exchanges):
        ids = [f"{number}.{each}" for each in range(size)]
        for message in [calls("look", *ids), *(ToolMessage("", tool_call_id=each) for each in ids)]:
            memory.add_messages([message])
        window = memory.chat_history
        called = [call["id"] for each in window if each.type == "ai" for call in each.tool_calls]
        assert called == [each.tool_call_id for each in window if each.type == "tool"]
        assert len(window) <= budget and (size < budget) <= (len(window) > size)


def test_named_keys_and_parsed_output_and_a_history_that_is_one_session():
    history = InMemoryChatMessageHistory()
    MemoristMemory(history=history, input_key="question").save_context(
        {"question": "Who?", "notes": ""}, {"text": [{"a": 1}]}
    )
    again = MemoristMemory(history=history)
    assert contents(again.chat_history) == ["Who?", '[{"a": 1}]']
    again.clear(delete_history=True)
    assert history.messages == []
