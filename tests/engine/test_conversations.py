from concurrent.futures import ThreadPoolExecutor

import pytest

from memorist import ConflictError, InvalidRequestError, Memorist
from tests.support.helpers import contents, said

CALL = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": '{"city": "Troms\\u00f8"}'}}
EVERY_KIND = [
    {"role": "system", "content": "Be brief."},
    {"role": "developer", "content": ""},
    {
        "role": "user",
        "name": "ann",
        "content": [{"type": "text", "text": "Look at my garden"}, {"type": "image_url", "image_url": {"url": "x"}}],
    },
    {"role": "assistant", "content": None, "tool_calls": [{**CALL, "signature": "kept"}]},
    {"role": "tool", "tool_call_id": "c1", "content": "Snow"},
]


def numbers(page):
    return [message.sequence for message in page.messages], page.has_more


def test_every_kind_of_message_comes_back_verbatim(client):
    client.conversations.append("c", EVERY_KIND, user_id="ann")
    assert [message.to_openai() for message in client.conversations.messages("c", user_id="ann")] == EVERY_KIND


def test_parts_and_tool_calls_are_searchable_on_reply(client):
    client.conversations.append("c", EVERY_KIND, user_id="ann")
    assert client.conversations.search("garden", user_id="ann")[0].sequence == 3
    hits = client.conversations.search("tromso", user_id="ann")
    assert (hits[0].sequence, hits[0].conversation_id) == (4, "c")
    assert 2 not in [hit.sequence for hit in hits]


def test_order_is_by_arrival_and_a_time_keeps_its_zone(client):
    times = ["2026-03-01T09:00:00+09:00", "2020-01-01T00:00:00+00:00"]
    client.conversations.append("c", [said("x", created_at=time) for time in times])
    assert [message.created_at.isoformat() for message in client.conversations.messages("c")] == times


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ({"limit": 2}, ([1, 2], True)),
        ({"after": 3}, ([4, 5], False)),
        ({"after": 3, "limit": 2}, ([4, 5], False)),
        ({"after": 5}, ([], False)),
        ({"before": 5, "limit": 2}, ([3, 4], True)),
        ({"before": 3}, ([1, 2], False)),
        ({"before": 0}, ([], False)),
        ({"last": 2}, ([4, 5], True)),
        ({"last": 2, "limit": 100}, ([4, 5], True)),
        ({"last": 4, "limit": 1}, ([5], True)),
        ({"last": 9}, ([1, 2, 3, 4, 5], False)),
    ],
)
def test_replay_reads_in_both_directions(client, place, expected):
    client.conversations.append("c", [said(str(n)) for n in range(5)])
    assert numbers(client.conversations.replay("c", **place)) == expected


def test_a_long_conversation_comes_back_whole_both_ways(tmp_path):
    texts = [f"Turn {n}" for n in range(2500)]
    with Memorist.embedded(tmp_path / "db", embedder="none") as client:
        for start in range(0, 2500, 1000):
            client.conversations.append("c", [said(text) for text in texts[start : start + 1000]])
        assert contents(client.conversations.messages("c")) == texts
        assert contents(client.conversations.messages("c", newest_first=True)) == texts[::-1]


def test_concurrent_writers_leave_no_gap_and_split_no_batch(served):
    client = Memorist(served.url, max_retries=0)

    def write(writer):
        for turn in range(15):
            client.conversations.append("crowded", [said(f"{writer} {turn} a"), said(f"{writer} {turn} b")])
            seen = [message.sequence for message in client.conversations.messages("crowded")]
            assert seen == list(range(1, len(seen) + 1))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))
    texts = contents(client.conversations.messages("crowded"))
    assert [text[:-1] + "b" for text in texts[::2]] == texts[1::2]
    for writer in range(8):
        assert [text for text in texts[::2] if text[0] == str(writer)] == [f"{writer} {n} a" for n in range(15)]


def test_a_repeated_id_adds_nothing_and_a_changed_one_is_refused(client):
    client.conversations.append("c", [said("One", id="1")])
    again = client.conversations.append("c", [said("One", id="1"), said("Two", id="2"), said("Two", id="2")])
    assert [message.sequence for message in again.messages] == [1, 2, 2]
    with pytest.raises(ConflictError, match="'1'"):
        client.conversations.append("c", [said("Three", id="3"), said("Changed", id="1")])
    assert contents(client.conversations.messages("c")) == ["One", "Two"]


def test_a_stale_writer_changes_nothing_and_a_retry_is_not_stale(client):
    first = {"messages": [said("One", id="1")], "expected_last_sequence": 0, "metadata": {"step": 1}}
    client.conversations.append("c", **first)
    client.conversations.append("c", [], metadata={"other": 2}, expected_last_sequence=1)
    with pytest.raises(ConflictError, match="ends at sequence 1"):
        client.conversations.append("c", [said("Rival")], expected_last_sequence=0, metadata={"step": 9})
    assert client.conversations.append("c", **first).messages[0].sequence == 1

    log = client.conversations.replay("c")
    assert (contents(log.messages), log.metadata) == (["One"], {"other": 2})


def test_the_same_id_names_a_different_conversation_for_each_user(client):
    for user_id in ("ann", "bob", None):
        client.conversations.append("c", [said(f"From {user_id}")], user_id=user_id)
    client.conversations.append("other", [said("From ann again")], user_id="ann")
    for user_id in ("ann", "bob", None):
        assert contents(client.conversations.messages("c", user_id=user_id)) == [f"From {user_id}"]
        assert contents(client.conversations.search("from", user_id=user_id, conversation_id="c")) == [
            f"From {user_id}"
        ]
    assert len(client.conversations.search("from", user_id="ann")) == 2
    assert client.conversations.search("from", user_id="ann", conversation_id="unknown") == []
    assert numbers(client.conversations.replay("other")) == ([], False)


def test_conversations_are_listed_newest_first_across_pages(client):
    for n in range(102):
        client.conversations.append(f"c{n}", [], metadata={"n": n}, user_id="ann")
    assert [log.metadata["n"] for log in client.conversations.iterate(user_id="ann")] == list(reversed(range(102)))
    assert client.conversations.list().conversations == []


def test_remember_runs_on_the_new_messages_and_cites_them(client):
    client.conversations.append("c", [said("I am old news.", id="1")], user_id="ann")
    messages = [said("I am old news.", id="1"), said("I keep bees.")]
    appended = client.conversations.append("c", messages, user_id="ann", remember=True)
    client.runs.wait(appended.run_id)

    [memory] = client.memories.iterate(user_id="ann")
    assert (memory.content, memory.sources[0].message_id) == ("I keep bees.", appended.messages[1].id)
    assert client.conversations.append("c", messages[:1], user_id="ann", remember=True).run_id is None


def test_if_the_run_is_refused_the_messages_are_not_logged(client):
    with pytest.raises(InvalidRequestError, match="user_id"):
        client.conversations.append("c", [said("I keep bees.")], remember=True)
    assert client.conversations.list().conversations == []


def test_adding_conversation_input_does_not_write_the_log(client, memorist_server):
    client.memories.add([said("I keep bees.")], user_id="ann", conversation_id="c")
    memorist_server.finish_runs()
    assert client.conversations.list(user_id="ann").conversations == []


def test_replayed_messages_can_be_sent_again(client):
    client.conversations.append("c", EVERY_KIND)
    original = client.conversations.replay("c").messages
    assert client.conversations.append("copy", original).messages == original


def test_a_search_can_keep_to_some_roles_and_a_replay_says_where_the_log_ends(client):
    messages = [said("Bees?"), {"role": "assistant", "content": "Bees!", "id": "last"}]
    client.conversations.append("chat", messages, user_id="ann")
    assert contents(client.conversations.search("bees", user_id="ann", roles=["assistant", "tool"])) == ["Bees!"]
    client.erase(user_id="ann", conversation_id="chat", message_id="last")
    assert client.conversations.replay("chat", user_id="ann").last_sequence == 2
