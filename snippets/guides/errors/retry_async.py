import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    # A queue delivers the same event twice. Its id makes the write happen once.
    for _delivery in range(2):
        await client.memories.put(
            [{"content": "Returned a pair of boots."}],
            user_id="demo-pia",
            idempotency_key="demo-return-7731",
        )

    page = await client.memories.list(user_id="demo-pia")
    print(page.total)
    #> 1


asyncio.run(main())
