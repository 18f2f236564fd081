from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-buyer"}

turns = [
    {"role": "user", "content": "Hi! Our budget is 420,000 euros. Any ideas?"},
    {"role": "assistant", "content": "A few. Does the floor matter?"},
    {"role": "user", "content": "Yes. My father cannot climb stairs."},
]
saved = client.conversations.append("first-call", turns, remember=True, **user)
client.runs.wait(saved.run_id)  # Only so that this example can print.

[fact] = client.memories.search("What can they spend?", limit=1, citations=True, **user)
print(fact.content)
#> Our budget is 420,000 euros.

[source] = fact.sources
print(source.conversation_id, source.message.sequence, source.message.content)
#> first-call 1 Hi! Our budget is 420,000 euros. Any ideas?

client.erase(**user)
