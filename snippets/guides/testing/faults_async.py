import asyncio

from memorist import AsyncMemorist
from memorist.testing import MockServer

client = AsyncMemorist()


async def main():
    with MockServer() as server:
        # The write succeeds, but its reply is lost on the way back.
        server.fail("disconnect", after_commit=True)
        await client.memories.put([{"content": "Sings tenor."}], user_id="demo-rui")
        print("requests:", len(server.requests))
        #> requests: 2

        page = await client.memories.list(user_id="demo-rui")
        print("memories:", page.total)
        #> memories: 1


asyncio.run(main())
