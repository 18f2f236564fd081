import pytest

from memorist import InvalidRequestError, PreExtractedItem, SetupError, TopicFilter
from tests.support.engines import Rig
from tests.support.helpers import contents, put, remember, said, topic


@pytest.fixture
def shop(client):
    topics = [topic("Prefs"), topic("Orders", by=["store"]), topic("Notes", by=["store"]), topic("Faq", user=False)]
    client.groups.put("shop", topics=topics)
    put(client, "ann pref", topic="Prefs", group="shop")
    put(client, "bob pref", topic="Prefs", group="shop", user_id="bob")
    put(client, "faq", topic="Faq", group="shop", user_id=None)
    for store in ("north", "North"):
        for name in ("Orders", "Notes"):
            put(client, f"{store} {name}", topic=name, group="shop", properties={"store": store})
    return client


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ({"user_id": "bob"}, {"bob pref", "faq"}),
        ({"user_id": "nobody"}, {"faq"}),
        ({"topics": ["Faq"]}, {"faq"}),
        ({"user_id": "ann", "topics": ["Orders"]}, {"north Orders", "North Orders"}),
        ({"user_id": "ann", "properties": {"store": "north"}}, {"ann pref", "faq", "north Orders", "north Notes"}),
        (
            {
                "user_id": "ann",
                "properties": {"store": "north"},
                "topics": [
                    TopicFilter(name="Orders", properties={"store": "North"}),
                    TopicFilter(name="Notes", properties={"store": None}),
                ],
            },
            {"North Orders", "north Notes", "North Notes"},
        ),
    ],
)
def test_search_fetch_and_list_see_the_same_scope(shop, scope, expected):
    assert set(contents(shop.memories.iterate(group="shop", **scope))) == expected
    for retrieval in ("hybrid", "vector", "fetch"):
        assert set(contents(shop.memories.search("x", group="shop", retrieval=retrieval, **scope))) == expected


@pytest.mark.parametrize(
    ("scope", "named"),
    [
        ({}, "user_id"),
        ({"user_id": "ann", "properties": {"colour": "red"}}, "colour"),
        ({"user_id": "ann", "topics": [TopicFilter(name="Prefs", properties={"store": "north"})]}, "store"),
        ({"user_id": "ann", "topics": ["prefs"]}, "prefs"),
    ],
)
def test_a_read_with_a_faulty_scope_names_the_fault(shop, scope, named):
    with pytest.raises(InvalidRequestError, match=named):
        shop.memories.search("x", group="shop", **scope)


@pytest.mark.parametrize("given", ["I paid.", [said("I paid.")], [PreExtractedItem(content="Paid", topic="Faq")]])
def test_an_add_needs_every_scope_of_the_group_whatever_its_input(shop, given):
    with pytest.raises(InvalidRequestError, match="store"):
        shop.memories.add(given, group="shop", user_id="ann")
    with pytest.raises(InvalidRequestError, match="user_id"):
        shop.memories.add(given, group="shop", properties={"store": "north"})


def test_a_memory_keeps_only_what_its_topic_is_scoped_by(shop):
    scope = {"group": "shop", "properties": {"store": "east", "conversation_id": "c"}}
    order, faq = put(shop, "o", topic="Orders", **scope), put(shop, "f", topic="Faq", **scope)
    assert (order.user_id, order.properties) == ("ann", {"store": "east"})
    assert (faq.user_id, faq.properties) == (None, None)


def test_a_shared_memory_hides_where_another_user_said_it(shop):
    memory = put(shop, "f", topic="Faq", group="shop", properties={"conversation_id": "anns-chat"})
    assert memory.sources[0].conversation_id == "anns-chat"
    assert shop.memories.get(memory.id, group="shop", user_id="bob").sources == []
    assert shop.memories.get(memory.id, group="shop").sources == []


def test_conversation_id_does_not_narrow_a_topic_that_is_not_scoped_by_it(client):
    remember(client, "I keep bees.", user_id="ann", conversation_id="monday")
    [found] = client.memories.search("bees", user_id="ann", conversation_id="friday")
    assert (found.properties, found.sources[0].conversation_id) == (None, "monday")


def test_look_alike_ids_share_nothing(client):
    ids = [
        "ann",
        "Ann",
        "ann ",
        " ",
        "a%",
        "a_n",
        "ann/../bob",
        "ann' OR '1'='1",
        "é",
        "e\u0301",
        "a&group=x",
        "安" * 170,
    ]
    stored = {user_id: put(client, f"Secret {n}", user_id=user_id) for n, user_id in enumerate(ids)}
    for user_id, memory in stored.items():
        assert contents(client.memories.search("secret", user_id=user_id)) == [memory.content]
        assert client.memories.get(memory.id, user_id=user_id).user_id == user_id


def test_another_users_memories_do_not_change_scores(client):
    client.memories.put([{"content": "I keep bees."}, {"content": "I play the oboe."}], user_id="ann")
    before = client.memories.search("bees", user_id="ann")
    client.memories.put([{"content": f"Bees, bees, {n} bees"} for n in range(20)], user_id="bob")
    assert client.memories.search("bees", user_id="ann") == before


def test_folding_is_recorded_when_a_database_is_created(tmp_path):
    with Rig(tmp_path / "db", fold_user_ids=True) as rig:
        put(rig.client, "Mine", user_id="ANN")
        rig.client.conversations.append("c", [said("Hi")], user_id="Ann")
    with Rig(tmp_path / "db") as rig:
        assert contents(rig.client.memories.iterate(user_id="aNN")) == ["Mine"]
        assert rig.client.erase(user_id="anN").messages == 1
    with pytest.raises(SetupError, match="MEMORIST_FOLD_USER_IDS=true"):
        Rig(tmp_path / "db", fold_user_ids=False)
