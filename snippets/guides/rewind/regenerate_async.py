import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()
chat = {"user_id": "demo-rewind-jon", "conversation_id": "reading"}


async def main():
    turn = [
        {"role": "user", "content": "Suggest a novel."},
        {"role": "assistant", "content": "Try Moby-Dick."},
    ]
    saved = await client.conversations.append(messages=turn, remember=True, **chat)
    question, answer = saved.messages

    # Jon asks for another answer. Keep his question, and drop what follows it.
    await client.conversations.rewind(
        after=question.sequence, expected_last_sequence=answer.sequence, **chat
    )
    another = {"role": "assistant", "content": "Try Middlemarch."}
    await client.conversations.append(messages=[another], remember=True, **chat)

    replay = await client.conversations.replay(**chat)
    for message in replay.messages:
        print(message.sequence, message.content)
        #> 1 Suggest a novel.
        #> 2 Try Middlemarch.

    await client.erase(user_id="demo-rewind-jon")  # Clean up.


asyncio.run(main())
