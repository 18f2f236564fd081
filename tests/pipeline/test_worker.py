from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from sqlalchemy.exc import IntegrityError

from memorist import Memorist
from memorist.engine import Caller
from memorist.engine.groups.service import ensure_project
from memorist.engine.runs import commands, reports
from memorist.models.inputs import AddRequest
from memorist.pipeline.queue.attempt import BACK_OFF_SECONDS, LEASE
from memorist.storage import tables
from tests.support.engines import Rig
from tests.support.helpers import contents, put, remember, said, topic

pytestmark = pytest.mark.usefixtures("either_database")


def raising(error):
    def action():
        raise error

    return action


def statuses(rig, *receipts):
    return [rig.client.runs.get(receipt.run_id).status for receipt in receipts]


def test_a_dead_workers_run_is_taken_over_when_its_lease_ends(rig):
    run = rig.client.memories.add("I keep bees.", user_id="ann")
    rig.embedder.meanwhile = raising(KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        rig.work()
    rig.work(after_seconds=LEASE.seconds - 1)
    assert statuses(rig, run) == ["running"]
    rig.work(after_seconds=1)
    assert statuses(rig, run) == ["completed"]


def test_a_slow_worker_cannot_commit_after_it_was_replaced(rig):
    # Without a transform, only the lease stands between this run and a double write.
    pipeline = {"steps": [{"id": "in", "type": "ExtractFromString", "next": ["s"]}, {"id": "s", "type": "Commit"}]}
    rig.client.groups.put("g", topics=[topic("A")], pipeline=pipeline)
    rig.client.memories.add("I keep bees.", user_id="ann", group="g")
    rig.embedder.meanwhile = lambda: rig.work(after_seconds=LEASE.seconds)
    rig.work()
    assert rig.client.memories.list(user_id="ann", group="g").total == 1


def test_a_retrying_run_holds_up_its_own_user_only(rig):
    add = rig.client.memories.add
    runs = add("I am first.", user_id="ann"), add("I am second.", user_id="ann"), add("I am Bob.", user_id="bob")
    rig.embedder.meanwhile = raising(OSError("out of memory"))
    rig.work()
    assert statuses(rig, *runs) == ["running", "running", "completed"]
    rig.work(after_seconds=BACK_OFF_SECONDS[0])
    assert contents(rig.client.memories.iterate(user_id="ann")) == ["I am second.", "I am first."]


def test_a_user_with_a_backlog_takes_turns_with_the_others(rig):
    add = rig.client.memories.add
    runs = [add(f"I own thing {number}.", user_id="ann") for number in range(3)] + [add("I am Bob.", user_id="bob")]
    rig.now += LEASE
    assert rig.engine.worker.do_next() and rig.engine.worker.do_next()
    assert statuses(rig, *runs) == ["completed", "running", "running", "completed"]


@pytest.mark.parametrize("way", ["fails", "is erased"])
def test_the_queue_moves_up_when_its_first_run(rig, way):
    add = rig.client.memories.add
    add("I am first.", user_id="ann", properties={"conversation_id": "first"})
    second = add("I am second.", user_id="ann")
    if way == "is erased":
        rig.client.erase(user_id="ann", conversation_id="first")
    for seconds in (0, *BACK_OFF_SECONDS) if way == "fails" else ():
        assert statuses(rig, second) == ["running"]
        rig.embedder.meanwhile = raising(OSError("out of memory"))
        rig.work(after_seconds=seconds)
    rig.work()
    assert contents(rig.client.memories.iterate(user_id="ann")) == ["I am second."]


def test_a_run_that_keeps_failing_says_why_and_holds_nobody_up(client, memorist_server):
    memorist_server.break_embedder()
    run = client.runs.wait(client.memories.add("I keep bees.", user_id="ann").run_id)
    assert (run.status, run.committed_operations.created) == ("failed", [])
    assert "embedder" in run.error

    memorist_server.recover()
    remember(client, "I play the oboe.", user_id="ann")
    assert contents(client.memories.iterate(user_id="ann")) == ["I play the oboe."]


def test_a_commit_rechecks_what_its_transform_read(rig):
    rig.client.memories.add("I keep bees.", user_id="ann")
    rig.embedder.meanwhile = lambda: put(rig.client, "I keep bees.")
    rig.work()
    assert contents(rig.client.memories.iterate(user_id="ann")) == ["I keep bees."]


def test_a_summary_does_not_overwrite_an_edit_made_meanwhile(rig):
    rig.client.groups.put("g", topics=[topic("Profile", bounded=True)])
    put(rig.client, "Old line.", group="g")
    rig.client.memories.add("I keep bees.", user_id="ann", group="g")
    rig.embedder.meanwhile = lambda: put(rig.client, "Edited line.", group="g")
    rig.work()
    assert contents(rig.client.memories.iterate(user_id="ann", group="g")) == ["Edited line.\nI keep bees."]


def test_a_queued_run_survives_a_restart(tmp_path):
    with Rig(tmp_path / "db") as rig:
        run = rig.client.memories.add("I keep bees.", user_id="ann")
    with Rig(tmp_path / "db") as rig:
        rig.work()
        assert statuses(rig, run) == ["completed"]


def test_ten_concurrent_adds_of_one_fact_leave_one_memory(served):
    client = Memorist(served.url)
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(lambda _: remember(client, "I keep bees.", user_id="echo"), range(10)))
    [memory] = client.memories.iterate(user_id="echo")
    assert len(memory.sources) == 10


def test_a_long_input_goes_in_whole_and_lets_other_users_in(tmp_path):
    texts = [f"I sold item {n} to Dr. Rao." for n in range(1000)]
    with Rig(tmp_path / "db", embeds=False) as rig:
        long = rig.client.memories.add([" ".join(texts[:700]), *texts[700:]], user_id="ann")
        short = rig.client.memories.add("I keep bees.", user_id="bob")
        rig.now += LEASE
        assert rig.engine.worker.do_next() and rig.engine.worker.do_next()
        assert statuses(rig, long, short) == ["running", "completed"]
        rig.work()
        assert contents(rig.client.memories.iterate(user_id="ann"))[::-1] == texts
        assert len(rig.client.runs.get(long.run_id).committed_operations.created) == 1000


def test_a_plan_that_an_earlier_commit_outdated_is_made_again(client):
    steps = [
        {"id": "in", "type": "ExtractFromString", "next": ["merge"]},
        {"id": "merge", "type": "TransformWithContext", "next": ["a", "b"]},
        {"id": "a", "type": "Commit"},
        {"id": "b", "type": "Commit"},
    ]
    client.groups.put("g", topics=[topic("A")], pipeline={"steps": steps})
    assert len(remember(client, "I keep bees.", user_id="ann", group="g").committed_operations.created) == 1


@pytest.mark.parametrize("older", ["retried run", "flush"])
def test_an_older_run_waits_for_the_one_that_is_under_way(rig, older):
    client, scope = rig.client, {"user_id": "ann", "group": "g"}
    steps = [
        {"id": "text", "type": "ExtractFromString", "next": ["save"]},
        {"id": "chat", "type": "ExtractFromConversation", "next": ["wait"]},
        {"id": "wait", "type": "Buffer", "next": ["save"]},
        {"id": "save", "type": "Commit"},
    ]
    client.groups.put("g", topics=[topic("A")], pipeline={"steps": steps})
    first = client.memories.add([said("I live in Paris.")] if older == "flush" else "I live in Paris.", **scope)
    for seconds in (0, *BACK_OFF_SECONDS):
        rig.embedder.meanwhile = None if older == "flush" else raising(OSError())
        rig.work(after_seconds=seconds)
    client.memories.add("I live in Berlin.", **scope)
    stored_meanwhile = []

    def requeue_the_first():
        client.runs.flush(**scope) if older == "flush" else client.runs.retry(first.run_id)
        rig.work()
        stored_meanwhile.append(client.memories.count(**scope))

    rig.embedder.meanwhile = requeue_the_first
    rig.work()
    assert (stored_meanwhile, statuses(rig, first), client.memories.count(**scope)) == ([0], ["completed"], 2)


def test_a_run_that_kills_every_worker_fails_and_lets_the_next_one_start(rig):
    runs = [rig.client.memories.add(text, user_id="ann") for text in ("I am poison.", "I keep bees.")]
    for _ in (0, *BACK_OFF_SECONDS):
        rig.embedder.meanwhile = raising(KeyboardInterrupt)
        with pytest.raises(KeyboardInterrupt):
            rig.work(after_seconds=LEASE.seconds)
    rig.work(after_seconds=LEASE.seconds)
    assert statuses(rig, *runs) == ["failed", "completed"]
    assert "worker stopped" in rig.client.runs.get(runs[0].run_id).error


@pytest.mark.parametrize("fault", [None, OSError, KeyboardInterrupt], ids=["queued", "backing off", "leased"])
def test_runs_go_on_after_the_clock_steps_back(rig, fault):
    runs = [rig.client.memories.add(text, user_id="ann") for text in ("I keep bees.", "I sail.")]
    if fault:
        rig.embedder.meanwhile = raising(fault)
        with suppress(KeyboardInterrupt):
            rig.work()
    rig.work(after_seconds=-3600)
    assert statuses(rig, *runs) == ["completed", "completed"]


def test_projects_take_turns_and_one_full_backlog_does_not_refuse_another(tmp_path):
    with Rig(tmp_path / "db", embeds=False, max_backlog=10) as rig:
        with rig.engine.database.write() as tx:
            other = Caller(ensure_project(tx, "other"))
        for number in range(10):
            rig.client.memories.add("I keep bees.", user_id=f"user-{number}")
        run = commands.add(
            other, rig.engine.services, AddRequest(input={"string": {"content": ["I sail."]}}, user_id="ann")
        )
        assert rig.engine.worker.do_next() and rig.engine.worker.do_next()
        assert reports.get(other, rig.engine.services, run.run_id).status == "completed"


def accepted(rig, user_ids):
    """Try an add for each, and count those that were not refused."""
    body = {"input": {"string": {"content": ["I keep bees."]}}}
    replies = [rig.client._session.http.post("/v1/memories", json=body | {"user_id": each}) for each in user_ids]
    assert all(reply.is_success or reply.status_code == 429 for reply in replies)
    return sum(reply.is_success for reply in replies)


def test_one_users_flood_leaves_the_others_a_share_up_to_twice_the_limit(location):
    with Rig(location, embeds=False, max_backlog=12) as rig:
        assert accepted(rig, ["ann"] * 14) == 12
        assert accepted(rig, ["bob"] * 5) == 3
        assert rig.client.conversations.append("chat", [said("I sail.")], user_id="cy", remember=True).run_id
        assert accepted(rig, [f"user-{number}" for number in range(10)]) == 8


def test_a_queue_that_many_users_filled_refuses_all(location):
    with Rig(location, embeds=False, max_backlog=12) as rig:
        assert accepted(rig, [f"user-{number}" for number in range(14)]) == 12


def test_the_schema_refuses_a_second_active_run_in_a_partition(rig):
    for text in ("I keep bees.", "I sail."):
        rig.client.memories.add(text, user_id="ann")
    with pytest.raises(IntegrityError), rig.engine.database.write() as tx:
        tx.execute(tables.runs.update().values(due_at=rig.now))
