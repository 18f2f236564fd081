from memorist import Memorist

client = Memorist()

messages = [
    {"role": "user", "content": "Hi! I am training for a marathon. Any tips?"},
    {"role": "assistant", "content": "Build up your distance slowly."},
]
run = client.memories.add(messages, user_id="demo-amir")
client.runs.wait(run.run_id)  # Only so that this example can print.

for memory in client.memories.iterate(user_id="demo-amir"):
    print(memory.content)
    #> I am training for a marathon.
