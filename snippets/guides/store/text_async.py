import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    events = ["Upgraded to the family plan.", "Turned off weekly emails."]
    run = await client.memories.add(events, user_id="demo-bea")
    await client.runs.wait(run.run_id)  # Only so that this example can print.

    async for memory in client.memories.iterate(user_id="demo-bea"):
        print(memory.content)
        #> Turned off weekly emails.
        #> Upgraded to the family plan.


asyncio.run(main())
