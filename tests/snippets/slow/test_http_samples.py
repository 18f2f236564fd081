"""The HTTP reference's samples, run in order against a real server that demands a key."""

import io
import json
import os
import shutil
import subprocess
from contextlib import contextmanager, redirect_stdout

import pytest

from docs.hooks import operations
from docs.hooks.operation_samples import handwritten_parts
from memorist import Memorist
from memorist.handbook.demo import store_demo_data
from memorist.models.users import JSON_LINES
from memorist.server.settings import Settings
from tests.support.processes import require, running
from tests.support.story import OPERATIONS, shown_reply, stable, types_of_lines, with_real_ids
from tests.support.typescript import NODE, compiled

KEY = "a-key-for-the-samples"
COMMANDS = {
    "shell": ["bash", "-euo", "pipefail", "-c"],
    "javascript": [*NODE, "--input-type=module", "--eval"],
    "typescript": NODE,
}
SAMPLES = {
    name: {sample.lang: sample.source for sample in operation.samples}
    for name, operation in operations._read()[1].items()
}


@contextmanager
def demo_server(database):
    engine = Settings.read(db=str(database)).open_engine()
    real_ids = store_demo_data(engine)
    engine.close()
    with running("serve", "--db", database, env={"MEMORIST_ADMIN_KEY": KEY}) as server:
        yield server.url, real_ids


def run(language, source):
    """Return what a sample prints, or raise if it fails. A TypeScript one is the path of its JavaScript."""
    if language == "python":
        with redirect_stdout(io.StringIO()) as output:
            exec(source, {})
        return output.getvalue()
    done = subprocess.run([*COMMANDS[language], source], env=os.environ, capture_output=True, text=True, timeout=60)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


def expected_output(name, language):
    """The field that the samples read, in the reply that the reference shows beside them."""
    if not (reads := handwritten_parts()[name].get("reads")):
        return "" if language in ("python", "typescript") else "204\n"
    if name == "list_groups":  # The shown reply leaves out the demo's second group.
        return "default\ndemo-reader-journal\n"
    return subprocess.check_output(["jq", "-r", reads], input=json.dumps(shown_reply(name)), text=True)


def finish_runs(client):
    for each in client.runs.iterate(all_users=True, status="running"):
        client.runs.wait(each.run_id)


@pytest.mark.parametrize("language", ["python", *COMMANDS])
def test_each_sample_prints_its_part_of_the_shown_reply_and_fails_with_a_wrong_key(
    language, tmp_path, monkeypatch, request
):
    require(all(map(shutil.which, ("bash", "curl", "jq", "node"))), "bash, curl, jq or node")
    with demo_server(tmp_path / "memorist.db") as (url, real_ids), Memorist(url, KEY) as client:
        monkeypatch.setenv("MEMORIST_URL", url)
        monkeypatch.setenv("MEMORIST_API_KEY", KEY)
        sources = {name: with_real_ids(SAMPLES[name][language], real_ids) for name in OPERATIONS}
        sources = compiled(request.getfixturevalue("typescript"), sources) if language == "typescript" else sources
        for name, source in sources.items():
            output = run(language, source)
            if name == "export_user":  # The shown reply is shortened.
                assert types_of_lines(output) >= types_of_lines(shown_reply(name, JSON_LINES))
            else:
                assert stable(output) == stable(expected_output(name, language)), name
            finish_runs(client)

        monkeypatch.setenv("MEMORIST_API_KEY", "wrong")
        with pytest.raises(Exception, match=r"401|key"):
            run(language, sources["search_memories"])


@pytest.mark.parametrize("language", ["python", *COMMANDS])
def test_a_sample_begins_with_its_call(language):
    call = {"python": "client.", "typescript": "client.", "shell": "curl ", "javascript": "fetch("}[language]
    for name, sources in SAMPLES.items():
        before = sources[language].partition(call)[0]
        assert len(before.strip().splitlines()) <= 7, name
