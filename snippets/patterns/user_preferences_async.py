import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()
user = {"user_id": "demo-cook"}


async def set_preference(name: str, text: str) -> None:
    """The tool that your LLM calls when the user states a preference."""
    item = {"key": name, "content": text, "tags": ["preference"]}
    await client.memories.put([item], **user)


async def main():
    await set_preference("units", "Give amounts in cups.")
    await set_preference("servings", "Cook for two.")
    await set_preference("units", "Give amounts in grams.")

    async for memory in client.memories.iterate(where={"tags": ["preference"]}, **user):
        print(f"{memory.key}: {memory.content}")
        #> servings: Cook for two.
        #> units: Give amounts in grams.

    if units := await client.memories.lookup("units", **user):
        for version in await client.memories.history(units.id, **user):
            print("History of units:", version.content)
            #> History of units: Give amounts in cups.
            #> History of units: Give amounts in grams.

    await client.erase(**user)  # Clean up.


asyncio.run(main())
