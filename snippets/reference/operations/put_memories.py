from memorist import Memorist

client = Memorist()

item = {"key": "allergy", "content": "Is allergic to peanuts.", "tags": ["health"]}
[memory] = client.memories.put([item], user_id="demo-api-put")
print(memory.key, memory.version)
#> allergy 1
