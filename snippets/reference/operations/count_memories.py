from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-count"}
items = [
    {"key": "diet", "content": "Is vegetarian.", "tags": ["food"]},
    {"key": "sport", "content": "Rows on Fridays."},
]
client.memories.put(items, **user)

print(client.memories.count(where={"tags": ["food"]}, **user))
#> 1
