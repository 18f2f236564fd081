import inspect
import os
import shutil
import sys
import traceback
from types import SimpleNamespace

import pytest
from pytest_examples import CodeExample

from docs.hooks.snippets import needs_of
from tests.support.forking import Forker
from tests.support.model_server import ModelServer, answer_to_snippets
from tests.support.onnx_models import MULTILINGUAL, real_model
from tests.support.other_stores import OtherStores, dakera_memory, engram_memory, engram_topic
from tests.support.snippets import (
    FILES,
    MULTILINGUAL_MODEL,
    NEED_A_REAL_SERVER,
    is_test,
    output_of,
    reading,
)

API_KEY = "the-key-of-the-snippets-server"


@pytest.fixture(scope="session")
def surroundings():
    """The environment that leads to a scripted model, and to stores to move from."""

    with ModelServer(answer_to_snippets) as model, OtherStores() as stores:
        stores.groups = {"demo-helpdesk": [engram_topic("Facts")]}
        stores.engram = [
            engram_memory(at, f"Fact {at}", "Facts", "demo-helpdesk", user_id="demo-moved") for at in range(3)
        ]
        stores.dakera = [dakera_memory(at, f"Fact {at}", "demo-moved") for at in range(3)]
        yield {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "unused", **stores.environment}


@pytest.fixture(scope="session")
def multilingual_model(tmp_path_factory):
    folder = real_model(MULTILINGUAL, tmp_path_factory.mktemp("models") / "multilingual")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def tmp_path(tmp_path, request):
    path = request.node.callspec.params.get("path") if hasattr(request.node, "callspec") else None
    if path and MULTILINGUAL_MODEL in needs_of(path.read_text()):
        # A folder with the model's name comes before the hub.
        (link := tmp_path / MULTILINGUAL).parent.mkdir()
        link.symlink_to(request.getfixturevalue("multilingual_model"))
    for file_name, text in FILES.items():
        (tmp_path / file_name).write_text(text)
    return tmp_path


@pytest.fixture(scope="session")
def reader(surroundings, tmp_path_factory):
    """A reader whose server demands a key."""
    with reading(tmp_path_factory.mktemp("snippets") / "memorist.db", surroundings, API_KEY) as forker:
        yield forker


def bare_stack():
    frames = traceback.walk_stack(sys._getframe(1))
    return [SimpleNamespace(frame=frame, filename=frame.f_code.co_filename) for frame, _ in frames]


@pytest.fixture
def check_against_the_mock(memorist_server, eval_example, surroundings, monkeypatch, tmp_path, request):
    """Run a Python snippet, and compare what it prints with what it shows. `--update-examples` rewrites the latter."""

    def check(path):
        if is_test(path):
            (tmp_path / "pytest.ini").write_text("[pytest]\nusefixtures = memorist_server")
            assert " passed" in output_of(path, Forker(os.environ), tmp_path)
            return
        is_live = NEED_A_REAL_SERVER & set(needs_of(path.read_text()))
        for variable, value in (request.getfixturevalue("reader").environment if is_live else surroundings).items():
            monkeypatch.setenv(variable, value)
        monkeypatch.chdir(tmp_path)
        # pytest-examples reads the stack at each print, and `inspect` would search all modules for each frame's source.
        monkeypatch.setattr(
            "pytest_examples.run_code.inspect", SimpleNamespace(**vars(inspect) | {"stack": bare_stack})
        )
        example = CodeExample.create(path.read_text(), path=path, end_index=len(path.read_text()))
        # Wide enough that a print of one line stays a `#>` line.
        eval_example.set_config(line_length=200)
        (eval_example.run_print_update if eval_example.update_examples else eval_example.run_print_check)(example)

    return check
