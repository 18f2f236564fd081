"""Runs whose language model fails, refuses or is slow."""

import json
import threading

import pytest

from memorist import ConflictError
from tests.support.helpers import put, topic
from tests.support.model_server import Raw
from tests.support.scripted_runs import add, decided, facts, stored

pytestmark = pytest.mark.usefixtures("either_database")


CUT_OFF = json.dumps({"choices": [{"message": {"content": '{"memories": []}'}, "finish_reason": "length"}]})


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        (Raw(503, "It quotes: private words"), "503"),
        (Raw(200, "<html>"), "format"),
        (Raw(200, '{"choices": []}'), "format"),
        (Raw(200, CUT_OFF), "cut off"),
        ("Sure! Here are the facts.", "not a JSON object"),
        ('{"memories": [{"content": "\\ud83d", "topic": "UserKnowledge"}]}', "not a JSON object"),
        ({}, "memories"),
        (facts(" "), "content"),
        (facts("a\x00b"), "content"),
        (facts("x", topic="Invented"), "topic"),
        (facts("x", messages=[9]), "message"),
    ],
)
def test_a_fault_is_retried_then_fails_the_run_which_can_be_retried(rig, model, caplog, fault, named):
    model.otherwise = fault
    run = add(rig, "private words")

    assert (run.status, run.outcome, len(model.requests), stored(rig)) == ("failed", None, 5, [])
    assert named in run.error
    assert "private words" not in caplog.text + run.error
    trace = rig.client.runs.trace(run.run_id)
    assert (trace.input["string"]["content"], [step.error for step in trace.steps]) == (
        ["private words"],
        [run.error] * 5,
    )

    model.otherwise = facts("Keeps bees.")
    assert rig.client.runs.retry(run.run_id).status == "running"
    rig.work()
    assert (stored(rig), rig.client.runs.get(run.run_id).error) == (["Keeps bees."], None)
    with pytest.raises(ConflictError, match="completed"):
        rig.client.runs.retry(run.run_id)


def test_a_timeout_is_retried(rig, model):
    model.script = [lambda request: threading.Event().wait(2.5) or "Too late", facts("Keeps bees.")]
    run = add(rig)
    assert (stored(rig), rig.client.runs.trace(run.run_id).steps[0].error) == (
        ["Keeps bees."],
        "The model server timed out",
    )


def test_retry_after_is_obeyed_and_a_paid_extraction_is_not_repeated(rig, model):
    put(rig.client, "Plays the oboe.")
    model.script = [facts("Keeps bees."), Raw(429, headers=(("Retry-After", "60"),)), decided(("create",))]
    run = add(rig)
    assert (run.status, len(model.requests)) == ("running", 2)
    rig.work(after_seconds=45)
    assert (stored(rig), len(model.requests)) == (["Plays the oboe.", "Keeps bees."], 3)


@pytest.mark.parametrize("headers", [(), (("retry-after-ms", "250"),), (("Retry-After", "soon"),)])
def test_a_quota_for_a_minute_is_outlasted(rig, model, headers):
    start = rig.now
    model.otherwise = lambda _: Raw(429, "", headers) if (rig.now - start).total_seconds() <= 62 else facts("Cellist.")
    receipt = rig.client.memories.add("I teach cello.", user_id="ann")
    for _ in range(90):
        rig.work(after_seconds=1)
    assert (rig.client.runs.get(receipt.run_id).status, stored(rig)) == ("completed", ["Cellist."])


def test_a_refusal_fails_the_run_at_once_and_the_trace_says_why(rig, model, caplog):
    model.otherwise = Raw(200, json.dumps({"choices": [{"message": {"refusal": "No advice on locks."}}]}))
    run = add(rig)
    assert (run.status, len(model.requests), "refused" in run.error) == ("failed", 1, True)
    assert rig.client.runs.trace(run.run_id).steps[0].model_calls[0].reply == "No advice on locks."
    assert "locks" not in caplog.text + run.error


def test_a_server_without_schemas_is_asked_plainly_from_then_on(rig, model):
    fenced = f"<think>{{hmm}}</think>```json\n{json.dumps(facts('Keeps bees.'))}\n```"
    model.otherwise = lambda request: Raw(400, "Unknown: response_format") if "response_format" in request else fenced
    add(rig)
    add(rig, user_id="bob")
    formats = [request.get("response_format", {}).get("type") for request in model.requests]
    assert (formats, stored(rig)) == (["json_schema", "json_object", None, None], ["Keeps bees."])


def test_a_failed_run_guards_its_topic_until_it_is_discarded(rig, model):
    rig.client.groups.put("g", topics=[topic("Health")])
    model.otherwise = Raw(500)
    run = add(rig, group="g")
    with pytest.raises(ConflictError, match="'Health'"):
        rig.client.groups.put("g", topics=[topic("Health", user=False)])

    assert rig.client.runs.discard(run.run_id).status == "discarded"
    rig.client.groups.put("g", topics=[topic("Health", user=False)])
    with pytest.raises(ConflictError, match="discarded"):
        rig.client.runs.retry(run.run_id)


def test_an_unrelated_refusal_does_not_turn_schemas_off(rig, model):
    model.script, model.otherwise = [Raw(400, "Hiccup")], facts()
    add(rig)
    add(rig)
    assert model.requests[-1]["response_format"]["type"] == "json_schema"
