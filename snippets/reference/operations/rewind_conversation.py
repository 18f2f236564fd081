from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-rewind"}
turns = [
    {"id": "m1", "role": "user", "content": "I am going to Kyoto in April."},
    {"id": "m2", "role": "assistant", "content": "Pack an umbrella."},
]
client.conversations.append("trip", turns, **user)

# Keep the question and remove its answer, to generate another.
receipt = client.conversations.rewind("trip", after=1, **user)
print(f"Messages removed: {receipt.messages}")
#> Messages removed: 1
