from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-cook"}


def set_preference(name: str, text: str) -> None:
    """The tool that your LLM calls when the user states a preference."""
    item = {"key": name, "content": text, "tags": ["preference"]}
    client.memories.put([item], **user)


set_preference("units", "Give amounts in cups.")
set_preference("servings", "Cook for two.")
set_preference("units", "Give amounts in grams.")

for memory in client.memories.iterate(where={"tags": ["preference"]}, **user):
    print(f"{memory.key}: {memory.content}")
    #> servings: Cook for two.
    #> units: Give amounts in grams.

if units := client.memories.lookup("units", **user):
    for version in client.memories.history(units.id, **user):
        print("History of units:", version.content)
        #> History of units: Give amounts in cups.
        #> History of units: Give amounts in grams.

client.erase(**user)  # Clean up.
