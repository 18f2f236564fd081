import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    user = {"user_id": "demo-guest"}

    items = [
        {"key": "access", "content": "Uses a wheelchair.", "pinned": True},
        {"key": "music", "content": "Loves live jazz."},
        {"key": "evening", "content": "Goes out late on Saturday nights."},
        {"key": "room", "content": "Wants a firm pillow."},
    ]
    await client.memories.put(items, **user)

    question = "Which concert should I go to tonight?"
    found = await client.memories.search(question, limit=2, **user)
    print("search: ", [memory.key for memory in found])
    #> search:  ['music', 'evening']

    context = await client.context(question, max_tokens=200, limit=2, **user)
    print("context:", [memory.key for memory in context.pinned + context.memories])
    #> context: ['access', 'music', 'evening']


asyncio.run(main())
