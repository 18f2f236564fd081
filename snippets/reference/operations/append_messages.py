from memorist import Memorist

client = Memorist()

turns = [
    {"id": "m1", "role": "user", "content": "I am going to Kyoto in April."},
    {"id": "m2", "role": "assistant", "content": "Pack an umbrella."},
]
saved = client.conversations.append("trip", turns, user_id="demo-api-append")
print([message.sequence for message in saved.messages])
#> [1, 2]
