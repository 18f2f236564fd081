"""What large tool results, adds, exports and erasures cost, and what they cost others. All are ratios in one run.

Name some of `tool_results`, `adds`, `exports` and `erasures` to measure only those.
"""

import argparse
import inspect
import json
import random
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np

from benchmarks.timing import Row, milliseconds, print_table
from memorist import Memorist, PreExtractedItem
from memorist.models import limits
from memorist.providers.minilm import load_minilm
from tests.support.postgres import Postgres
from tests.support.processes import ROOT, running

HEADS = ("Work", "Result", "Measured")
RESULT_CHARACTERS = 100_000
EXPORTS, EXPORTED_MESSAGES = 10, 50_000
ERASURES, FILE_MB = 20, 500

_LINES = (line for path in sorted(ROOT.glob("benchmarks/histories/*.jsonl")) for line in path.read_bytes().splitlines())
CHAT = [message for line in _LINES for message in json.loads(line).get("messages", [])]
WORDS = " ".join(message["content"] for message in CHAT).split()
GUIDES = "\n".join(path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("docs/guides/*.md")))
"""The slowest text to scan for secrets, since it names a key or a token every few lines."""
_chance, _numbers = random.Random(0), count()


def ratio(work: str, taken: float, base: float) -> Row:
    return work, f"{taken / base:.1f}x", f"{taken:,.0f} against {base:,.0f} ms"


def words(length: int) -> str:
    return " ".join(_chance.choices(WORDS, k=length))


def one_line() -> list[dict[str, Any]]:
    return [{"role": "user", "content": f"I own {next(_numbers)} bees."}]


def excerpt(text: str) -> str:
    return text[(start := _chance.randrange(len(text) - RESULT_CHARACTERS)) : start + RESULT_CHARACTERS]


def json_rows() -> str:
    rows: list[str] = []
    while sum(map(len, rows)) < RESULT_CHARACTERS:
        number = _chance.randrange(10**7)
        rows.append(json.dumps({"id": number, "url": f"/items/{number}", "name": words(3), "text": words(20)}))
    return f"[{','.join(rows)}]"


def tool_results(folder: Path) -> Iterator[Row]:
    code = inspect.getsource(argparse) + inspect.getsource(inspect)
    kinds = {
        "prose": lambda: words(RESULT_CHARACTERS // 4)[:RESULT_CHARACTERS],
        "code": partial(excerpt, code),
        "JSON": json_rows,
        "text about keys and tokens": partial(excerpt, GUIDES),
    }
    with running("serve", "--db", folder / "tools.db") as server, Memorist(server.url) as client:

        def append(name: str, messages: list[dict[str, Any]]) -> float:
            """Time the append alone, with no earlier run beside it."""
            began = time.perf_counter()
            saved = client.conversations.append(name, messages, user_id=name, remember=True)
            taken = (time.perf_counter() - began) * 1000
            client.runs.wait(str(saved.run_id))
            return taken

        append("plain", one_line())
        for kind, make in kinds.items():
            results = ([{"role": "tool", "tool_call_id": str(n), "content": make()}] for n in range(6))
            times = [(append(kind, result), append("plain", one_line())) for result in results]
            yield ratio(f"Appending a 100 KB tool result of {kind}, against one line", *np.median(times, axis=0))
        times = [(append("JSON", one_line()), append(f"new-{n // 4}", one_line())) for n in range(14)]
        yield ratio("A one-line append after six such results, against one after none", *np.median(times, axis=0))


def adds(folder: Path) -> Iterator[Row]:
    """`speed.py` has these on a public data set, and beside mem0, whose add embeds its text before it answers."""
    texts = [message["content"] for message in CHAT if message["role"] == "user"]
    embed = partial(milliseconds, load_minilm().embed)
    with Memorist.embedded(folder / "adds.db") as client:

        def add_all(user_id: str) -> None:
            items = [PreExtractedItem(content=text, topic="UserKnowledge") for text in texts]
            client.runs.wait(client.memories.add(items, user_id=user_id).run_id, timeout=600)

        alone, taken = np.median([(embed(texts), milliseconds(add_all, str(n))) for n in range(5)], axis=0)
        acknowledged = np.median(
            [milliseconds(partial(client.memories.add, text, user_id="ann")) for text in texts[:60]]
        )
    work = f"A bulk `add` of {len(texts)} short texts to its end, against the embedder's rate"
    yield work, f"{alone / taken:.0%}", f"{taken:,.0f} against {alone:,.0f} ms"
    yield ratio("`add` acknowledged in a burst, against embedding its text", acknowledged, alone / len(texts))


def store_messages(client: Memorist, user_id: str, messages: int, length: int) -> None:
    for start in range(0, messages, limits.BATCH):
        said = [{"role": "user", "content": words(length)}] * min(limits.BATCH, messages - start)
        client.conversations.append(f"chat-{start}", said, user_id=user_id)


def times_during(action: Callable[[], object], *probes: Callable[[], object]) -> tuple[float, np.ndarray]:
    """Return the milliseconds of an action, and a row for each probe with those of its calls in the meantime."""
    with ThreadPoolExecutor(1) as pool:
        running_action, times = pool.submit(milliseconds, action), []
        while not running_action.done():
            times.append([milliseconds(probe) for probe in probes])
            time.sleep(0.02)
    return running_action.result(), np.array(times).T


def together(action: Callable[[int], object], calls: int) -> None:
    with ThreadPoolExecutor(calls) as pool:
        list(pool.map(action, range(calls)))


def exports(_: Path) -> Iterator[Row]:
    with Postgres() as postgres, running("serve", "--db", postgres.new_database()) as server:
        client, http = Memorist(server.url, max_retries=0, timeout=600), httpx.Client(base_url=server.url, timeout=600)
        store_messages(client, "large", EXPORTED_MESSAGES, 12)
        client.conversations.append("chat", [{"role": "user", "content": words(12)} for _ in range(200)], user_id="ann")
        probes = lambda: client.recall(words(8), user_id="ann"), lambda: http.get("/health/ready").raise_for_status()
        _, idle = times_during(partial(time.sleep, 5), *probes)
        taken, busy = times_during(partial(together, lambda _: len(client.users.export("large")), EXPORTS), *probes)
    during = f"during {EXPORTS} exports of {EXPORTED_MESSAGES:,} messages"
    yield ratio(
        f"PostgreSQL: another user's recall at p95 {during}, against idle",
        *(np.percentile(times[0], 95) for times in (busy, idle)),
    )
    yield f"The slowest readiness check {during}", f"{busy[1].max():,.0f} ms", f"The exports took {taken / 1000:.0f} s"


def fill_file(path: Path) -> None:
    """Store a few small users, and copy one message of a large user until the file has its size."""
    with Memorist.embedded(path) as client:
        store_messages(client, "large", 1, 200)
        for number in range(ERASURES + 2):
            store_messages(client, f"leaver-{number}", 20, 12)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        names = [name for _, name, *_ in database.execute("PRAGMA table_info(messages)")]
        same = ", ".join(name for name in names if name not in ("row", "id", "sequence"))
        copy = f"INSERT INTO messages (id, sequence, {same}) SELECT ?1, ?1, {same} FROM messages WHERE row = 1"
        for start in count(2, 1000):
            if path.stat().st_size >= FILE_MB * 1e6:
                break
            database.execute("BEGIN")
            database.executemany(copy, ([number] for number in range(start, start + 1000)))
            database.execute("COMMIT")


def erasures(folder: Path) -> Iterator[Row]:
    """The client does not retry, so a 503 for an erasure or for the other user ends the benchmark."""
    fill_file(path := folder / "erasures.db")
    with running("serve", "--db", path) as server, Memorist(server.url, max_retries=0, timeout=600) as client:

        def erase(number: int) -> None:
            assert client.erase(user_id=f"leaver-{number}").messages

        def append() -> object:
            return client.conversations.append("chat", one_line(), user_id="ann")

        before, _ = times_during(partial(erase, ERASURES), append)
        taken, others = times_during(partial(together, erase, ERASURES), append)
        after, _ = times_during(partial(erase, ERASURES + 1), append)
    one = (before + after) / 2
    yield ratio(f"SQLite: {ERASURES} erasures at once on a {FILE_MB} MB file, against one", taken, one)
    yield ratio("Another user's slowest append meanwhile, against one erasure", others.max(), one)


PARTS = {part.__name__: part for part in (tool_results, adds, exports, erasures)}


def measure(names: list[str] | None = None) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for name in names or PARTS:
            yield from PARTS[name](Path(folder))


if __name__ == "__main__":
    print_table(HEADS, measure(sys.argv[1:]))
