import json
import random
import socket
import time
from contextlib import ExitStack
from secrets import token_hex

import httpx
import pytest

from memorist import Memorist, ServerError
from tests.support.disks import filled, small_disk
from tests.support.helpers import contents, put, topic
from tests.support.ledgers import eventually, failures, wait_for_writes, writing, written
from tests.support.model_server import ModelServer, Raw
from tests.support.postgres import Postgres
from tests.support.processes import run, running

# Loading the model would be most of each restart, and it has no part in what is on disk.
NO_MODEL = {"MEMORIST_EMBEDDER": "none"}


def test_kill_9_during_writes_loses_and_doubles_nothing(location, size):
    chance, kills = random.Random(9), size(2, 200)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with ExitStack() as last:
        with writing(f"http://127.0.0.1:{port}") as ledgers:
            for _ in range(kills):
                with running("serve", "--db", location, port=port, env=NO_MODEL) as server:
                    wait_for_writes(ledgers, 4)
                    time.sleep(chance.random() / 4)
                    server.process.kill()
            last.enter_context(running("serve", "--db", location, port=port, env=NO_MODEL))
        for ledger in ledgers:
            ledger.check()
    assert failures(ledgers).keys() == {"UnreachableError"}
    print(f"{kills} kills, {written(ledgers):,} acknowledged writes")


def test_servers_and_a_worker_share_postgresql_through_its_crashes(postgres, size):
    location, crashes = postgres.new_database(), size(1, 10)
    with ExitStack() as stack:
        one, other, worker = (
            stack.enter_context(running(role, "--db", location, env=NO_MODEL)) for role in ("serve", "serve", "worker")
        )
        with writing(one.url, other.url) as ledgers:
            for _ in range(crashes):
                wait_for_writes(ledgers, 20)
                postgres.crash()
                try:
                    with pytest.raises(ServerError, match="The database says"):
                        put(Memorist(one.url, max_retries=0), "Refused")
                    assert [httpx.get(f"{worker.url}/health/{name}").status_code for name in ("live", "ready")] == [
                        200,
                        503,
                    ]
                finally:
                    postgres.start()
            wait_for_writes(ledgers, 20)
        assert (
            failures(ledgers).keys() <= {"storage-unavailable"} and httpx.get(f"{worker.url}/health/ready").is_success
        )

        clients = [Memorist(server.url) for server in (one, other)]
        for writer, reader in (clients, clients[::-1]):
            put(writer, "I keep bees.")
            assert contents(reader.memories.search("bees", user_id="ann")) == ["I keep bees."]
            writer.erase(user_id="ann")
            assert reader.memories.search("bees", user_id="ann") == []

        steps = [{"id": "in", "type": "ExtractFromString", "next": ["wait"]}, {"id": "out", "type": "Commit"}]
        steps.append(
            {"id": "wait", "type": "Buffer", "config": {"count": 5, "seconds_since_first": 1}, "next": ["out"]}
        )
        clients[0].groups.put("shared", topics=[topic("Notes", user=False)], pipeline={"steps": steps})
        notes = [f"Note {number}." for number in range(22)]
        for number, note in enumerate(notes):
            clients[number % 2].memories.add(note, user_id=f"feeder-{number}", group="shared")
        eventually(
            lambda: {each.status for each in clients[0].runs.iterate(group="shared", all_users=True)} == {"completed"}
        )
        assert sorted(contents(clients[1].memories.iterate(group="shared"))) == sorted(notes)
        for ledger in ledgers:
            ledger.check()
        assert not any("hunter2" in each.output or "I own thing" in each.output for each in (one, other, worker))
    assert [each.process.returncode for each in (one, other, worker)] == [0] * 3
    print(f"{crashes} crashes of the database, {written(ledgers):,} acknowledged writes")


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_full_disk_is_a_clear_error_and_passes(kind):
    with ExitStack() as stack:
        disk = stack.enter_context(small_disk())
        location = disk / "db" if kind == "sqlite" else stack.enter_context(Postgres(inside=disk)).new_database()
        server = stack.enter_context(running("serve", "--db", location, env=NO_MODEL))
        client = Memorist(server.url, max_retries=0)
        with writing(server.url) as ledgers:
            wait_for_writes(ledgers, 10)
            with filled(disk):
                eventually(lambda: failures(ledgers))
                # Large, since a small one may fit in room that a file has already.
                with pytest.raises(ServerError, match=r"disk is full|No space left"):
                    client.memories.put([{"content": token_hex(2000)} for _ in range(1000)], user_id="ann")
                assert client.memories.count(user_id="ann") == 0
                eventually(lambda: httpx.get(f"{server.url}/health/ready").status_code == 503)
            eventually(lambda: httpx.get(f"{server.url}/health/ready").is_success)
            wait_for_writes(ledgers, 10)
        for ledger in ledgers:
            ledger.check()
    assert failures(ledgers).keys() == {"storage-unavailable"}


def test_an_embedder_that_fails_midway_stores_nothing_and_its_runs_go_on(tmp_path):
    def vectors(request):
        return Raw(
            200,
            json.dumps(
                {"data": [{"index": at, "embedding": [1, len(text)]} for at, text in enumerate(request["input"])]}
            ),
        )

    with ModelServer(vectors) as embedder:
        env = {"MEMORIST_EMBEDDER_URL": embedder.url, "MEMORIST_EMBEDDER_MODEL": "scripted"}
        with running("serve", "--db", tmp_path / "db", env=env) as server:
            client, texts = Memorist(server.url, max_retries=0), [f"I own thing {number}." for number in range(150)]
            embedder.script = [vectors, Raw(500)]
            with pytest.raises(ServerError, match="The embedder failed: The model server answered 500"):
                client.memories.put([{"content": text} for text in texts], user_id="ann")
            assert client.memories.count(user_id="ann") == 0
            embedder.script = [*[vectors] * 5, Raw(500)]
            assert client.runs.wait(client.memories.add(texts, user_id="ann").run_id).status == "completed"
            assert embedder.script == [] and sorted(contents(client.memories.iterate(user_id="ann"))) == sorted(texts)


def test_without_its_database_a_server_with_keys_is_live_has_metrics_and_tells_strangers_nothing(postgres):
    location = postgres.new_database()
    key = run("keys", "create", "--db", location).stdout.strip()
    with running("serve", "--db", location, env=NO_MODEL) as server:
        http = httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {key}", "Host": "memory.example"})
        assert "memorist_database_up 1" in http.get("/metrics").text
        postgres.crash()
        try:
            assert http.get("/health/live").is_success and "memorist_database_up 0" in http.get("/metrics").text
            for path in ("/metrics", "/v1/groups"):
                refused = http.get(path, headers={"Authorization": "Bearer guess"})
                assert refused.status_code == 503 and "127.0.0.1" not in refused.text
        finally:
            postgres.start()
