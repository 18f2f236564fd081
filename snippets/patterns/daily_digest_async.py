import asyncio

from memorist import AsyncMemorist
from memorist.testing import MockServer

client = AsyncMemorist()


async def main():
    user = {"user_id": "demo-foreman", "group": "demo-site"}

    topics = [
        {"topic_name": "Days", "description": "The day's work on a building site."}
    ]
    a_day, into = {"seconds_since_first": 86400}, {"topic": "Days"}
    steps = [
        {"id": "text", "type": "ExtractFromString", "next": ["day"]},
        {"id": "day", "type": "Buffer", "config": a_day, "next": ["sum"]},
        {"id": "sum", "type": "TransformAggregate", "config": into, "next": ["save"]},
        {"id": "save", "type": "Commit"},
    ]

    # The mocked server has a clock that can be moved.
    with MockServer() as server:
        await client.groups.put("demo-site", topics=topics, pipeline={"steps": steps})
        for note in ["Slab poured.", "Rain stopped work.", "Steel came."]:
            await client.memories.add(note, **user)
            server.advance(hours=4)
        print("that evening:", await client.memories.count(**user))
        #> that evening: 0

        server.advance(hours=12)
        [digest] = (await client.memories.list(**user)).memories
        print("next morning:", digest.content.splitlines())
        #> next morning: ['Slab poured.', 'Rain stopped work.', 'Steel came.']


asyncio.run(main())
