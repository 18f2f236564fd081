from memorist import Memorist, PreExtractedItem

client = Memorist()

fact = PreExtractedItem(content="Prefers aisle seats.", topic="UserKnowledge")
run = client.memories.add([fact, fact], user_id="demo-chen")
client.runs.wait(run.run_id)  # Only so that this example can print.

for memory in client.memories.iterate(user_id="demo-chen"):
    print(memory.content)
    #> Prefers aisle seats.
