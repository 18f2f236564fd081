import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    items = [
        {"key": "allergy", "content": "Is allergic to peanuts."},
        {"key": "commute", "content": "Cycles to work."},
        {"key": "family", "content": "Has a daughter called Ada."},
    ]
    await client.memories.put(items, user_id="demo-elin")

    query = "Which snacks are unsafe?"
    for memory in await client.memories.search(query, user_id="demo-elin", limit=1):
        print(memory.content)
        #> Is allergic to peanuts.


asyncio.run(main())
