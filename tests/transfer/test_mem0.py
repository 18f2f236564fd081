"""Each shape in which mem0 gives its memories."""

import json

import pytest

from tests.support.chat_exports import zipped
from tests.support.helpers import day
from tests.transfer.test_transfer import command

ROW = {"id": "a2", "memory": "Owns a kayak", "user_id": "bo", "created_at": "2024-03-01T09:00:00Z", "session_id": "s"}
CAMEL = {
    "id": "a2",
    "memory": "Owns a kayak",
    "userId": "bo",
    "createdAt": "2024-03-01T09:00:00.000Z",
    "sessionId": "s",
}


@pytest.fixture
def imported(rig, tmp_path, monkeypatch):
    def run(content):
        monkeypatch.setenv("MEMORIST_EMBEDDER", "none")
        (file := tmp_path / "mem0.json").write_bytes(
            content if isinstance(content, bytes) else json.dumps(content).encode()
        )
        return command("import", file, "--user", "ida", "--db", rig.path)

    return run


@pytest.mark.parametrize(
    "document",
    [
        {"results": [CAMEL]},
        {"memories": [ROW]},
        [CAMEL | {"user_id": None}],
        ROW,
        [{"results": [ROW], "next": "page-2"}, {"results": [], "next": None}],
        [ROW | {"id": 7, "expiration_date": "2099-02-01T12:30:00-07:00"}],
        [ROW | {"created_at": 1709283600}],
        [ROW | {"created_at": None, "updated_at": ROW["created_at"]}],
    ],
)
def test_a_memory_keeps_its_owner_and_its_date_up_to_the_prompt(rig, imported, document):
    assert "UTC" not in imported(document).stderr
    [memory] = rig.client.memories.iterate(user_id="bo")
    assert (memory.created_at, memory.metadata) == (day("2024-03-01T09:00:00"), {"session_id": "s"})
    assert "2024-03-01 Owns a kayak" in rig.client.recall("Who owns a kayak?", user_id="bo").text


def test_a_time_without_a_zone_is_read_as_utc_and_that_is_said(rig, imported):
    assert "read as UTC" in imported([ROW | {"created_at": "2024-03-01 09:00:00"}]).stderr
    assert [each.created_at for each in rig.client.memories.iterate(user_id="bo")] == [day("2024-03-01T09:00:00")]


def test_a_replaced_memory_is_kept_but_not_current(rig, imported):
    assert (
        "Memories: 2" in imported([ROW | {"replaced_by": "a3"}, ROW | {"id": "a3", "memory": "Sold the kayak"}]).stdout
    )
    text = rig.client.recall("What about the kayak?", user_id="bo").text
    assert "Sold" in text and "Owns" not in text


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (json.dumps([ROW, ROW], indent=1).replace(",", "", 7).encode(), "Line 4: It is not valid JSON"),
        (json.dumps([ROW, ROW]).encode()[:-9], "cut short"),
        ([ROW, {"id": "a3"}], "Memory 2: memory"),
        ([ROW | {"memory": "Half \ud83d"}], "surrogate"),
        (json.dumps([ROW | {"memory": "Runs a café"}], ensure_ascii=False).encode("cp1252"), "not UTF-8"),
        ([ROW | {"created_at": "last spring"}], "Memory 1: created_at"),
        ([ROW | {"created_at": "20240301"}], "Memory 1: created_at"),
        ([ROW | {"expiration_date": "01/02/2031"}], "Memory 1: expiration_date"),
        (zipped({"memories.json": json.dumps([ROW])}), "Import that JSON file by itself"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_is_named_for_what_it_is(imported, content, named):
    done = imported(content)
    assert done.exit_code == 1 and named in done.stderr


def test_content_that_is_not_read_is_named(imported):
    relations = [{"source": "bo", "relationship": "owns", "target": "kayak"}]
    done = imported({"results": [ROW | {"hash": "9f", "note": "Bought it in May"}], "relations": relations, "count": 1})
    assert "were not read: 'note', 'relations'." in done.stderr


def test_a_memory_that_is_marked_as_deleted_is_left_out(rig, imported):
    marks = [{"event": "DELETE"}, {"is_deleted": 1}, {"deletedAt": "2024-04-01T00:00:00Z"}, {"state": "paused"}]
    rows = [ROW | {"id": str(number), "memory": "Owns a yacht"} | mark for number, mark in enumerate(marks)]
    assert "were left out: 4." in imported([*rows, ROW | {"event": "ADD", "is_deleted": 0, "deleted_at": None}]).stderr
    assert [memory.content for memory in rig.client.memories.iterate(user_id="bo")] == ["Owns a kayak"]
