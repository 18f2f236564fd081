import json

import pytest

from memorist import Memorist, ServerError, SetupError
from tests.support.helpers import contents, put
from tests.support.model_server import ModelServer, Raw


def embeddings(request, extra=()):
    """One dimension for pets and one for the rest, in an order that the client must put right."""
    vectors = [[3.0 * any(word in text for word in ("dog", "puppy")), 1.0, *extra] for text in request["input"]]
    return Raw(200, json.dumps({"data": [{"index": at, "embedding": each} for at, each in enumerate(vectors)][::-1]}))


@pytest.fixture
def server(monkeypatch):
    with ModelServer(embeddings) as server:
        for name, value in {"URL": server.url, "MODEL": "tiny", "API_KEY": "secret"}.items():
            monkeypatch.setenv(f"MEMORIST_EMBEDDER_{name}", value)
        yield server


def test_texts_are_embedded_together_and_long_ones_to_their_end(server):
    texts = ["Trains. " * 300 + "And a puppy.", "Trains.", "Boats."]
    with Memorist.embedded(":memory:") as client:
        client.memories.put([{"content": text} for text in texts], user_id="ann")
        assert (len(server.requests), set(server.keys)) == (2, {"Bearer secret"})
        assert contents(client.memories.search("dog", user_id="ann", retrieval="vector", limit=1)) == texts[:1]


@pytest.mark.parametrize(
    "fault", [Raw(500), Raw(200, '{"data": []}'), Raw(200, "junk"), lambda request: embeddings(request, [1.0])]
)
def test_a_fault_stores_nothing(server, fault):
    with Memorist.embedded(":memory:") as client:
        server.otherwise = fault
        with pytest.raises(ServerError, match="embedder failed"):
            put(client, "Lost")
        assert client.memories.list(user_id="ann").total == 0


def test_a_server_that_cannot_be_used_stops_the_start(server, monkeypatch):
    server.otherwise = Raw(401)
    with pytest.raises(SetupError, match="check its key"):
        Memorist.embedded(":memory:")
    monkeypatch.delenv("MEMORIST_EMBEDDER_MODEL")
    with pytest.raises(SetupError, match="Set both"):
        Memorist.embedded(":memory:")
