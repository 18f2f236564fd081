from memorist import Memorist

client = Memorist()
options = {"conversation_summary": True}
client.groups.put("demo-coach", template="personalization", options=options)
chat = {"user_id": "demo-runner", "conversation_id": "intake"}
scope = {"group": "demo-coach", **chat}

said = ["I run on Sundays.", "I am treated for depression.", "I want to do a 10k."]
turns = [{"id": f"m{n}", "role": "user", "content": s} for n, s in enumerate(said, 1)]
saved = client.conversations.append(messages=turns, remember=True, **scope)
client.runs.wait(saved.run_id)  # Only so that this example can print.

# "Please forget what I said about my health."
receipt = client.erase(message_id="m2", **chat)
print(receipt.model_dump(include={"memories", "messages", "runs"}))
#> {'memories': 2, 'messages': 1, 'runs': 1}

context = client.context("depression", max_tokens=1000, **scope)
trace = client.runs.trace(saved.run_id)
print("still there:", "depression" in f"{context} {trace}")
#> still there: False

client.runs.wait(receipt.rebuilds[0])
summary = client.memories.lookup(topic="ConversationSummary", **scope)
print("rebuilt:", summary.content.splitlines())
#> rebuilt: ['I run on Sundays.', 'I want to do a 10k.']

client.erase(user_id="demo-runner")
