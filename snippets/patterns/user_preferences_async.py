import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()
user = {"user_id": "demo-cook"}


async def set_preference(name: str, text: str) -> None:
    """The tool that the model calls when the user states a preference."""
    item = {"key": name, "content": text, "tags": ["preference"]}
    await client.memories.put([item], **user)


async def main():
    await set_preference("units", "Give amounts in cups.")
    await set_preference("servings", "Cook for two.")
    await set_preference("units", "Give amounts in grams.")

    page = await client.memories.list(where={"tags": ["preference"]}, **user)
    print({memory.key: memory.content for memory in page.memories})
    #> {'servings': 'Cook for two.', 'units': 'Give amounts in grams.'}

    units = await client.memories.lookup("units", **user)
    print(units.content)
    #> Give amounts in grams.


asyncio.run(main())
