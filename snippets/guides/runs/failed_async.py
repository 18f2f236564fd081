import asyncio

from memorist import AsyncMemorist
from memorist.testing import MockServer

client = AsyncMemorist()


async def main():
    with MockServer() as server:
        server.break_embedder()
        receipt = await client.memories.add("I keep bees.", user_id="demo-otto")
        run = await client.runs.wait(
            receipt.run_id
        )  # Only so that this example can print.
        print(run.status, "|", run.error)
        #> failed | The embedder failed: injected fault


asyncio.run(main())
