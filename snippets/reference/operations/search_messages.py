from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-messages"}
turns = [
    {"id": "m1", "role": "user", "content": "I am going to Kyoto in April."},
    {"id": "m2", "role": "assistant", "content": "Pack an umbrella."},
]
client.conversations.append("trip", turns, **user)

[hit] = client.conversations.search("travel to Japan", limit=1, **user)
print(hit.conversation_id, hit.sequence, hit.content)
#> trip 1 I am going to Kyoto in April.
