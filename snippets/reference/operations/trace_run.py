from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-trace"}
receipt = client.memories.add("Hello! I row on Fridays.", **user)
client.runs.wait(receipt.run_id)  # Only so that this example can print.

trace = client.runs.trace(receipt.run_id)
print([step.type for step in trace.steps])
#> ['ExtractFromString', 'TransformWithContext', 'Commit']

client.erase(**user)
