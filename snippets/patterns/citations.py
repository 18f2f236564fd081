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

for question in ["How much can they spend?", "Do they need a lift?"]:
    [fact] = client.memories.search(question, limit=1, citations=True, **user)
    [source] = fact.sources
    said = source.message
    print(fact.content)
    #> Our budget is 420,000 euros.
    print("  from", source.conversation_id, f"#{said.sequence}:", said.content)
    #>   from first-call #3: Yes. My father cannot climb stairs.

client.erase(**user)
