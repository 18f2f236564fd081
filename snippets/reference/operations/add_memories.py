from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-add"}

receipt = client.memories.add("I moved to Lisbon last spring.", **user)
print(receipt.status)
#> running

client.erase(**user)
