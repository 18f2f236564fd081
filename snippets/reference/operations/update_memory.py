from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-update"}
[memory] = client.memories.put([{"content": "Rows on Fridays."}], **user)

memory = client.memories.update(memory.id, tags=["sport"], expected_version=1, **user)
print(memory.version, memory.tags)
#> 2 ['sport']

client.erase(**user)
