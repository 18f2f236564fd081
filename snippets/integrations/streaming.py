# needs: memorist[ag-ui], a language model
import asyncio
import json
from contextlib import asynccontextmanager
from typing import Annotated

import httpx
from ag_ui import core as ui
from ag_ui.encoder import EventEncoder
from fastapi import FastAPI, Header
from fastapi.responses import StreamingResponse
from openai import AsyncOpenAI

from memorist import AsyncMemorist
from memorist.integrations.ag_ui import StreamingMemory

llm, client = AsyncOpenAI(), AsyncMemorist()
memory = StreamingMemory(client)


async def agent(run: ui.RunAgentInput):
    yield ui.RunStartedEvent(thread_id=run.thread_id, run_id=run.run_id)
    messages = [{"role": each.role, "content": each.content} for each in run.messages]
    async for chunk in await llm.chat.completions.create(
        model="gpt-6-luna", messages=messages, stream=True
    ):
        if chunk.choices and (text := chunk.choices[0].delta.content):
            yield ui.TextMessageChunkEvent(message_id=run.run_id, delta=text)
    yield ui.RunFinishedEvent(thread_id=run.thread_id, run_id=run.run_id)


@asynccontextmanager
async def lifespan(app):
    yield
    await memory.flush()


app = FastAPI(lifespan=lifespan)


@app.post("/chat")
async def chat(run: ui.RunAgentInput, user: Annotated[str, Header()]):
    # In production, take the user from your authentication.
    events = memory.stream(agent, run, user_id=user)
    lines = (EventEncoder().encode(event) async for event in events)
    return StreamingResponse(lines, media_type="text/event-stream")


# The rest stands in for your front end.
async def ask(thread, text):
    message = {"id": f"{thread}-1", "role": "user", "content": text}
    run = {"threadId": thread, "runId": "1", "messages": [message]}
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http:
        reply = await http.post(
            "http://app/chat", json=run, headers={"user": "demo-stig"}
        )
    lines = filter(None, reply.raise_for_status().text.split("\n"))
    events = [json.loads(line.removeprefix("data: ")) for line in lines]
    return [event["delta"] for event in events if "delta" in event]


async def main():
    async with lifespan(app):
        await ask("monday", "I'm vegetarian.")
        print(await ask("friday", "What should I cook tonight?"))
        #> ['Try ', 'a ', 'mushroom ', 'risotto.']
    await client.erase(user_id="demo-stig")  # Clean up.


if __name__ == "__main__":
    asyncio.run(main())
