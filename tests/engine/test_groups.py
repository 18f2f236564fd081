import pytest

from memorist import ConflictError, InvalidRequestError
from tests.support.helpers import contents, put, remember, said, topic


def steps(*described):
    return {"steps": [{"id": name, "type": kind, "next": following} for name, kind, *following in described]}


TEXT, MERGE, SAVE = "ExtractFromString", "TransformWithContext", "Commit"


def test_the_default_group_has_one_user_scoped_topic(client):
    [group] = client.groups.list()
    [only] = group.topics
    assert (group.name, only.topic_name, only.is_bounded) == ("default", "UserKnowledge", False)
    assert (only.scoping.user_scoped, only.scoping.scope_properties) == (True, [])


def test_a_group_can_be_put_back_as_it_was_read(client):
    group = client.groups.put("g", topics=[topic("A", by=["repo"]), topic("B", user=False, bounded=True)])
    assert client.groups.put("g", topics=group.topics, pipeline=group.pipeline) == client.groups.get("g") == group


@pytest.mark.parametrize(
    ("pipeline", "named"),
    [
        (steps(("in", TEXT, "a"), ("a", MERGE, "b"), ("b", SAVE, "a")), "cycle.*a -> b"),
        (steps(("in", TEXT, "a"), ("a", "Juggle")), "'a'.*Juggle"),
        (steps(("in", TEXT, "a", "s"), ("a", MERGE), ("s", SAVE)), "'a' never commits"),
        (steps(("in", TEXT, "nowhere")), "'nowhere'"),
        (steps(("in", TEXT, "s"), ("s", SAVE), ("s", SAVE)), "id 's'"),
        (steps(("in", TEXT, "s"), ("again", TEXT, "s"), ("s", SAVE)), "'in' and 'again'"),
        (steps(("in", TEXT, "s"), ("s", SAVE), ("lost", SAVE)), "'lost'"),
        (steps(("in", TEXT, "s"), ("s", SAVE, "in")), "only come first"),
        (steps(("in", TEXT, "a", "s"), ("a", MERGE, "s"), ("s", SAVE)), "'s' by two paths"),
    ],
)
def test_a_faulty_pipeline_is_refused_with_the_step_named(client, pipeline, named):
    with pytest.raises(InvalidRequestError, match=named):
        client.groups.put("g", topics=[topic("A")], pipeline=pipeline)
    assert len(client.groups.list()) == 1


def test_input_without_an_entry_step_is_refused(client):
    client.groups.put("g", topics=[topic("A")], pipeline=steps(("in", TEXT, "s"), ("s", SAVE)))
    with pytest.raises(InvalidRequestError, match="ExtractFromConversation"):
        client.memories.add([said("I sail.")], user_id="ann", group="g")
    assert remember(client, "I sail.", user_id="ann", group="g").committed_operations.created


@pytest.mark.parametrize(
    "changed", [topic("B"), topic("A", user=False), topic("A", by=["x"]), topic("A", bounded=True)]
)
def test_a_change_that_would_strand_memories_is_refused(client, changed):
    client.groups.put("g", topics=[topic("A")])
    memory = put(client, "Kept", group="g")
    with pytest.raises(ConflictError, match="'A'"):
        client.groups.put("g", topics=[changed])
    client.groups.put("g", topics=[topic("A", "Reworded."), topic("More")])
    client.memories.delete(memory.id, user_id="ann", group="g")
    assert client.groups.put("g", topics=[changed]).topics == [changed]


def test_a_queued_run_keeps_its_steps_and_survives_a_new_topic(client, memorist_server):
    client.groups.put("g", topics=[topic("A")])
    client.memories.add("I sail boats.", user_id="ann", group="g")
    with pytest.raises(ConflictError, match="'text'"):
        client.groups.put("g", topics=[topic("A")], pipeline=steps(("in", TEXT, "s"), ("s", SAVE)))
    client.groups.put("g", topics=[topic("A"), topic("Boats", "Sailing boats.", by=["harbour"])])
    memorist_server.finish_runs()
    assert [memory.topic for memory in client.memories.iterate(user_id="ann", group="g")] == ["A"]


def test_a_bounded_topic_holds_one_memory_for_each_scope(client):
    client.groups.put("g", topics=[topic("Profile", bounded=True)])
    first, second = put(client, "One", group="g"), put(client, "Two", group="g", expected_version=1)
    put(client, "Other", group="g", user_id="bob")
    assert first.id == second.id
    assert contents(client.memories.iterate(user_id="ann", group="g")) == ["Two"]
