import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    topics = [
        {"topic_name": "Activities", "description": "Things that the user did."},
        {"topic_name": "Digest", "description": "A short account of the user's day."},
    ]
    a_day, into_digest = {"seconds_since_first": 86400}, {"topic": "Digest"}
    steps = [
        {"id": "text", "type": "ExtractFromString", "next": ["save"]},
        {"id": "save", "type": "Commit", "next": ["day"]},
        {"id": "day", "type": "Buffer", "config": a_day, "next": ["sum"]},
        {
            "id": "sum",
            "type": "TransformAggregate",
            "config": into_digest,
            "next": ["end"],
        },
        {"id": "end", "type": "Commit"},
    ]
    await client.groups.put("demo-diary", topics=topics, pipeline={"steps": steps})

    scope = {"user_id": "demo-dara", "group": "demo-diary"}
    receipt = await client.memories.add(
        ["I swam at dawn.", "I mended the gate."], **scope
    )
    run = await client.runs.wait(receipt.run_id)  # Only so that this example can print.
    print(run.status)
    #> in_buffer

    [flush] = await client.runs.flush(**scope)  # Instead of waiting a day.
    await client.runs.wait(flush.run_id)
    async for memory in client.memories.iterate(topics=["Digest"], **scope):
        print(memory.content.splitlines())
        #> ['I swam at dawn.', 'I mended the gate.']

    await client.erase(user_id="demo-dara")


asyncio.run(main())
