from memorist import Memorist

client = Memorist()

# Any unique name will do. There is nothing to register first.
for user_id in ["demo-ana", "demo-Ana", "demo-ana@example.org", "demo/顧客/42"]:
    item = {"key": "note", "content": f"This belongs to {user_id}"}
    client.memories.put([item], user_id=user_id)

for user_id in ["demo-Ana", "demo-never-seen"]:
    found = client.memories.search("belongs", user_id=user_id)
    print([memory.content for memory in found])
    #> ['This belongs to demo-Ana']
    #> []
