import asyncio

from memorist import AsyncMemorist
from memorist.testing import MockServer

client = AsyncMemorist()


async def on_message(user_id, text):  # Your application, unchanged.
    await client.memories.add(text, user_id=user_id)


async def main():
    with MockServer() as server:
        await on_message("demo-quinn", "I am left-handed.")
        server.finish_runs()

        found = await client.memories.search("scissors", user_id="demo-quinn")
        print([memory.content for memory in found])
        #> ['I am left-handed.']


asyncio.run(main())
