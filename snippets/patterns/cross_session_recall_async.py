import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    user = {"user_id": "demo-gardener"}

    sessions = {
        "march": "Hello! My balcony faces north and gets almost no sun.",
        "april": "I repotted the fern. My cat knocked it over twice.",
    }
    for name, text in sessions.items():
        turn = [{"id": "1", "role": "user", "content": text}]
        saved = await client.conversations.append(name, turn, remember=True, **user)
    await client.runs.wait(saved.run_id)  # Only so that this example can print.

    # A third conversation, in June. Its own log knows nothing of the balcony.
    question = "Is there enough light to grow tomatoes outside?"
    log = await client.conversations.replay("june", **user)
    print("earlier turns:", len(log.messages))
    #> earlier turns: 0

    [fact] = await client.memories.search(question, limit=1, **user)
    print(fact.content, "| said in", fact.sources[0].conversation_id)
    #> My balcony faces north and gets almost no sun. | said in march

    await client.erase(**user)


asyncio.run(main())
