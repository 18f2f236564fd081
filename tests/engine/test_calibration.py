"""The relevance floor, and whatever else goes by a cosine, works on the scale of another embedder."""

import json
from datetime import date
from functools import cache

import httpx
import numpy as np
import pytest

from memorist import Memorist
from memorist.providers.minilm import load_minilm
from memorist.search.calibration import Calibration
from memorist.server.settings import Settings
from memorist.testing import MockServer
from memorist.text.mentions import mentions_in
from tests.support.engines import Rig
from tests.support.helpers import contents, put, remember, said
from tests.support.model_server import ModelServer, Raw
from tests.support.onnx_models import real_model
from tests.support.processes import IS_FULL

# What these check does not depend on the database.
pytestmark = pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)

FACTS = ["I have a dog.", "I have a cat.", "I work nights.", "I play the oboe.", "I live in Leeds.", "I keep bees."]
RELATED = {
    "Which instrument do I play?": FACTS[3],
    "Where is my home?": FACTS[4],
    "Suggest a toy for a puppy": FACTS[0],
}
UNRELATED = ["What is the capital of Peru?", "Who wrote Hamlet?", "How does photosynthesis work?", "¿Qué es un átomo?"]


@cache
def narrowed(text):
    """MiniLM's vector with a large part that all texts share, so that no cosine is under 0.7, as in E5."""
    return [*load_minilm().embed([text.removeprefix("query: ").removeprefix("passage: ")])[0][0].tolist(), 2.0]


def narrow_embeddings(request):
    data = [{"index": at, "embedding": narrowed(text)} for at, text in enumerate(request["input"])]
    return Raw(200, json.dumps({"data": data}))


@pytest.fixture
def server(monkeypatch):
    with ModelServer(narrow_embeddings) as server:
        for name, value in {"URL": server.url, "MODEL": "narrow"}.items():
            monkeypatch.setenv(f"MEMORIST_EMBEDDER_{name}", value)
        yield server


@pytest.fixture(scope="module")
def e5(tmp_path_factory):
    return real_model("intfloat/e5-small-v2", tmp_path_factory.mktemp("models") / "small")


@pytest.fixture(params=["served", *["E5"] * IS_FULL])
def embedder(request):
    """The value of MEMORIST_EMBEDDER, with any other settings made."""
    if request.param == "E5":
        return str(request.getfixturevalue("e5"))
    request.getfixturevalue("server")


@pytest.fixture
def client(embedder):
    with Memorist.embedded(":memory:", embedder=embedder) as client:
        yield client


def test_related_questions_recall_their_fact_and_unrelated_ones_nothing(client):
    remember(client, FACTS, user_id="ann")
    client.conversations.append("c", [said("The boiler was serviced in May. " * 3)], user_id="ann")
    assert sorted(contents(client.memories.iterate(user_id="ann"))) == sorted(FACTS)
    for question, fact in RELATED.items():
        assert fact in client.recall(question, user_id="ann").text
    for question in UNRELATED:
        assert client.recall(question, user_id="ann").text == ""
        assert not client.memories.search(question, user_id="ann", min_similarity="auto")


def test_callers_see_and_give_the_embedders_own_cosines(client):
    put(client, FACTS[3])
    [found] = client.memories.search(UNRELATED[0], user_id="ann", retrieval="vector")
    plain, corrected = (
        client.recall(UNRELATED[0], user_id="ann", explain=True, min_similarity=each).explanation
        for each in (0, "auto")
    )
    assert 0.6 < plain.candidates[0].similarity == pytest.approx(found.score, abs=1e-3)
    assert pytest.approx(found.score, abs=0.04) == corrected.candidates[0].similarity < corrected.floor < 1
    for least, expected in {found.score - 0.01: [FACTS[3]], found.score + 0.01: []}.items():
        assert contents(client.recall(UNRELATED[0], user_id="ann", min_similarity=least).memories) == expected
        assert contents(client.memories.search(UNRELATED[0], user_id="ann", min_similarity=least)) == expected


def test_consolidation_joins_repeats_and_no_distinct_facts(embedder, monkeypatch):
    monkeypatch.setattr(Settings, "without_model_servers", lambda settings: settings)
    with MockServer(embedder=embedder), httpx.Client(base_url="http://127.0.0.1:8420/dakera/v1/memory") as http:

        def removed_after_storing(*texts):
            for text in texts:
                http.post("/store", json={"agent_id": "ann", "content": text}).raise_for_status()
            return http.post("/consolidate", json={"agent_id": "ann"}).json()["memories_removed"]

        assert (removed_after_storing(*FACTS), removed_after_storing("I keep some bees.")) == (0, 2)


def test_a_database_is_calibrated_once_and_each_text_has_its_prefix(server, location, monkeypatch):
    monkeypatch.setenv("MEMORIST_EMBEDDER_QUERY_PREFIX", "query: ")
    monkeypatch.setenv("MEMORIST_EMBEDDER_PASSAGE_PREFIX", "passage: ")
    Memorist.embedded(location).close()
    server.requests.clear()
    with Memorist.embedded(location) as client:
        put(client, FACTS[0])
        assert client.recall(UNRELATED[0], user_id="ann").text == ""
    sent = [text for request in server.requests for text in request["input"]]
    assert sent == ["Memorist", f"passage: {FACTS[0]}", f"query: {UNRELATED[0]}"]


def test_a_text_that_is_near_to_every_question_is_not_recalled_for_that(server, monkeypatch):
    hub = "Frequently asked questions."

    def with_a_hub(request):
        """Each question has one more component, which that text shares."""
        vectors = [[*narrowed(text), 1.2 * (text == hub or text.startswith("query: "))] for text in request["input"]]
        return Raw(200, json.dumps({"data": [{"index": at, "embedding": each} for at, each in enumerate(vectors)]}))

    server.otherwise = with_a_hub
    monkeypatch.setenv("MEMORIST_EMBEDDER_QUERY_PREFIX", "query: ")
    with Memorist.embedded(":memory:") as client:
        client.memories.put([{"content": text} for text in (hub, *FACTS)], user_id="ann")
        for question, fact in RELATED.items():
            assert contents(client.memories.search(question, user_id="ann", retrieval="vector", limit=1)) == [hub]
            assert fact in client.recall(question, user_id="ann").text
        assert [client.recall(question, user_id="ann").text for question in UNRELATED] == [""] * len(UNRELATED)


def test_a_failed_calibration_is_logged_and_tried_again_at_the_next_start(server, tmp_path, caplog):
    server.script = [narrow_embeddings, Raw(503)]
    with Memorist.embedded(tmp_path / "db") as client:
        put(client, FACTS[0])
    assert "could not be calibrated" in caplog.text and "503" in caplog.text
    with Memorist.embedded(tmp_path / "db") as client:
        assert client.recall(UNRELATED[0], user_id="ann").text == ""


def test_the_built_in_embedder_is_the_scale_and_is_left_as_it_is(rig):
    embed = load_minilm().embed
    calibration, vector = Calibration.measure(embed, embed), embed([FACTS[0]])[0][0]
    assert calibration.applied_to("A dog", vector, corrects=False)[1] == pytest.approx((0, 1, 0), abs=0.03)
    assert calibration.scale_near(vector) == pytest.approx((0, 1, 0), abs=0.03)
    assert rig.engine.services.encoder.calibration is None
    assert Calibration.measure(*[lambda texts: [np.ones((1, 1))] * len(texts)] * 2) is None


@pytest.mark.parametrize(
    ("kind", "queries"),
    [
        ("advice", ["Recomiéndame un vino", "Was soll ich kochen?", "推荐一部电影", "何を食べたらいい？"]),
        ("personal", ["¿Dónde trabajo?", "Wo wohnt meine Tante?", "我住在哪里？", "妻の誕生日はいつ？"]),
        ("everything", ["¿Qué sabes de mí?", "Was weißt du über mich?", "我是谁？", "私について何を知っていますか"]),
        ("general", ["¿Qué es el oro?", "Erzähl mir einen Witz", "给我讲个笑话", "富士山の高さは？", "What is soy?"]),
    ],
)
def test_the_kind_of_a_query_is_read_in_other_languages(kind, queries):
    for query in queries:
        found = mentions_in(query, [], date(2026, 3, 1))._replace(reads_other_languages=True)
        kinds = {
            "everything": found.asks_for_everything,
            "advice": found.asks_for_advice,
            "personal": found.is_personal,
        }
        assert next((name for name, holds in kinds.items() if holds), "general") == kind, query


def test_keywords_are_found_in_text_without_spaces(tmp_path):
    facts = {"我住在哪个城市，北京吗？": "我去年搬到了北京。", "バイオリンは？": "毎朝バイオリンを練習しています。"}
    with Rig(tmp_path / "db", embeds=False) as rig:
        for fact in facts.values():
            put(rig.client, fact)
        for query, fact in facts.items():
            assert contents(rig.client.recall(query, user_id="ann").memories) == [fact]


def test_a_faint_match_is_enough_in_a_language_whose_subjects_are_not_known(server, tmp_path, monkeypatch):
    """In English, the fact would come by its subject."""
    fact, query = "Hace diez años que no como carne.", "Sugiere un plato principal para la cena."
    own, other = narrowed(FACTS[0]), narrowed(UNRELATED[2])
    vectors = {fact: own, query: np.average([own, other], axis=0, weights=[1, 7]).tolist()}
    monkeypatch.setitem(globals(), "narrowed", lambda text, usual=narrowed: vectors.get(text) or usual(text))
    with Memorist.embedded(tmp_path / "db") as client:
        client.runs.wait(client.conversations.append("c", [said(fact)], user_id="ann", remember=True).run_id)
        assert fact in client.recall(query, user_id="ann").text
