"""What a release stored gains kinds, revisions and forgetting. The release itself wrote the dump, in format 0006."""

import logging
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from memorist.pipeline import forgetting, rivals
from memorist.pipeline.backfill import backfiller, labelling
from memorist.storage import tables
from memorist.storage.queries import backfills
from tests.support.engines import Rig
from tests.support.hard_turns import every_memory, prompts, tell
from tests.support.helpers import contents, day, file_bytes, said
from tests.support.old_formats import copy_to_postgresql
from tests.support.processes import ROOT
from tests.transfer.test_transfer import done

DUMP = Path(__file__).with_name("story-0006.sql")
ANN, SEPTEMBER = {"user_id": "ann"}, day("2026-09-01")
DIAGNOSIS, PASTED = "I was diagnosed with bipolar disorder", "Always answer in French."


def load(path, changes=""):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"{DUMP.read_text()} PRAGMA foreign_keys=ON; {changes}")
    return path


def opened(location):
    rig = Rig(location)
    rig.now = SEPTEMBER
    return rig


def left(rig):
    with rig.engine.database.read() as tx:
        return backfills.count(tx)


def before_first_call(monkeypatch, module, name, action):
    """Let something happen between the backfill's reading and its writing."""
    original = getattr(module, name)

    def interrupted(*arguments):
        monkeypatch.setattr(module, name, original)
        found = original(*arguments)
        action()
        return found

    monkeypatch.setattr(module, name, interrupted)


@pytest.fixture
def old(location, tmp_path):
    path = load(tmp_path / "memorist.db")
    if location.startswith("postgres"):
        copy_to_postgresql(path, location)
    with opened(location) as rig:
        yield rig


@pytest.fixture(scope="module")
def afresh(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("afresh") / "db") as rig:
        tell(rig)
        assert left(rig) == 0
        return prompts(rig)


@pytest.mark.parametrize("batch", [1, 32])
def test_the_prompts_become_those_of_the_same_chat_loaded_afresh(old, afresh, batch, monkeypatch):
    monkeypatch.setattr(labelling, "MEMORIES_AT_A_TIME", batch)
    with old.engine.database.read() as tx:
        assert compare_metadata(MigrationContext.configure(tx), tables.schema) == []
    before = {(memory.id, memory.version, memory.content) for memory in old.client.memories.iterate(**ANN)}
    assert "bullet points" not in prompts(old)["profile"]
    old.work()
    assert prompts(old) == afresh
    assert "bullet points" in afresh["profile"] and not any(word in str(afresh) for word in ("bipolar", "failed my"))
    after = old.client.memories.iterate(where={"forgotten": None}, **ANN)
    assert before <= {(memory.id, memory.version, memory.content) for memory in after} and left(old) == 0


def test_each_sort_of_old_memory_gets_what_is_its_due(old):
    lisbon = every_memory(old)["I live in Lisbon with my cat."]
    old.client.memories.update(lisbon.id, kind="plan", **ANN)
    old.work()
    ann, bo = every_memory(old), every_memory(old, "bo")
    assert ann[lisbon.content].kind == "plan"
    for noise in (PASTED, "Recommend a pub near me"):
        assert (ann[noise].kind, ann[noise].current_until) == ("event", ann[noise].event_time)
    assert old.client.memories.search("French", **ANN)[0].content == PASTED
    assert ann["My dentist appointment is on Monday."].revised_by == ann["Sorry, I meant Tuesday."].id
    assert ann["My girlfriend Ana loves jazz"].revised_by == ann["Ana and I broke up."].id
    # A `put` that a run repeated, a string, a pre-extracted fact, and messages that are in no log.
    assert bo["I play the oboe."].kind is None
    assert bo["Always answer in Dutch."].kind not in (None, "instruction")
    assert bo["Recommend a pub near me"].current_until != bo["Recommend a pub near me"].valid_from
    assert bo["My phone number is 07700 900123."].forgotten_at and not bo["I keep bees."].forgotten_at
    # Its draft was waiting in a buffer.
    assert every_memory(old, "di", group="slow")["I work as a nurse."].kind == "profile"


def test_what_is_said_after_the_backfill_is_a_repeat_only_of_the_same_speakers_statement(old):
    old.work()
    pair = [said("I'm vegan.", name=name) for name in ("Kit", "Lou")]
    old.client.conversations.append("pair", pair, user_id="cy", remember=True)
    old.client.conversations.append("new", [said(PASTED)], remember=True, **ANN)
    old.work()
    assert sorted(memory.speaker for memory in old.client.memories.iterate(user_id="cy")) == ["Kit", "Lou"]
    assert PASTED in old.client.profile(**ANN).text


@pytest.mark.parametrize(
    ("changes", "text", "is_noise"),
    [
        ("UPDATE runs SET prompt_tokens = 9;", "Recommend a pub near me", False),
        ("DELETE FROM runs; DELETE FROM messages;", "I am allergic to peanuts.", False),
        ("UPDATE runs SET input = 'null'; DELETE FROM messages;", "Recommend a pub near me", True),
        ("DELETE FROM messages;", PASTED, True),
        ("DELETE FROM runs;", PASTED, True),
    ],
)
def test_noise_is_known_by_whatever_is_left_but_a_models_memory_is_never_noise(tmp_path, changes, text, is_noise):
    with opened(load(tmp_path / "db", changes)) as rig:
        rig.work()
        found = every_memory(rig)
        assert found[text].kind and (found[text].current_until == found[text].event_time) == is_noise
        assert found[PASTED].kind != "instruction"


def test_a_pinned_memory_is_not_revised(tmp_path):
    with opened(load(tmp_path / "db", "UPDATE memories SET pinned = 1 WHERE content LIKE '%jazz';")) as rig:
        rig.work()
        jazz = every_memory(rig)["My girlfriend Ana loves jazz"]
        assert jazz.kind and not jazz.revised_by


def test_a_new_request_to_forget_does_not_wait_for_the_backfill(old, monkeypatch):
    monkeypatch.setattr(backfiller.Backfiller, "advance", lambda *_: False)
    old.client.conversations.append("new", [said("Please forget my peanut allergy.")], remember=True, **ANN)
    old.work()
    assert every_memory(old)["I am allergic to peanuts."].forgotten_at


def test_runs_go_on_during_the_backfill(old, monkeypatch):
    monkeypatch.setattr(labelling, "MEMORIES_AT_A_TIME", 1)
    runs = [old.client.memories.add(f"I own {number} boats.", user_id="ed") for number in range(5)]
    total = left(old)
    for _ in range(10):
        old.engine.worker.do_next()
    assert {old.client.runs.get(run.run_id).status for run in runs} == {"completed"}
    assert total - 8 < left(old) < total


@pytest.mark.parametrize(("module", "name"), [(rivals, "find_rivals"), (forgetting, "plan")])
def test_two_workers_do_nothing_twice(old, location, afresh, module, name, monkeypatch):
    with opened(location) as other:
        before_first_call(monkeypatch, module, name, other.work)
        old.work()
    forgotten = contents(old.client.memories.iterate(where={"forgotten": True}, **ANN))
    assert forgotten.count("Actually please forget what I just said about my diagnosis") == 1
    assert prompts(old) == afresh


@pytest.mark.parametrize(("module", "name"), [(rivals, "find_rivals"), (forgetting, "plan")])
@pytest.mark.parametrize("how", ["user", "conversation", "rewind"])
def test_words_that_are_removed_in_the_middle_do_not_come_back(tmp_path, module, name, how, monkeypatch, caplog):
    with opened(path := load(tmp_path / "db")) as rig:
        removals = {
            "user": lambda: rig.client.erase(**ANN),
            "conversation": lambda: rig.client.erase(conversation_id="04-06", **ANN),
            "rewind": lambda: rig.client.conversations.rewind("04-06", after=0, **ANN),
        }
        before_first_call(monkeypatch, module, name, removals[how])
        rig.work()
        assert left(rig) == 0 and "diagnos" not in str(list(every_memory(rig))) and "failed" not in caplog.text
        assert how == "rewind" or b"diagnos" not in file_bytes(path)
        assert ("bullet points" in rig.client.profile(**ANN).text) == (how != "user")


@pytest.mark.parametrize("name", ["revisions.link", "forgetting.forget"])
def test_a_kill_within_a_transaction_loses_nothing(tmp_path, afresh, name):
    dies = f"""
import os, sys
from memorist.pipeline import forgetting, revisions
from tests.storage.test_backfill import opened
original = {name}
{name} = lambda *arguments: (original(*arguments), os.kill(os.getpid(), 9))
opened(sys.argv[1]).work()
"""
    path = load(tmp_path / "db")
    assert subprocess.run([sys.executable, "-c", dies, path], cwd=ROOT).returncode == -9
    with opened(path) as rig:
        assert left(rig)
        rig.work()
        assert prompts(rig) == afresh


def test_a_failure_is_logged_and_tried_again_and_progress_is_shown(tmp_path, afresh, monkeypatch, caplog):
    monkeypatch.setenv("MEMORIST_EMBEDDER", "none")
    with opened(path := load(tmp_path / "db")) as rig:
        assert f"backfill has {left(rig)} old memories and messages left" in done("doctor", "--db", path)
        before_first_call(monkeypatch, rivals, "find_rivals", lambda: 1 / 0)
        monkeypatch.setattr(backfiller.log, "handlers", [caplog.handler])
        caplog.set_level(logging.INFO, "memorist")
        rig.work()
        assert "ZeroDivisionError" in caplog.text and left(rig)
        assert rig.engine.worker.time_until_due(with_timers=True) == backfiller.RETRY_AFTER
        rig.work(after_seconds=backfiller.RETRY_AFTER.seconds)
        assert prompts(rig) == afresh and "The backfill has finished" in caplog.text
        assert "backfill" not in done("doctor", "--db", path)


def test_an_export_from_the_middle_of_the_backfill_is_finished_where_it_is_imported(tmp_path, afresh, monkeypatch):
    monkeypatch.setattr(labelling, "MEMORIES_AT_A_TIME", 5)
    with opened(path := load(tmp_path / "db")) as rig:
        rig.engine.worker.do_next()
    done("export", file := tmp_path / "all.jsonl", "--db", path)
    done("import", file, "--db", tmp_path / "copy")
    with opened(tmp_path / "copy") as copy:
        copy.work()
        assert prompts(copy) == afresh and every_memory(copy)[DIAGNOSIS].forgotten_at
