import threading
from datetime import UTC, datetime, timedelta

import engram
import httpx
import pytest
import respx

from memorist import Memorist, ServerError
from memorist.testing import MockServer, ScriptedModel
from tests.support.helpers import contents, put


@pytest.mark.parametrize(
    "drive",
    [
        lambda server, run_id: server.finish_runs(),
        lambda server, run_id: server.advance(seconds=1),
        lambda server, run_id: Memorist().runs.wait(run_id),
        lambda server, run_id: engram.EngramClient(base_url="http://127.0.0.1:8420", api_key="x").runs.wait(run_id),
    ],
)
def test_a_run_moves_only_when_driven(client, memorist_server, drive):
    threads = threading.active_count()
    run = client.memories.add("I keep bees.", user_id="ann")
    assert client.runs.get(run.run_id).status == "running"
    assert client.memories.search("bees", user_id="ann") == []
    drive(memorist_server, run.run_id)
    assert contents(client.memories.search("bees", user_id="ann")) == ["I keep bees."]
    assert threading.active_count() <= threads


def test_the_clock_stands_still_until_it_is_moved():
    start = datetime(2030, 1, 1, tzinfo=UTC)
    with MockServer(now=start, embedder="none") as server:
        assert put(Memorist(), "One").created_at == start
        server.advance(days=2)
        assert put(Memorist(), "Two").created_at == server.now == start + timedelta(days=2)


def test_a_fault_can_be_kept_to_one_path_and_ended(client, memorist_server):
    memorist_server.fail(503, times=None, path="/v1/memories/search")
    put(client, "Stored")
    with pytest.raises(ServerError):
        client.memories.search("stored", user_id="ann")
    memorist_server.recover()
    assert client.memories.search("stored", user_id="ann")


def test_a_fault_before_the_commit_stores_nothing(client, memorist_server):
    memorist_server.fail(500, times=3)
    with pytest.raises(ServerError):
        put(client, "Lost")
    assert client.memories.list(user_id="ann").total == 0


def test_the_innermost_mock_answers(client):
    put(client, "Outer")
    with MockServer():
        assert client.memories.list(user_id="ann").total == 0
    assert client.memories.list(user_id="ann").total == 1


def test_other_addresses_and_other_mocks_are_left_alone(client, live):
    assert Memorist(live.url).health().status == "healthy"
    with respx.mock:
        respx.get("http://localhost:1/weather").respond(text="Rain")
        assert httpx.get("http://localhost:1/weather").text == "Rain"
        assert put(client, "Still mocked").version == 1


def test_it_stands_in_for_the_address_in_the_environment(monkeypatch):
    monkeypatch.setenv("MEMORIST_URL", "https://localhost:1/memory")
    with MockServer() as server:
        put(Memorist(), "Mocked")
    assert [request.url.path for request in server.requests] == ["/v1/memories/put"]


def test_a_scripted_model_answers_in_order_and_says_when_it_cannot(monkeypatch):
    monkeypatch.setenv("MEMORIST_LLM_URL", "http://127.0.0.1:1/v1")
    model = ScriptedModel().fails(429).fails("timeout").replies("{").extracts("Has a dog.")
    model.extracts("The dog is Rex.").decides("update", "Has a dog.", content="Has a dog, Rex.").writes("Unasked")
    with MockServer(model=model):
        client = Memorist()
        runs = [client.runs.wait(client.memories.add("Anything.", user_id="ann").run_id) for _ in range(4)]
        assert contents(client.memories.iterate(user_id="ann")) == ["Has a dog, Rex."]
    assert [run.error for run in runs] == [
        None,
        None,
        "The scripted model was asked to extract, not to summarise",
        "The scripted model was asked to extract, and has no reply left",
    ]
