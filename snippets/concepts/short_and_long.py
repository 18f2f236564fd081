from memorist import Memorist

client = Memorist()

monday = [{"role": "user", "content": "I'm allergic to peanuts."}]
said = client.conversations.append("monday", monday, user_id="demo-shay", remember=True)
client.runs.wait(said.run_id)  # Only so that this example can print.

friday = [{"role": "user", "content": "Which snack should I bring?"}]
client.conversations.append("friday", friday, user_id="demo-shay")

prompt = client.context(user_id="demo-shay", conversation_id="friday", max_tokens=200)
print("Short-term:", [turn.content for turn in prompt.turns])
#> Short-term: ['Which snack should I bring?']
print("Long-term:", [memory.content for memory in prompt.memories])
#> Long-term: ["I'm allergic to peanuts."]

client.erase(user_id="demo-shay")
