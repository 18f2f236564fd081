from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-guest"}

items = [
    {"key": "access", "content": "Uses a wheelchair.", "pinned": True},
    {"key": "music", "content": "Loves live jazz."},
    {"key": "evening", "content": "Goes out late on Saturday nights."},
    {"key": "room", "content": "Wants a firm pillow."},
]
client.memories.put(items, **user)

question = "Which concert should I go to tonight?"
found = client.memories.search(question, limit=2, **user)
print("search: ", [memory.key for memory in found])
#> search:  ['music', 'evening']

context = client.context(question, max_tokens=200, limit=2, **user)
print("context:", [memory.key for memory in context.pinned + context.memories])
#> context: ['access', 'music', 'evening']
