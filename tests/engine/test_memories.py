from datetime import UTC, datetime, timedelta, timezone

import pytest

from memorist import ConflictError, InvalidRequestError, NotFoundError, PutItem
from tests.support.helpers import contents, day, put, remember


def test_put_is_verbatim_and_visible_on_reply(client):
    text = "  Is this kept?\n\t'); DROP TABLE memories; -- <b>🙂</b> "
    when = datetime(1969, 7, 20, 15, 17, 0, 123456, timezone(timedelta(hours=-5)))
    item = PutItem(content=text, metadata={"a": [1, None], "b": None}, tags=["x"], importance=0, event_time=when)
    [memory] = client.memories.put([item], user_id="ann")

    assert client.memories.get(memory.id, user_id="ann") == memory
    assert (memory.content, memory.metadata, memory.tags) == (text, {"a": [1, None], "b": None}, ["x"])
    assert (memory.importance, memory.event_time, memory.version) == (0, when, 1)
    assert contents(client.memories.search("kept", user_id="ann")) == [text]


def test_without_a_key_the_same_text_is_two_memories(client):
    assert put(client, "Tea").id != put(client, "Tea").id


def test_a_key_replaces_and_only_a_change_adds_a_version(client):
    first = put(client, "Tea", key="drink", tags=["old"])
    assert put(client, "Tea", key="drink", tags=["old"]).version == 1

    second = put(client, "Coffee", key="drink")
    assert (second.id, second.version, second.tags) == (first.id, 2, [])
    assert contents(client.memories.history(first.id, user_id="ann")) == ["Tea", "Coffee"]
    assert client.memories.search("tea", user_id="ann", retrieval="bm25") == []
    assert put(client, "Juice", key="drink", user_id="bob").id != first.id


def test_true_and_one_are_different_metadata(client):
    put(client, "Tea", key="drink", metadata={"n": 1})
    assert put(client, "Tea", key="drink", metadata={"n": True}).metadata["n"] is True


@pytest.mark.parametrize(("key", "expected"), [("drink", 0), ("drink", 2), ("new", 1)])
def test_a_wrong_version_writes_none_of_the_items(client, key, expected):
    put(client, "Tea", key="drink", expected_version=0)
    with pytest.raises(ConflictError, match=f"not {expected}"):
        client.memories.put(
            [{"content": "Fine"}, {"content": "Coffee", "key": key, "expected_version": expected}], user_id="ann"
        )
    assert contents(client.memories.iterate(user_id="ann")) == ["Tea"]


@pytest.mark.parametrize(
    "items",
    [[{"content": "a", "key": "k"}, {"content": "b", "key": "k"}], [{"content": "a", "expected_version": 1}]],
)
def test_ambiguous_items_are_refused(client, items):
    with pytest.raises(InvalidRequestError, match=r"items\[0\]"):
        client.memories.put(items, user_id="ann")


def test_an_edit_changes_only_what_it_names(client, memorist_server):
    memory = put(client, "I live in Paris.", tags=["home"], importance=0.9)
    memorist_server.advance(hours=1)
    edited = client.memories.update(memory.id, user_id="ann", content="I live in Rome.", importance=None)

    assert (edited.tags, edited.importance, edited.version) == (["home"], 0.5, 2)
    assert edited.updated_at - edited.created_at == timedelta(hours=1)
    assert [(each.content, each.importance) for each in client.memories.history(memory.id, user_id="ann")] == [
        ("I live in Paris.", 0.9),
        ("I live in Rome.", 0.5),
    ]
    with pytest.raises(ConflictError):
        client.memories.update(memory.id, user_id="ann", content="Oslo", expected_version=1)


def test_sources_belong_to_the_text(client):
    run = remember(client, "I live in Paris.", user_id="ann")
    memory_id = run.committed_operations.created[0].memory_id
    assert client.memories.update(memory_id, user_id="ann", tags=["home"]).sources[0].run_id == run.run_id
    assert client.memories.update(memory_id, user_id="ann", content="I live in Rome.").sources == []


@pytest.mark.parametrize("method", ["get", "history", "delete", "update"])
def test_another_user_cannot_reach_a_memory(client, method):
    memory = put(client, "Mine")
    change = {"content": "Theirs"} if method == "update" else {}
    with pytest.raises(NotFoundError):
        getattr(client.memories, method)(memory.id, user_id="bob", **change)
    with pytest.raises(InvalidRequestError, match="user_id"):
        getattr(client.memories, method)(memory.id, **change)
    assert client.memories.get(memory.id, user_id="ann") == memory


def test_a_deleted_memory_is_gone_from_every_read(client):
    memory = put(client, "I keep bees.")
    assert client.memories.search("bees", user_id="ann")
    client.memories.delete(memory.id, user_id="ann")

    assert client.memories.search("bees", user_id="ann") == client.memories.list(user_id="ann").memories == []
    for read in (client.memories.get, client.memories.history, client.memories.delete):
        with pytest.raises(NotFoundError):
            read(memory.id, user_id="ann")


def test_a_memory_is_gone_at_its_expiry_and_its_key_is_free(client, memorist_server):
    memory = put(client, "Gate B12", key="gate", expires_at=memorist_server.now + timedelta(hours=1))
    memorist_server.advance(minutes=59)
    assert client.memories.search("gate", user_id="ann")

    memorist_server.advance(minutes=1)
    assert client.memories.search("gate", user_id="ann") == client.memories.list(user_id="ann").memories == []
    with pytest.raises(NotFoundError):
        client.memories.get(memory.id, user_id="ann")
    again = put(client, "Gate C3", key="gate", expected_version=0)
    assert contents(client.memories.history(again.id, user_id="ann")) == ["Gate C3"]


def test_times_at_the_ends_of_the_calendar_survive(client):
    first, last = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
    put(client, "Long lived", event_time=first, expires_at=last)
    [found] = client.memories.search("lived", user_id="ann")
    assert (found.event_time, found.expires_at) == (first, last)


def test_paging_neither_repeats_nor_skips_while_others_write(client):
    stored = client.memories.put([{"content": f"Note {n}"} for n in range(6)], user_id="ann")
    first = client.memories.list(user_id="ann", limit=3)
    put(client, "Newer")
    client.memories.delete(stored[3].id, user_id="ann")
    second = client.memories.list(user_id="ann", limit=3, cursor=first.next_cursor)

    assert contents(first.memories + second.memories) == [f"Note {n}" for n in reversed(range(6))]
    assert second.next_cursor is None


def test_the_iterator_crosses_pages(client):
    client.memories.put([{"content": f"Note {n}"} for n in range(205)], user_id="ann")
    assert contents(client.memories.iterate(user_id="ann")) == [f"Note {n}" for n in reversed(range(205))]


def test_a_copy_keeps_the_time_when_it_was_first_stored(client):
    first = put(client, "I keep bees.", key="copied", created_at=day("2020-01-01"))
    assert first.created_at == put(client, "I keep wasps.", key="copied", created_at=day("2021-01-01")).created_at
    assert client.memories.count(user_id="ann", where={"event_time": {"lte": day("2020-01-01")}}) == 1
    with pytest.raises(InvalidRequestError, match="created_at"):
        put(client, "Not yet", created_at=day("2999-01-01"))
