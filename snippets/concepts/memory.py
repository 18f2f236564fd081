from memorist import Memorist

client = Memorist()

for city in ["Leeds", "Glasgow"]:
    item = {"key": "home", "content": f"Lives in {city}.", "tags": ["profile"]}
    [memory] = client.memories.put([item], user_id="demo-omar")

print(memory.topic, memory.version, memory.content)
#> UserKnowledge 2 Lives in Glasgow.

for earlier in client.memories.history(memory.id, user_id="demo-omar"):
    print(earlier.version, earlier.content)
    #> 1 Lives in Leeds.
    #> 2 Lives in Glasgow.

client.erase(user_id="demo-omar")
