import json
import re

import jsonschema
import pytest

from memorist.handbook.demo import store_demo_data
from memorist.server.openapi import document
from tests.support.processes import ROOT

SPEC = document()
OPERATIONS = {
    operation["operationId"]: (method, path, operation)
    for path, methods in SPEC["paths"].items()
    for method, operation in methods.items()
}


def validate(value, schema):
    jsonschema.validate(value, {**schema, "components": SPEC["components"]})


def test_the_published_spec_is_current():
    assert json.loads((ROOT / "specs/openapi.json").read_text()) == SPEC, "Run `make spec`"


@pytest.mark.parametrize(("method", "path", "operation"), OPERATIONS.values(), ids=OPERATIONS)
def test_an_operation_is_described_and_its_example_works(rig, method, path, operation):
    real_ids = store_demo_data(rig.engine)
    rig.work()
    assert operation["description"] and "403" in operation["responses"]
    given = {"path": {}, "query": {}}
    for parameter in operation.get("parameters", []):
        if example := parameter.get("examples", {}).get("default", {}).get("value"):
            given[parameter["in"]][parameter["name"]] = real_ids.get(example, example)
    body = operation.get("requestBody", {}).get("content", {}).get("application/json")
    sent = body and json.loads(re.sub("|".join(real_ids), lambda id: real_ids[id[0]], json.dumps(body["example"])))

    reply = rig.client._session.http.request(method, path.format(**given["path"]), params=given["query"], json=sent)

    assert reply.is_success, reply.text
    if shown := operation["responses"][str(reply.status_code)].get("content", {}).get("application/json"):
        validate(reply.json(), shown["schema"])
        assert reply.json().keys() == shown["example"].keys()
    for part in [operation.get("requestBody", {}), *operation["responses"].values()]:
        for media in part.get("content", {}).values():
            validate(media["example"], media["schema"])
