import pytest
from hypothesis import given
from hypothesis import strategies as st

from memorist import InvalidRequestError, Memorist, SetupError
from memorist.engine import Engine, Options
from memorist.providers.clock import system_clock
from memorist.text.terms import document_terms, query_terms
from tests.support.engines import Rig, WatchedEmbedder
from tests.support.helpers import contents, put, said

KEYWORDS = {
    "My order is AB-1234.": ["ab1234", "AB 1234", '"AB-1234"'],
    "My order is AB-1243.": ["ab-1243"],
    "Error ERR_CONN_42 again": ["err_conn_42", "conn"],
    "I write C++ at work": ["c++"],
    "I write C# at home": ["C#"],
    "I write C for fun": ["c"],
    "Mail zoe.ward@example.org": ["zoe.ward@example.org", "ward"],
    "We met at Café Müller in Łódź": ["cafe", "MULLER", "lodz", "cafe\u0301"],
    "Die Straße ist lang": ["STRASSE"],
    "O’Brien’s boat": ["o'brien", "obrien"],
    "I was running marathons": ["run", "marathon?", "NEAR(marathon* AND -x"],
    "The Who": ["the who"],
    "我住在北京，喜欢猫": ["北京", "猫"],
    "東京タワーに行きました": ["タワー", "ﾀﾜｰ", "東京"],
    "저는 서울에서 살아요": ["서울"],
    "ฉันชอบกินข้าวผัด": ["ข้าวผัด"],
    "मुझे किताबें पसंद हैं": ["किताबें"],
    "أحب القَهْوَة": ["القهوة"],
    "Я живу в Москве": ["МОСКВЕ"],
    "iPhone15を買った": ["iphone", "ｉＰｈｏｎｅ１５"],
    "Edits in Photoshop™": ["photoshop"],
    "Pizza night 🍕": ["🍕"],
    "Signs off with :-)": [":-)"],
}


@pytest.fixture(scope="module")
def library():
    with Memorist.embedded(":memory:") as client:
        client.memories.put([{"content": text} for text in KEYWORDS], user_id="ann")
        yield client


@pytest.mark.parametrize(("query", "text"), [(query, text) for text, queries in KEYWORDS.items() for query in queries])
def test_keywords_find_what_people_type(library, query, text):
    assert library.memories.search(query, user_id="ann", retrieval="bm25")[0].content == text


@pytest.mark.parametrize("query", ["zebra", "the zebra", " ", '"', "%", "*", "कुत्ता"])
def test_keywords_find_nothing_where_nothing_matches(library, query):
    assert library.memories.search(query, user_id="ann", retrieval="bm25") == []


@given(st.text())
def test_a_text_matches_itself(text):
    assert set(query_terms(text)) <= set(document_terms(text))
    assert bool(query_terms(text)) == bool(document_terms(text))


@pytest.mark.parametrize("retrieval", ["vector", "hybrid"])
def test_meaning_is_found_without_a_shared_word(library, retrieval):
    found = library.memories.search("long-distance jogging", user_id="ann", retrieval=retrieval, limit=3)
    assert found[0].content == "I was running marathons"
    assert [memory.score for memory in found] == sorted((memory.score for memory in found), reverse=True)


def test_hybrid_tells_codes_apart(library):
    for code in ("AB-1234", "AB-1243"):
        assert code in library.memories.search(f"order {code}", user_id="ann")[0].content


def test_fetch_ignores_the_query(library):
    [newest] = library.memories.search("marathon", user_id="ann", retrieval="fetch", limit=1)
    assert (newest.content, newest.score) == (list(KEYWORDS)[-1], None)


def test_the_end_of_a_long_text_is_found_by_meaning(client):
    filler = "The quarterly budget meeting covered invoices and staffing. " * 200
    ending = "My puppy chews every shoe in the house, and barks at the postman all morning. " * 6
    client.memories.put(
        [{"content": filler + ending}, {"content": filler}, {"content": "I like trains."}], user_id="ann"
    )
    assert client.memories.search("young dog", user_id="ann", retrieval="vector")[0].content == filler + ending


def test_without_an_embedder_search_is_by_keyword_and_vectors_follow_later(tmp_path):
    with Rig(tmp_path / "db", embeds=False) as rig:
        put(rig.client, "I have a puppy.")
        put(rig.client, "I like trains.")
        rig.client.conversations.append("c", [said("I have a puppy."), said("I like trains.")])
        assert contents(rig.client.memories.search("puppy", user_id="ann")) == ["I have a puppy."]
        with pytest.raises(InvalidRequestError, match="embedder"):
            rig.client.memories.search("dog", user_id="ann", retrieval="vector")
    with Rig(tmp_path / "db") as rig:
        assert rig.client.memories.search("dog", user_id="ann", retrieval="vector")[0].content == "I have a puppy."
        assert rig.client.conversations.search("dog", conversation_id="c")[0].content == "I have a puppy."


def test_another_embedder_is_refused_with_both_named(rig):
    other = WatchedEmbedder()
    other.name = "other-model"
    with pytest.raises(SetupError, match=r"all-MiniLM-L6-v2.*other-model"):
        Engine(rig.path, other, None, system_clock, Options())
