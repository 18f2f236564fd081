import asyncio
from datetime import timedelta

from memorist import AsyncMemorist
from memorist.testing import MockServer

client = AsyncMemorist()


async def main():
    with MockServer() as server:
        item = {
            "content": "Is on holiday.",
            "expires_at": server.now + timedelta(days=7),
        }
        await client.memories.put([item], user_id="demo-sana")

        for days in [6, 1]:
            server.advance(days=days)
            page = await client.memories.list(user_id="demo-sana")
            print([memory.content for memory in page.memories])
            #> ['Is on holiday.']
            #> []


asyncio.run(main())
