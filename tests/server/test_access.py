import httpx
import pytest
from openapi_document import document

from memorist.testing import MockServer

ROUTES = [(method, path) for path, methods in document()["paths"].items() for method in methods if path != "/health"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 204),
        ({"Authorization": "Bearer anything"}, 204),
        ({"Host": "localhost:8420", "Origin": "http://localhost:8420"}, 204),
        ({"Host": "[::1]:8420"}, 204),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"X-Forwarded-For": "127.0.0.1"}, 403),
        ({"Forwarded": "for=127.0.0.1"}, 403),
    ],
)
def test_without_a_key_only_local_callers_get_in(live, headers, status):
    assert httpx.get(f"{live.url}/v1/auth/verify", headers=headers).status_code == status


@pytest.mark.parametrize("header", [None, "Bearer ", "Bearer wrong", "Basic secret", "secret", b"Bearer \xe9"])
def test_with_a_key_every_route_demands_it_before_reading_the_body(header):
    with MockServer(api_key="secret"), httpx.Client(base_url="http://127.0.0.1:8420") as http:
        for method, path in ROUTES:
            reply = http.request(method, path, content=b"{", headers={"Authorization": header} if header else {})
            assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert http.get("/health").json()["status"] == "healthy"


def test_with_a_key_a_proxy_may_forward():
    headers = {"Authorization": "Bearer secret", "Host": "memory.example", "X-Forwarded-Proto": "https"}
    with MockServer(api_key="secret"):
        assert httpx.get("http://127.0.0.1:8420/v1/auth/verify", headers=headers).status_code == 204
