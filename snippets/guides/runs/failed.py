from memorist import Memorist
from memorist.testing import MockServer

client = Memorist()

with MockServer() as server:
    server.break_embedder()
    receipt = client.memories.add("I keep bees.", user_id="demo-otto")
    run = client.runs.wait(receipt.run_id)  # Only so that this example can print.
    print(run.status, "|", run.error)
    #> failed | The embedder failed: injected fault
