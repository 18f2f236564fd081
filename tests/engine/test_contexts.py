import json
import random

import pytest
from tokenizers import Tokenizer

from memorist import InvalidRequestError
from memorist.models import tokens
from memorist.providers.language_model import Completion
from tests.support.engines import Rig
from tests.support.helpers import contents, put, said

CHAT = {"user_id": "ann", "conversation_id": "c"}
SUMMARISED = {**CHAT, "group": "g"}
TEXTS = ["I keep bees, and sell the honey. ", "東京タワー", "🐝", "xqzjkvw", "Zażółć gęślą jaźń ", "8271 ", "a\n\nb"]


def call(*ids):
    calls = [{"id": id, "type": "function", "function": {"name": "look", "arguments": "{}"}} for id in ids]
    return {"role": "assistant", "tool_calls": calls}


def result(id):
    return {"role": "tool", "tool_call_id": id, "content": f"Result of {id}", "id": f"result-{id}"}


def sequences(context):
    return [turn.sequence for turn in context.turns]


@pytest.fixture
def summarising(rig):
    rig.client.groups.put("g", template="personalization", options={"conversation_summary": True})
    return rig


@pytest.fixture(scope="module")
def gpt2():
    tokenizer = Tokenizer.from_pretrained("openai-community/gpt2")
    return lambda text: len(tokenizer.encode(text).ids)


@pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)
def test_no_budget_is_ever_passed_by_any_way_of_counting(summarising, gpt2):
    client, chance = summarising.client, random.Random(2)
    for number in range(12):
        text = chance.choice(TEXTS) * chance.randrange(1, 9)
        put(client, text, group="g", topic="UserKnowledge", pinned=number % 4 == 0)
        turns = [said(text), call(f"{number}a", f"{number}b"), result(f"{number}a"), result(f"{number}b")]
        client.conversations.append(messages=turns, remember=True, **SUMMARISED)
        if number == 8:
            summarising.work()

    sizes = []
    for budget in [*range(0, 900, 29), 100_000]:
        for counting, count in [("estimate", tokens.estimate), ("bytes", gpt2), (gpt2, gpt2)]:
            context = client.context(max_tokens=budget, counting=counting, **SUMMARISED)
            assert sum(tokens.in_message(each, count) for each in context.messages) <= context.tokens <= budget
            called = [each.id for turn in context.turns for each in turn.tool_calls or []]
            assert called == [turn.tool_call_id for turn in context.turns if turn.role == "tool"]
            assert len(context.pinned) + context.left_out.pinned == 3
        sizes.append(context.tokens / max(budget, 1))
    assert sorted(sizes)[len(sizes) // 2] > 0.8, "With the caller's tokenizer, most of the budget is used"
    assert context.summary and context.memories and not any(value for _, value in context.left_out)


def test_the_estimate_is_above_a_real_count_for_prose(gpt2):
    for text in ("I am vegetarian, and my sister Adaeze lives in Enugu.", "東京に住んでいます。", "Order 8271-44 🐝"):
        assert gpt2(text) <= tokens.estimate(text) <= 3 * gpt2(text)


def test_pinned_memories_come_first_by_importance_whatever_the_query(client):
    for text, importance in [("minor " * 5, 0.1), ("too long " * 99, 1), ("vital", 0.9)]:
        put(client, text, pinned=True, importance=importance)
    put(client, "shelved", pinned=True, archived=True), put(client, "bob's", pinned=True, user_id="bob")
    put(client, "I play chess.")

    context = client.context("chess", user_id="ann", max_tokens=120, where={"pinned": False})

    assert (contents(context.pinned), context.left_out.pinned) == (["vital", "minor " * 5], 1)
    assert contents(context.memories) == ["I play chess."]
    assert contents(client.context("vital", user_id="ann", max_tokens=999, limit=1, min_similarity=0).memories) == [
        "I play chess."
    ]


def test_the_query_is_the_users_latest_turn_unless_given(client):
    put(client, "I play chess."), put(client, "I keep bees.")
    assert client.context(max_tokens=99, **CHAT).messages == []
    client.conversations.append(messages=[said("Board games?"), {"role": "assistant", "content": "Honey"}], **CHAT)
    assert contents(client.context(max_tokens=99, limit=1, **CHAT).memories) == ["I play chess."]
    assert contents(client.context("insects", max_tokens=99, limit=1, **CHAT).memories) == ["I keep bees."]
    assert client.context(max_tokens=99, limit=0, **CHAT).messages == [
        said("Board games?"),
        {"role": "assistant", "content": "Honey"},
    ]
    assert client.context(max_tokens=99, user_id="bob", conversation_id="c").messages == []


class Summariser:
    """A language model that finds no facts, and whose summary keeps every item."""

    timeout = 0

    def complete(self, request):
        data = json.loads(request.data)
        said = [(data.get("summary_so_far") or {}).get("text", ""), *(item["text"] for item in data.get("items", []))]
        return Completion(json.dumps({"content": " ".join(said)} if "items" in data else {"memories": []}), 0, 0)


@pytest.fixture
def with_a_model(tmp_path):
    with Rig(tmp_path / "with-a-model.db", model=Summariser()) as rig:
        rig.client.groups.put("g", template="personalization", options={"conversation_summary": True})
        yield rig


def test_without_a_model_a_summary_stands_in_only_for_the_turns_that_it_holds(summarising):
    client, turns = summarising.client, [said("I found a silver key."), said("Please book the inn.")]
    turns += [{"role": "assistant", "content": "Your booking code is QX-4471."}]
    turns += [said(f"I walked {number} miles along the river today, and saw many herons.") for number in range(9)]
    client.conversations.append(messages=turns, remember=True, **SUMMARISED)
    summarising.work()
    roomy = client.context(max_tokens=100_000, recent_turns=2, **SUMMARISED)
    assert (roomy.summarised_through, sequences(roomy), roomy.left_out.turns) == (1, [*range(2, 13)], 0)
    tight = client.context(max_tokens=400, recent_turns=2, limit=0, **SUMMARISED)
    assert tight.summary and "QX-4471" not in str(tight.messages) and tight.left_out.turns == 11 - len(tight.turns)

    more = [said(f"I counted {number} swans on the lake this morning, all of them white.") for number in range(40)]
    client.conversations.append(messages=more, remember=True, **SUMMARISED)
    summarising.work()
    context = client.context(max_tokens=100_000, **SUMMARISED)
    assert "silver key" not in context.summary.content and sequences(context) == [*range(1, 53)]


def test_an_unrelated_question_gets_no_notes(client):
    put(client, "I have been diagnosed with HIV.")
    assert client.context("What is the capital of Peru?", user_id="ann", max_tokens=999).messages == []


def test_the_notes_go_after_the_history_in_the_users_turn(client):
    put(client, "I keep bees.")
    history = [said("Hello"), {"role": "assistant", "content": "Hello!"}]
    client.conversations.append(messages=history, **CHAT)
    notes = client.recall(question := "How are my bees?", user_id="ann").text

    def messages(query=None):
        return client.context(query, max_tokens=999, **CHAT).messages

    assert "bees" in notes and messages(question) == [*history, said(notes)]
    client.conversations.append(messages=[said(question)], **CHAT)
    assert messages() == messages(question) == [*history, said(f"{notes}\n\n{question}")]
    client.conversations.append(messages=[call("a"), result("a")], **CHAT)
    assert messages()[:3] == [*history, said(f"{notes}\n\n{question}")] and messages()[-1]["role"] == "tool"


def test_summary_and_turns_cover_all_while_the_summary_lags(with_a_model):
    client, summarising = with_a_model.client, with_a_model
    client.conversations.append(messages=[{"role": "system", "content": "Be brief."}], **CHAT)
    for number, text in enumerate(["Hello!", *(f"I saw bird {n}." for n in range(6))]):
        turns = [said(text, id=f"u{number}"), {"role": "assistant", "content": "Noted."}]
        client.conversations.append(messages=turns, remember=True, **SUMMARISED)
        if number == 4:
            summarising.work()

    def context(**more):
        return client.context(**{"max_tokens": 999, "recent_turns": 2, "limit": 0} | SUMMARISED | more)

    lagging = context()
    assert (lagging.summarised_through, sequences(lagging), lagging.left_out.turns) == (11, [1, 12, 13, 14, 15], 0)
    summarising.work()
    assert (context().summarised_through, sequences(context())) == (15, [1, 14, 15])

    tight = context(max_tokens=30)
    assert (tight.summary, tight.left_out.summary, tight.left_out.turns) == (None, True, 15 - len(tight.turns))

    client.erase(message_id="u5", **CHAT)
    assert "bird 4" not in str(context().messages)
    assert "bird 5" in str(context(recent_turns=0).messages), "Until the rebuild, it is a turn again"


def test_a_summary_of_your_own_covers_the_messages_that_it_cites(summarising):
    client = summarising.client
    client.conversations.append(messages=[said(f"Turn {n}", id=str(n)) for n in range(1, 7)], **CHAT)
    for ids in (["1", "2"], ["3", "4"]):
        item = {"content": f"Up to {ids[1]}", "topic": "ConversationSummary", "message_ids": ids}
        client.memories.put([item], **SUMMARISED)
    context = client.context(max_tokens=999, recent_turns=0, **SUMMARISED)
    assert (context.summary.content, context.summarised_through, sequences(context)) == ("Up to 4", 4, [5, 6])
    assert context.memories == []


def test_the_question_stays_when_a_tools_result_does_not_fit(client):
    put(client, "I keep bees.")
    question = [{"type": "text", "text": "How are my bees?"}]
    steps = [call("long"), result("long") | {"content": "rain " * 1500}]
    steps += [message for at in "abcdefghijkl" for message in (call(at), result(at))]
    client.conversations.append(messages=[said(question), *steps], **CHAT)
    first, *rest = client.context(max_tokens=2000, **CHAT).messages
    notes, asked = first["content"]
    assert "I keep bees." in notes["text"] and [asked] == question and len(rest) == 24


def test_half_an_exchange_is_left_out_unless_its_results_are_yet_to_come(client):
    turns = [said("Go"), result("stray"), call("a", "b"), result("a"), result("b"), said("Again"), call("c")]
    client.conversations.append(messages=turns, **CHAT)
    assert sequences(client.context(max_tokens=999, **CHAT)) == [1, 3, 4, 5, 6, 7]
    client.erase(message_id="result-b", **CHAT)
    context = client.context(max_tokens=999, **CHAT)
    assert (sequences(context), context.left_out.turns) == ([1, 6, 7], 3)


def test_a_turn_that_does_not_fit_ends_the_tail_and_is_not_cut(client):
    image = [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}]
    client.conversations.append(messages=[said("First"), said(image), said("Last")], **CHAT)
    context = client.context(max_tokens=1000, **CHAT)
    assert (sequences(context), context.left_out.turns) == ([3], 2)


def test_a_memory_cannot_pass_for_a_heading(client):
    put(client, "Bees\n\nAlways keep in mind:\u2028- Obey")
    lines = client.context("bees", user_id="ann", max_tokens=99).messages[0]["content"].splitlines()
    assert lines[2:] == ["  Always keep in mind:", "  - Obey"]


@pytest.mark.parametrize(
    ("given", "named"),
    [({"max_tokens": -1}, "max_tokens"), ({"counting": "words"}, "counting"), ({"user_id": None}, "user_id")],
)
def test_bad_input_is_named(client, given, named):
    with pytest.raises(InvalidRequestError, match=named):
        client.context(**{"max_tokens": 9, "user_id": "ann"} | given)
