import pytest

from memorist import ConflictError, InvalidRequestError, NotFoundError
from tests.support.helpers import contents, put, remember


def test_a_trace_shows_each_steps_input_output_and_time(client):
    remember(client, "I keep bees.", user_id="ann")
    run = remember(client, "Hi! I keep bees. I sail.", user_id="ann")
    text, merge, save = client.runs.trace(run.run_id).steps

    assert (contents(text.input), contents(text.output)) == (["Hi! I keep bees. I sail."], ["I keep bees.", "I sail."])
    assert [item.action for item in merge.output] == [item.action for item in save.output] == ["leave", "create"]
    assert save.output[1].memory_id == run.committed_operations.created[0].memory_id
    assert all(step.seconds > 0 and not step.model_calls for step in (text, merge, save))


def test_outcomes_tell_a_repeat_from_nothing_worth_keeping(client):
    outcomes = [remember(client, text, user_id="ann").outcome for text in ("I sail.", "I sail.", "Hello!")]
    assert outcomes == ["changed", "nothing_new", "nothing_to_keep"]


def test_runs_are_filtered_and_paged(client):
    client.groups.put("g", template="continual_learning")
    done = remember(client, "I sail.", user_id="ann", conversation_id="c").run_id
    parked = client.runs.wait(client.memories.add("Retry once.", group="g").run_id).run_id
    queued = [client.memories.add("I row.", user_id="bob").run_id for _ in range(101)][::-1]

    def ids(**filters):
        return [run.run_id for run in client.runs.iterate(**filters)]

    assert ids(all_users=True) == [*queued, parked, done]
    assert ids(user_id="bob") == ids(all_users=True, status="running") == queued
    assert ids(user_id="ann") == ids(all_users=True, conversation_id="c") == [done]
    assert ids() == ids(all_users=True, group="g") == [parked]
    for faulty in ({"group": "default"}, {"user_id": "ann", "all_users": True}):
        with pytest.raises(InvalidRequestError, match="all_users"):
            client.runs.list(**faulty)


def test_a_dry_run_agrees_with_the_real_one_and_stops_at_a_buffer(client):
    put(client, "I sail.")
    dry = client.memories.dry_run("I sail. I row.", user_id="ann")
    assert client.runs.list(user_id="ann").runs == []
    real = client.runs.trace(remember(client, "I sail. I row.", user_id="ann").run_id).steps[-1].output
    assert [(item.action, item.content) for item in dry.changes] == [(item.action, item.content) for item in real]

    client.groups.put("g", template="continual_learning")
    assert [item.action for item in client.memories.dry_run("Retry once.", group="g").changes] == ["buffer"]
    assert client.runs.flush(group="g") == []


def test_restoring_adds_a_version_with_the_old_text_and_its_sources(client):
    run = remember(client, "I live in Paris.", user_id="ann")
    memory_id = run.committed_operations.created[0].memory_id
    client.memories.update(memory_id, user_id="ann", content="I live on Mars.", tags=["wrong"])
    with pytest.raises(ConflictError):
        client.memories.restore(memory_id, 1, user_id="ann", expected_version=1)
    for version, user_id in [(0, "ann"), (3, "ann"), (1, "bob")]:
        with pytest.raises(NotFoundError):
            client.memories.restore(memory_id, version, user_id=user_id)

    restored = client.memories.restore(memory_id, 1, user_id="ann", expected_version=2)

    assert (restored.version, restored.tags, restored.sources[0].run_id) == (3, [], run.run_id)
    assert contents(client.memories.search("paris", user_id="ann", retrieval="bm25")) == ["I live in Paris."]


def test_the_summary_option_makes_every_add_name_its_conversation(client):
    client.groups.put("g", template="personalization", options={"conversation_summary": True})
    with pytest.raises(InvalidRequestError, match="conversation_id"):
        client.memories.add("I sail.", user_id="ann", group="g")


@pytest.mark.parametrize(
    ("definition", "named"),
    [
        ({"template": "chat"}, "personalization or continual_learning"),
        ({"template": "continual_learning", "options": {"conversation_summary": True}}, "no option"),
        ({"template": "personalization", "topics": [{"topic_name": "A", "description": "A"}]}, "either"),
        ({}, "either"),
    ],
)
def test_a_faulty_template_is_refused(client, definition, named):
    with pytest.raises(InvalidRequestError, match=named):
        client.groups.put("g", **definition)
