import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    items = [
        {"key": "first", "content": "Order KX-2041 arrived damaged."},
        {"key": "second", "content": "Order KX-2014 went to the café in 東京."},
    ]
    await client.memories.put(items, user_id="demo-farid")

    for query in ["kx2041", "CAFE", "東京", "refund"]:
        found = await client.memories.search(
            query, user_id="demo-farid", retrieval="bm25"
        )
        print(query, [memory.key for memory in found])
        #> kx2041 ['first', 'second']
        #> CAFE ['second']
        #> 東京 ['second']
        #> refund []


asyncio.run(main())
