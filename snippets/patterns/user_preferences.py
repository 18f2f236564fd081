from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-cook"}


def set_preference(name: str, text: str) -> None:
    """The tool that the model calls when the user states a preference."""
    item = {"key": name, "content": text, "tags": ["preference"]}
    client.memories.put([item], **user)


set_preference("units", "Give amounts in cups.")
set_preference("servings", "Cook for two.")
set_preference("units", "Give amounts in grams.")

page = client.memories.list(where={"tags": ["preference"]}, **user)
print({memory.key: memory.content for memory in page.memories})
#> {'servings': 'Cook for two.', 'units': 'Give amounts in grams.'}

units = client.memories.lookup("units", **user)
print(units.content)
#> Give amounts in grams.
