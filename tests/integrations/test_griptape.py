import json
import threading

import pytest
from attrs import define, field
from griptape.artifacts import BlobArtifact, ErrorArtifact, ImageArtifact, JsonArtifact, ListArtifact, TextArtifact
from griptape.common import Message, Reference
from griptape.configs.drivers import DriversConfig
from griptape.drivers.prompt import BasePromptDriver
from griptape.memory.structure import ConversationMemory, Run
from griptape.structures import Agent
from griptape.tokenizers import SimpleTokenizer

from memorist import ConflictError, InvalidRequestError, Memorist, UnavailableError
from memorist.integrations.griptape import MemoristConversationMemoryDriver, MemoristSummaryConversationMemory
from memorist.testing import MockServer
from tests.support.helpers import contents


@define
class Echo(BasePromptDriver):
    """Answers with all that it was told."""

    model: str = "echo"
    tokenizer: SimpleTokenizer = field(
        factory=lambda: SimpleTokenizer(characters_per_token=4, max_input_tokens=9999, max_output_tokens=9999)
    )

    def try_run(self, prompt_stack):
        return Message(" | ".join(message.to_text() for message in prompt_stack.user_messages), role="assistant")

    def try_stream(self, prompt_stack):
        raise NotImplementedError


@pytest.fixture
def server():
    with MockServer(embedder="none") as server:
        yield server


def driver(**options):
    return MemoristConversationMemoryDriver(**{"conversation_id": "chat", "user_id": "ann"} | options)


def memory(**options):
    return ConversationMemory(conversation_memory_driver=driver(), **options)


def run(text):
    return Run(input=TextArtifact(text), output=TextArtifact(f"Re: {text}"))


def stored():
    return [each.input.value for each in driver().load()[0]]


def test_an_agent_goes_on_after_a_restart_and_its_turns_are_a_searchable_log(server):
    Agent(prompt_driver=Echo(), conversation_memory=memory()).run("I keep bees.")
    assert Agent(prompt_driver=Echo(), conversation_memory=memory()).run("So?").output.value == "I keep bees. | So?"
    log = Memorist().conversations
    assert [each.role for each in log.messages("chat", user_id="ann")] == ["user", "assistant"] * 2
    assert log.search("bees", user_id="ann", roles=["user"])[0].content == "I keep bees."
    assert driver(user_id="bob").load() == ([], {})


def test_defaults_and_serialisation(monkeypatch):
    monkeypatch.setenv("MEMORIST_URL", "http://127.0.0.1:8431")
    monkeypatch.setenv("MEMORIST_API_KEY", "from-the-environment")
    with MockServer(embedder="none", api_key="from-the-environment"):
        first, second = MemoristConversationMemoryDriver(), MemoristConversationMemoryDriver(api_key="sesame")
        first.store([run("Hi")], {})
        assert first.conversation_id != second.conversation_id and first.user_id is None
        assert len(MemoristConversationMemoryDriver.from_json(first.to_json()).load()[0]) == 1
    assert first.to_dict()["base_url"] == "http://127.0.0.1:8431"
    assert "sesame" not in second.to_json() + repr(second) + str(second)


@pytest.mark.parametrize("options", [{"conversation_id": ""}, {"user_id": " "}, {"user_id": None, "remember": True}])
def test_an_empty_id_is_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        driver(**options)


def test_any_artifact_and_any_metadata_come_back_exactly(server):
    artifacts = [
        TextArtifact("", name="empty", meta={"a": [1, None]}),
        TextArtifact("NUL \x00 and half an emoji \ud83d"),
        TextArtifact("long " * 60_000),
        TextArtifact("heavy", meta={"notes": '"' * 70_000}),
        TextArtifact("cited", reference=Reference(title="A book", authors=["Ann"])),
        ErrorArtifact("It broke"),
        JsonArtifact({"deep": json.loads("[" * 40 + "]" * 40)}),
        BlobArtifact(bytes(range(256))),
        ListArtifact([TextArtifact("Look"), ImageArtifact(b"\x89PNG" * 100_000, format="png", width=1, height=1)]),
    ]
    runs = [Run(input=each, output=each, meta={"at": at}) for at, each in enumerate(artifacts)]
    metadata = {"title": "\x00", "nested": {"flag": True}}
    driver().store(runs, metadata)
    loaded, loaded_metadata = driver().load()
    assert ([each.to_dict() for each in loaded], loaded_metadata) == ([each.to_dict() for each in runs], metadata)


def test_load_gives_what_was_last_stored_whatever_the_change(server):
    a, b, c = map(run, "abc")
    writer = driver()
    for runs, metadata in [([a, b, c], {"x": 1}), ([c, a], {"x": 1}), ([c, a, a], {}), ([], {"y": 2}), ([b], {})]:
        writer.store(runs, metadata)
        assert driver().load() == (runs, metadata)
    b.output.value = "Edited in place"
    writer.store([b], {})
    assert driver().load()[0][0].output.value == "Edited in place"


def test_pruned_runs_stay_out_and_a_late_turn_uploads_no_more_than_an_early_one(server):
    pruned = memory(max_runs=3)
    for number in range(6):
        pruned.add_run(run(f"turn {number}"))
    assert stored() == ["turn 3", "turn 4", "turn 5"]

    writer, runs, sizes = driver(conversation_id="long"), [], []
    for earlier in (1, 997):
        runs += [run("earlier") for _ in range(earlier)]
        writer.store(runs, {})
        server.requests.clear()
        runs.append(run("the turn"))
        writer.store(runs, {})
        sizes.append(sum(len(request.content) for request in server.requests))
    assert len(runs) == 1000 and sizes[1] < sizes[0] * 1.05


@pytest.mark.parametrize("after_commit", [False, True])
def test_a_failed_store_is_all_or_nothing_and_the_next_one_doubles_nothing(server, after_commit):
    chat = ConversationMemory(conversation_memory_driver=driver(client=Memorist(max_retries=0)), max_runs=2)
    chat.add_run(run("a")).add_run(run("b"))
    server.fail("disconnect", after_commit=after_commit)
    with pytest.raises(UnavailableError):
        chat.add_run(run("c"))
    assert stored() == (["b", "c"] if after_commit else ["a", "b"])
    chat.add_run(run("d"))
    assert stored() == ["c", "d"]


def test_a_store_of_several_requests_that_fails_at_its_last_changes_nothing(server, monkeypatch):
    monkeypatch.setattr("memorist.models.limits.BATCH", 2)
    writer = driver()
    writer.store([run("a")], {"kept": True})
    with pytest.raises(InvalidRequestError, match="metadata"):
        writer.store([run("b"), run("c")], {"summary": "x" * 70_000})
    assert len(Memorist().conversations.replay("chat", user_id="ann").messages) == 4
    assert (stored(), driver().load()[1]) == (["a"], {"kept": True})
    writer.store([run("b"), run("c")], {})
    assert stored() == ["b", "c"]


def test_two_writers_keep_each_others_runs_and_metadata(server):
    memory().add_run(run("shared"))
    one, other = memory(), memory()
    one.meta["mood"], other.meta["title"] = "calm", "Bees"
    one.add_run(run("one"))
    other.add_run(run("other"))
    assert stored() == [each.input.value for each in other.runs] == ["shared", "one", "other"]
    assert driver().load()[1] == other.meta == {"mood": "calm", "title": "Bees"}

    one.meta["title"] = "Wasps"
    with pytest.raises(ConflictError, match="title"):
        one.add_run(run("refused"))
    assert stored() == ["shared", "one", "other"]


def test_a_change_of_metadata_alone_is_seen_by_another_writer(server):
    one, other = driver(), driver()
    one.store([], {"title": "Bees"})
    other.store([run("a")], {})
    assert driver().load()[1] == {"title": "Bees"}


def test_writers_in_threads_lose_nothing(live):
    def write(name):
        chat = ConversationMemory(conversation_memory_driver=driver(base_url=live.url, user_id="griptape"))
        for number in range(4):
            chat.add_run(run(f"{name}{number}"))

    threads = [threading.Thread(target=write, args=(name,)) for name in "abc"]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    found = [each.input.value for each in driver(base_url=live.url, user_id="griptape").load()[0]]
    assert sorted(found) == [f"{name}{number}" for name in "abc" for number in range(4)]


def test_what_was_erased_stays_erased(server):
    chat, client = memory(), Memorist()
    chat.add_run(run("a")).add_run(run("b"))
    last = client.conversations.replay("chat", user_id="ann").messages[-1]
    client.erase(user_id="ann", conversation_id="chat", message_id=last.id)
    memory().add_run(run("c"))
    assert stored() == ["a", "c"]
    client.erase(user_id="ann")
    chat.add_run(run("d"))
    assert stored() == ["d"]


def test_the_conversations_other_metadata_stays_and_facts_can_be_remembered(server):
    client = Memorist()
    client.conversations.append("chat", [{"role": "user", "content": "Hi"}], user_id="ann", metadata={"title": "Bees"})
    driver(remember=True).store([run("I keep bees.")], {})
    server.finish_runs()
    assert client.conversations.replay("chat", user_id="ann").metadata["title"] == "Bees"
    assert contents(client.memories.iterate(user_id="ann")) == ["I keep bees."]


@pytest.mark.parametrize("max_runs", [None, 2])
def test_a_summary_survives_a_reload(server, max_runs):
    def summarising():
        options = {"prompt_driver": Echo(), "max_runs": max_runs}
        return MemoristSummaryConversationMemory(conversation_memory_driver=driver(), **options)

    first = summarising()
    for text in ("apples", "pears", "plums", "figs"):
        first.add_run(run(text))
    again = summarising()
    assert again.summary == first.summary and all(word in again.summary for word in ("apples", "pears", "plums"))
    assert [each.input.value for each in again.unsummarized_runs()] == ["figs"]


def test_two_summarising_writers_lose_nothing_and_an_erasure_takes_the_summary(server):
    def summarising():
        return MemoristSummaryConversationMemory(conversation_memory_driver=driver(), prompt_driver=Echo())

    summarising().add_run(run("apples"))
    one, other = summarising(), summarising()
    one.add_run(run("pears")).add_run(run("plums"))
    other.add_run(run("figs"))
    assert "pears" in other.summary and [each.input.value for each in other.unsummarized_runs()] == ["plums", "figs"]
    Memorist().erase(user_id="ann")
    other.add_run(run("dates")).add_run(run("limes"))
    assert stored() == ["dates", "limes"] and "pears" not in str(driver().load()[1])


def test_memories_that_share_a_driver_keep_each_others_runs(server):
    shared = driver()
    a, b = (ConversationMemory(conversation_memory_driver=shared) for _ in range(2))
    a.add_run(run("a1"))
    c = ConversationMemory(conversation_memory_driver=shared)
    for each, text in [(b, "b1"), (a, "a2"), (c, "c1")]:
        each.add_run(run(text))
    assert stored() == ["a1", "b1", "a2", "c1"]


def test_a_run_that_is_too_large_is_named_and_holds_no_later_one_up(server):
    chat, large = memory().add_run(run("a")), run("x" * 5_000_000)
    with pytest.raises(InvalidRequestError, match=large.id):
        chat.add_run(large)
    chat.add_run(run("b"))
    assert stored() == ["a", "b"]


def test_a_drivers_config_can_be_saved_and_read():
    saved = DriversConfig(conversation_memory_driver=driver()).to_dict()
    assert DriversConfig.from_dict(saved).conversation_memory_driver.conversation_id == "chat"
