from memorist import Memorist
from memorist.testing import MockServer, ScriptedModel

client = Memorist()

# A mocked server, whose model refuses, gives this example a failed run.
with MockServer(model=ScriptedModel().fails(401)) as server:
    receipt = client.memories.add("I row on Fridays.", user_id="demo-api-retry")
    server.finish_runs()

    print(client.runs.retry(receipt.run_id).status)
    #> running
