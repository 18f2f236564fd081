from memorist import Memorist

client = Memorist()

for text in ["I collect maps.", "I collect maps.", "Thanks, bye!"]:
    receipt = client.memories.add(text, user_id="demo-nia")
    # Only so that this example can print. client.runs.get asks just once.
    run = client.runs.wait(receipt.run_id)
    print(run.status, run.outcome)
    #> completed changed
    #> completed nothing_new
    #> completed nothing_to_keep

client.erase(user_id="demo-nia")
