import pytest


@pytest.fixture(autouse=True)
def _without_an_embedder(monkeypatch):
    monkeypatch.setenv("MEMORIST_EMBEDDER", "none")
