"""Request ids and traces."""

import re
import threading
import traceback
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from memorist import Memorist, NotFoundError, ServerError
from tests.support.helpers import put, remember
from tests.support.processes import running

TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736"


def test_every_kind_of_response_has_an_id_of_its_own(live):
    with httpx.Client(base_url=live.url) as http:
        replies = [
            *map(
                http.get, ("/health", "/metrics", "/console/", "/console", "/nowhere", "/v1/auth/verify", "/dakera/x")
            ),
            http.post("/v1/recall", content="{"),
            http.post("/v1/users/export", json={"user_id": "nobody"}),
            http.get("/v1/groups", headers={"Origin": "https://example.com"}),
        ]
    assert len({reply.headers["X-Request-Id"] for reply in replies}) == len(replies)


@pytest.mark.parametrize(
    ("given", "is_kept"), [("edge-1.a:b", True), ("two words", False), ("%s%d", False), ("x" * 129, False), ("", False)]
)
def test_a_callers_id_is_kept_only_if_it_is_plain(http, given, is_kept):
    got = http.get("/health", headers={"X-Request-Id": given}).headers["X-Request-Id"]
    assert got == given if is_kept else re.fullmatch("[0-9a-f]{32}", got)


def test_a_client_error_carries_the_id_that_the_log_has(live):
    with Memorist(live.url) as client, pytest.raises(NotFoundError) as caught:
        client.users.export("observed-nobody")
    assert f"[request {caught.value.request_id}] POST /v1/users/export answered 404" in live.output
    assert caught.value.request_id in "".join(traceback.format_exception(caught.value))
    assert "observed-nobody" not in live.output


def test_what_the_engine_logs_during_a_request_has_its_id(rig, caplog):
    rig.embedder.meanwhile = lambda: 1 / 0
    with pytest.raises(ServerError) as caught:
        put(rig.client, "Text")
    assert f"[request {caught.value.request_id}] The embedder failed" in caplog.text


@contextmanager
def collector():
    """An OTLP endpoint, and the bodies that were sent to it."""
    bodies = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", bodies
        server.shutdown()


def traced(tmp_path, **env):
    """Use a server, and return what its collector got, and the id of one request."""
    with collector() as (url, bodies):
        env |= {"OTEL_EXPORTER_OTLP_ENDPOINT": url}
        with running("serve", "--db", tmp_path / "db", env=env) as server, Memorist(server.url) as client:
            memory_id = remember(client, "I keep zebras.", user_id="zelda").committed_operations.created[0].memory_id
            client.memories.get(memory_id, user_id="zelda")
            httpx.post(f"{server.url}/v1/recall", json={"query": "zebras", "zebras": 1})
            httpx.get(f"{server.url}/zebras")
            headers = {"traceparent": f"00-{TRACE_ID}-00f067aa0ba902b7-01", "tracestate": "user=zelda"}
            reply = httpx.post(f"{server.url}/v1/recall", json={"query": "zebras", "user_id": "zelda"}, headers=headers)
    return bodies, reply.headers["X-Request-Id"]


def test_traces_cover_requests_and_runs_and_hold_no_text_or_user_id(tmp_path):
    bodies, request_id = traced(tmp_path, MEMORIST_TRACING="true")
    batches = [each for body in bodies for each in ExportTraceServiceRequest.FromString(body).resource_spans]
    spans = [span for batch in batches for scope in batch.scope_spans for span in scope.spans]
    assert {"GET /v1/memories/{id}", "run", "step ExtractFromString", "step Commit"} <= {span.name for span in spans}
    embed, recall = (span for span in spans if span.trace_id.hex() == TRACE_ID)
    assert (embed.name, recall.name, embed.parent_span_id) == ("embed", "POST /v1/recall", recall.span_id)
    assert request_id in str(recall.attributes) and "memorist" in str(batches[0].resource)
    assert not re.search(b"zebra|zelda", b"".join(bodies))


def test_the_standard_variables_alone_send_nothing(tmp_path):
    assert traced(tmp_path)[0] == []
