import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    episode = {"conversation_id": "stock-audit", "user_id": "demo-auditor"}

    # An agent counts 125 shelves: 250 turns. The ids make the append safe to repeat.
    turns = []
    for shelf in range(1, 126):
        turns += [
            {"id": f"ask-{shelf}", "role": "user", "content": f"Count shelf {shelf}."},
            {
                "id": f"say-{shelf}",
                "role": "assistant",
                "content": f"{shelf % 9} boxes.",
            },
        ]
    await client.conversations.append(messages=turns, **episode)

    # The obvious way: search, then sort what was found.
    hits = await client.conversations.search("count the boxes", limit=100, **episode)
    hits.sort(key=lambda message: message.sequence)
    print("search and sort:", len(hits), "of", len(turns))
    #> search and sort: 100 of 250

    # Replay: read the log.
    replayed = [
        message.id async for message in client.conversations.messages(**episode)
    ]
    print("replay:", len(replayed), "of", len(turns))
    #> replay: 250 of 250
    print("in order:", replayed == [turn["id"] for turn in turns])
    #> in order: True


asyncio.run(main())
