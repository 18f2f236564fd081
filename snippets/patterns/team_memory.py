from memorist import Memorist

client = Memorist()
by_ticket = {"user_scoped": False, "scope_properties": ["ticket"]}
topics = [
    {"topic_name": "Case", "description": "What is established.", "scoping": by_ticket},
    {"topic_name": "Notes", "description": "One agent's own guesses."},
]
client.groups.put("demo-support", topics=topics)
ticket = {"group": "demo-support", "properties": {"ticket": "T-88"}}

items = [
    {"topic": "Case", "key": "finding", "content": "The card was charged twice."},
    {"topic": "Case", "key": "next", "content": "Next: refund the second charge."},
    {"topic": "Notes", "key": "hunch", "content": "Could this be fraud?"},
]
client.memories.put(items, user_id="demo-triage", **ticket)

for agent in ("demo-triage", "demo-billing"):
    page = client.memories.list(user_id=agent, **ticket)
    print(agent, "sees", sorted(memory.key for memory in page.memories))
    #> demo-triage sees ['finding', 'hunch', 'next']
    #> demo-billing sees ['finding', 'next']
