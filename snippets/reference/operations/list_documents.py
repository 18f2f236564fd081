from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-documents"}
client.documents.put("notes.txt", "The bins go out on Monday.", format="text", **user)

page = client.documents.list(**user)
for document in page.documents:
    print(f"{document.name} is at version {document.version}.")
    #> notes.txt is at version 1.
