"""Recognising an edited or regenerated history.

Each case in histories.json has a `log` and a `history`. `rewind_after` is the sequence number at which the log should
end, or null to remove nothing. `unsaved` has the places in the history of the questions to save. A logged message
is `foreign` if another client wrote it, and one without an `id` has an id that the server generated.
"""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memorist.integrations.core.history import Entry, recognise

CASES = json.loads(Path(__file__).with_name("histories.json").read_text(encoding="utf-8"))


def logged(role, text, sequence, id=None, foreign=False):
    return Entry(role, text, id or f"generated-{sequence}", sequence, foreign)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_history_is_recognised(case):
    log, history = [logged(**message) for message in case["log"]], [Entry(**message) for message in case["history"]]
    assert recognise(log, history) == (case["rewind_after"], [history[at] for at in case["unsaved"]])


@settings(deadline=None, max_examples=300, derandomize=True, database=None)
@given(st.lists(st.sampled_from(["yes", "no"]), max_size=12), st.integers(0, 6), st.integers(1, 6), st.booleans())
def test_no_window_on_repetitive_turns_rewinds_or_loses_the_question(texts, first, last, has_ids):
    texts = texts[: len(texts) // 2 * 2]
    log = [logged(("user", "assistant")[at % 2], text, at + 1) for at, text in enumerate(texts)]
    window = [*log[:first], *log[max(first, len(log) - last) :]]
    history = [Entry(entry.role, entry.text, entry.id if has_ids else None) for entry in window]
    question = Entry("user", "yes", "new" if has_ids else None)
    assert recognise(log, [*history, question]) == (None, [question])


def test_an_edit_is_told_from_a_window_where_every_answer_is_a_tool_call():
    turns = [("user", "I sail.", ""), ("assistant", "", "a"), ("user", "In Kiel.", ""), ("assistant", "", "b")]
    log = [Entry(role, text, None, at + 1, calls=calls) for at, (role, text, calls) in enumerate(turns)]
    question = Entry("user", "In Oslo.")
    assert recognise(log, [*log[:2], question]) == (2, [question])
    assert recognise(log, [log[0], log[3], question]) == recognise(log, [*log, question]) == (None, [question])
