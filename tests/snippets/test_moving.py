"""The programs that copy from Engram and from Dakera, on more than their pages show."""

import runpy

import httpx
import pytest

from docs.hooks.snippets import SNIPPETS
from memorist import Memorist
from memorist.testing import MockServer
from tests.support.helpers import contents, day
from tests.support.other_stores import OtherStores, dakera_memory, engram_memory, engram_topic


@pytest.fixture
def source(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with OtherStores() as source, MockServer(embedder="none"):
        for name, value in source.environment.items():
            monkeypatch.setenv(name, value)
        yield source


def copy(name):
    runpy.run_path(str(SNIPPETS / f"guides/moving/from_{name}.py"))


def test_engrams_groups_and_memories_are_copied_once_with_their_times(source, tmp_path):
    summary = engram_topic("Summary", by=["conversation_id"], bounded=True)
    source.groups = {"default": [engram_topic("Facts"), summary], "team": [engram_topic("Lessons", user=False)]}
    source.engram = [
        engram_memory(1, " Hi! Bees? ", "Facts", "default", user_id="ann lee"),
        engram_memory(2, " Hi! Bees? ", "Facts", "default", user_id="ann lee"),
        engram_memory(3, "About bees.", "Summary", "default", user_id="ann lee", properties={"conversation_id": "c"}),
        engram_memory(4, "Smoke works.", "Lessons", "team"),
    ]
    (tmp_path / "users.txt").write_bytes("\ufeffANN LEE\r\n\r\nAnn Lee \r\n".encode())
    client = Memorist()
    copy("engram")
    first = list(client.memories.iterate(user_id="Ann Lee"))
    assert contents(first) == ["About bees.", " Hi! Bees? ", " Hi! Bees? "] and first[0].properties == {
        "conversation_id": "c"
    }
    assert {(each.created_at, each.valid_from) for each in first} == {
        (day("2025-01-02T03:04:05"), day("2025-06-07T08:09:10"))
    }
    assert contents(client.memories.iterate(group="team")) == ["Smoke works."]
    copy("engram")
    assert list(client.memories.iterate(user_id="Ann Lee")) == first

    source.engram[0] |= {"content": "Changed there.", "updated_at": "2025-07-01T00:00:00Z"}
    client.memories.update(first[1].id, user_id="Ann Lee", content="Changed here.")
    copy("engram")
    assert contents(client.memories.iterate(user_id="Ann Lee")) == ["About bees.", "Changed here.", "Changed there."]


def test_a_full_page_and_a_refusal_are_reported_after_the_rest_is_copied(source, tmp_path):
    source.groups = {"default": [engram_topic("Facts")]}
    source.engram = [
        engram_memory(number, f"Fact {number}", "Facts", "default", user_id="ann") for number in range(101)
    ]
    source.engram[0]["content"] = "\x00"
    Memorist().memories.put([{"content": "Here already."}], user_id="ann")
    (tmp_path / "users.txt").write_text("nobody\nann\n")
    with pytest.raises(
        SystemExit, match=r"nobody: Engram answered 422.*\n.*ann: a full page, so possibly incomplete\n.*engram-0.*NUL"
    ):
        copy("engram")
    assert Memorist().memories.count(user_id="ann") == 100


def test_dakeras_memories_keep_their_ids_fields_and_order(source, tmp_path):
    fields = {"memory_type": "semantic", "importance": 1.0, "tags": ["x"], "metadata": {"a": 1}, "session_id": "sess_1"}
    source.dakera = [dakera_memory(number, " Same ", "ann", **fields) for number in range(5)]
    (tmp_path / "agents.txt").write_text("ann\n")
    for _ in range(2):
        copy("dakera")
    copies = httpx.get("http://127.0.0.1:8420/dakera/v1/agents/ann/memories").json()
    assert all(got.items() >= sent.items() for got, sent in zip(copies, reversed(source.dakera), strict=True))
    assert {each.version for each in Memorist().memories.iterate(user_id="ann", group="dakera")} == {1}

    source.dakera.append(dakera_memory(9, "x" * 300_000, "ann"))
    (tmp_path / "agents.txt").write_text("ann\nbob\n")
    with pytest.raises(SystemExit, match=r"ann, mem_9: .*limit.*\nbob: nothing"):
        copy("dakera")
