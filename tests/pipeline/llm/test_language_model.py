"""The pipeline with a language model, which is a scripted server on loopback."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import jsonschema
import pytest

from memorist import Memorist, PreExtractedItem, ServerError, StringInput
from memorist.providers.served_model import ServedModel
from memorist.storage import tables
from tests.support.engines import Rig
from tests.support.helpers import contents, file_bytes, put, remember, said, topic
from tests.support.model_server import Raw, data_of
from tests.support.processes import running
from tests.support.scripted_runs import add, current, decided, facts, stored

pytestmark = pytest.mark.usefixtures("either_database")


def test_the_model_sees_topics_and_local_times_and_nothing_recalled(rig, model):
    model.script = [facts("Flies to Rome on 2 March 2026.", event_time="2026-03-02")]
    messages = [
        {"role": "system", "content": "RECALLED in a system message"},
        {"role": "tool", "tool_call_id": "1", "content": "RECALLED by a tool"},
        said("RECALLED by the application", metadata={"recalled": True}),
        said("I fly to Rome tomorrow.", id="m4", created_at="2026-03-01T00:30:00+09:00"),
    ]
    run = add(rig, messages)

    [request] = model.requests
    assert "RECALLED" not in json.dumps(request)
    assert "preferences" in data_of(request)["topics"][0]["description"]
    assert data_of(request)["messages"][0]["said_at"] == "Sunday 2026-03-01T00:30+09:00"
    jsonschema.validate(facts("x", kind="plan", sensitive=False), request["response_format"]["json_schema"]["schema"])
    [memory] = rig.client.memories.iterate(user_id="ann")
    assert (memory.event_time, memory.sources[0].message_id) == (datetime(2026, 3, 1, 15, tzinfo=UTC), "m4")
    assert (run.outcome, run.usage.prompt_tokens, run.usage.completion_tokens) == ("changed", 100, 7)


@pytest.mark.parametrize(
    ("decision", "expected", "outcome"),
    [
        (("create",), ["Lives in Paris.", "Lives in Berlin."], "changed"),
        (("update", "m1"), ["Lives in Paris and Berlin."], "changed"),
        (("supersede", "m1"), ["Lives in Berlin."], "changed"),
        (("leave", "m1"), ["Lives in Paris."], "nothing_new"),
        (("leave", "f1"), ["Lives in Paris.", "Lives in Berlin."], "changed"),
    ],
)
def test_each_decision_is_carried_out_and_history_is_kept(rig, model, decision, expected, outcome):
    old = put(rig.client, "Lives in Paris.")
    model.script = [facts("Lives in Berlin."), decided(decision), {"content": "Lives in Paris and Berlin."}]
    run = add(rig)

    assert (stored(rig), run.outcome, run.usage.prompt_tokens) == (expected, outcome, 100 * len(model.requests))
    assert rig.client.memories.history(old.id, user_id="ann")[0].content == "Lives in Paris."
    jsonschema.validate(decided(decision), model.requests[1]["response_format"]["json_schema"]["schema"])


def test_the_model_is_shown_its_own_scope_only_and_can_touch_nothing_else(rig, model):
    rig.client.groups.put("g", topics=[topic("A", by=["repo"]), topic("B")])
    scope = {"group": "g", "properties": {"repo": "api"}}
    put(rig.client, "Mine", topic="A", **scope)
    bobs = put(rig.client, "Bob's", topic="A", user_id="bob", **scope)
    put(rig.client, "Other repo", topic="A", group="g", properties={"repo": "web"})
    put(rig.client, "Other topic", topic="B", **scope)
    model.script, model.otherwise = [facts("New", topic="A")], decided(("supersede", bobs.id))

    run = add(rig, **scope)

    assert [memory["text"] for memory in data_of(model.requests[1])["memories"]] == ["Mine"]
    assert (run.status, "not shown" in run.error) == ("failed", True)
    assert stored(rig, user_id="bob", group="g") == ["Bob's"]


def test_two_facts_cannot_both_rewrite_one_memory(rig, model):
    put(rig.client, "Has a dog.")
    put(rig.client, "Has a cat.")
    model.script = [facts("The dog is Rex.", "The dog is four."), decided(("update", "m1"), ("update", "m1"))]
    model.otherwise = {"content": "Has a dog, aged four."}
    add(rig)
    assert stored(rig) == ["Has a dog, aged four.", "Has a cat.", "The dog is Rex."]
    assert data_of(model.requests[2]) == {"memory": "Has a dog.", "fact": "The dog is four."}


def test_a_late_input_never_overwrites_a_newer_fact(rig, model):
    put(rig.client, "Lives in Berlin.")
    model.script = [facts("Lives in Paris."), decided(("supersede", "m1"))]
    run = add(rig, StringInput(content=["I live in Paris."], created_at="2019-01-01T00:00:00Z"))
    assert (stored(rig), run.outcome) == (["Lives in Berlin."], "nothing_new")


def test_a_retried_input_loses_a_tie_to_one_that_arrived_after_it(rig, model):
    given = StringInput(content=["I moved."], created_at="2026-01-01T00:00:00Z")
    model.script = [Raw(401), facts("Lives in Berlin."), facts("Lives in Paris."), decided(("supersede", "m1"))]
    first = add(rig, given)
    add(rig, given)
    rig.client.runs.retry(first.run_id)
    rig.work()
    assert (stored(rig), rig.client.runs.get(first.run_id).status) == (["Lives in Berlin."], "completed")


def test_an_edit_during_the_models_answer_is_not_overwritten_unseen(rig, model):
    memory = put(rig.client, "Lives in Paris.")

    def edit_meanwhile(request):
        rig.client.memories.update(memory.id, user_id="ann", content="Lives in Lyon.")
        return {"content": "Lives in Paris, by the river."}

    model.script = [
        facts("Lives by a river."),
        decided(("update", "m1")),
        edit_meanwhile,
        decided(("update", "m1")),
        {"content": "Lives in Lyon, by the river."},
    ]
    add(rig)
    assert stored(rig) == ["Lives in Lyon, by the river."]


def test_nothing_worth_keeping_is_not_a_failure(rig, model):
    model.script = [facts()]
    run = add(rig)
    assert (run.status, run.outcome, run.error) == ("completed", "nothing_to_keep", None)


def test_long_input_is_split_and_none_of_it_is_cut(rig, model):
    text = " ".join(f"Sentence {n} is here." for n in range(1500)) + " " + "x" * 9000
    model.otherwise = facts()
    run = add(rig, text)
    pieces = [message["text"] for request in model.requests for message in data_of(request)["messages"]]
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= 8000
    assert run.usage.prompt_tokens == 100 * len(model.requests)


def test_the_summary_is_rewritten_from_both_sides_of_the_conversation(rig, model):
    rig.client.groups.put("g", template="personalization", options={"conversation_summary": True})
    scope = {"group": "g", "conversation_id": "c"}
    model.script = [facts(), {"content": "First summary."}, facts(), {"content": "Second summary."}]
    add(rig, [said("Where to?"), {"role": "assistant", "content": "Try Porto."}], **scope)
    add(rig, [said("Booked.")], **scope)

    assert [item["text"] for item in data_of(model.requests[1])["items"]] == [
        "user: Where to?",
        "assistant: Try Porto.",
    ]
    assert data_of(model.requests[3])["summary_so_far"]["text"] == "First summary."
    fetch = {"topics": ["ConversationSummary"], "retrieval": "fetch", "limit": 1, "user_id": "ann", **scope}
    assert contents(rig.client.memories.search("summary", **fetch)) == ["Second summary."]


def test_a_trace_has_the_prompt_and_reply_until_what_it_quotes_is_erased(rig, model):
    put(rig.client, "Owes annsecret money.", properties={"conversation_id": "one"})
    model.script = [facts("Keeps bees."), decided(("create",))]
    run = add(rig, "I keep bees.", conversation_id="two")
    extraction, merge, _ = rig.client.runs.trace(run.run_id).steps
    assert json.loads(extraction.model_calls[0].reply) == facts("Keeps bees.")
    assert "annsecret" in merge.model_calls[0].prompt

    rig.client.erase(user_id="ann", conversation_id="one")

    assert [step.is_redacted for step in rig.client.runs.trace(run.run_id).steps] == [False, True, False]
    assert b"annsecret" not in file_bytes(rig.path)


def test_a_memory_erased_while_the_model_reads_it_reaches_no_trace(rig, model):
    put(rig.client, "Owes annsecret money.", properties={"conversation_id": "one"})
    erase = lambda request: rig.client.erase(user_id="ann", conversation_id="one") and decided(("create",))  # noqa: E731
    model.script = [facts("Keeps bees."), erase]
    assert add(rig).status == "completed"
    assert b"annsecret" not in file_bytes(rig.path)


def test_a_dry_run_shows_the_change_and_stores_nothing(rig, model):
    old = put(rig.client, "Lives in Paris.")
    model.script = [facts("Lives in Berlin."), decided(("supersede", "m1")), Raw(503)]
    dry = rig.client.memories.dry_run("I moved to Berlin.", user_id="ann")

    assert [(each.action, each.content, each.memory_id) for each in dry.changes] == [
        ("supersede", "Lives in Berlin.", old.id)
    ]
    assert (dry.usage.prompt_tokens, len(dry.steps)) == (200, 2)
    assert b"Berlin" not in file_bytes(rig.path)
    with pytest.raises(ServerError, match="503"):
        rig.client.memories.dry_run("Again.", user_id="ann")


def test_a_real_server_works_on_users_side_by_side_and_on_one_in_order(model):
    both_asked = threading.Barrier(2, timeout=30)

    def answer(request):
        data = data_of(request)
        if "facts" in data:
            return decided(("leave", "m1"))
        if (text := data["messages"][0]["text"]) == "Meet":
            both_asked.wait()
        return facts(f"Keeps bees, as of {text}.")

    model.otherwise = answer
    env = {"MEMORIST_LLM_URL": model.url, "MEMORIST_LLM_MODEL": "m", "OPENAI_API_KEY": "not-for-this-server"}
    with running("serve", "--db", ":memory:", env=env) as server, ThreadPoolExecutor(10) as pool:
        client = Memorist(server.url)
        list(pool.map(lambda user: remember(client, "Meet", user_id=user), ["bob", "cat"]))
        list(pool.map(lambda n: remember(client, f"Wording {n}", user_id="ann"), range(10)))
        [memory] = client.memories.iterate(user_id="ann")
    assert len(memory.sources) == 10
    assert "not-for-this-server" not in "".join(model.keys)


def test_an_older_fact_does_not_beat_one_that_was_said_again_later(rig, model):
    put(rig.client, "Lives in Paris.")
    both = facts("Lives in Berlin.")["memories"] + facts("Lives in Paris.", messages=[2])["memories"]
    model.script = [{"memories": both}, decided(("supersede", "m1"))]
    add(rig, [said("Berlin", created_at="2026-03-03T00:00:00Z"), said("Paris", created_at="2026-03-09T00:00:00Z")])
    assert stored(rig) == ["Lives in Paris."]


def lessons(rig, texts):
    """Buffer each as a fact of its own run, and flush them together."""
    rig.client.groups.put("g", template="continual_learning")
    for text in texts:
        rig.client.memories.add([PreExtractedItem(content=text, topic="Lessons")], group="g")
        rig.work(after_seconds=1)
    rig.work(after_seconds=600)
    return list(rig.client.memories.iterate(group="g"))


def test_wordings_of_one_fact_in_one_flush_become_one_memory(rig, model):
    model.script = [decided(("create",), *[("leave", "f1")] * 9)]
    [memory] = lessons(rig, [f"Wording {n}" for n in range(10)])
    assert (memory.content, len(memory.sources)) == ("Wording 0", 10)


@pytest.mark.parametrize("decisions", [(("create",), ("supersede", "f1")), (("supersede", "f2"), ("create",))])
def test_of_two_facts_in_one_flush_the_later_holds(rig, model, decisions):
    model.script = [decided(*decisions)]
    assert contents(lessons(rig, ["Use port 80.", "Use port 443."])) == ["Use port 443."]


def test_facts_past_one_question_are_set_against_the_first(rig, model):
    model.script = [facts("Lives in Paris.", *(f"Owns hat {n}." for n in range(9)), "Lives in Berlin.")]
    model.otherwise = decided(("supersede", "m1"))
    add(rig)
    assert (set(stored(rig)) - set(current(rig)), len(current(rig))) == ({"Lives in Paris."}, 10)


@pytest.mark.parametrize(("way", "winner"), [("add", "Ann's wording."), ("put", "Bob's wording.")])
def test_two_users_racing_into_a_shared_topic_leave_one_memory(rig, model, way, winner):
    rig.client.groups.put("g", topics=[topic("Shared", user=False)])
    put(rig.client, "Unrelated.", group="g")

    def bob_comes_meanwhile(request):
        if way == "put":
            put(rig.client, "Bob's wording.", user_id="bob", group="g")
        else:
            model.script.insert(0, facts("Bob's wording.", topic="Shared"))
            rig.client.memories.add("Likewise.", user_id="bob", group="g")
            rig.work()
        return decided(("create",))

    model.script = [facts("Ann's wording.", topic="Shared"), bob_comes_meanwhile, decided(("leave", "m2"))]
    add(rig, group="g")
    assert (stored(rig, group="g"), model.script) == (["Unrelated.", winner], [])


@pytest.mark.parametrize("is_stored_uncapped", [False, True], ids=["new", "stored by a release"])
def test_a_fact_dated_in_the_future_takes_no_precedence(rig, model, is_stored_uncapped):
    model.script = [facts("Lives in Paris."), facts("Lives in Berlin."), decided(("supersede", "m1"))]
    add(rig, [said("I live in Paris.", created_at="2062-01-01T00:00Z")])
    if is_stored_uncapped:
        with rig.engine.database.write() as tx:
            tx.execute(tables.memories.update().values(said_at=datetime(2062, 1, 1, tzinfo=UTC)))
    assert (add(rig, "I live in Berlin.").outcome, current(rig)) == ("changed", ["Lives in Berlin."])


@pytest.mark.parametrize("embeds", [True, False], ids=["hybrid", "keywords"])
@pytest.mark.parametrize(
    "kind",
    [{"pinned": True}, {"ttl_seconds": 9999}, {"content": "Lives in Berlin. " * 300}],
    ids=["pinned", "expiring", "long"],
)
def test_memories_that_cannot_change_do_not_hide_the_one_to_supersede(tmp_path, model, kind, embeds):
    with Rig(tmp_path / "db", embeds=embeds, model=ServedModel(model.url, "scripted", None, timeout=2)) as rig:
        old = put(rig.client, "Has a flat in Paris.")
        rig.client.memories.put([{"content": f"Lives in Berlin {n}."} | kind for n in range(12)], user_id="ann")
        model.script = [facts("Lives in Berlin."), decided(("supersede", "m1"))]
        add(rig)
        assert rig.client.memories.get(old.id, user_id="ann").content == "Lives in Berlin."


def test_workers_take_turns_at_a_shared_topic_so_that_no_model_call_is_repeated(rig, model):
    rig.client.groups.put("g", topics=[topic("Shared", user=False)])
    put(rig.client, "Fact", group="g")
    model.otherwise = lambda request: time.sleep(0.02) or decided(("create",))
    for number in range(12):
        rig.client.memories.add(
            [PreExtractedItem(content=f"Fact {number}", topic="Shared")], user_id=str(number), group="g"
        )
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: rig.work(), range(4)))
    assert (len(model.requests), rig.client.memories.count(group="g")) == (12, 13)
