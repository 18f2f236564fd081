import asyncio

from memorist import AsyncMemorist
from memorist.testing import MockServer, ScriptedModel

client = AsyncMemorist()


async def main():
    user = {"user_id": "demo-candidate"}

    # This stands in for a real model, so that the example runs anywhere.
    model = ScriptedModel()
    model.extracts("Works as a nurse.")
    model.extracts("Works as a paramedic.").decides("supersede", "Works as a nurse.")

    with MockServer(model=model) as server:
        await client.memories.add("Six years on the ward now, still nursing.", **user)
        await client.memories.add("I did it: first week on the ambulances!", **user)
        server.finish_runs()

        found = await client.memories.search("Is she a nurse?", **user)
        print("recall: ", [memory.content for memory in found])
        #> recall:  ['Works as a paramedic.']

        versions = await client.memories.history(found[0].id, **user)
        print("history:", [version.content for version in versions])
        #> history: ['Works as a nurse.', 'Works as a paramedic.']


asyncio.run(main())
