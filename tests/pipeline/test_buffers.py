from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise

import pytest

from memorist import ConflictError, InvalidRequestError, Memorist, PreExtractedItem
from memorist.pipeline.steps.summaries import SUMMARY_CHARACTERS
from tests.support.engines import Rig
from tests.support.helpers import contents, file_bytes, said, topic

pytestmark = pytest.mark.usefixtures("either_database")

DAY = 86400
ENTRIES = {"text": "ExtractFromString", "chat": "ExtractFromConversation", "facts": "ExtractFromPreExtracted"}
MERGE, SAVE = {"id": "merge", "type": "TransformWithContext"}, {"id": "save", "type": "Commit"}
DIGEST = {"id": "digest", "type": "TransformAggregate", "config": {"topic": "DailyActivity"}}
PUBLISH = {"id": "publish", "type": "Commit"}
TOPICS = [topic("UserKnowledge"), topic("DailyActivity", "What I did, walked, cooked and read today.")]


def buffer(name="day", **config):
    return {"id": name, "type": "Buffer", "config": config}


def define(client, *steps, topics=TOPICS, name="g"):
    """A group whose three entries lead to these steps, one after another."""
    entries = [{"id": name, "type": kind, "next": [steps[0]["id"]]} for name, kind in ENTRIES.items()]
    chained = [{**step, "next": [after["id"]]} for step, after in pairwise(steps)]
    client.groups.put(name, topics=topics, pipeline={"steps": [*entries, *chained, steps[-1]]})


def daily_digest(client, **config):
    define(client, MERGE, SAVE, buffer(**config or {"seconds_since_first": DAY, "count": 50}), DIGEST, PUBLISH)


def add(client, given, user_id="ann", **scope):
    return client.runs.wait(client.memories.add(given, user_id=user_id, group="g", **scope).run_id)


def stored(client, name, user_id="ann"):
    return contents(client.memories.iterate(user_id=user_id, group="g", topics=[name]))[::-1]


def test_the_daily_digest_gathers_across_input_types_and_a_restart(tmp_path):
    inputs = ["I walked.", [said("I cooked.")], [PreExtractedItem(content="Read a book.", topic="UserKnowledge")]]
    with Rig(tmp_path / "db") as rig:
        daily_digest(rig.client)
        ids = [rig.client.memories.add(given, user_id="ann", group="g").run_id for given in inputs]
        rig.client.memories.add("I am Bob.", user_id="bob", group="g")
        rig.work()
        assert [rig.client.runs.get(each).status for each in ids] == ["in_buffer"] * 3
        assert rig.client.memories.search("cooked", user_id="ann", group="g")[0].content == "I cooked."
    with Rig(tmp_path / "db") as rig:
        client = rig.client
        rig.work(after_seconds=DAY - 1)
        assert stored(client, "DailyActivity") == []
        rig.work(after_seconds=1)
        rig.work(after_seconds=DAY)

        assert stored(client, "DailyActivity") == ["I walked.\nI cooked.\nRead a book."]
        assert stored(client, "DailyActivity", "bob") == ["I am Bob."]
        run = client.runs.get(ids[0])
        flush = client.runs.get(*run.flushed_by)
        assert (run.status, len(run.committed_operations.created)) == ("completed", 2)
        assert (flush.input_type, flush.starting_step, flush.fed_by) == ("buffer", 6, ids)


def test_count_fires_and_a_repeat_does_not_count(client, memorist_server):
    daily_digest(client, count=2)
    assert [add(client, text).status for text in ("I walked.", "I walked.", "Hello!")] == [
        "in_buffer",
        "completed",
        "completed",
    ]
    add(client, "I cooked.")
    assert add(client, "I read.").status == "in_buffer"
    assert stored(client, "DailyActivity") == ["I walked.\nI cooked."]


def test_seconds_since_last_waits_for_a_pause(client, memorist_server):
    daily_digest(client, seconds_since_last=60)
    for text in ("I walked.", "I cooked."):
        client.memories.add(text, user_id="ann", group="g")
        memorist_server.advance(seconds=59)
        assert stored(client, "DailyActivity") == []
    memorist_server.advance(seconds=1)
    assert stored(client, "DailyActivity") == ["I walked.\nI cooked."]


def test_a_flush_request_takes_only_the_scope_that_it_names(client, memorist_server):
    define(client, buffer(), SAVE, topics=[topic("Notes", by=["repo"])])
    for user_id, repo in [("ann", "api"), ("ann", "web"), ("bob", "api")]:
        add(client, f"I work on {repo}.", user_id, properties={"repo": repo})
    memorist_server.advance(days=9999)
    with pytest.raises(InvalidRequestError, match="all_users"):
        client.runs.flush(group="g")
    with pytest.raises(InvalidRequestError, match="'save'"):
        client.runs.flush(group="g", user_id="ann", step="save")

    [flush] = client.runs.flush(group="g", user_id="ann", properties={"repo": "web"}, step="day")
    client.runs.wait(flush.run_id)
    assert (stored(client, "Notes"), stored(client, "Notes", "bob")) == (["I work on web."], [])
    assert [len(client.runs.flush(group="g", all_users=True)) for _ in range(2)] == [2, 0]


@pytest.mark.parametrize(
    "steps", [(buffer(), MERGE, SAVE), (MERGE, buffer(), SAVE), (buffer(), MERGE, buffer("next"), SAVE)]
)
def test_a_buffer_may_stand_anywhere_and_repeats_still_merge(client, memorist_server, steps):
    define(client, *steps, topics=TOPICS[:1])
    runs = [add(client, "I walked."), add(client, "I walked. I cooked.")]
    assert stored(client, "UserKnowledge") == []
    while client.runs.flush(user_id="ann", group="g"):
        waiting = [run.run_id for run in client.runs.iterate(user_id="ann", status="in_buffer")]
        assert {run.run_id for run in runs} <= set(waiting)
        memorist_server.finish_runs()
    assert stored(client, "UserKnowledge") == ["I walked.", "I cooked."]
    assert {client.runs.get(run.run_id).status for run in runs} == {"completed"}


def test_a_failed_flush_fails_its_feeders_and_retrying_one_mends_all(client, memorist_server):
    daily_digest(client)
    first, second = add(client, "I walked."), add(client, "I cooked.")
    memorist_server.break_embedder()
    memorist_server.advance(days=2)
    assert "flush failed" in client.runs.get(second.run_id).error

    memorist_server.recover()
    assert client.runs.retry(first.run_id).status == "in_buffer"
    memorist_server.finish_runs()
    assert {run.status for run in client.runs.iterate(user_id="ann")} == {"completed"}
    assert stored(client, "DailyActivity") == ["I walked.\nI cooked."]


def test_each_item_is_flushed_once_among_racing_adds_and_flushes(served):
    client, scope = Memorist(served.url), {"user_id": "racer", "group": "racing"}
    define(
        client, buffer(count=3), {"id": "join", "type": "TransformConcatenate"}, SAVE, topics=TOPICS[:1], name="racing"
    )

    def race(number):
        client.runs.wait(client.memories.add(f"I am item {number}.", **scope).run_id)
        client.runs.flush(**scope)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(race, range(40)))
    for run in client.runs.iterate(status="running", **scope):
        client.runs.wait(run.run_id)
    lines = [line for memory in client.memories.iterate(**scope) for line in memory.content.splitlines()]
    assert sorted(lines) == sorted(f"I am item {number}." for number in range(40))


def test_an_aggregates_topic_takes_no_input_and_a_long_day_fills_several_digests(client, memorist_server):
    daily_digest(client)
    with pytest.raises(InvalidRequestError, match="aggregate"):
        add(client, [PreExtractedItem(content="x", topic="DailyActivity")])
    add(client, notes := [f"Today I walked and cooked dish number {n}." for n in range(90)])
    memorist_server.finish_runs()
    digests = stored(client, "DailyActivity")
    assert sorted("\n".join(digests).splitlines()) == sorted(stored(client, "UserKnowledge")) == sorted(notes)
    assert len(digests) == 2 and max(map(len, digests)) <= SUMMARY_CHARACTERS


def test_an_aggregate_into_a_bounded_topic_extends_its_one_memory(client, memorist_server):
    define(client, buffer(count=1), DIGEST, PUBLISH, topics=[topic("DailyActivity", bounded=True)])
    add(client, "I walked.")
    add(client, "I cooked.")
    assert stored(client, "DailyActivity") == ["I walked.\nI cooked."]


def test_a_deleted_memory_leaves_the_buffer(client, memorist_server):
    daily_digest(client)
    run = add(client, "I owe money.")
    client.memories.delete(run.committed_operations.created[0].memory_id, user_id="ann", group="g")
    memorist_server.advance(days=1)
    assert (stored(client, "DailyActivity"), client.runs.get(run.run_id).status) == ([], "completed")


@pytest.mark.parametrize("narrowed", [{}, {"conversation_id": "c"}, {"conversation_id": "c", "message_id": "1"}])
@pytest.mark.parametrize("moment", ["waiting", "fired", "in hand", "flushed"])
def test_erasure_reaches_into_a_shared_buffer_at_any_moment(rig, narrowed, moment):
    client = rig.client
    client.groups.put("g", template="continual_learning")
    for user in ("ann", "bob"):
        client.conversations.append("c", [said(f"Retry {user}secret.", id="1")], user_id=user, remember=True, group="g")

    def erase_if(now):
        if now == moment:
            client.erase(user_id="ann", **narrowed)

    rig.work()
    erase_if("waiting")
    assert len(client.runs.flush(group="g")) == 1
    erase_if("fired")
    rig.embedder.meanwhile = lambda: erase_if("in hand")
    rig.work()
    erase_if("flushed")

    assert stored(client, "Lessons", None) == ["Retry bobsecret."]
    assert [run.status for run in client.runs.iterate(user_id="bob")] == ["completed"]
    assert b"annsecret" not in file_bytes(rig.path)


def test_a_buffer_in_use_can_be_retimed_but_not_removed(client, memorist_server):
    daily_digest(client)
    add(client, "I walked.")
    with pytest.raises(ConflictError, match="'day'"):
        define(client, MERGE, SAVE)
    with pytest.raises(ConflictError, match="'Weekly'"):
        weekly = {**DIGEST, "config": {"topic": "Weekly"}}
        define(client, MERGE, SAVE, buffer(), weekly, PUBLISH, topics=[*TOPICS, topic("Weekly", by=["team"])])
    daily_digest(client, seconds_since_first=60)
    memorist_server.advance(seconds=60)
    assert stored(client, "DailyActivity") == ["I walked."]


@pytest.mark.parametrize(
    ("step", "named"),
    [
        (buffer(count=0), "'day', config.count"),
        (buffer(seconds=5), "config.seconds.*no such"),
        ({**DIGEST, "config": {}}, "'digest', config.topic"),
        ({**DIGEST, "config": {"topic": "Nope"}}, "'Nope'"),
        ({**MERGE, "config": {"a": 1}}, "'merge'"),
    ],
)
def test_a_faulty_config_is_refused(client, step, named):
    with pytest.raises(InvalidRequestError, match=named):
        define(client, step, SAVE)


@pytest.mark.parametrize("is_in_hand", [False, True])
def test_a_memory_deleted_after_the_buffer_fired_stays_out_of_the_digest(rig, is_in_hand):
    client = rig.client
    daily_digest(client)
    client.memories.add("I walked. My locker is 4711.", user_id="ann", group="g")
    rig.work()
    client.runs.flush(user_id="ann", group="g")
    locker = next(client.memories.iterate(user_id="ann", group="g"))
    delete = partial(client.memories.delete, locker.id, user_id="ann", group="g")
    if is_in_hand:
        rig.embedder.meanwhile = delete
    else:
        delete()
    rig.work()
    assert stored(client, "DailyActivity") == ["I walked."]


def test_discarding_a_flush_does_not_pass_for_success(client, memorist_server):
    daily_digest(client)
    first, second = add(client, "I walked."), add(client, "I cooked.")
    memorist_server.break_embedder()
    memorist_server.advance(days=2)
    with pytest.raises(ConflictError, match="'digest'"):
        define(client, MERGE, SAVE)
    client.runs.discard(first.run_id)
    define(client, MERGE, SAVE)
    assert client.runs.get(second.run_id).status == "discarded"


def test_a_shared_buffer_belongs_to_those_who_fed_it(client, memorist_server):
    define(client, buffer(), SAVE, topics=[topic("Room", user=False, by=["conversation_id"])])
    add(client, "I walked.", conversation_id="c")
    client.erase(conversation_id="c")
    assert [len(client.runs.flush(user_id=user, group="g")) for user in ("bob", "ann")] == [0, 1]
    memorist_server.finish_runs()
    assert stored(client, "Room") == ["I walked."]
