from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-history"}
[memory] = client.memories.put([{"content": "Rows on Fridays."}], **user)
client.memories.update(memory.id, content="Rows on Mondays.", **user)

versions = client.memories.history(memory.id, **user)
print([version.content for version in versions])
#> ['Rows on Fridays.', 'Rows on Mondays.']

client.erase(**user)
