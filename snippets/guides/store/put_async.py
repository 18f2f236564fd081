import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    item = {
        "key": "language",
        "content": "Wants answers in Portuguese.",
        "metadata": {"set_in": "settings"},
    }
    [memory] = await client.memories.put([item], user_id="demo-duarte")
    print(memory.version, memory.content)
    #> 1 Wants answers in Portuguese.


asyncio.run(main())
