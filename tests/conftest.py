import gc
import os
from collections import Counter

import httpx
import pytest

from memorist import Memorist
from memorist.storage.database.opening import open_database
from tests.support.engines import Rig
from tests.support.helpers import IN_POSTGRES
from tests.support.postgres import Postgres
from tests.support.processes import running
from tests.support.typescript import installed_project

# A developer's own server and settings must not leak into the tests.
for name in [name for name in os.environ if name.startswith(("MEMORIST_", "OPENAI_"))]:
    del os.environ[name]
# Or each of the hundreds of processes that the tests start would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Its idle threads spin, on the cores that the other tests need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ |= {"NAT_TELEMETRY_ENABLED": "false", "LANGSMITH_TRACING": "false", "LANGCHAIN_TRACING_V2": "false"}
os.environ["OPENAI_AGENTS_DISABLE_TRACING"] = "true"

# They start first, so that no worker is left alone with one at the end.
LONGEST_FILES = ("test_installation.py", "site/test_snippets.py", "site/test_browser.py", "site/test_running.py")
LONGEST_FILES += ("site/test_operating.py", "typescript/test_snippets.py", "typescript/test_client.py")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the garbage collector from walking the agent frameworks, which collection imports, again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark as slow the run on PostgreSQL of each test that runs on both databases, and the later cases of `repeats`."""
    items.sort(key=lambda item: not item.path.as_posix().endswith(LONGEST_FILES))
    seen = Counter()
    for item in items:
        if repeats := item.get_closest_marker("repeats"):
            seen[item.function] += 1
            if seen[item.function] > repeats.kwargs["after"]:
                item.add_marker(pytest.mark.slow)
        given = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if any(isinstance(each, str) and each.lower() == "postgresql" for each in given):
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def client(memorist_server):
    with Memorist() as client:
        yield client


@pytest.fixture
def http(memorist_server):
    with httpx.Client(base_url="http://127.0.0.1:8420") as http:
        yield http


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path / "memorist.db") as rig:
        yield rig


@pytest.fixture(scope="session")
def live(tmp_path_factory):
    """One real `memorist serve`, shared by all tests."""
    with running("serve", "--db", tmp_path_factory.mktemp("live") / "memorist.db") as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """An empty database of each kind."""
    return (
        str(tmp_path / "memorist.db")
        if request.param == "sqlite"
        else request.getfixturevalue("postgres").new_database()
    )


@pytest.fixture(params=["sqlite", "postgresql"])
def either_database(request, monkeypatch):
    """The second time, each engine that the test opens gets a PostgreSQL database in place of its file."""
    if request.param == "postgresql":
        postgres = request.getfixturevalue("postgres")

        def open_in_its_place(location):
            if location == ":memory:":
                return open_database(postgres.new_database())
            return open_database(IN_POSTGRES.get(location) or IN_POSTGRES.setdefault(location, postgres.new_database()))

        monkeypatch.setattr("memorist.engine.engine.open_database", open_in_its_place)
    return request.param


@pytest.fixture(scope="session")
def live_on_postgresql(postgres):
    with running("serve", "--db", postgres.new_database()) as server:
        yield server


@pytest.fixture
def served(request, either_database):
    """A shared, real server on each database."""
    return request.getfixturevalue("live" if either_database == "sqlite" else "live_on_postgresql")


@pytest.fixture(scope="session")
def typescript(tmp_path_factory, worker_id):
    """A project outside the checkout with the packed client installed, which the workers of one run share."""
    base = tmp_path_factory.getbasetemp()
    return installed_project((base if worker_id == "master" else base.parent) / "typescript")
