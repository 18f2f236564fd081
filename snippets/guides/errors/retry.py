from memorist import Memorist

client = Memorist()

# A queue delivers the same event twice. Its id makes the write happen once.
for _delivery in range(2):
    client.memories.put(
        [{"content": "Returned a pair of boots."}],
        user_id="demo-pia",
        idempotency_key="demo-return-7731",
    )

page = client.memories.list(user_id="demo-pia")
print(page.total)
#> 1
