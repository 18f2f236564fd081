from memorist import Memorist
from memorist.testing import MockServer, ScriptedModel

client = Memorist()
user = {"user_id": "demo-candidate"}

# This stands in for a real model, so that the example runs anywhere.
model = ScriptedModel()
model.extracts("Works as a nurse.")
model.extracts("Works as a paramedic.").decides("supersede", "Works as a nurse.")

with MockServer(model=model) as server:
    client.memories.add("Six years on the ward now, still nursing.", **user)
    client.memories.add("I did it: first week on the ambulances!", **user)
    server.finish_runs()

    found = client.memories.search("Is she a nurse?", **user)
    print("recall: ", [memory.content for memory in found])
    #> recall:  ['Works as a paramedic.']

    versions = client.memories.history(found[0].id, **user)
    print("history:", [version.content for version in versions])
    #> history: ['Works as a nurse.', 'Works as a paramedic.']
