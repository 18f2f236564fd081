import random
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from memorist import Memorist
from tests.support.helpers import put, said
from tests.support.ledgers import eventually
from tests.support.processes import running

CLIENTS = 50
CACHE_MB = 4  # Full within the first fifth, so that any later growth is not the cache's.


def resident_mb(url):
    found = re.search(r"(?m)^process_resident_memory_bytes (\S+)", httpx.get(f"{url}/metrics", timeout=60).text)
    return float(found[1]) / 1e6 if found else 0


def test_many_clients_meet_no_error_and_memory_stays_flat(location, size):
    seconds = size(3, 600)

    def chat(number):
        """With no retries, so that each failure shows. It takes a new user now and then, as a real server meets."""
        chance, turns = random.Random(number), 0
        with Memorist(server.url, max_retries=0, timeout=60) as client:
            while time.monotonic() < end:
                own, text = {"user_id": f"{number}-{turns // 10}"}, f"I own thing {chance.randrange(10**6)}."
                client.conversations.append("chat", [said(text)], remember=True, **own)
                client.context(max_tokens=500, conversation_id="chat", **own)
                memory = put(client, f"Note {turns}", key="note", **own)
                assert memory.id in [each.id for each in client.memories.search("note", limit=20, **own)]
                assert client.conversations.search(text, limit=1, **own)
                turns += 1
                time.sleep(chance.random())
        return turns * 5

    with (
        running("serve", "--db", location, env={"MEMORIST_CACHE_MB": str(CACHE_MB)}) as server,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        end = time.monotonic() + seconds
        work, sizes = [pool.submit(chat, number) for number in range(CLIENTS)], []
        for _ in range(5):
            time.sleep(seconds / 5)
            sizes.append(round(resident_mb(server.url)))
        requests, client = sum(each.result() for each in work), Memorist(server.url)
        eventually(lambda: not client.runs.list(status="running", all_users=True).runs, seconds=600)
        assert client.runs.list(status="failed", all_users=True).runs == [] and "ERROR" not in server.output
    # A run of seconds is still starting its threads.
    assert sizes[0] > 0 or sys.platform != "linux"
    assert max(sizes) - sizes[0] <= size(150, 20), sizes
    print(f"{CLIENTS} clients for {seconds} s, {requests:,} requests. MB in memory, after each fifth: {sizes}")
