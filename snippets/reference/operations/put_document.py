from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-put-document"}

stored = client.documents.put("bike.md", "## Tyres\nPump them to 4 bar.", **user)
print(f"{stored.name} has {stored.chunks} chunk.")
#> bike.md has 1 chunk.
