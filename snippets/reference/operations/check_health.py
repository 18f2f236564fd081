from memorist import Memorist

client = Memorist()

print(client.health().status)
#> healthy
