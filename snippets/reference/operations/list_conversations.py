from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-chats"}
turns = [
    {"id": "m1", "role": "user", "content": "I am going to Kyoto in April."},
    {"id": "m2", "role": "assistant", "content": "Pack an umbrella."},
]
client.conversations.append("trip", turns, **user)

page = client.conversations.list(**user)
print([(each.conversation_id, each.last_sequence) for each in page.conversations])
#> [('trip', 2)]
