from memorist import Memorist

client = Memorist()

# Monday: Maya mentions a few things in passing.
said = "Hi! I'm vegetarian. I live in Lisbon. How are you?"
run = client.memories.add(said, user_id="demo-maya")
client.runs.wait(run.run_id)  # Only so that this example can print.

# Friday, in a new conversation: recall what matters now.
question = "What should I cook tonight?"
found = client.memories.search(question, user_id="demo-maya")
print(found[0].content)
#> I'm vegetarian.
