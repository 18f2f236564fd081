from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-search"}
items = [
    {"key": "diet", "content": "Is vegetarian.", "tags": ["food"]},
    {"key": "sport", "content": "Rows on Fridays."},
]
client.memories.put(items, **user)

[best] = client.memories.search("What should I cook?", limit=1, **user)
print(best.content)
#> Is vegetarian.
