from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-context"}
turns = [
    {"id": "m1", "role": "user", "content": "I am going to Kyoto in April."},
    {"id": "m2", "role": "assistant", "content": "Pack an umbrella."},
]
client.conversations.append("trip", turns, **user)

context = client.context(max_tokens=500, conversation_id="trip", **user)
print([message["role"] for message in context.messages], context.tokens)
#> ['user', 'assistant'] 28
