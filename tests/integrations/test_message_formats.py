"""The log takes each framework's own messages, learns from them, and gives them back."""

import json

import pytest
from langchain_core.load import dumpd
from langchain_core.messages import convert_to_messages, messages_from_dict, messages_to_dict
from pydantic import BaseModel
from pydantic_ai.messages import ModelMessagesTypeAdapter

from memorist import InvalidRequestError
from tests.support.engines import Rig
from tests.support.helpers import contents, file_bytes, said
from tests.support.message_formats import ANSWER, ASKED, CALLS, RESULT, THOUGHT, TURNS

pytestmark = pytest.mark.usefixtures("either_database")

ANN = {"user_id": "ann"}
each_format = pytest.mark.parametrize("name", TURNS)


def originals(client, conversation_id="chat"):
    return [each.original for each in client.conversations.messages(conversation_id, originals=True, **ANN)]


@each_format
def test_only_the_users_words_are_learnt_and_everything_said_is_searchable(rig, name):
    rig.client.conversations.append("chat", TURNS[name], remember=True, **ANN)
    rig.client.memories.add(TURNS[name], user_id="bob")
    rig.work()
    for user_id in ("ann", "bob"):
        assert contents(rig.client.memories.iterate(user_id=user_id)) == [ASKED]
    for query in (ASKED, RESULT, ANSWER):
        assert query in rig.client.conversations.search(query, **ANN)[0].model_dump_json()
    recalled = rig.client.recall("What did you tell me about the hive and zeppelins?", min_similarity=0, **ANN).text
    assert ANSWER in recalled and not any(each in recalled for each in (THOUGHT, RESULT, "secret instruction"))


@each_format
def test_history_comes_back_as_it_was_given_also_from_a_copy(rig, name):
    saved = rig.client.conversations.append("chat", TURNS[name], **ANN).messages
    rig.client.conversations.append("copy", saved, **ANN)
    assert (back := originals(rig.client)) == originals(rig.client, "copy")
    if name == "langchain":
        assert messages_from_dict([{"type": each["type"], "data": each} for each in back]) == TURNS[name]
    elif name == "pydantic-ai":
        assert ModelMessagesTypeAdapter.validate_python(back) == TURNS[name]
        assert saved[0].created_at == TURNS[name][0].parts[1].timestamp
    else:
        given = [each.model_dump(exclude_unset=True) if isinstance(each, BaseModel) else each for each in TURNS[name]]
        assert back == [each if "parts" in each or "type" in each else {"content": None} | each for each in given]


@each_format
def test_a_context_of_any_size_never_parts_a_call_from_its_result(rig, name):
    rig.client.conversations.append("chat", TURNS[name], **ANN)
    sizes = set()
    for budget in range(0, 3200, 20):
        context = rig.client.context(max_tokens=budget, conversation_id="chat", limit=0, **ANN)
        shown = json.dumps(context.messages)
        assert context.tokens <= budget and len({shown.count(each) for each in CALLS}) == 1
        assert (CALLS[0] in shown, RESULT in shown) in [(False, False), (True, True)], budget
        if name not in ("chat", "langchain"):
            assert (THOUGHT in shown) == (RESULT in shown)
        sizes.add(len(context.turns))
    assert max(sizes) == len(TURNS[name]) and len(sizes) > 2
    if name in ("responses", "ai-sdk"):
        assert context.messages == originals(rig.client)
    if name in ("anthropic", "langchain"):
        assert "usage" not in shown and len(convert_to_messages(context.messages)) >= len(TURNS[name])


@pytest.mark.parametrize("name", sorted(set(TURNS) - {"ai-sdk-ui"}))
@pytest.mark.parametrize("lost", ["calls", "results"])
def test_half_an_exchange_is_left_out_of_a_context(rig, name, lost):
    saved = rig.client.conversations.append("whole", TURNS[name], **ANN).messages
    is_result = [RESULT in each.model_dump_json() for each in saved]
    is_call = [
        CALLS[0][:-1] in each.model_dump_json() and not result for each, result in zip(saved, is_result, strict=True)
    ]
    kept = [each for each, is_lost in zip(saved, is_call if lost == "calls" else is_result, strict=True) if not is_lost]
    rig.client.conversations.append("chat", [*kept[:-1], said("Are you there?"), kept[-1]], **ANN)
    shown = json.dumps(rig.client.context(max_tokens=5000, conversation_id="chat", limit=0, **ANN).messages)
    assert ASKED in shown and ANSWER in shown and CALLS[0] not in shown


@pytest.mark.parametrize("serialise", [messages_to_dict, lambda given: list(map(dumpd, given))])
def test_langchains_serialised_forms_are_read_alike(rig, serialise):
    saved = [
        [(each.id, each.to_openai()) for each in rig.client.conversations.append(chat, given, **ANN).messages]
        for chat, given in (("objects", TURNS["langchain"]), ("dicts", serialise(TURNS["langchain"])))
    ]
    assert saved[0] == saved[1]


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"type": "text", "text": "A part, not a message."}, "role: Field required"),
        ({"role": "user", "contnet": "Hi"}, "contnet: Unknown field"),
        ({"type": "message", "role": "user"}, "openai-responses, but lacks the field 'content'"),
        ({"type": "ai", "content": "", "tool_calls": [1]}, "langchain, but has a field of the wrong type"),
        ({"type": "constructor", "id": ["RemoveMessage"], "kwargs": {}}, "RemoveMessage has no counterpart"),
        ({"kind": "request", "parts": None}, "pydantic-ai"),
        ({"role": "user", "parts": "Hi!", "id": 7}, "id"),
    ],
)
def test_a_broken_message_is_refused_with_its_cause(rig, given, named):
    with pytest.raises(InvalidRequestError, match=named):
        rig.client.conversations.append("chat", [given], **ANN)


@pytest.mark.parametrize("name", ["openai-responses", "ai-sdk-ui", "langchain", "pydantic-ai", "unknown"])
@pytest.mark.parametrize(
    "fields", [{}, {"type": "function_call"}, {"type": "whole item"}, {"type": []}, {"content": [1]}]
)
def test_an_envelope_that_does_not_fit_its_message_breaks_no_read(rig, name, fields):
    rig.client.conversations.append("chat", [said("Hello", envelope={"format": name, "fields": fields})], **ANN)
    assert originals(rig.client) and rig.client.context(max_tokens=500, conversation_id="chat", **ANN).turns


def test_a_large_tool_result_in_a_part_is_still_accepted(rig):
    part = {"type": "tool-result", "toolCallId": "1", "output": {"type": "text", "value": "word " * 100_000}}
    [saved] = rig.client.conversations.append("chat", [{"role": "tool", "content": [part]}], **ANN).messages
    assert saved.content == [part]


def test_secrets_are_masked_in_every_format_and_erasure_leaves_nothing(tmp_path):
    asks = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "What is your password?"}],
    }
    replies = [
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Tr0ub4dor&3"}]},
        {"role": "user", "content": "Tr0ub4dor&3", "parts": [{"type": "text", "text": "Tr0ub4dor&3"}]},
        {"type": "human", "content": "Tr0ub4dor&3", "additional_kwargs": {"password": "Tr0ub4dor&3", "n": "zebra"}},
        {"kind": "request", "parts": [{"part_kind": "user-prompt", "content": ["Tr0ub4dor&3"]}]},
    ]
    with Rig(tmp_path / "db", embeds=False, masking="everywhere") as rig:
        for number, reply in enumerate(replies):
            rig.client.conversations.append(str(number), [asks, reply], remember=True, **ANN)
            assert "[redacted password]" in str(originals(rig.client, str(number))[1])
        assert b"Tr0ub4dor" not in file_bytes(rig.path) and b"zebra" in file_bytes(rig.path)
        rig.client.erase(**ANN)
        assert b"zebra" not in file_bytes(rig.path)
