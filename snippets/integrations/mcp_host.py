# needs: memorist[mcp], a language model
import asyncio
import json
import os

from mcp import Client, StdioServerParameters
from openai import AsyncOpenAI

llm = AsyncOpenAI()
COMMAND = StdioServerParameters(
    command="memorist",
    args=["mcp", "--user", "demo-mirko"],
    env=dict(os.environ),
)


async def chat(memory, text):
    tools = [
        {"name": t.name, "description": t.description, "parameters": t.input_schema}
        for t in (await memory.list_tools()).tools
    ]
    messages = [
        {"role": "system", "content": memory.instructions},
        {"role": "user", "content": text},
    ]
    for _ in range(10):
        reply = await llm.chat.completions.create(
            model="gpt-6-luna",
            reasoning_effort="none",
            messages=messages,
            tools=[{"type": "function", "function": tool} for tool in tools],
        )
        messages.append(answer := reply.choices[0].message)
        if not answer.tool_calls:
            return answer.content
        for call in answer.tool_calls:
            arguments = json.loads(call.function.arguments)
            result = await memory.call_tool(call.function.name, arguments)
            told = {"tool_call_id": call.id, "content": result.content[0].text}
            messages.append({"role": "tool", **told})
    raise RuntimeError("The model kept calling tools, and never answered.")


async def main():
    async with Client(COMMAND) as memory:
        await chat(memory, "I'm vegetarian.")
        print(await chat(memory, "What should I cook tonight?"))
        #> Try a mushroom risotto.


asyncio.run(main())
