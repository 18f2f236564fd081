from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-get"}
[memory] = client.memories.put([{"content": "Rows on Fridays."}], **user)

print(client.memories.get(memory.id, **user).content)
#> Rows on Fridays.

client.erase(**user)
