"""Computes the embeddings of the examples' own texts, so that an unedited example runs without the model.

The texts are found by running each example, as the page does. That patches libraries, so this file runs itself in a
process of its own.
"""

import json
import os
import subprocess
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

from cache import EMBEDDER, cached, package_sources, place_for
from experiments import edited_sources
from mkdocs.exceptions import PluginError

from snippets import SNIPPETS, is_runnable

_NAME = "example-vectors.npz"


def programs() -> list[str]:
    """Return the code of the examples that have a Run button, as written and after each edit that a page suggests.

    Async forms are left out, since they embed the same texts.
    """
    written = [(path, path.read_text(encoding="utf-8")) for path in sorted(SNIPPETS.rglob("*.py"))]
    edited = [(each.path, each.source) for each in edited_sources()]
    return [source for path, source in written + edited if is_runnable(path) and not path.stem.endswith("_async")]


def packed_vectors(examples: list[str]) -> bytes:
    """Return the vectors of the texts that these programs embed. Each program's are cached."""
    from memorist.browser.embedder import pack_vectors, unpack_vectors

    environment = {name: value for name, value in os.environ.items() if not name.startswith("MEMORIST_")}
    done = subprocess.run(
        [sys.executable, __file__],
        input=json.dumps(examples),
        env=environment | {"MEMORIST_EMBEDDER": EMBEDDER},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise PluginError(f"The examples' texts could not be embedded.\n{done.stderr[-2000:]}")
    parts = (unpack_vectors(Path(path).read_bytes()) for path in json.loads(done.stdout))
    return pack_vectors({text: windows for part in parts for text, windows in part.items()})


def _record(examples: list[str]) -> list[Path]:
    """Run what the cache lacks, and return the file of each one's vectors."""
    from collections.abc import Callable

    from memorist.browser import jobs, platform, runner
    from memorist.browser.embedder import CachedEmbedder, pack_vectors
    from memorist.server.settings import Settings

    embedder = CachedEmbedder({}, Settings.read().load_embedder())
    platform.adapt(embedder)

    def vectors_of(job: Callable[[], object]) -> bytes:
        embedder.vectors = {}
        job()
        return pack_vectors(embedder.vectors)

    todo = {code: partial(runner.run, code, lambda stream, text: None) for code in [jobs.WARM_UP, *examples]}
    # No other library bears on the vectors, so environments with different extras share them.
    code_hash = place_for("code", [*package_sources().values(), version("onnxruntime"), version("tokenizers")]).name
    return [cached(_NAME, [code_hash, key], partial(vectors_of, job)) for key, job in todo.items()]


if __name__ == "__main__":
    print(json.dumps([str(path) for path in _record(json.load(sys.stdin))]))
