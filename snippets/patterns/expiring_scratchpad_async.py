import asyncio

from memorist import AsyncMemorist
from memorist.testing import MockServer

client = AsyncMemorist()


async def main():
    user = {"user_id": "demo-traveller"}

    # The mocked server has a clock that can be moved.
    with MockServer() as server:
        quote = {"key": "quote", "content": "Fare held: 214 euros.", "ttl_seconds": 900}
        await client.memories.put([quote], **user)

        for step, time in [(899, "14:59"), (1, "15:00")]:
            server.advance(seconds=step)
            found = await client.memories.search("What does the flight cost?", **user)
            print("after", time, [memory.content for memory in found])
            #> after 14:59 ['Fare held: 214 euros.']
            #> after 15:00 []


asyncio.run(main())
