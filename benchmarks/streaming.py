"""The delay that `StreamingMemory` adds to an agent that answers at once, with a real server on loopback."""

import asyncio
import tempfile
import time
from collections.abc import AsyncIterator
from pathlib import Path
from uuid import uuid4

import numpy as np
from ag_ui.core import RunAgentInput, TextMessageChunkEvent

from benchmarks.timing import print_table
from memorist import AsyncMemorist
from memorist.integrations.ag_ui import StreamingMemory
from tests.support.processes import running

TURNS = 100
EVENTS = [TextMessageChunkEvent(message_id="answer", delta="word ")] * 50


async def agent(run: RunAgentInput) -> AsyncIterator[TextMessageChunkEvent]:
    for event in EVENTS:
        yield event


async def delays(memory: StreamingMemory, text: str) -> list[float]:
    """In ms: to the first event, for each later one, and from the last to the end."""
    run = RunAgentInput(thread_id=uuid4().hex, run_id="run", messages=[{"id": "1", "role": "user", "content": text}])
    began = time.perf_counter()
    times = [time.perf_counter() async for _ in memory.stream(agent, run, user_id="main")]
    return [
        1000 * each
        for each in (times[0] - began, (times[-1] - times[0]) / (len(times) - 1), time.perf_counter() - times[-1])
    ]


async def measure(url: str) -> None:
    async with AsyncMemorist(url, timeout=120) as client:
        await client.memories.put(
            [{"content": f"I own thing {number % 100}."} for number in range(1000)], user_id="main"
        )
        ways = {
            "No server configured": StreamingMemory(),
            "Saving only": StreamingMemory(client, retrieve_memory_for_every_response=False),
            "Recalling and saving, the default": StreamingMemory(client),
        }
        found, searches = {name: [] for name in ways}, []
        for turn in range(TURNS):
            text = f"What do I know about thing {turn}?"
            for name, memory in ways.items():
                found[name].append(await delays(memory, text))
                await asyncio.sleep(0.05)  # For the turn's runs, as a user takes time to read.
            began = time.perf_counter()
            await client.memories.search(text, user_id="main")
            searches.append(1000 * (time.perf_counter() - began))
    rows = [(name, *(f"{each:.3f} ms" for each in np.median(times, axis=0))) for name, times in found.items()]
    print_table(("Wrapper", "To the first event", "Each later event", "After the last"), rows)
    print(f"One plain search: {np.median(searches):.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, running("serve", "--db", Path(folder) / "db") as server:
        asyncio.run(measure(server.url))
