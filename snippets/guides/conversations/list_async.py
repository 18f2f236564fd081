import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    for name, title in [("chat-1", "Tax return"), ("chat-2", "Holiday ideas")]:
        hello = {"id": "m1", "role": "user", "content": "Hello"}
        await client.conversations.append(
            name, [hello], user_id="demo-lola", metadata={"title": title}
        )

    async for chat in client.conversations.iterate(user_id="demo-lola"):
        print(chat.conversation_id, chat.metadata["title"], chat.last_sequence)
        #> chat-2 Holiday ideas 1
        #> chat-1 Tax return 1


asyncio.run(main())
