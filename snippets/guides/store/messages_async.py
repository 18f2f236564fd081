import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    messages = [
        {"role": "user", "content": "Hi! I am training for a marathon. Any tips?"},
        {"role": "assistant", "content": "Build up your distance slowly."},
    ]
    run = await client.memories.add(messages, user_id="demo-amir")
    await client.runs.wait(run.run_id)  # Only so that this example can print.

    async for memory in client.memories.iterate(user_id="demo-amir"):
        print(memory.content)
        #> I am training for a marathon.


asyncio.run(main())
