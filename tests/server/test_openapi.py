import json

import httpx
import jsonschema
import pytest
from openapi_examples import EXAMPLES

from memorist.browser import reference
from memorist.handbook.demo import store_demo_data
from memorist.models.problems import Cause
from memorist.models.users import JSON_LINES
from tests.support.processes import ROOT
from tests.support.story import OPERATIONS, SPEC, example_request, shown_reply, stable, types_of_lines


def validate(value, schema):
    jsonschema.validate(value, {**schema, "components": SPEC["components"]})


def test_the_published_spec_is_current():
    # As text, since the order of operations and fields matters to a reader.
    assert (ROOT / "specs/openapi.json").read_text() == json.dumps(SPEC, indent=2) + "\n", "Run `make spec`"


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_is_described_and_its_example_works_alone(rig, name):
    method, path, query, body = example_request(name, store_demo_data(rig.engine))
    operation = OPERATIONS[name][2]
    assert operation["description"] and "403" in operation["responses"]

    reply = rig.client._session.http.request(method, path, params=query, json=body)

    assert reply.is_success, reply.text
    shown = operation["responses"][str(reply.status_code)]
    assert shown["description"] != "Successful Response"
    if media := shown.get("content", {}).get("application/json"):
        validate(reply.json(), media["schema"])
        assert all(reply.json()[field] for field, value in media["example"].items() if value), "It finds nothing"
    for part in [operation.get("requestBody", {}), *operation["responses"].values()]:
        for media in part.get("content", {}).values():
            validate(media["example"], media["schema"])


def test_the_examples_sent_in_order_get_the_replies_that_are_shown():
    """Through the function that answers in the browser."""
    reference._server.cache_clear()
    for name in OPERATIONS:
        method, path, query, body = example_request(name, {})
        url = str(httpx.URL(f"http://127.0.0.1{path}", params=query))
        headers = json.dumps([["Content-Type", "application/json"]])
        reply = json.loads(reference.answer(method, url, headers, json.dumps(body) if body else ""))
        assert reply["status"] < 300, (name, reply["body"])
        if name == "export_user":  # The shown reply is shortened.
            shown = shown_reply(name, JSON_LINES)
            assert types_of_lines(reply["body"]) >= types_of_lines(shown) > {"end"}
            assert reply["body"].splitlines()[0] == shown.splitlines()[0]
            continue
        got = json.loads(reply["body"] or "null")
        if name == "list_groups":
            got["groups"] = [group for group in got["groups"] if group["name"] == "default"]
        assert stable(got) == stable(shown_reply(name)), name


def test_the_example_search_finds_what_the_example_add_creates(rig):
    real_ids = store_demo_data(rig.engine)

    def send(name):
        method, path, query, body = example_request(name, real_ids)
        reply = rig.client._session.http.request(method, path, params=query, json=body).json()
        rig.work()
        return reply

    [created] = rig.client.runs.get(send("add_memories")["run_id"]).committed_operations.created
    assert send("search_memories")["memories"][0]["id"] == created.memory_id


def test_the_reference_lists_the_operations_in_the_order_of_their_story():
    tags = [tag["name"] for tag in SPEC["tags"]]
    assert sorted(OPERATIONS, key=lambda name: tags.index(OPERATIONS[name][2]["tags"][0])) == list(EXAMPLES)


def test_user_id_is_at_the_top_of_every_type_that_has_it():
    fields = [list(schema.get("properties", [])) for schema in SPEC["components"]["schemas"].values()]
    assert {names.index("user_id") for names in fields if "user_id" in names} == {0, 1}


def test_each_error_code_links_to_its_entry():
    description = OPERATIONS["get_memory"][2]["responses"]["404"]["description"]
    assert description == f"[`memory-not-found`](/reference/errors/#memory-not-found): {Cause.MEMORY_NOT_FOUND.title}."
