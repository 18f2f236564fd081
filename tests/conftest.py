import gc
import os
from contextlib import ExitStack

import httpx
import pytest

from memorist import Memorist
from memorist.storage.database.opening import open_database
from tests.support.caches import share_compiled_statements, share_embeddings
from tests.support.engines import Rig
from tests.support.helpers import IN_POSTGRES
from tests.support.postgres import Postgres
from tests.support.processes import ROOT, running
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
share_compiled_statements()
share_embeddings()

SLOW_DIRECTORIES = [
    ROOT / "tests" / name
    for name in ("deployment", "site", "snippets/slow", "typescript", "console", "proofs", "integrations", "scaling")
]
"""The everyday run does not even import these. Any other directory is part of it."""


def pytest_addoption(parser):
    parser.addoption(
        "--part",
        choices=["everyday", "slow", "all"],
        default="all",
        help="slow: the slow directories, and other tests' repeats on PostgreSQL. everyday: the rest.",
    )


def pytest_ignore_collect(collection_path, config):
    """pytest does not ask about a path on the command line, so a slow directory runs when it is named there."""
    return (config.option.part == "everyday" and collection_path in SLOW_DIRECTORIES) or None


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the garbage collector from walking all that collection imports, and from running often after it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


def pytest_collection_modifyitems(items, config):
    """Keep the chosen part. The slow directories start first, so that no worker is left alone with one at the end."""
    items.sort(key=_place_in_schedule)
    if config.option.part == "everyday":
        left_out = set(filter(_is_repeat_on_postgresql, items))
    elif config.option.part == "slow":
        left_out = {item for item in items if not (_slow_directory(item) or _is_repeat_on_postgresql(item))}
    else:
        return
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def _slow_directory(item):
    return next(filter(item.path.is_relative_to, SLOW_DIRECTORIES), None)


def _place_in_schedule(item):
    return [*SLOW_DIRECTORIES, None].index(_slow_directory(item))


def _is_repeat_on_postgresql(item):
    values = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return any(isinstance(value, str) and value.lower() == "postgresql" for value in values)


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
    with ExitStack() as loans:
        if request.param == "postgresql":
            postgres = request.getfixturevalue("postgres")

            def open_in_its_place(location):
                url = IN_POSTGRES.get(location) or loans.enter_context(postgres.borrowed_database())
                if location != ":memory:":
                    IN_POSTGRES[location] = url
                return open_database(url)

            monkeypatch.setattr("memorist.engine.engine.open_database", open_in_its_place)
            loans.callback(IN_POSTGRES.clear)
        yield request.param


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
