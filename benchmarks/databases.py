"""SQLite beside PostgreSQL, with one server and with two. All of it runs on this machine."""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from benchmarks import data
from benchmarks.timing import Row, medians, print_table
from memorist import Memorist
from tests.support.postgres import Postgres
from tests.support.processes import running

CLIENTS = 8
SECONDS = 6


def per_second(clients: list[Memorist], call: Callable[[Memorist, int, int], object]) -> float:
    end = time.monotonic() + SECONDS

    def work(number: int) -> int:
        done = 0
        while time.monotonic() < end:
            call(clients[number % len(clients)], number, done)
            done += 1
        return done

    with ThreadPoolExecutor(CLIENTS) as pool:
        return sum(pool.map(work, range(CLIENTS))) / SECONDS


def measure(name: str, location: str | Path, texts: list[str]) -> Iterator[Row]:
    with ExitStack() as stack:
        clients: list[Memorist] = []
        for servers in (1, 2):
            clients.append(client := Memorist(stack.enter_context(running("serve", "--db", location)).url, timeout=120))
            for number in range(10 if servers == 1 else 0):
                client.memories.put(
                    [{"content": text} for text in texts[number * 50 : number * 50 + 50] * 20], user_id="main"
                )

            def search(client: Memorist, number: int, done: int) -> object:
                return client.memories.search(texts[done % len(texts)], user_id="main")

            def put(client: Memorist, number: int, done: int) -> object:
                return client.memories.put([{"content": texts[done % len(texts)]}], user_id=f"writer-{number}")

            alone = medians(
                {
                    call.__name__: lambda text, call=call: call(clients[-1], 0, texts.index(text))
                    for call in (search, put)
                },
                texts[:100],
            )
            rates = [f"{per_second(clients, call):.0f}" for call in (search, put)]
            yield name, str(servers), f"{alone['search']:.1f} ms", f"{alone['put']:.1f} ms", *rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--longmemeval", type=Path, required=True)
    texts = data.sentences(list(data.longmemeval(parser.parse_args().longmemeval)), 1000)
    with tempfile.TemporaryDirectory() as folder, Postgres(is_durable=True) as postgres:
        places = {"SQLite": Path(folder) / "db", "PostgreSQL": postgres.new_database()}
        heads = ("Database", "Servers", "One search", "One put", "Searches a second", "Puts a second")
        print_table(heads, (row for name, location in places.items() for row in measure(name, location, texts)))


if __name__ == "__main__":
    main()
