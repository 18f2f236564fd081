import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain.tools import ToolRuntime
from langgraph.config import get_store
from langgraph.func import entrypoint
from langgraph.store.base import GetOp, ListNamespacesOp, MatchCondition, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore

from memorist.integrations.langchain import MemoristStore
from memorist.testing import MockServer
from tests.support.chat_models import Scripted, calls


def paths(*labels, least=0):
    return st.lists(st.sampled_from(labels), min_size=least, max_size=3).map(tuple)


LABELS = ("a", "ab", "é/b")
NAMESPACES, KEYS = paths(*LABELS, least=1), st.sampled_from(["k", "", "long" * 200])
SCALARS = st.sampled_from([None, True, 1, 1.5, "", "1", "bees\x00"])
VALUES = st.fixed_dictionaries(
    {"n": st.integers(0, 3)}, optional={"x": SCALARS | st.lists(SCALARS, max_size=1), "in": st.just({"y": 1})}
)
TESTS = st.dictionaries(st.sampled_from(["$eq", "$ne", "$gt", "$lte"]), st.integers(0, 3), min_size=1, max_size=2)
FILTERS = st.fixed_dictionaries({}, optional={"n": st.integers(0, 3) | TESTS, "x": SCALARS, "in": st.just({"y": 1})})
CONDITIONS = st.builds(MatchCondition, st.sampled_from(["prefix", "suffix"]), paths(*LABELS, "*"))
PUTS = st.builds(PutOp, NAMESPACES, KEYS, VALUES | VALUES | st.none(), st.sampled_from([None, False, ["x"]]), st.none())
READS = (
    st.builds(GetOp, NAMESPACES, KEYS)
    | st.builds(SearchOp, paths(*LABELS), FILTERS, st.just(100), st.just(0), st.none())
    | st.builds(
        ListNamespacesOp,
        st.lists(CONDITIONS, max_size=2).map(tuple),
        st.none() | st.integers(1, 3),
        st.integers(0, 5),
        st.integers(0, 2),
    )
)


def plain(result):
    if isinstance(result, list):
        return sorted(map(plain, result), key=repr)
    return repr((result.namespace, result.key, result.value)) if hasattr(result, "value") else result


@settings(deadline=None, max_examples=25, derandomize=True, database=None)
@given(st.lists(st.lists(PUTS | READS, min_size=1, max_size=6), min_size=3, max_size=8))
def test_it_answers_as_langgraphs_own_store_does(batches):
    with MockServer(embedder="none"):
        ours, theirs = MemoristStore(user_at=None), InMemoryStore()
        for batch in [*batches, [SearchOp((), limit=100), ListNamespacesOp()]]:
            # That store also lists namespaces that were only read, or have been emptied.
            living = InMemoryStore()
            living.batch(PutOp(item.namespace, item.key, {}) for item in theirs.search((), limit=100))
            expected = [
                living.batch([op])[0] if isinstance(op, ListNamespacesOp) else got
                for op, got in zip(batch, theirs.batch(batch), strict=True)
            ]
            assert list(map(plain, ours.batch(batch))) == list(map(plain, expected))


def test_pages_go_as_in_langgraphs_store_and_past_the_servers_page(memorist_server):
    ours, theirs = MemoristStore(user_at=None), InMemoryStore()
    for store in (ours, theirs):
        store.batch(
            [
                PutOp(("n",), str(number), {"text": "bees" if number == 3 else "rain", "odd": number % 2})
                for number in range(230)
            ]
        )
    for options in ({"offset": 95, "limit": 10}, {"limit": 500}, {"filter": {"odd": 1}, "offset": 99, "limit": 5}):
        assert [each.key for each in ours.search(("n",), **options)] == [
            each.key for each in theirs.search(("n",), **options)
        ]
    assert len({each.key for each in ours.search(("n",), query="insects", limit=300)}) == 230
    assert ours.search(("n",), query="insects", filter={"odd": 1})[0].key == "3"
    assert "3" not in [each.key for each in ours.search(("n",), query="insects", filter={"odd": 0})]


@pytest.mark.anyio
async def test_a_query_ranks_the_indexed_fields_by_meaning(memorist_server):
    store = MemoristStore(user_at=None)
    await store.aput(("u",), "hidden", {"text": "I collect insects."}, index=False)
    await store.aput(("u",), "job", {"text": "I teach chemistry.", "aside": "insects, insects"}, index=["text"])
    await store.aput(("u",), "hobby", {"text": "I keep bees."})
    await store.aput(("v",), "elsewhere", {"text": "insects"})
    hobby, job, hidden = await store.asearch(("u",), query="insects")
    assert (hobby.key, job.key, hidden.key) == ("hobby", "job", "hidden")
    assert hobby.score > job.score and hidden.score is None and job.value["aside"] == "insects, insects"


@pytest.mark.parametrize(
    "wanted", [{"score": {"$gt": 3}}, {"day": {"$gte": "2026-01-01"}}, {"u.id": 1}, {"u": {"id": {"$lte": 1}}}]
)
def test_a_filter_takes_missing_fields_dates_and_paths(memorist_server, wanted):
    store = MemoristStore(user_at=None)
    store.put(("n",), "bare", {"u": "text"})
    store.put(("n",), "other", {"score": "high", "day": "2025-12-31", "u": {"id": 2}})
    store.put(("n",), "wanted", {"score": 4, "day": "2026-02-01", "u": {"id": 1}})
    assert [each.key for each in store.search(("n",), filter=wanted)] == ["wanted"]


def test_without_an_embedder_a_query_goes_by_keyword_and_a_large_value_is_whole():
    with MockServer(embedder="none"):
        store, value = MemoristStore(user_at=None), {"text": 'bees "and" ' * 15_000}
        store.put(("u",), "large", value)
        assert [each.value for each in store.search(("u",), query="bees")] == [value]


def test_an_item_expires_unless_a_read_refreshes_it():
    with MockServer(embedder="none") as server:
        store = MemoristStore(user_at=None)
        store.put(("u",), "brief", {}, ttl=1)
        store.put(("u",), "read", {}, ttl=1)
        before = store.get(("u",), "read", refresh_ttl=True)
        server.advance(minutes=1)
        assert store.get(("u",), "brief") is None and store.get(("u",), "read").created_at == before.created_at


def test_an_agents_items_go_with_their_users_erasure(client):
    def note(text: str, runtime: ToolRuntime) -> str:
        """Note a text."""
        runtime.store.put(("notes", "ann"), "hobby", {"text": text})
        return "Noted"

    store = MemoristStore(user_at=1)
    create_agent(Scripted(script=[calls("note", "1", text="bees")]), [note], store=store).invoke({"messages": ["Hi"]})
    store.put(("notes", "bob"), "hobby", {"text": "wasps"})
    assert store.list_namespaces(prefix=("notes", "ann")) == [("notes", "ann")]
    client.erase(user_id="ann")
    assert (store.search(("notes", "ann")), store.get(("notes", "bob"), "hobby").value) == ([], {"text": "wasps"})
    with pytest.raises(ValueError, match="place 1"):
        store.search(("notes",))


@pytest.mark.parametrize("who", [{"context": {"user_id": "ann"}}, {"config": {"configurable": {"user_id": "ann"}}}])
def test_by_default_an_item_is_erased_with_the_user_whose_run_wrote_it(client, who):
    store = MemoristStore()
    MemoristStore(user_at=None).put(("notes", "team"), "office", {"text": "Porto"})

    @entrypoint(store=store)
    async def note(text):
        await get_store().aput(("notes", "ann"), "hobby", {"text": text})

    asyncio.run(note.ainvoke("bees", **who))
    assert [item.key for item in store.search(("notes",))] == ["office", "hobby"]
    client.erase(user_id="ann")
    assert [item.key for item in store.search(("notes",))] == ["office"]
    for put in (lambda: store.put(("notes", "ann"), "hobby", {}), lambda: asyncio.run(note.ainvoke("bees"))):
        with pytest.raises(ValueError, match="user_at"):
            put()
