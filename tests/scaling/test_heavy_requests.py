"""Large tool calls, exports and erasures do only their own work, and leave room for other users."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx
import pytest

from memorist.engine import reembed, users
from memorist.engine.erasure import service as erasures
from memorist.server.app import create_app
from memorist.storage.database.locks import FairLock, Locks
from memorist.storage.database.sqlite import SQLite
from memorist.storage.queries import searchable, settings
from memorist.text.secrets import detection
from tests.support.engines import Rig
from tests.support.helpers import file_bytes, put, said

ANN = {"user_id": "ann"}
LOG = "Line 1234567 of the build log. " * 200


def result(text):
    return {"role": "tool", "tool_call_id": "1", "content": text}


def call(text):
    function = {"name": "write", "arguments": json.dumps({"text": text})}
    return {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": function}]}


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def embedded(rig, monkeypatch):
    texts, embed = [], rig.embedder.embed
    monkeypatch.setattr(rig.embedder, "embed", lambda given: texts.extend(given) or embed(given))
    return texts


@pytest.fixture
def long_scans(rig, monkeypatch):
    """Get, for each scan of a long text for secrets, the number of connections that were in use."""
    scans, scan = [], detection._by_itself

    def note(text, *asked):
        scans.extend([rig.engine.database._engine.pool.checkedout()] * (len(text) > len(LOG) / 2))
        return scan(text, *asked)

    monkeypatch.setattr(detection, "_by_itself", note)
    return scans


@pytest.mark.parametrize("message", [result, call, lambda text: {"role": "system", "content": text}])
def test_only_the_start_of_what_nobody_said_is_embedded_and_keywords_find_the_rest(rig, embedded, message):
    rig.client.conversations.append("c", [message(f"{LOG} A quokka."), message(LOG)], **ANN)
    assert 0 < sum(map(len, embedded)) < 400
    assert rig.client.conversations.search("quokka", **ANN)[0].sequence == 1

    first, embedded[:] = embedded[:1], []
    with rig.engine.database.write() as tx:
        searchable.drop_vectors(tx)
        settings.note_texts_without_vectors(tx)
    reembed.embed_missing(rig.engine.database, rig.engine.services.encoder)
    assert embedded == first


def test_all_that_was_said_is_embedded(rig, embedded):
    rig.client.conversations.append("c", [said(LOG[:900], name="Ann"), call(LOG) | {"content": LOG[:1000]}], **ANN)
    assert embedded[0] == f"Ann: {LOG[:900]}" and embedded[1].startswith(f"{LOG[:1000]}\nwrite")


@pytest.mark.parametrize("message", [result, call])
def test_a_long_message_is_scanned_once_and_with_no_connection_held(rig, long_scans, message):
    for sent in (message(LOG), said("I keep bees."), said("I sail.")):
        rig.client.conversations.append("c", [sent], remember=True, **ANN)
        rig.work()
    assert long_scans == [0]


def test_a_long_result_with_a_secret_is_scanned_once_before_and_once_after_masking(rig, long_scans):
    rig.client.conversations.append("c", [said("Read it."), result(f"{LOG} The PIN is 4821.")], **ANN)
    assert len(long_scans) == 2


@pytest.mark.parametrize("message", [result, call])
def test_a_secret_deep_in_a_long_message_is_masked_where_a_later_one_repeats_it(rig, message):
    rig.client.conversations.append("c", [message(f"{LOG} The PIN is 4821.")], **ANN)
    rig.client.conversations.append("c", [said("I keep 4821 bees.")], **ANN)
    assert "I keep [redacted PIN] bees." in rig.client.recall("How many bees do I keep?", **ANN).text


def test_erasures_that_queue_behind_a_rewrite_share_the_next(tmp_path, monkeypatch):
    rewrites, scrub, replies = [], SQLite.scrub, []

    def erase(number):
        rig.client.erase(user_id=f"u{number}")
        return f"secret{number}x".encode() in file_bytes(rig.path)

    def queue_the_others_first(database, compact):
        rewrites.extend([None] * compact)
        if not replies:
            with database.write():
                replies.extend(pool.submit(erase, number) for number in range(1, 20))
                wait_until(lambda: len(database._write_lock._turns) == 20)
        scrub(database, compact=compact)

    with Rig(tmp_path / "db", embeds=False) as rig, ThreadPoolExecutor(19) as pool:
        for number in range(20):
            put(rig.client, f"secret{number}x", user_id=f"u{number}")
        monkeypatch.setattr(SQLite, "scrub", queue_the_others_first)
        assert [erase(0), *(reply.result() for reply in replies)] == [False] * 20
    assert len(rewrites) == 2


def test_an_erasure_that_a_rewrite_has_covered_does_not_wait_for_later_ones(tmp_path, monkeypatch):
    rewrites, scrub, turns = [], SQLite.scrub, FairLock()

    def erase_more_meanwhile(database, compact):
        scrub(database, compact=compact)
        rewrites.append(None)
        with database.write() as tx:
            erasures.remind_to_scrub(tx, rig.engine.services)

    class QueueingLock:
        def __enter__(self):
            (turn := turns.hold()).__enter__()
            self.turn = turn

        def __exit__(self, *error):
            self.turn.__exit__(*error)

    with Rig(tmp_path / "db", embeds=False) as rig, ThreadPoolExecutor(3) as pool:
        for number in range(3):
            put(rig.client, f"secret{number}x", user_id=f"u{number}")
        monkeypatch.setattr(SQLite, "scrub", erase_more_meanwhile)
        monkeypatch.setitem(vars(rig.engine.services), "scrub_lock", QueueingLock())
        with turns.hold():
            replies = [pool.submit(rig.client.erase, user_id=f"u{number}") for number in range(3)]
            wait_until(lambda: len(turns._turns) == 4)
        assert [reply.result().memories for reply in replies] == [1, 1, 1]
        assert b"secret0x" not in (left := file_bytes(rig.path)) and b"secret2x" not in left
    assert len(rewrites) == 1


@pytest.mark.anyio
async def test_exports_take_turns_while_others_are_served(postgres, monkeypatch):
    started, go_on, export, replies = [], threading.Event(), users.export, []

    def slow_export(caller, services, request, file):
        with services.database.read():
            started.append(request)
            assert go_on.wait(30)
        export(caller, services, request, file)

    async def download():
        replies.append(await http.post("/v1/users/export", json=ANN))

    monkeypatch.setattr(users, "export", slow_export)
    with Rig(postgres.new_database(), embeds=False) as rig:
        put(rig.client, "I keep bees.")
        transport = httpx.ASGITransport(create_app(rig.engine, None))
        http = httpx.AsyncClient(transport=transport, base_url="http://localhost")
        async with http, anyio.create_task_group() as tasks:
            for _ in range(45):
                tasks.start_soon(download)
            await anyio.to_thread.run_sync(wait_until, lambda: started)
            recall = await http.post("/v1/recall", json={"query": "bees", **ANN})
            ready, running = await http.get("/health/ready"), len(started)
            go_on.set()
        assert (recall.status_code, ready.status_code, running) == (200, 200, 1)
        assert [reply.content for reply in replies] == [rig.client.users.export("ann")] * 45


def test_writers_that_wait_for_locks_leave_a_connection_for_reads(postgres):
    def write(number):
        with database.write(Locks.of_user(f"project-{number % 2}", str(number))) as tx:
            tx.exec_driver_sql("SELECT 1")

    with Rig(url := postgres.new_database(), embeds=False) as rig, Rig(url, embeds=False) as other:
        database = rig.engine.database
        with ThreadPoolExecutor(14) as pool, other.engine.database.write() as holder:
            holder.exec_driver_sql("SELECT 1")
            writes = [pool.submit(write, number) for number in range(14)]
            wait_until(lambda: database._engine.pool.checkedout() >= 9 and all(each.running() for each in writes))
            assert rig.client.memories.count(**ANN) == 0
            assert not any(each.done() for each in writes)
        assert [each.result() for each in writes] == [None] * 14


@pytest.mark.anyio
async def test_an_export_whose_client_has_gone_by_its_turn_is_not_made(rig, monkeypatch):
    exported, arriving = [], [{"type": "http.request", "body": json.dumps(ANN).encode()}]
    monkeypatch.setattr(users, "export", lambda *given: exported.append(given))

    async def receive():
        return arriving.pop() if arriving else {"type": "http.disconnect"}

    async def send(message):
        exported.append(message)

    request = {"method": "POST", "path": "/v1/users/export", "headers": [(b"content-type", b"application/json")]}
    await create_app(rig.engine, None)({"type": "http", "query_string": b"", **request}, receive, send)
    assert exported == arriving == []
