from memorist import Memorist

client = Memorist()

events = ["Upgraded to the family plan.", "Turned off weekly emails."]
run = client.memories.add(events, user_id="demo-bea")
client.runs.wait(run.run_id)  # Only so that this example can print.

for memory in client.memories.iterate(user_id="demo-bea"):
    print(memory.content)
    #> Turned off weekly emails.
    #> Upgraded to the family plan.
