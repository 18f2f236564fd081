"""The prompt benchmark, on small files in the shapes of its data sets."""

import json
from pathlib import Path

import pytest

from benchmarks import prompt_data, prompts
from memorist.evaluation import cases
from memorist.evaluation.errors import EvaluationError
from memorist.evaluation.evidence import ResolvedQuestion, resolve_in_file

HISTORIES = sorted(Path(prompts.__file__).with_name("histories").rglob("*.jsonl"))


def written(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def session(number, item, *texts):
    turns = [{"speaker": "ai_agent", "message": "Hello", "share_memory": False}]
    turns += [{"speaker": "user_agent", "message": text, "share_memory": True} for text in texts]
    return {"session_id": number, "date": "2025-06-01", "operation_details": {"item": item}, "conversation": turns}


@pytest.mark.parametrize("path", HISTORIES, ids=lambda path: path.stem)
def test_a_history_is_a_valid_file(path):
    assert any(isinstance(step, ResolvedQuestion) for step in resolve_in_file(cases.read(path.read_bytes())))


def test_memora_pairs_the_turn_that_added_a_taste_with_its_ending_and_can_be_measured_twice(client, tmp_path):
    sessions = [session(1, "opera", "I love opera music."), session(2, "jazz", "I prefer jazz music.", "It swings.")]
    question = {
        "question_id": "pref_music",
        "question": "What music do I like?",
        "question_date": "2025-06-01",
        "memory_evidence": {"genres": {"likes": [{"session_id": 2}]}, "specific_items": [{"session_id": 2}]},
        "forgetting_evidence": {"forgotten_items": [{"value": "opera", "session_id": 2}]},
    }
    questions = {"recommending": [question], "reasoning": [{"question_id": "activity_food_total"}]}
    path = written(tmp_path / "memora.jsonl", {"persona": "ann", "sessions": sessions, "questions": questions})
    outcome = prompts.measure_memora(client, path)
    [asked] = [result.question for result in outcome.results]
    assert [reference.message_id for reference in asked.references] == ["2:1", "2:2", "1:1", "2:1", "2:2"]
    assert outcome.figures[0] == ("Needed tastes, %", 100, 1)
    assert prompts.measure_memora(client, path) == outcome
    assert len(list(client.runs.iterate(user_id="memora-ann"))) == 2


def test_ikat_mixes_statements_with_impersonal_chats_and_asks_a_turn_before_it_is_logged(client, tmp_path):
    names = [f"{source}_{number}" for source in ("sharegpt", "ultrachat", "answer") for number in range(10)]
    chats = [[{"role": "assistant", "content": name}] * 5 for name in names]
    filler = written(tmp_path / "filler.jsonl", {"haystack_session_ids": names, "haystack_sessions": chats})
    turns = [{"utterance": "Hi", "response": "Hello", "ptkb_provenance": bearing} for bearing in ([], [2])]
    topics = written(tmp_path / "ikat.jsonl", {"number": "1", "ptkb": {"1": "I ski.", "2": "I row."}, "turns": turns})
    [file] = prompt_data.ikat(topics, filler)
    *earlier, first, question, second = [case for _, case in file.lines]
    texts = [message.text for conversation in earlier for message in conversation.messages]
    assert len(texts) == prompt_data.UNRELATED_MESSAGES + 2 and not any(text.startswith("answer") for text in texts)
    assert len({conversation.messages[0].created_at.date() for conversation in earlier}) == len(earlier)
    assert first.conversation_id == question.conversation_id == second.conversation_id
    assert [reference.message_id for reference in question.references] == ["statement-2:0"]
    assert list(prompt_data.ikat(topics, filler)) == [file]

    client.conversations.append("topic", first.messages, user_id=first.user_id)
    with pytest.raises(EvaluationError, match="cannot be loaded twice"):
        prompts.measure_ikat(client, topics, filler)


def test_a_share_counts_facts_and_not_questions(client, tmp_path):
    chat = {
        "user_id": "ann",
        "conversation_id": "a",
        "messages": [{"role": "user", "content": "I keep four beehives."}],
    }
    asks = {"user_id": "ann", "question": "How many beehives do I keep?"}
    path = written(tmp_path / "ann.jsonl", chat, asks | {"expected": "four"}, asks | {"expected": ["x", "y", "z"]})
    assert prompts.measure_histories(client, [path]).figures[0] == ("Needed facts, %", 25, 4)
