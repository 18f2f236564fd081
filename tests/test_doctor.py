"""`memorist doctor`, against real databases and scripted model servers."""

import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from memorist import Memorist
from memorist.cli import app
from tests.engine.test_calibration import narrow_embeddings
from tests.providers.test_served_embedder import embeddings
from tests.support.model_server import ModelServer, Raw


@pytest.fixture(autouse=True)
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORIST_DB", str(tmp_path / "db"))
    return tmp_path / "db"


def doctor(**settings):
    done = CliRunner().invoke(
        app,
        ["doctor"],
        env={f"MEMORIST_{name.upper()}": value for name, value in settings.items()},
        catch_exceptions=False,
    )
    lines = done.stdout.splitlines()
    failures = [line for line in lines if line.startswith("FAIL")]
    assert (len(lines), done.exit_code) == (3, int(bool(failures)))
    return "\n".join(failures)


def test_it_passes_sound_settings_and_changes_nothing(path):
    assert not doctor() and not path.exists()
    Memorist.embedded(path).close()
    before = path.read_bytes()
    with ModelServer({"memories": [{"content": "Teaches cello.", "topic": "UserKnowledge"}]}) as model:
        done = CliRunner().invoke(app, ["doctor"], env={"MEMORIST_LLM_URL": model.url, "MEMORIST_LLM_MODEL": "m"})
    assert done.exit_code == 0 and 'extracted "Teaches cello."' in done.stdout
    assert (len(model.requests), path.read_bytes()) == (1, before)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (Raw(401), "MEMORIST_LLM_API_KEY"),
        (Raw(404, '{"error": "Pull it first"}'), "Pull it first"),
        (Raw(429, '{"error": {"code": "insufficient_quota"}}'), "Add credit"),
        (Raw(200, '{"choices": [{"finish_reason": "length"}]}'), "limit on a reply's tokens"),
        ("Hello!", "not a JSON object. If that happens again, name a larger model"),
        # A context that is too small for a real prompt.
        (lambda request: Raw(400) if len(str(request["messages"])) > 1000 else {"content": "Hi."}, "context of"),
    ],
)
def test_it_says_what_is_wrong_with_a_model(answer, advice):
    with ModelServer(answer) as model:
        assert advice in doctor(llm_url=model.url, llm_model="m")


def test_it_finds_an_embedder_that_gives_every_text_the_same_vector():
    with ModelServer(embeddings) as server:
        assert "cannot tell related texts" in doctor(embedder_url=server.url, embedder_model="pets")


def test_it_reports_the_calibration_of_another_embedder_or_that_there_can_be_none():
    def only_knows_music(request):
        return embeddings({"input": ["dog" * ("teach" in text) for text in request["input"]]})

    with ModelServer(narrow_embeddings) as server:
        settings = {"MEMORIST_EMBEDDER_URL": server.url, "MEMORIST_EMBEDDER_MODEL": "m"}
        assert "have a similarity of 0.81" in CliRunner().invoke(app, ["doctor"], env=settings).stdout
        server.otherwise = only_knows_music
        assert "cannot be calibrated" in doctor(embedder_url=server.url, embedder_model="m")


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "Upgrade Memorist"),
        ("UPDATE settings SET value = 'another' WHERE name = 'embedder'", "memorist reembed"),
        ("DROP TABLE alembic_version", "another program"),
    ],
)
def test_it_says_what_is_wrong_with_a_database(path, change, advice):
    Memorist.embedded(path).close()
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(change)
    assert advice in doctor()
