"""Every snippet runs, and prints what its page shows."""

import inspect
import json
import os
import random
import re
import runpy
import shutil
import sys
import sysconfig
import traceback
from contextlib import contextmanager
from pathlib import Path
from textwrap import indent
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from markdown import markdown
from pytest_examples import CodeExample

from docs.hooks.operations import SAMPLES
from docs.hooks.snippets import DIRECTIVE, LANGUAGE_MODEL, SNIPPETS, forms_of, needs_of, on_page_content, shown_output
from memorist import Memorist
from tests.support.forking import Forker
from tests.support.model_server import ModelServer, answer_to_snippets
from tests.support.onnx_models import MULTILINGUAL, real_model
from tests.support.other_stores import OtherStores, dakera_memory, engram_memory, engram_topic
from tests.support.processes import IS_FULL, ROOT, require, running

ALL = sorted(path for path in SNIPPETS.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
PYTHON = [path for path in ALL if path.suffix == ".py"]
CURL = [path for path in ALL if path.suffix == ".sh"]
PAGES = {path: path.read_text() for path in (ROOT / "docs").rglob("*.md")}
# These reach Memorist past httpx, or from another process, where the mock cannot answer.
NEED_A_REAL_SERVER = {"dakera", "memorist[mcp]"}
FILES = {"users.txt": "demo-moved\n", "agents.txt": "demo-moved\n"}
MULTILINGUAL_MODEL = "a download of 470 MB"
PROVIDED = {
    *(LANGUAGE_MODEL, "an Engram project", "a Dakera server", *FILES, *NEED_A_REAL_SERVER),
    *("openai", "langchain-openai", "pydantic-ai-slim[openai]", "pytest", "weaviate-engram"),
    *(f"memorist[{extra}]" for extra in ("ag-ui", "griptape", "langchain", "nat", "openai-agents", "pydantic-ai")),
    *("ai", "@ai-sdk/openai", "MEMORIST_MASK_SECRETS=everywhere", MULTILINGUAL_MODEL),
}
COLUMNS = 88
API_KEY = "the-key-of-the-snippets-server"
ROUTES = json.loads((ROOT / "specs" / "openapi.json").read_text())["paths"]
OPENAI_MODEL = re.compile(r"\b(?:gpt-|o\d-|text-embedding-)[\w.-]*\w")
CURL_LOOP = re.compile(r"^ *(?:for|while|until) (?:.*\n)*?.*curl ", re.MULTILINE)
ENDLESS_WAIT = re.compile(r"^ *(?:while|until) (?:(?!\bdone\b).)*\bsleep\b", re.MULTILINE | re.DOTALL)
CURL_OUTPUT = re.compile(r"^#>.*\n", re.MULTILINE)


def snippet_of(path):
    return str(path.relative_to(SNIPPETS).with_suffix("")).removesuffix("_async")


# Another order in each run. A failure's report shows the seed, and SNIPPET_SEED repeats that order.
SEED = os.environ.get("SNIPPET_SEED") or os.environ.get("PYTEST_XDIST_TESTRUNUID") or str(random.random())
NOT_TYPESCRIPT = PYTHON + CURL  # tests/typescript/ runs the rest.
# One that brings its own server can meet nothing that an earlier run has left.
USE_THE_SERVER = [path for path in NOT_TYPESCRIPT if not re.search(r"with MockServer\(|embedder=", path.read_text())]
# The forms of one snippet have the same ids and make the same calls, so each is already a repeat of the others.
TWICE = NOT_TYPESCRIPT + [
    path for path in USE_THE_SERVER if IS_FULL or len(forms_of(snippet_of(path)).keys() - {"TypeScript"}) == 1
]
ON_POSTGRESQL = [
    path for path in USE_THE_SERVER if IS_FULL or not (path.stem.endswith("_async") or needs_of(path.read_text()))
]
TWICE_SHUFFLED = random.Random(SEED).sample(TWICE, len(TWICE))


def name(path):
    return str(path.relative_to(SNIPPETS))


@pytest.fixture(scope="module")
def surroundings():
    """The environment that leads to a scripted model, and to stores to move from."""

    with ModelServer(answer_to_snippets) as model, OtherStores() as stores:
        stores.groups = {"demo-helpdesk": [engram_topic("Facts")]}
        stores.engram = [
            engram_memory(at, f"Fact {at}", "Facts", "demo-helpdesk", user_id="demo-moved") for at in range(3)
        ]
        stores.dakera = [dakera_memory(at, f"Fact {at}", "demo-moved") for at in range(3)]
        yield {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "unused", **stores.environment}


@pytest.fixture(scope="module")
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


@pytest.fixture(scope="module")
def reader(surroundings, tmp_path_factory):
    """A reader whose server demands a key."""
    with reading(tmp_path_factory.mktemp("snippets") / "memorist.db", surroundings, API_KEY) as forker:
        yield forker


@pytest.fixture(scope="module")
def reader_of_postgres(surroundings, postgres):
    """A reader whose server has no key, so that the snippets are run both ways."""
    with reading(postgres.new_database(), surroundings) as forker:
        yield forker


@contextmanager
def reading(database, surroundings, key=None):
    """Runs programs against one real server."""
    with running("serve", "--db", database, env={"MEMORIST_ADMIN_KEY": key} if key else None) as server:
        client = Memorist(server.url, key)
        default = client.groups.get()
        settings = {
            "MEMORIST_URL": server.url,
            # For commands that open a database. It is relative, so each program gets an empty one in its own folder.
            "MEMORIST_DB": "memorist.db",
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
        }
        with Forker(os.environ | surroundings | settings | ({"MEMORIST_API_KEY": key} if key else {})) as forker:
            yield forker
        assert client.groups.get() == default, "A snippet changed the default group"


def output_of(path, forker, folder):
    """Run a copy in a process of its own, away from the checkout, as a reader would."""
    copy = Path(shutil.copy(path, folder))
    if path.suffix == ".sh":
        require_shell()
        done = forker.call("bash", "-euo", "pipefail", copy, cwd=folder)
    elif is_test(path):
        done = forker.call(sys.executable, "-m", "pytest", "-q", copy, cwd=folder)
    else:
        done = forker.run(copy)
    assert done.returncode == 0, f"{done.stdout}\n{done.stderr}\nSNIPPET_SEED={SEED}"
    return done.stdout


def require_shell():
    require(all(map(shutil.which, ("bash", "curl", "jq"))), "bash, curl or jq")


def is_test(path):
    return "pytest" in needs_of(path.read_text())


def bare_stack():
    frames = traceback.walk_stack(sys._getframe(1))
    return [SimpleNamespace(frame=frame, filename=frame.f_code.co_filename) for frame, _ in frames]


@pytest.mark.parametrize("path", PYTHON, ids=name)
def test_shown_output_against_the_mock(
    path, memorist_server, eval_example, surroundings, monkeypatch, tmp_path, request
):
    if is_test(path):
        (tmp_path / "pytest.ini").write_text("[pytest]\nusefixtures = memorist_server")
        assert " passed" in output_of(path, Forker(os.environ), tmp_path)
        return
    is_live = NEED_A_REAL_SERVER & set(needs_of(path.read_text()))
    for variable, value in (request.getfixturevalue("reader").environment if is_live else surroundings).items():
        monkeypatch.setenv(variable, value)
    monkeypatch.chdir(tmp_path)
    # pytest-examples reads the stack at each print, and `inspect` would search all modules for each frame's source.
    monkeypatch.setattr("pytest_examples.run_code.inspect", SimpleNamespace(**vars(inspect) | {"stack": bare_stack}))
    example = CodeExample.create(path.read_text(), path=path, end_index=len(path.read_text()))
    # Wide enough that a print of one line stays a `#>` line.
    eval_example.set_config(line_length=200)
    (eval_example.run_print_update if eval_example.update_examples else eval_example.run_print_check)(example)


@pytest.mark.parametrize("path", CURL, ids=name)
def test_shown_output_of_curl_stands_under_its_command(path, reader, tmp_path, request):
    paragraphs = CURL_OUTPUT.sub("", path.read_text()).rstrip("\n").split("\n\n")
    marked = tmp_path / "marked" / path.name
    marked.parent.mkdir()
    marked.write_text("\nprintf '\\0'\n".join(paragraphs))
    outputs = output_of(marked, reader, tmp_path).split("\0")
    shown = "\n".join(
        f"{paragraph}\n" + "".join(f"#> {line}\n" for line in output.splitlines())
        for paragraph, output in zip(paragraphs, outputs, strict=True)
    )
    if request.config.getoption("update_examples"):
        path.write_text(shown)
    assert path.read_text() == shown


@pytest.mark.parametrize("path", TWICE_SHUFFLED, ids=name)
@pytest.mark.slow
def test_live(path, reader, tmp_path):
    check_live(path, reader, tmp_path)


@pytest.mark.parametrize("path", random.Random(SEED).sample(ON_POSTGRESQL, len(ON_POSTGRESQL)), ids=name)
@pytest.mark.slow
def test_live_on_postgresql(path, reader_of_postgres, tmp_path):
    check_live(path, reader_of_postgres, tmp_path)


def check_live(path, reader, tmp_path):
    output = output_of(path, reader, tmp_path)
    if is_test(path):
        assert " passed" in output
    else:
        assert output.splitlines() == shown_output(path.read_text()) != [], f"SNIPPET_SEED={SEED}"


@pytest.mark.parametrize("path", [path for path in CURL if CURL_LOOP.search(path.read_text())], ids=name)
def test_a_loop_ends_when_its_requests_are_refused(path, reader, tmp_path):
    """As pasted into a shell, which goes on after an error. A loop without an end would meet the timeout."""
    require_shell()
    done = Forker(reader.environment | {"MEMORIST_API_KEY": "wrong"}).call("bash", path, cwd=tmp_path)
    assert "401" in done.stderr


def test_a_shell_loop_that_waits_has_a_limit():
    """A run stays `running` for as long as no worker takes it, so only a counted loop is sure to end."""
    waiting = [path for path in CURL if "sleep" in path.read_text()]
    assert waiting
    assert [name(path) for path in waiting if ENDLESS_WAIT.search(path.read_text())] == []


def test_no_example_names_a_deprecated_openai_model():
    from langchain_openai import ChatOpenAI  # It takes seconds, which the other tests need not wait for.

    files = [*ALL, *PAGES, *(ROOT / "docs").rglob("*.ipynb"), *(ROOT / "src").rglob("*.py"), ROOT / "README.md"]
    named = {(model, path.name) for path in files for model in OPENAI_MODEL.findall(path.read_text())}
    profiles = {model: ChatOpenAI(model=model, api_key="unused").profile or {} for model in dict(named)}
    assert any(profiles.values()), "langchain_openai knows none of these models"
    assert [(model, file) for model, file in named if profiles[model].get("status") == "deprecated"] == []


@pytest.mark.parametrize("path", ALL, ids=name)
def test_a_snippet_keeps_to_the_rules(path):
    source = path.read_text()
    assert set(needs_of(source)) <= PROVIDED, "The tests do not provide for what it needs"
    assert max(map(len, source.splitlines())) <= COLUMNS
    assert not re.search(r"[0-9a-f]{8}-[0-9a-f]{4}-", source), "It shows a generated id"
    assert ("runs.wait(" in source or "sleep" in source) == (" Only so that this example can print." in source)


def test_no_two_snippets_share_an_id():
    owners = {}
    for path in ALL:
        snippet = snippet_of(path)
        for found in re.findall(r'"(demo-[\w-]+)"', path.read_text()):
            assert owners.setdefault(found, snippet) == snippet, found
    # A list by prefix would show another snippet's user, if that one happened to run first.
    for path in ALL:
        for prefix in re.findall(r'prefix(?:=|: )"(demo-[\w-]+)"', path.read_text()):
            assert {owner for found, owner in owners.items() if found.startswith(prefix)} == {snippet_of(path)}, prefix


def test_every_snippet_is_on_a_page():
    shown = {
        path for page in PAGES.values() for found, _ in DIRECTIVE.findall(page) for path in forms_of(found).values()
    }
    assert shown == set(ALL) - set(SAMPLES.glob("*.*"))


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.py")), ids=name)
def test_a_sample_calls_its_operation(path, memorist_server, caplog):
    [(method, route)] = [
        (method.upper(), re.sub(r"\{\w+\}", "[^/ ]+", route))
        for route, methods in ROUTES.items()
        for method, operation in methods.items()
        if operation["operationId"] == path.stem
    ]
    with caplog.at_level("INFO", "httpx"):
        runpy.run_path(path)
    assert re.search(rf"{method} http://[\d.:]+{route}(\?\S*)? ", caplog.text)


def test_sync_and_async_forms_print_the_same():
    for path in PYTHON:
        if path.stem.endswith("_async"):
            twin = path.with_stem(path.stem.removesuffix("_async"))
            assert shown_output(path.read_text()) == shown_output(twin.read_text()), name(path)


def test_no_example_escapes_the_tests():
    sources = {path.read_text() for path in ALL}
    docstrings = {path: path.read_text() for path in (ROOT / "src").rglob("*.py")}
    for path, text in (PAGES | docstrings | {ROOT / "README.md": (ROOT / "README.md").read_text()}).items():
        for language, code in re.findall(r"^ *```(\w*).*\n((?:.*\n)*?) *```$", text, re.MULTILINE):
            assert language, f"A code block in {path} names no language"
            if language.startswith(("py", "ts", "typescript")) or "curl " in code:
                assert code in sources, f"{path} has an example that is not a snippet"


@pytest.mark.parametrize("margin", ["", "    "])
def test_output_of_several_lines_is_read_and_marked(margin):
    body = indent("print(1)\n#> 1\nprint(text)\n'''\nNotes\n- one\n  two\n'''\n", margin)
    source = f'def main():\n    """Not output."""\n{body}'
    assert shown_output(source) == ["1", "Notes", "- one", "  two"]
    html = on_page_content(markdown(f"```python\n{source}```", extensions=["pymdownx.superfences"]))
    page = BeautifulSoup(html, "html.parser")
    assert [each.text for each in page.select(".output")] == ["#> 1", "Notes", "- one", "two"]
    assert page.code.text == source
