from memorist import Memorist, NotFoundError

client = Memorist()
[memory] = client.memories.put([{"content": "Owns a van."}], user_id="demo-jade")

client.memories.delete(memory.id, user_id="demo-jade")

try:
    client.memories.get(memory.id, user_id="demo-jade")
except NotFoundError as error:
    print(error.status, error.code)
    #> 404 memory-not-found
