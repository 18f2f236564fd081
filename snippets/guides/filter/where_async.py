import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    items = [
        {
            "key": "a",
            "content": "Ramen at Ichi.",
            "metadata": {"city": "Oslo", "stars": 5},
        },
        {
            "key": "b",
            "content": "Udon at Niko.",
            "metadata": {"city": "Oslo", "stars": 2},
        },
        {
            "key": "c",
            "content": "Pho at Lan.",
            "metadata": {"city": "Lyon", "stars": 4},
        },
    ]
    await client.memories.put(items, user_id="demo-iris")

    where = {"metadata": {"city": "Oslo", "stars": {"gte": 4}}}
    found = await client.memories.search("noodles", where=where, user_id="demo-iris")
    print([memory.content for memory in found])
    #> ['Ramen at Ichi.']

    in_oslo = {"metadata": {"city": "Oslo"}}
    print(await client.memories.count(where=in_oslo, user_id="demo-iris"))
    #> 2


asyncio.run(main())
