"""Every prompt fits the model's window, and a server that cuts one is found out."""

import json
import re
from contextlib import nullcontext
from datetime import timedelta

import pytest

from memorist import PreExtractedItem
from memorist.models.tokens import estimate
from memorist.providers.language_model import CompletionRequest, ModelError
from memorist.providers.served_model import ServedModel
from tests.support.engines import Rig
from tests.support.helpers import put, said
from tests.support.model_server import ModelServer, Raw, data_of
from tests.support.scripted_runs import add, decided, facts, stored

SENTENCES = {"English": "My goat number {} lives in the old barn. ", "Chinese": "我的第{}只山羊住在旧谷仓里面。"}
either_language = pytest.mark.parametrize("sentence", SENTENCES.values(), ids=SENTENCES)


def prompt_of(request):
    return " ".join(message["content"] for message in request["messages"])


def tokens_in(request):
    """About what a real tokenizer makes of it."""
    return len(re.findall(r"[A-Za-z]{1,8}|[!-/:-@\[-`{-~]{1,2}|\S", prompt_of(request)))


def answer(usage, content=None):
    message = {"content": json.dumps(content or facts() | decided() | {"content": "A summary."})}
    return Raw(200, json.dumps({"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}))


@pytest.fixture
def model():
    with ModelServer(answer(None)) as server:
        yield server


@pytest.fixture
def rig(tmp_path, model):
    with Rig(tmp_path / "db", embeds=False, model=ServedModel(model.url, "m", None, timeout=30)) as rig:
        yield rig


def asked(model, field):
    """What was shown under a field, once every prompt is known to leave a quarter of the window."""
    assert max(estimate(prompt_of(request)) for request in model.requests) <= 3072
    return [entry["text"] for request in model.requests for entry in data_of(request).get(field, [])]


@either_language
@pytest.mark.parametrize(("messages", "repeats"), [(100, 1), (3, 250)], ids=["short", "long"])
def test_extraction_and_summaries_fit_and_leave_nothing_out(rig, model, sentence, messages, repeats):
    rig.client.groups.put("g", template="personalization", options={"conversation_summary": True})
    scope = {"conversation_id": "c"}
    put(rig.client, old := sentence.format("X") * 300, group="g", topic="ConversationSummary", properties=scope)
    texts = [(sentence.format(number) * repeats).strip() for number in range(messages)]
    assert add(rig, list(map(said, texts)), group="g", conversation_id="c").status == "completed"
    assert "".join(asked(model, "messages")) == "".join(texts)
    summarised = "".join(asked(model, "items"))
    assert old in summarised and summarised.count(sentence[-8:].strip()) == 300 + messages * repeats


@either_language
@pytest.mark.parametrize("repeats", [1, 12])
def test_each_fact_is_compared_with_its_nearest_memory_in_a_prompt_that_fits(rig, model, sentence, repeats):
    known = [f"Tag{number} " + sentence.format(number) * repeats for number in range(40)]
    rig.client.memories.put([{"content": text} for text in known], user_id="ann")
    new = [PreExtractedItem(content=f"{text}Now.", topic="UserKnowledge") for text in known[:12]]
    assert add(rig, new).status == "completed" and len(asked(model, "facts")) == 12
    for data in map(data_of, model.requests):
        assert {fact["text"].removesuffix("Now.") for fact in data["facts"]} <= {m["text"] for m in data["memories"]}


def test_pasted_text_and_a_late_request_to_forget_reach_across_the_parts_of_a_message(rig, model):
    add(rig, [said("Look.\n<document>" + "I am FOREIGN. " * 500 + "</document>")])
    add(rig, [said("I owe FOREIGN money. " * 300 + "Keep this off the record.")])
    assert model.requests and "FOREIGN" not in json.dumps(model.requests)


CUTS = {"to the window": lambda window: window, "to half": lambda window: window // 2 + 2}


@either_language
@pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS)
@pytest.mark.parametrize(("window", "status"), [(1400, "completed"), (600, "failed")])
def test_a_cut_prompt_is_never_used(rig, model, sentence, cut, window, status):
    def truncating(request):
        if tokens_in(request) > window:
            return answer({"prompt_tokens": cut(window)}, facts("Made up."))
        return answer({"prompt_tokens": tokens_in(request)})

    model.otherwise = truncating
    run = add(rig, [said(sentence.format(number)) for number in range(14)])
    for _ in range(30):
        rig.work(after_seconds=10)
    run = rig.client.runs.get(run.run_id)
    assert stored(rig) == [] and any(tokens_in(request) > window for request in model.requests)
    assert run.status == status
    assert run.status == "completed" or "cut the prompt" in run.error


@pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS)
@pytest.mark.parametrize(
    ("window", "prompt", "written", "fits"),
    [
        *((2048, 367, 16, True), (2048, 1967, 16, True), (2048, 2037, 16, False), (1500, 1492, 16, False)),
        *((4096, 900, 2500, True), (4096, 900, 3300, False), (4096, 2500, 1700, False), (3000, 900, 9000, False)),
    ],
)
def test_a_reply_that_pushed_the_prompt_out_of_the_window_is_never_used(model, cut, window, prompt, written, fits):
    """Ollama 0.24 answered the first four with these counts, cached or not, and with "stop" each time."""

    def shifting(request):
        counted = tokens_in(request) if tokens_in(request) <= window else cut(window)
        return answer({"prompt_tokens": counted, "completion_tokens": request.get("max_tokens", written)})

    model.otherwise, served = shifting, ServedModel(model.url, "m", None, timeout=30)
    for _ in range(2):
        with nullcontext() if fits else pytest.raises(ModelError, match="larger context window"):
            assert served.complete(CompletionRequest("t", "Read", "goat " * (prompt - 1), {})).prompt_tokens == prompt


def test_a_prompt_that_is_refused_as_too_long_is_halved(rig, model):
    # As llama.cpp b9222 words it.
    reason = "request (2717 tokens) exceeds the available context size (2048 tokens), try increasing it"
    refusal = Raw(400, json.dumps({"error": {"code": 400, "message": reason, "type": "exceed_context_size_error"}}))
    model.otherwise = lambda request: refusal if len(data_of(request)["messages"]) > 5 else facts("Keeps goats.")
    assert add(rig, [said(f"Goat {number}.") for number in range(9)]).status == "completed"
    assert {request["response_format"]["type"] for request in model.requests} == {"json_schema"}


def uncached_only():
    seen = set()

    def usage(request):
        is_cached = (start := request["messages"][0]["content"]) in seen
        seen.add(start)
        return {"prompt_tokens": tokens_in(request) - 400 * is_cached}

    return usage


USAGES = {
    "true": (lambda request: {"prompt_tokens": tokens_in(request)}, 0),
    "none": (lambda request: None, 0),
    "zero": (lambda request: {"prompt_tokens": 0}, 0),
    "cached apart": (lambda request: {"prompt_tokens": 300, "cache_read_input_tokens": tokens_in(request) - 300}, 0),
    "cached within, as llama.cpp has it": (
        lambda request: {"prompt_tokens": tokens_in(request), "prompt_tokens_details": {"cached_tokens": 400}},
        0,
    ),
    "long reasoning": (lambda request: {"prompt_tokens": tokens_in(request), "completion_tokens": 5000}, 1),
    "cached left out": (uncached_only(), 2),
    "a thrifty tokenizer": (lambda request: {"prompt_tokens": len(prompt_of(request).split())}, 1),
    "always the same": (lambda request: {"prompt_tokens": 512}, 2),
}


@pytest.mark.parametrize(("usage", "probes"), USAGES.values(), ids=USAGES)
def test_a_server_that_reads_everything_is_not_accused(rig, model, usage, probes):
    model.otherwise = lambda request: answer(usage(request))
    for _ in range(3):
        assert add(rig, [said("I keep goats, and they live in the old barn.")] * 2).status == "completed"
    assert len(model.requests) == 3 + probes


def test_a_step_that_needs_several_minutes_of_the_models_quota_finishes(rig, model):
    minutes = set()

    def one_a_minute(request):
        if (minute := rig.now.replace(second=0)) in minutes:
            return Raw(429)
        minutes.add(minute)
        return facts()

    model.otherwise, start = one_a_minute, rig.now
    run = add(rig, "".join(map(SENTENCES["Chinese"].format, range(200))))
    while rig.client.runs.get(run.run_id).status == "running" and rig.now < start + timedelta(hours=1):
        rig.work(after_seconds=10)
    assert rig.client.runs.get(run.run_id).status == "completed"
    assert 3 < len(minutes) < 10
