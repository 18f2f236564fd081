"""Dakera's own package, with only its URL changed."""

import json
import threading
from datetime import timedelta
from uuid import UUID

import dakera
import httpx
import jsonschema
import pytest
import uvicorn
from dakera import (
    BatchForgetRequest,
    BatchMemoryFilter,
    BatchRecallRequest,
    BatchStoreMemoryItem,
    BatchStoreMemoryRequest,
)
from dakera import exceptions as errors
from openapi_dakera import document

from memorist.server.access import Access
from memorist.server.app import create_app
from memorist.server.lifecycle import listen, url_of
from tests.support.helpers import contents, put
from tests.support.processes import ROOT

SPEC = document()


@pytest.fixture
def url(rig):
    server = uvicorn.Server(uvicorn.Config(create_app(rig.engine, Access("sesame")), log_config=None, lifespan="off"))
    with listen("127.0.0.1", 0, has_key=True) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"{url_of(listener)}/dakera"
        server.should_exit = True
        thread.join()


@pytest.fixture
def client(url):
    """Each reply is also checked against the spec."""

    def check(reply, **_):
        sent = reply.request.path_url.partition("?")[0].removeprefix("/dakera").split("/")
        for path, methods in SPEC["paths"].items():
            fits = len(path.split("/")) == len(sent) and all(
                a == b or "{" in a for a, b in zip(path.split("/"), sent, strict=True)
            )
            if fits and (operation := methods.get(reply.request.method.lower())):
                shown = operation["responses"]["200"] if reply.ok else SPEC["components"]["responses"]["Error"]
                jsonschema.validate(
                    reply.json(), shown["content"]["application/json"]["schema"] | {"components": SPEC["components"]}
                )

    with dakera.DakeraClient(url, api_key="sesame") as client:
        client._session.hooks["response"].append(check)
        yield client


@pytest.fixture
def http(url):
    with httpx.Client(base_url=url, headers={"X-API-Key": "sesame"}, trust_env=False) as http:
        yield http


def texts(memories):
    return [each["content"] for each in memories]


def test_the_published_spec_is_current():
    assert json.loads((ROOT / "specs/dakera.json").read_text()) == SPEC, "Run `make spec`"


def test_a_drivers_list_forget_store_and_list_of_a_large_snapshot(client):
    for turn in ("first", "second"):
        snapshot = json.dumps({"runs": [{"input": f"{turn} é" + " " * 2000}] * 100}, ensure_ascii=False)
        for old in client.agent_memories("chat-1"):
            assert client.forget("chat-1", old["id"]) == {"deleted_count": 1}
        client.store_memory("chat-1", snapshot, importance=1.0)
        assert len(snapshot) > 200_000 and texts(client.agent_memories("chat-1", limit=1)) == [snapshot]
    assert len(client.agent_memories("chat-1")) == 1


def test_a_write_is_verbatim_and_visible_and_a_repeat_is_another_memory(client, rig):
    assert client.agent_memories("ann") == client.recall("ann", "bees").memories == []
    fields = {
        "memory_type": "semantic",
        "importance": 0.9,
        "metadata": {"a": [1]},
        "tags": ["x"],
        "session_id": "label",
    }
    first, second = (client.store_memory("ann", " Hi! I keep bees? ", **fields) for _ in range(2))
    assert (
        first["id"].startswith("mem_")
        and first.items() >= fields.items()
        and first["created_at"] == rig.now.timestamp()
    )
    assert [each["id"] for each in client.agent_memories("ann")] == [second["id"], first["id"]]
    assert (
        client.get_memory("ann", first["id"])
        == client.get_memory(None, first["id"])
        == client.agent_memories("ann", offset=1)[0]
    )
    assert contents(rig.client.memories.search("insects", user_id="ann", group="dakera")) == [" Hi! I keep bees? "] * 2
    preview = client.agent_memories("ann", content_preview_chars=3)[0]
    assert (preview["content"], preview["content_len"], preview["content_truncated"]) == (" Hi", 18, True)


def test_agents_are_kept_apart(client):
    memory_id = client.store_memory("ann", "I keep bees.")["id"]
    assert client.recall("bob", "bees").memories == [] and client.forget("bob", memory_id) == {"deleted_count": 0}
    for call in (lambda: client.get_memory("bob", memory_id), lambda: client.update_memory("bob", memory_id, "Mine")):
        with pytest.raises(errors.NotFoundError):
            call()


def test_recall_ranks_filters_and_counts_and_search_changes_nothing(client, rig):
    client.store_memory("ann", "I keep bees.", tags=["hobby"], importance=0.9, event_time="2020-01-01T00:00:00Z")
    client.store_memory("ann", "I teach chemistry.", "semantic", tags=["job"], session_id="s")
    put(rig.client, "Written by Memorist's own call.", group="dakera", topic="Memories")
    assert contents(client.recall("ann", "insects", top_k=1).memories) == ["I keep bees."]
    for options, count in [
        ({"tags": ["hobby", "job"]}, 2),
        ({"memory_type": "episodic"}, 2),
        ({"memory_type": "semantic"}, 1),
        ({"min_importance": 0.9}, 1),
        ({"session_id": "s"}, 1),
        ({"routing": "bm25"}, 0),
    ]:
        assert len(client.search_memories("ann", "insects", **options)) == count, options
    assert [each["access_count"] for each in client.agent_memories("ann")] == [0, 0, 1]
    earlier = client.recall("ann", "anything", until="2021-01-01T00:00:00", rerank=True)
    assert contents(earlier.memories) == ["I keep bees."] and earlier.warnings == [
        "Memorist ignored the field 'rerank'"
    ]


def test_an_update_changes_what_it_names(client):
    memory = client.store_memory("ann", "I keep bees.", "working", metadata={"a": 1}, tags=["x"], session_id="s")
    changed = client.update_memory("ann", memory["id"], "I keep wasps.", metadata={"b": 2})
    assert changed == client.get_memory("ann", memory["id"]) and texts(
        client.search_memories("ann", "wasps", routing="bm25")
    )
    assert changed.items() >= {"metadata": {"b": 2}, "tags": ["x"], "memory_type": "working", "session_id": "s"}.items()
    client.update_importance("ann", [memory["id"]], 0)
    changed = client.update_memory("ann", memory["id"], memory_type="semantic", tags=[])
    assert (
        changed.items() >= {"content": "I keep wasps.", "importance": 0, "tags": [], "memory_type": "semantic"}.items()
    )


def test_memories_expire(client, rig):
    client.store_memory("ann", "Brief", ttl_seconds=60)
    client.store_memory("ann", "Longer", ttl_seconds=60, expires_at=int(rig.now.timestamp()) + 120)
    rig.now += timedelta(seconds=60)
    assert texts(client.agent_memories("ann")) == ["Longer"]


def test_batches(client, rig):
    def store(*items, agent_id="ann"):
        return client.store_memories_batch(BatchStoreMemoryRequest(agent_id, list(items))).stored

    def matching(**conditions):
        return contents(client.batch_recall(BatchRecallRequest("ann", BatchMemoryFilter(**conditions))).memories)

    rig.now += timedelta(seconds=0.5)
    second = int(rig.now.timestamp())
    stored = store(
        BatchStoreMemoryItem("a", tags=["x", "y"], id="mine"), BatchStoreMemoryItem("b", importance=0.1, tags=["x"])
    )
    assert contents(stored) == ["a", "b"] and client.get_memory(None, "mine")["content"] == "a"
    assert (matching(tags=["x", "y"]), matching(max_importance=0.1)) == (["a"], ["b"])
    assert (matching(created_after=second, created_before=second), matching(created_after=second + 1)) == (
        ["b", "a"],
        [],
    )
    page = client.batch_recall(BatchRecallRequest("ann", limit=1))
    assert (page.total, page.filtered, page.truncated) == (2, 2, True)

    store(BatchStoreMemoryItem("A", id="mine"), BatchStoreMemoryItem("B", id=stored[1].id, tags=["x"]))
    store(BatchStoreMemoryItem("Bob's", id="mine"), agent_id="bob")
    for refused in (
        lambda: store(BatchStoreMemoryItem("c"), BatchStoreMemoryItem(" ")),
        lambda: client.get_memory(None, "mine"),
        lambda: client.batch_forget(BatchForgetRequest("ann")),
    ):
        with pytest.raises(errors.ValidationError):
            refused()
    assert matching() == ["B", "A"]
    assert client.batch_forget(BatchForgetRequest("ann", BatchMemoryFilter(tags=["x"]))).deleted_count == 1
    assert matching() == ["A"]


def test_forget_takes_only_what_every_selector_names(client, http):
    ids = [client.store_memory("ann", text, importance=0.1, tags=[text])["id"] for text in "abc"]

    def forget(**selectors):
        return http.post("/v1/memory/forget", json={"agent_id": "ann", **selectors})

    assert [
        forget().status_code,
        forget(tags=[], memory_type="episodic").status_code,
        forget(tags=["a"], older_than=1).status_code,
    ] == [400] * 3
    assert forget(memory_ids=[]).json() == forget(below_importance=0).json() == {"deleted_count": 0}
    assert forget(memory_ids=ids[:2], tags=["b", "c"]).json() == {"deleted_count": 1}
    assert texts(client.agent_memories("ann")) == ["c", "a"]


def test_a_session_from_start_to_end(client, rig):
    assert client.list_sessions() == {"sessions": [], "total": 0}
    session, other = client.start_session("ann", {"app": "web"}), client.start_session("bob")
    client.store_memory("ann", "Inside", session_id=session["id"])
    client.store_memory("ann", "Outside")
    assert texts(client.session_memories(session["id"])) == ["Inside"] and client.touch_session(session["id"]).is_active
    ended = client.end_session(session["id"], "It went well.")
    rig.now += timedelta(seconds=5)
    assert ended == client.end_session(session["id"]) and ended["memory_count"] == 1
    expected = {"summary": "It went well.", "metadata": {"app": "web"}, "ended_reason": "client"}
    assert client.get_session(session["id"]).items() >= expected.items()
    assert client.store_memory("ann", "Late", session_id=session["id"])["session_state"] == "ended"
    assert client.list_sessions(active_only=True)["sessions"] == [other] == client.list_sessions(limit=1)["sessions"]
    assert client.list_sessions("ann")["total"] == 1 and len(client.recall("ann", "It went well").memories) == 3

    rig.client.erase(user_id="ann", conversation_id=session["id"])
    assert texts(client.agent_memories("ann")) == ["Outside"] and client.end_session(session["id"])["session"] is None
    for call in (client.get_session, client.touch_session, client.session_memories):
        with pytest.raises(errors.NotFoundError):
            call(session["id"])


def test_an_idle_session_ends_and_does_not_reopen(client, rig):
    session_id, endless = (client.start_session("ann", idle_timeout_secs=each)["id"] for each in (60, 0))
    rig.now += timedelta(seconds=59)
    client.store_memory("ann", "Still here", session_id=session_id)
    rig.now += timedelta(seconds=59)
    assert client.touch_session(session_id).idle_deadline_at == rig.now.timestamp() + 60
    rig.now += timedelta(seconds=60)
    assert client.touch_session(session_id).session.ended_reason == "idle" and client.touch_session(endless).is_active


def test_consolidation_keeps_every_word_and_its_sessions(client, rig):
    said = ["I keep bees.", "I teach chemistry.", "I keep some bees."]
    ids = [client.store_memory("ann", text, tags=[text], session_id=f"s{at}")["id"] for at, text in enumerate(said)]
    picked = client.consolidate("ann")
    assert picked["source_memory_ids"] == [ids[0], ids[2]] and client.consolidate("ann")["memories_removed"] == 0
    joined = client.consolidate("ann", memory_ids=[picked["consolidated_memory"]["id"], ids[1]])["consolidated_memory"]
    assert client.agent_memories("ann") == [joined] and sorted(joined["content"].split("\n")) == sorted(
        joined["tags"]
    ) == sorted(said)
    rig.client.erase(user_id="ann", conversation_id="s0")
    assert client.agent_memories("ann") == []


@pytest.mark.anyio
async def test_the_async_client(url):
    async with dakera.AsyncDakeraClient(url, api_key="sesame") as client:
        ids = [(await client.store_memory("ann", text))["id"] for text in ("I keep bees.", "I teach chemistry.")]
        await client.update_importance("ann", ids, 0.8)
        with pytest.raises(errors.NotFoundError):
            await client.update_importance("ann", [*ids, "mem_0"], 0.1)
        found = (await client.recall("ann", "insects")).memories
    assert [(each.id, each.importance) for each in found] == [(each, 0.8) for each in ids]


@pytest.mark.parametrize(
    ("options", "error", "named"),
    [
        ({"agent_id": "a b"}, errors.ValidationError, "agent_id"),
        ({"content": ""}, errors.ValidationError, "empty"),
        ({"content": "\x00"}, errors.ValidationError, "NUL"),
        ({"importance": 2}, errors.ValidationError, "importance"),
        ({"expires_at": 10**18}, errors.ValidationError, "seconds"),
        ({"metadata": {"_dakera_session": "x"}}, errors.ValidationError, "reserved"),
        ({"content": "x" * 300_000}, errors.PayloadTooLargeError, "limit"),
        ({"attachment_ref": "file"}, errors.FeatureNotAvailableError, "attachments"),
    ],
)
def test_bad_input_raises_the_clients_own_error(client, options, error, named):
    with pytest.raises(error, match=named):
        client.store_memory(**{"agent_id": "ann", "content": "Hi"} | options)
    assert client.agent_memories("ann") == []


def test_keys_health_and_calls_that_are_not_offered(client, url, http):
    with dakera.DakeraClient(url) as stranger:
        assert stranger.health()["status"] == "healthy" and stranger.is_ready() and stranger.health_live()
        with pytest.raises(errors.AuthenticationError):
            stranger.agent_memories("ann")
    assert http.get("/v1/sessions", headers={"X-API-Key": "wrong", "Authorization": "Bearer sesame"}).status_code == 401
    with pytest.raises(errors.FeatureNotAvailableError, match="does not offer GET /v1/namespaces"):
        client.list_namespaces()
    assert http.post("/v1/sessions/a%0Ab/end").json()["details"] == "route-not-found"


@pytest.mark.parametrize("name", ["_dakera_idle_timeout_secs", "_dakera_ended_at"])
@pytest.mark.parametrize("value", ["soon", 10**18])
def test_a_session_whose_record_was_edited_can_still_be_read(client, rig, name, value):
    session_id = client.start_session("ann")["id"]
    record_id = str(UUID(session_id.removeprefix("sess_")))
    rig.client.memories.update(record_id, user_id="ann", group="dakera", metadata={name: value})
    assert client.get_session(session_id)["id"] == session_id


def test_nul_in_a_path_is_refused(url):
    reply = httpx.get(f"{url}/v1/agents/a%00b/memories", headers={"X-API-Key": "sesame"})
    assert (reply.status_code, reply.json()["details"]) == (400, "invalid-text")
