"""What format 0006 stored gains the places of its secrets, and what else decides whether it may be quoted."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.engines import Rig
from tests.support.helpers import contents, recalled
from tests.support.old_formats import copy_to_postgresql

DUMP = Path(__file__).with_name("secrets-0006.sql")
ANN = {"user_id": "ann"}


def load(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(DUMP.read_text())
    return path


@pytest.fixture
def upgraded(location, tmp_path):
    path = load(tmp_path / "memorist.db")
    if location.startswith("postgres"):
        copy_to_postgresql(path, location)
    with Rig(location, embeds=False) as rig:
        yield rig


def quoted(rig, conversation_id, **scope):
    return [excerpt.text for excerpt in rig.client.conversations.excerpts(conversation_id, **ANN, **scope).excerpts]


def test_old_secrets_are_masked_in_prompts_and_stay_in_the_log(upgraded):
    assert quoted(upgraded, "wifi") == [
        "My wifi password is [redacted password]",
        "What's your door PIN?",
        "[redacted PIN]",
        "Then type [redacted password] to join.",
    ]
    assert "Zebra!9921x" in upgraded.client.conversations.replay("wifi", **ANN).messages[3].text
    upgraded.client.conversations.append("new", [{"role": "user", "content": "Is Zebra!9921x right?"}], **ANN)
    assert quoted(upgraded, "new") == ["Is [redacted password] right?"]


def test_an_old_documents_secrets_are_masked_far_from_their_heading(upgraded):
    text = upgraded.client.recall("shop31.example cy31", user_id="cy").text
    assert "cy31,[redacted password]" in text and "!zq" not in text


def test_an_old_short_answer_gets_its_question(upgraded):
    [memory] = upgraded.client.memories.search("live", retrieval="bm25", **ANN)
    assert (memory.content, memory.in_reply_to) == ('In reply to "Where do you live?": Oslo', "Where do you live?")


def test_the_reply_to_an_erased_message_and_the_summary_of_a_deleted_fact_are_not_quoted(upgraded):
    assert quoted(upgraded, "food") == ["I bake bread."]
    assert recalled(upgraded, "asthma nurse", group="chats")[0].endswith("I work as a nurse.")
    assert "asthma" not in str(recalled(upgraded, "asthma nurse", group="chats"))


def test_a_run_that_was_begun_before_masking_goes_on_masked_from_the_same_sentence(tmp_path):
    read, unread = "My password is Xq7!vermilion9921. ", "I keep bees. I own a boat and my PIN is 4821."
    with closing(sqlite3.connect(path := load(tmp_path / "db"))) as connection, connection:
        tasks = [{"step": "text", "drafts": [], "position": [0, len(read)]}]
        given = {"string": {"content": [read + unread]}}
        connection.execute(
            "UPDATE runs SET input = ?, agenda = ? WHERE status = 'running'", [*map(json.dumps, (given, tasks))]
        )
    with Rig(path, embeds=False) as rig:
        rig.work()
        assert contents(rig.client.memories.iterate(user_id="bo")) == [
            "I own a boat and my PIN is [redacted PIN].",
            "I keep bees.",
        ]
