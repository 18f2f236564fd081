import asyncio

from memorist import AsyncMemorist, NotFoundError

client = AsyncMemorist()


async def main():
    [memory] = await client.memories.put(
        [{"content": "Owns a van."}], user_id="demo-jade"
    )

    await client.memories.delete(memory.id, user_id="demo-jade")

    try:
        await client.memories.get(memory.id, user_id="demo-jade")
    except NotFoundError as error:
        print(error.status, error.code)
        #> 404 memory-not-found


asyncio.run(main())
