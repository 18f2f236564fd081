from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-get-document"}
client.documents.put("notes.txt", "The bins go out on Monday.", format="text", **user)

document = client.documents.get("notes.txt", **user)
print(document.content)
#> The bins go out on Monday.
