from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-lookup"}
items = [
    {"key": "diet", "content": "Is vegetarian.", "tags": ["food"]},
    {"key": "sport", "content": "Rows on Fridays."},
]
client.memories.put(items, **user)

print(client.memories.lookup("diet", **user).content)
#> Is vegetarian.
