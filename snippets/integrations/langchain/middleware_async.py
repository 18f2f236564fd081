# needs: memorist[langchain], langchain-openai, a language model
import asyncio

from langchain.agents import create_agent

from memorist import AsyncMemorist
from memorist.integrations.langchain import MemoristMiddleware

memory = MemoristMiddleware()
agent = create_agent("openai:gpt-6-luna", middleware=[memory])


async def chat(conversation_id, text):
    who = {"user_id": "demo-lena", "conversation_id": conversation_id}
    state = await agent.ainvoke({"messages": [text]}, context=who)
    return state["messages"][-1].text


async def main():
    await chat("monday", "I'm vegetarian.")
    print(await chat("friday", "What should I cook tonight?"))
    #> Try a mushroom risotto.

    async with AsyncMemorist() as client:
        await client.erase(user_id="demo-lena")  # Clean up.


asyncio.run(main())
