"""Whether an import's time and memory grow no faster than they must, and how long it delays a server's other users."""

import json
import os
import random
import subprocess
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import Row, milliseconds, print_table
from memorist import Memorist, MemoristError
from tests.support.chat_exports import START, chatgpt
from tests.support.postgres import Postgres
from tests.support.processes import MEMORIST, run, running

TURNS = 20
KEYWORDS_ONLY = {"MEMORIST_EMBEDDER": "none"}
USER = ("--user", "importer")
_WORDS = Path(__file__).with_name("unrelated.txt").read_text().split()
# Linux counts a parent's memory in its child's `ru_maxrss`, so the command reports its own peak.
_MEASURED = (
    "import atexit, re, sys; from memorist.cli import app; "
    "atexit.register(lambda: print(re.search(r'VmHWM:\\s+(\\d+)', open('/proc/self/status').read())[1])); app()"
)


def write_history(path: Path, messages: int) -> Path:
    """Write a ChatGPT export, newest first, in which the user says 15 words and the assistant 120."""
    words = random.Random(0).choices
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("conversations.json", "w") as file:
        for number in range(messages // TURNS):
            turns = [" ".join(words(_WORDS, k=(15, 120)[place % 2])) for place in range(TURNS)]
            item = chatgpt(f"chat-{number}", turns, start=START - timedelta(hours=number))
            file.write((b"," if number else b"[") + json.dumps(item).encode())
        file.write(b"]")
    return path


def write_export(path: Path, messages: int) -> Path:
    """Write a Memorist export of such a history."""
    database = ("--db", path.with_suffix(".db"))
    for arguments in (["import", write_history(path.with_suffix(".zip"), messages), *USER], ["export", path]):
        run(*arguments, *database, env=KEYWORDS_ONLY).check_returncode()
    return path


def import_once(arguments: list[object], env: dict[str, str]) -> tuple[float, float]:
    """Import into a new database. Return the seconds, and the peak of resident memory in MB."""
    with TemporaryDirectory() as folder:
        command = [MEMORIST[0], "-c", _MEASURED, "import", *map(str, arguments), "--db", f"{folder}/new.db"]
        began = time.perf_counter()
        done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=True)
        return time.perf_counter() - began, int(done.stdout.split()[-1]) / 1024


def growth(folder: Path) -> Iterator[Row]:
    cases = [
        ("ChatGPT's ZIP file", write_history, 3000, USER, KEYWORDS_ONLY),
        ("The same, with `--remember`", write_history, 3000, (*USER, "--remember"), KEYWORDS_ONLY),
        ("ChatGPT's, with the default embedder", write_history, 400, USER, {}),
        ("A Memorist export", write_export, 3000, (), KEYWORDS_ONLY),
    ]
    for number, (name, write, few, options, env) in enumerate(cases):
        *smaller, largest = (
            [write(folder / f"{number}-{size}.data", size), *options] for size in (TURNS, few, few * 10)
        )
        # The smaller imports repeat beside the large one, so that a change in the machine's load falls on each alike.
        with ThreadPoolExecutor(1) as pool:
            pending, rounds = pool.submit(import_once, largest, env), []
            while not (rounds and pending.done()):
                rounds.append([import_once(arguments, env) for arguments in smaller])
        # The last round ended alone.
        (start, _), (short, small) = np.mean(rounds[:-1] or rounds, axis=0)
        long, large = pending.result()
        yield (
            name,
            f"{few * 10:,} against {few:,}",
            f"{(long - start) / (short - start):.1f}x ({long - start:.1f} against {short - start:.1f} s)",
            f"{large / small:.2f}x ({large:.0f} against {small:.0f} MB)",
        )


def delays(name: str, location: str, imports: dict[str, list[object]]) -> Iterator[Row]:
    """Append for another user, without retries, for as long as each import runs."""
    with running("serve", "--db", location, env=KEYWORDS_ONLY) as server, Memorist(server.url, max_retries=0) as client:

        def append(number: int) -> None:
            turn = [{"role": "user", "content": f"I own {number} goats."}]
            client.conversations.append("chat", turn, user_id="other", remember=True)

        for label, arguments in imports.items():
            command = [*MEMORIST, "import", *map(str, arguments), "--db", location]
            times, failures = [], 0
            with subprocess.Popen(command, env=os.environ | KEYWORDS_ONLY, stdout=DEVNULL, stderr=DEVNULL) as importer:
                for number in count():
                    try:
                        times.append(milliseconds(append, number))
                    except MemoristError:
                        failures += 1
                    time.sleep(0.05)
                    if importer.poll() is not None:
                        break
            assert importer.returncode == 0
            figures = (f"{each:,.0f} ms" for each in np.percentile(times, [50, 99, 100]))
            yield name, label, f"{failures} of {len(times) + failures:,}", *figures


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        print_table(("File", "Messages", "Time", "Peak memory"), growth(folder := Path(name)))
        export = write_export(folder / "large.jsonl", 10_000)
        history = [write_history(folder / "history.zip", 10_000), "--user", "another importer", "--remember"]
        imports = {"A Memorist export": [export], "ChatGPT's, with `--remember`": history}
        with Postgres() as postgres:
            locations = {"SQLite": str(folder / "served.db"), "PostgreSQL": postgres.new_database()}
            rows = (row for name, location in locations.items() for row in delays(name, location, imports))
            print()
            print_table(("Database", "Import", "Failed appends", "Median", "p99", "Slowest"), rows)
