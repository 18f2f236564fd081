from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-runs"}
receipt = client.memories.add("Hello! I row on Fridays.", **user)
client.runs.wait(receipt.run_id)  # Only so that this example can print.

page = client.runs.list(status="completed", **user)
print([run.outcome for run in page.runs])
#> ['changed']

client.erase(**user)
