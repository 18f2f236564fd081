from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-delete-document"}
client.documents.put("notes.txt", "The bins go out on Monday.", format="text", **user)

client.documents.delete("notes.txt", **user)
print(f"Documents left: {len(client.documents.list(**user).documents)}")
#> Documents left: 0
