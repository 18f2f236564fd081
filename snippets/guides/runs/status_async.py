import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    for text in ["I collect maps.", "I collect maps.", "Thanks, bye!"]:
        receipt = await client.memories.add(text, user_id="demo-nia")
        # Only so that this example can print. client.runs.get asks just once.
        run = await client.runs.wait(receipt.run_id)
        print(run.status, run.outcome)
        #> completed changed
        #> completed nothing_new
        #> completed nothing_to_keep

    await client.erase(user_id="demo-nia")


asyncio.run(main())
