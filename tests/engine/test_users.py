import json

import httpx
import pytest

from memorist import InvalidRequestError, Memorist, NotFoundError, PermissionDeniedError, UnexpectedReplyError
from tests.support.engines import Rig
from tests.support.helpers import IN_POSTGRES, chat, contents, put, topic
from tests.support.keys import client_with_key
from tests.support.processes import run

ODD_IDS = ["Ann", "a%", "a_", "a-b", "ab", "ab\U0010ffff\U0010ffff", "ac", "b", "é", "😀", "a b", "a\\", "' OR 1=1"]


def ids(users):
    return [each.user_id for each in users]


def test_a_user_has_counts_across_groups_and_a_last_activity(rig):
    client = rig.client
    client.groups.put("work", topics=[topic("Tasks")])
    client.groups.put("team", topics=[topic("Rules", user=False)])
    chat(rig, "one", "2025-01-01", "I keep bees.", "Noted.")
    chat(rig, "two", "2025-01-02", "Hello", remember=False)
    put(client, "Archived.", archived=True)
    put(client, "Expiring.", ttl_seconds=5)
    put(client, "Shared.", group="team", user_id=None)
    client.memories.delete(put(client, "Gone.", user_id="bob").id, user_id="bob")
    rig.work(after_seconds=10)
    put(client, "Call back.", group="work")
    client.memories.add("I sail.", user_id="ann")

    ann, bob = client.users.list().users

    assert ann.model_dump() == {
        "user_id": "ann",
        "memories": 2,
        "conversations": 2,
        "messages": 3,
        "documents": 0,
        "unfinished_runs": 1,
        "last_active_at": rig.now,
    }
    assert (bob.user_id, bob.memories, bob.last_active_at) == ("bob", 0, None)
    client.erase(user_id="bob")
    assert ids(client.users.iterate()) == ["ann"]


def test_a_prefix_is_plain_text_and_pages_keep_it(rig):
    for user_id in ODD_IDS:
        put(rig.client, "Text", user_id=user_id)
    for prefix in ("", "a", "A", "a%", "a_", "ab", "a\\", "é", "'", "nobody"):
        found, cursor = [], None
        while cursor or not found:
            page = rig.client.users.list(prefix=prefix, limit=2, cursor=cursor)
            found, cursor = [*found, page.users], page.next_cursor
        assert ids(user for page in found for user in page) == sorted(
            each for each in ODD_IDS if each.startswith(prefix)
        )


def test_a_cursor_outlives_its_user_and_a_made_up_one_is_refused(rig):
    for user_id in "abc":
        put(rig.client, "Text", user_id=user_id)
    cursor = rig.client.users.list(limit=1).next_cursor
    rig.client.erase(user_id="a")
    assert ids(rig.client.users.list(cursor=cursor).users) == ["b", "c"]
    for made_up in ("", "a", "u_", "u_6", "u_ff", "u_00"):
        with pytest.raises(InvalidRequestError, match="not a cursor"):
            rig.client.users.list(cursor=made_up)


def test_folded_ids_are_found_in_any_case(tmp_path):
    with Rig(tmp_path / "db", embeds=False, fold_user_ids=True) as rig:
        put(rig.client, "Text", user_id="Ann")
        assert ids(rig.client.users.list(prefix="AN").users) == ["ann"]
        assert b"Text" in rig.client.users.export("ANN")


def test_a_key_lists_and_exports_only_what_is_within_its_limits(rig):
    for user_id in ("ann", "bob"):
        put(rig.client, f"Of {user_id}", user_id=user_id)
    ann, shop = client_with_key(rig, user_id="ann", is_read_only=True), client_with_key(rig, project="shop")
    assert (ids(ann.users.iterate()), ids(ann.users.iterate(prefix="b")), ids(shop.users.iterate())) == (
        ["ann"],
        [],
        [],
    )
    assert b"Of ann" in ann.users.export("ann") and b"bob" not in ann.users.export("ann")
    with pytest.raises(PermissionDeniedError):
        ann.users.export("bob")
    with pytest.raises(NotFoundError, match="no user 'ann'"):
        shop.users.export("ann")
    with pytest.raises(InvalidRequestError, match="user_id"):
        rig.client.users.export(None)


def test_an_export_over_http_is_the_commands_and_can_be_imported(tmp_path):
    keyword_only = {"MEMORIST_EMBEDDER": "none"}
    with Rig(tmp_path / "db", embeds=False) as rig:
        chat(rig, "hives", "2026-01-01", "I keep bees.", "Noted: 蜂\u2028.")
        rig.client.memories.put([{"content": "Long " * 50_000}] * 2, user_id="ann", author="Sam", reason="Asked")
        put(rig.client, "I fish.", user_id="bob")
        exported = rig.client.users.export("ann")
    assert (
        run("export", tmp_path / "file", "--user", "ann", "--db", IN_POSTGRES.get(rig.path, rig.path)).returncode == 0
    )
    assert exported == (tmp_path / "file").read_bytes()
    assert json.loads(exported.splitlines()[-1])["type"] == "end"

    with Rig(tmp_path / "copy", embeds=False) as copy:
        target = IN_POSTGRES.get(copy.path, copy.path)
        assert run("import", tmp_path / "file", "--db", target, env=keyword_only).returncode == 0
        assert copy.client.users.export("ann").splitlines()[:-1] == exported.splitlines()[:-2], "All but the run"
        newest, *_, oldest = copy.client.memories.iterate(user_id="ann")
        assert (newest.author, newest.reason, contents([oldest])) == ("Sam", "Asked", ["I keep bees."])


def test_a_proxys_login_page_is_not_taken_for_an_export():
    client = Memorist(transport=httpx.MockTransport(lambda request: httpx.Response(200, html="<p>Sign in")))
    with pytest.raises(UnexpectedReplyError):
        client.users.export("ann")
