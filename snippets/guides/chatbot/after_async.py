# needs: openai, a language model
import asyncio

from openai import AsyncOpenAI

from memorist import AsyncMemorist

llm = AsyncOpenAI()
client = AsyncMemorist()
SYSTEM = {"role": "system", "content": "You are a helpful assistant."}


async def chat(user_id, conversation_id, history, question):
    ids = {"user_id": user_id, "conversation_id": conversation_id}
    recalled = await client.recall(question, recent_turns=len(history), **ids)
    with_notes = f"{recalled.text}\n\n{question}".lstrip()

    asked = {"role": "user", "content": question}
    prompt = [SYSTEM, *history, {"role": "user", "content": with_notes}]
    reply = await llm.chat.completions.create(model="gpt-6-luna", messages=prompt)
    answered = reply.choices[0].message
    history += [asked, answered]

    await client.conversations.append(messages=[asked, answered], remember=True, **ids)
    return answered.content


async def main():
    print(await chat("demo-wren", "monday", [], "I'm vegetarian."))
    #> Noted!

    # Days later, in a new conversation, the history is empty again.
    print(await chat("demo-wren", "friday", [], "What should I cook tonight?"))
    #> Try a mushroom risotto.

    await client.erase(user_id="demo-wren")  # Clean up.


asyncio.run(main())
