from memorist import Memorist

client = Memorist()

print("default" in [group.name for group in client.groups.list()])
#> True
