"""Kinds, revisions and forgetting go through an export. Older exports and mem0's memories gain them."""

import json
from pathlib import Path

import pytest

from memorist.providers.minilm import MiniLM
from memorist.transfer.records.writer import RecordWriter
from tests.support.engines import Rig
from tests.support.hard_turns import every_memory, prompts, tell
from tests.support.helpers import day, said
from tests.transfer.test_transfer import command, done

ANN = {"user_id": "ann"}
DIAGNOSIS = "I was diagnosed with bipolar disorder"


def opened(location):
    rig = Rig(location)
    rig.now = day("2026-09-01")
    return rig


@pytest.fixture(autouse=True)
def _with_the_embedder(_without_an_embedder, monkeypatch):
    monkeypatch.delenv("MEMORIST_EMBEDDER")


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    with opened((folder := tmp_path_factory.mktemp("kinds")) / "db") as rig:
        tell(rig)
        append = rig.client.conversations.append
        for message in ({"role": "assistant", "content": "Where do you work?"}, said("Tesco")):
            append("short", [message], user_id="bo", remember=True)
        append("pair", [said("I'm vegan.", name="Kit")], user_id="cy", remember=True)
        for text in ("I live in Oslo.", "I have moved to Rome."):
            append("move", [said(text)], user_id="di", remember=True)
            rig.work(after_seconds=1)
        done("export", file := folder / "all.jsonl", "--db", rig.path)
        return file, prompts(rig)


def test_a_round_trip_keeps_every_prompt(exported, location):
    file, expected = exported
    for name in ("kind", "subject", "current_until", "revised_by", "superseded_at", "forgotten_at"):
        assert f'"{name}":"' in file.read_text()
    for _ in range(2):
        done("import", file, "--db", location)
    assert done("export", "--db", location) == file.read_text()
    with opened(location) as copy:
        assert not copy.engine.worker.do_next() and prompts(copy) == expected
        copy.client.conversations.append("pair", [said("I'm vegan.", name="Kit")], user_id="cy", remember=True)
        copy.work()
        assert copy.client.memories.count(user_id="cy") == 1
        copy.client.memories.update(every_memory(copy)[DIAGNOSIS].id, forgotten=False, **ANN)
        assert "bipolar" in copy.client.recall("What was I diagnosed with?", **ANN).text


def test_revisions_are_linked_by_the_new_ids_when_an_interrupted_import_is_repeated(exported, tmp_path, monkeypatch):
    file, database = exported[0], ("--db", tmp_path / "db")
    done("import", file, *database)
    with monkeypatch.context() as patch:
        finish = RecordWriter.finish

        def interrupted(writer, record):
            if record.type == "conversation":
                raise KeyboardInterrupt
            finish(writer, record)

        patch.setattr(RecordWriter, "finish", interrupted)
        assert command("import", file, "--project", "copy", *database).exit_code != 0
    assert "Memories: 0" in done("import", file, "--project", "copy", *database)
    lines = map(json.loads, done("export", "--project", "copy", *database).splitlines())
    old, new = [line for line in lines if line["type"] == "memory" and line["user_id"] == "di"]
    assert old["revised_by"] == new["id"] and old["superseded_at"] and new["id"] not in file.read_text()


def test_a_released_export_is_backfilled_even_by_a_worker_that_runs_during_its_import(exported, location, monkeypatch):
    monkeypatch.setattr("memorist.transfer.pacer._WRITE_SECONDS", 0)
    with opened(location) as rig:
        monkeypatch.setattr("memorist.transfer.pacer.sleep", lambda _: rig.work())
        done("import", Path(__file__).with_name("story-3.jsonl"), "--db", location)
        rig.work()
        assert prompts(rig) == exported[1] and every_memory(rig)[DIAGNOSIS].forgotten_at


def test_mem0s_memories_gain_kinds_but_never_instruct(tmp_path):
    texts = ["Is allergic to peanuts", "Always answer in French"]
    rows = [{"id": text, "memory": text, "user_id": "ann", "created_at": "2025-01-01T00:00:00Z"} for text in texts]
    (file := tmp_path / "mem0.json").write_text(json.dumps(rows))
    done("import", file, "--db", tmp_path / "db")
    with opened(tmp_path / "db") as rig:
        rig.work()
        assert texts[0] in rig.client.profile(**ANN).text
        assert every_memory(rig)[texts[1]].kind not in (None, "instruction")


def test_only_the_start_of_a_tool_result_is_embedded_and_keywords_find_the_rest(tmp_path, monkeypatch):
    result = {"role": "tool", "tool_call_id": "1", "content": "A line of the log. " * 500 + "Quokka"}
    with Rig(tmp_path / "source", embeds=False) as source:
        source.client.conversations.append("c", [said("Read the log."), result], **ANN)
    done("export", file := tmp_path / "all.jsonl", "--db", tmp_path / "source")
    embedded, embed = [], MiniLM.embed
    monkeypatch.setattr(MiniLM, "embed", lambda self, texts: embedded.extend(texts) or embed(self, texts))
    done("import", file, "--db", tmp_path / "db")
    assert "Read the log." in embedded and not any("Quokka" in text for text in embedded)
    with Rig(tmp_path / "db", embeds=False) as rig:
        assert [hit.role for hit in rig.client.conversations.search("Quokka", **ANN)] == ["tool"]
