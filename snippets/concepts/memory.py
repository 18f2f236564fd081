from memorist import Memorist

client = Memorist()

# A second put with the same key changes the same memory.
for city in ["Leeds", "Glasgow"]:
    item = {"key": "home", "content": f"Lives in {city}."}
    [memory] = client.memories.put([item], user_id="demo-omar")

print("Now:", memory.content)
#> Now: Lives in Glasgow.

for version in client.memories.history(memory.id, user_id="demo-omar"):
    print("History:", version.content)
    #> History: Lives in Leeds.
    #> History: Lives in Glasgow.

client.erase(user_id="demo-omar")  # Clean up.
