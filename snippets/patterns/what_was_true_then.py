from datetime import UTC, datetime

from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-policyholder"}

for since, cover in [
    ("2024-01-01T00:00:00Z", "The policy covers fire and theft only."),
    ("2025-06-01T00:00:00Z", "The policy covers fire, theft and floods."),
]:
    item = {"key": "cover", "content": cover, "valid_from": since}
    client.memories.put([item], **user)

# The cellar flooded in March, and again in October.
for month in (3, 10):
    then = datetime(2025, month, 15, tzinfo=UTC)
    [held] = client.memories.search("Is water damage insured?", as_of=then, **user)
    print(then.date(), held.content)
    #> 2025-03-15 The policy covers fire and theft only.
    #> 2025-10-15 The policy covers fire, theft and floods.
