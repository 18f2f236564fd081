import json

import httpx
import pytest

from memorist.models import limits
from memorist.models.problems import Cause
from memorist.server.app import create_app
from memorist.server.inline import InlineTransport

ADD, PUT, SEARCH, LIST = (f"/v1/memories{tail}" for tail in ("", "/put", "/search", "/list"))
APPEND, REPLAY = "/v1/conversations/append", "/v1/conversations/replay"
TEXT = {"string": {"content": ["I keep bees."]}}
JSON = {"Content-Type": "application/json"}


def add(given=TEXT, **fields):
    return ADD, {"input": given, "user_id": "ann", **fields}


def put(**fields):
    return PUT, {"items": [{"content": "Fine"}, {"content": "x", **fields}], "user_id": "ann"}


def append(**fields):
    return APPEND, {"conversation_id": "c", "user_id": "ann", "messages": [{"role": "user", "content": "x", **fields}]}


def search(**fields):
    return SEARCH, {"query": "x", "user_id": "ann", **fields}


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


CASES = [
    (ADD, b'{"input": ', "malformed-json", "column 11"),
    (ADD, b'{"input": NaN}', "malformed-json", "body.input"),
    (ADD, b'{"input": 1e999}', "malformed-json", "finite"),
    (ADD, b'{"input": ' + b"9" * 5000 + b"}", "malformed-json", "digits"),
    (ADD, b'{"user_id": "\xff"}', "invalid-text", "UTF-8"),
    (ADD, b"[" * 100_000, "too-large", "nested"),
    (ADD, b"", "invalid-request", "body"),
    (ADD, b"[]", "invalid-request", "body"),
    (ADD, b" " * (limits.BODY_BYTES + 1), "too-large", "4,194,304"),
    (*add({"string": {"content": ["cut \ud83d"]}}), "invalid-text", "body.input.string.content[0]"),
    (*add(user_id="a\x00b"), "invalid-text", "NUL"),
    (*add(user_id=None), "missing-scope", "user_id"),
    (*add(user_id=""), "invalid-id", "user_id"),
    (*add(user_id="é" * 257), "invalid-id", "514"),
    (*add(user_id=7), "invalid-request", "user_id"),
    (*add(userid="ann"), "invalid-request", "userid"),
    (*add(group="Default"), "unknown-group", "Default"),
    (*add(root="save"), "no-entry-step", "save"),
    (*add(properties={"team": "a"}), "unknown-property", "team"),
    (*add(conversation_id="a", properties={"conversation_id": "b"}), "conflicting-fields", "conversation_id"),
    (*add({}), "one-input-type", "none"),
    (*add({**TEXT, "pre_extracted": {"items": [{"content": "x", "topic": "y"}]}}), "one-input-type", "string and"),
    (*add({"string": {"content": []}}), "empty-content", "content"),
    (*add({"string": {"content": ["Fine.", " "]}}), "empty-content", "content[1]"),
    (*add({"string": {"content": "bare"}}), "invalid-request", "list"),
    (*add({"conversation": {"messages": []}}), "invalid-request", "messages"),
    (*add({"pre_extracted": {"items": [{"content": "x", "topic": "Nope"}]}}), "unknown-topic", "Nope"),
    (*put(topic="Nope"), "unknown-topic", "UserKnowledge"),
    (*put(content="x" * (limits.TEXT_BYTES + 1)), "too-large", "262,144"),
    (*put(metadata={"k": "x" * limits.METADATA_BYTES}), "too-large", "metadata"),
    (*put(metadata=nested(40)), "too-large", "nested"),
    (*put(metadata={"\udc00": 1}), "invalid-text", "key"),
    (*put(importance=1.1), "invalid-request", "importance"),
    (*put(expires_at="2030-01-01T00:00:00"), "invalid-request", "timezone"),
    (*put(expires_at=3600), "invalid-request", "RFC 3339"),
    (*put(event_time="0001-01-01T00:00:00+09:00"), "invalid-request", "years"),
    (*put(expected_version=2**70), "invalid-request", "expected_version"),
    (*append(role="robot"), "invalid-request", "role"),
    (*append(contnet="x"), "invalid-request", "contnet"),
    (*append(content=5), "invalid-request", "list of parts"),
    (*append(content=[{"type": "text"}]), "invalid-request", "Part 0"),
    (*append(content="x" * (limits.TEXT_BYTES + 1)), "too-large", "messages[0]"),
    (APPEND, {"conversation_id": "c", "messages": []}, "empty-content", "message"),
    (APPEND, {**append()[1], "group": "default"}, "conflicting-fields", "remember"),
    (REPLAY, {"conversation_id": "c", "after": 1, "last": 1}, "conflicting-fields", "only one"),
    (REPLAY, {"conversation_id": "c", "limit": 1001}, "invalid-request", "1000"),
    ("/v1/conversations/search", {"query": "x"}, "missing-scope", "user_id"),
    (*search(query=""), "invalid-request", "query"),
    (*search(retrieval_config={"retrieval_type": "psychic"}), "unknown-retrieval-type", "psychic"),
    (*search(retrieval_config={"retrieval_type": "bm25", "limit": 0}), "invalid-request", "limit"),
    (*search(retrieval_config={"retrieval_type": "bm25", "limit": 101}), "invalid-request", "100"),
    (LIST, {"user_id": "ann", "cursor": "junk"}, "invalid-cursor", "junk"),
    ("/v1/memories/", {}, "route-not-found", "/v1/memories/"),
    ("/v1/groups", {}, "method-not-allowed", "POST"),
]


@pytest.mark.parametrize(("path", "body", "code", "named"), CASES, ids=[f"{case[2]} {case[3]}" for case in CASES])
def test_bad_input_is_named_and_stores_nothing(http, path, body, code, named):
    reply = http.post(path, content=body if isinstance(body, bytes) else json.dumps(body), headers=JSON)

    problem = reply.json()
    assert (problem["code"], reply.headers["content-type"]) == (code, "application/problem+json")
    assert 400 <= reply.status_code == problem["status"] < 500
    assert named in problem["detail"]
    assert len(reply.content) < 2000
    assert not any(http.post("/v1/erasures", json={"user_id": "ann"}).json().values())


def test_a_body_must_be_declared_as_json(http):
    assert http.post(ADD, content=json.dumps(add()[1]), headers={"Content-Type": "text/plain"}).status_code == 415


def test_a_byte_order_mark_is_no_fault(http):
    assert http.post(ADD, content=b"\xef\xbb\xbf" + json.dumps(add()[1]).encode(), headers=JSON).status_code == 200


@pytest.mark.parametrize("user_id", ["%ff", "a%00"])
def test_broken_text_in_a_query_is_refused(http, user_id):
    reply = http.get(f"/v1/memories/00000000-0000-0000-0000-000000000000?user_id={user_id}")
    assert reply.json()["code"] == "invalid-text"


def test_a_chunked_body_is_held_to_the_limit(live):
    chunks = (b" " * 65_536 for _ in range(limits.BODY_BYTES // 65_536 + 1))
    assert httpx.post(live.url + ADD, content=chunks, headers=JSON).status_code == 413


def test_text_at_the_limit_is_stored_whole(client):
    text = "é" * (limits.TEXT_BYTES // 2)
    assert client.memories.put([{"content": text}], user_id="ann")[0].content == text


def test_a_fault_of_the_server_is_a_500_that_logs_no_text(http, monkeypatch, caplog):
    def fail(text):
        raise KeyError(text)

    monkeypatch.setattr("memorist.search.encoding.document_terms", fail)
    reply = http.post(PUT, json={"items": [{"content": "private words"}], "user_id": "ann"})
    assert (reply.status_code, reply.json()["code"]) == (500, "internal")
    assert "KeyError" in caplog.text
    assert "private words" not in caplog.text + reply.text


def test_an_errors_type_leads_to_its_entry(http):
    page = http.get(http.get("/nowhere").json()["type"]).text
    assert all(f'id="{cause.code}"' in page for cause in Cause)


@pytest.mark.parametrize(
    ("prefix", "kept"),
    [("/memory", "/memory"), ("/api/v2.1/", "/api/v2.1"), ("/", ""), ("//example.com", ""), ("/.//a", ""), ("a:b", "")],
)
def test_an_errors_link_keeps_the_path_prefix_of_a_proxy(rig, prefix, kept):
    transport = InlineTransport(create_app(rig.engine, None))
    with httpx.Client(transport=transport, base_url="http://localhost", headers={"X-Forwarded-Prefix": prefix}) as http:
        assert http.get("/nowhere").json()["type"] == f"{kept}/reference/errors/#route-not-found"
        assert http.put("/v1/recall").json()["type"] == f"{kept}/reference/errors/#method-not-allowed"
