import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    messages = [{"role": "user", "content": "I live at 4 Mill Lane."}]
    saved = await client.conversations.append(
        "signup", messages, user_id="demo-milo", remember=True
    )
    await client.runs.wait(saved.run_id)  # Only so that this example can print.

    receipt = await client.erase(user_id="demo-milo")
    print(receipt.model_dump(exclude={"revised", "buffered", "rebuilds"}))
    #> {'memories': 1, 'conversations': 1, 'messages': 1, 'runs': 1}


asyncio.run(main())
