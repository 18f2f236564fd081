import asyncio

from memorist import AsyncMemorist


async def main():
    # Give a file's path, such as "memory.db", to keep the data.
    async with AsyncMemorist.embedded(":memory:") as client:
        await client.memories.put([{"content": "Grows tomatoes."}], user_id="demo-vik")
        found = await client.memories.search("gardening", user_id="demo-vik")
        print(found[0].content)
        #> Grows tomatoes.


asyncio.run(main())
