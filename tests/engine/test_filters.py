import pytest

from memorist import Condition, Filter, InvalidRequestError
from tests.support.helpers import contents, day, put, topic

METADATA = {
    "int": {"v": 1},
    "float": {"v": 1.0},
    "text": {"v": "1"},
    "true": {"v": True},
    "null": {"v": None},
    "ten": {"v": 10},
    "huge": {"v": 2**63 + 1},
    "list": {"v": ["a", 7, ["b"]]},
    "object": {"v": {"a": 1}},
    "tokyo": {"v": "2026-03-02T08:00:00+09:00"},
    "utc": {"v": "2026-03-01T23:30:00Z"},
    "naive": {"v": "2026-03-01T23:00:00"},
    "odd": {"a.b\"' OR 1=1 --": "%"},
}


@pytest.fixture
def stored(client):
    client.memories.put([{"content": name, "metadata": each} for name, each in METADATA.items()], user_id="ann")
    client.memories.put([{"content": "bob's", "metadata": {"v": 1}}], user_id="bob")
    return client


@pytest.mark.parametrize(
    ("tests", "expected"),
    [
        ({"v": 1}, "int float"),
        ({"v": "1"}, "text"),
        ({"v": True}, "true"),
        ({"v": None}, "null"),
        ({"v": "a"}, "list"),
        ({"v": "b"}, ""),
        ({"v": 2**63}, ""),
        ({"v": {"any_of": ["1", 10, False]}}, "text ten"),
        ({"v": {"any_of": []}}, ""),
        ({"v": {"gt": 1, "lte": 10}}, "ten list"),
        ({"v": {"gte": 0, "lt": 2}}, "int float"),
        ({"v": {"gt": 2**63}}, "huge"),
        ({"v": {"gte": 0, "none_of": [1, "a"]}}, "ten huge"),
        ({"v": {"lt": "2026-03-01T23:15:00Z"}}, "tokyo"),
        ({"v": Condition(gte=day("2026-03-01T15:00-08:00"))}, "tokyo utc"),
        ({"v": {"exists": False}}, "odd"),
        ({"v": {"exists": False, "none_of": [1]}}, "odd"),
        ({"v": 1, "w": {"exists": True}}, ""),
        ({"a.b\"' OR 1=1 --": "%"}, "odd"),
    ],
)
def test_metadata_is_compared_by_type_in_every_read(stored, tests, expected):
    read = {"user_id": "ann", "where": {"metadata": tests}}
    assert contents(stored.memories.iterate(order="event_time", **read)) == expected.split()
    assert stored.memories.count(**read) == len(expected.split())
    for retrieval in ("hybrid", "vector", "fetch"):
        assert set(contents(stored.memories.search("x", retrieval=retrieval, **read))) == set(expected.split())


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"tags": ["a", "b"]}, "both"),
        ({"any_tags": ["b", "c"]}, "both other"),
        ({"any_tags": []}, ""),
        ({"keys": ["k", "absent"]}, "one"),
        ({"keys": []}, ""),
        ({"importance": {"gt": 0.5}}, "other"),
        ({"pinned": True}, "one"),
        ({"pinned": False, "tags": ["a"]}, "both"),
        ({"created_at": {"lt": "2000-01-01T00:00:00Z"}}, ""),
        ({}, "both one other"),
        (Filter(archived=True), "shelved"),
        (Filter(archived=None, tags=["a"]), "both one shelved"),
    ],
)
def test_other_fields(client, where, expected):
    put(client, "both", tags=["a", "b"])
    put(client, "one", tags=["a"], key="k", pinned=True)
    put(client, "other", tags=["c"], importance=0.9)
    put(client, "shelved", tags=["a"], archived=True)
    assert contents(client.memories.iterate(user_id="ann", where=where, order="event_time")) == expected.split()
    assert sorted(contents(client.memories.search("x", user_id="ann", where=where))) == expected.split()
    assert client.memories.count(user_id="ann", where=where) == len(expected.split())


def test_a_filter_applies_before_the_limit_and_across_pages(rig):
    items = [{"content": f"deploy {n}", "metadata": {"n": n % 2}} for n in range(230)]
    rig.client.memories.put([{"content": "far off", "metadata": {"n": 2}}, *items], user_id="ann")

    best = rig.client.memories.search("deploy", user_id="ann", where={"metadata": {"n": 2}}, limit=1)
    assert contents(best) == ["far off"]
    odd = rig.client.memories.iterate(user_id="ann", where={"metadata": {"n": 1}})
    assert contents(odd) == [f"deploy {n}" for n in range(229, 0, -2)]


@pytest.mark.parametrize(
    ("where", "named"),
    [
        ({"metadata": {"v": [1, 2]}}, "any_of"),
        ({"metadata": {"v": {}}}, "at least one"),
        ({"metadata": {"v": {"gte": None}}}, "at least one"),
        ({"metadata": {"v": {"$gte": 1}}}, "gte"),
        ({"metadata": {"v": {"gte": "5"}}}, "number, or a time"),
        ({"metadata": {"v": {"gte": True}}}, "number, or a time"),
        ({"metadata": {"v": {"gte": "2026-03-01T09:00:00"}}}, "zone"),
        ({"metadata": {"v": {"gte": 1, "lt": "2026-03-01T09:00:00Z"}}}, "another is a time"),
        ({"metadata": {"v": {"any_of": [{"a": 1}]}}}, "A value is"),
        ({"event_time": {"gte": "2026-03-01T09:00:00"}}, "timezone"),
        ({"event_time": {}}, "at least one"),
        ({"tool": "deploy"}, "tool"),
    ],
)
def test_a_filter_that_makes_no_sense_is_refused(client, where, named):
    with pytest.raises(InvalidRequestError, match=named):
        client.memories.count(user_id="ann", where=where)


@pytest.mark.parametrize("order", ["event_time", "-event_time"])
def test_a_timeline_pages_through_ties_extremes_and_two_partitions(rig, order):
    client = rig.client
    client.groups.put("g", topics=[topic("Own"), topic("Shared", user=False)])
    times = ["0001-01-02", "1969-07-20", *["2020-01-01"] * 5, None, "9999-12-30"]
    events = {f"event {place}": time for place, time in enumerate(times)}
    for name in [*list(events)[2:], "event 1", "event 0"]:
        when = events[name] and day(events[name])
        put(client, name, group="g", topic=["Own", "Shared"][int(name[-1]) % 2], event_time=when)

    seen, cursor = [], None
    while not seen or cursor:
        page = client.memories.list(user_id="ann", group="g", order=order, limit=2, cursor=cursor)
        seen, cursor = seen + contents(page.memories), page.next_cursor
    assert seen == list(events)[:: 1 if order == "event_time" else -1]


def test_a_range_is_of_instants_and_follows_an_edit(client):
    late = put(client, "late", event_time=day("2026-03-01T23:30-08:00"))
    put(client, "midnight", event_time=day("2026-03-02T00:00-08:00"))
    where = {"event_time": {"gte": day("2026-03-01T00:00-08:00"), "lt": day("2026-03-02T00:00-08:00")}}
    assert contents(client.memories.iterate(user_id="ann", where=where)) == ["late"]
    client.memories.update(late.id, user_id="ann", event_time=day("2025-01-01"))
    assert client.memories.count(user_id="ann", where=where) == 0


def test_a_cursor_belongs_to_its_order(client):
    put(client, "a"), put(client, "b")
    cursor = client.memories.list(user_id="ann", order="event_time", limit=1).next_cursor
    for order, given in [("-event_time", cursor), ("-created_at", cursor), ("event_time", cursor[:-15] + "f" * 15)]:
        with pytest.raises(InvalidRequestError, match="not a cursor"):
            client.memories.list(user_id="ann", order=order, cursor=given)


def test_lookup_reads_one_key_in_one_scope(client):
    client.groups.put("g", topics=[topic("Prefs", by=["app"]), topic("Profile", bounded=True)])
    scope = {"user_id": "ann", "group": "g", "properties": {"app": "mail"}}
    put(client, "dark", topic="Prefs", key="theme", archived=True, **scope)
    put(client, "A pilot", topic="Profile", **scope)

    assert client.memories.lookup("theme", topic="Prefs", **scope).content == "dark"
    assert client.memories.lookup(topic="Profile", **scope).content == "A pilot"
    for other in ({"user_id": "bob"}, {"properties": {"app": "chat"}}):
        assert client.memories.lookup("theme", topic="Prefs", **scope | other) is None
    for key, changed, named in [
        (None, {"topic": "Prefs"}, "give a key"),
        ("theme", {"topic": "Profile"}, "give no key"),
        ("theme", {}, "Name a topic"),
        ("theme", {"topic": "Prefs", "properties": None}, "needs the property"),
    ]:
        with pytest.raises(InvalidRequestError, match=named):
            client.memories.lookup(key, **scope | changed)
