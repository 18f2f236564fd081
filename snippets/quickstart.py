from memorist import Memorist

client = Memorist()

# Remember: hand over a turn of the conversation as it is.
messages = [
    {"role": "user", "content": "Hello! I have a dog called Miso. I work nights."},
    {"role": "assistant", "content": "Good to know. How can I help?"},
]
run = client.memories.add(messages, user_id="demo-noor")
client.runs.wait(run.run_id)  # Only so that this example can print.

# Recall: in any later conversation, search with what the user has just said.
for question in ["Where can I take my pet?", "Can we meet at 9 in the evening?"]:
    found = client.memories.search(question, user_id="demo-noor")
    print(question, "->", found[0].content)
    #> Where can I take my pet? -> I have a dog called Miso.
    #> Can we meet at 9 in the evening? -> I work nights.
