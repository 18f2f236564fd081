from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-api-excerpts"}
turns = [
    {"id": "m1", "role": "user", "content": "My wifi password is Zebra!9921x"},
    {"id": "m2", "role": "assistant", "content": "Enter it on the printer."},
]
client.conversations.append("printer", turns, **user)

page = client.conversations.excerpts("printer", max_tokens=500, **user)
for excerpt in page.excerpts:
    print(f"{excerpt.role}: {excerpt.text}")
    #> user: My wifi password is [redacted password]
    #> assistant: Enter it on the printer.
