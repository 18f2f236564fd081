from memorist import Memorist

client = Memorist()
options = {"conversation_summary": True}
client.groups.put("demo-maths", template="personalization", options=options)
lesson = {"user_id": "demo-pupil", "group": "demo-maths", "conversation_id": "week-9"}

pinned = {"content": "Has dyslexia: keep answers short.", "pinned": True}
facts = [{"content": f"Got {n} of 10 in the fractions quiz {n}."} for n in range(1, 9)]
items = [{"topic": "UserKnowledge", **item} for item in [pinned, *facts]]
client.memories.put(items, **lesson)

turns = [{"role": "user", "content": "My exam is on Friday."}]
turns += [{"role": "user", "content": f"What is 1/{n} of 60?"} for n in range(2, 40)]
saved = client.conversations.append(messages=turns, remember=True, **lesson)
client.runs.wait(saved.run_id)  # Only so that this example can print.

for budget in (500, 200, 80):
    got = client.context("fractions", max_tokens=budget, **lesson)
    parts = len(got.pinned), bool(got.summary), len(got.memories), len(got.turns)
    print(got.tokens, "<=", budget, "| pinned, summary, memories, turns:", parts)
    #> 416 <= 500 | pinned, summary, memories, turns: (1, True, 9, 10)
    #> 194 <= 200 | pinned, summary, memories, turns: (1, True, 3, 4)
    #> 64 <= 80 | pinned, summary, memories, turns: (1, False, 0, 1)

client.erase(user_id="demo-pupil")
