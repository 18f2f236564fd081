import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    user = {"user_id": "demo-patient"}

    # In the order that a diary in Los Angeles heard of them. The last is backfilled.
    events = {
        "Felt dizzy.": "2026-03-09T08:00:00-07:00",
        "Slept badly.": "2026-03-09T23:30:00-07:00",
        "Doubled the dose.": "2026-03-07T21:00:00-08:00",
    }
    items = [
        {"key": at, "content": text, "event_time": at} for text, at in events.items()
    ]
    await client.memories.put(items, **user)

    timeline = await client.memories.list(order="event_time", **user)
    print([event.content for event in timeline.memories])
    #> ['Doubled the dose.', 'Felt dizzy.', 'Slept badly.']

    # 9 March is another span of time in each zone.
    for zone in ("-07:00", "+00:00"):
        day = {"gte": f"2026-03-09T00:00:00{zone}", "lt": f"2026-03-10T00:00:00{zone}"}
        page = await client.memories.list(
            where={"event_time": day}, order="event_time", **user
        )
        print(zone, [event.content for event in page.memories])
        #> -07:00 ['Felt dizzy.', 'Slept badly.']
        #> +00:00 ['Felt dizzy.']


asyncio.run(main())
