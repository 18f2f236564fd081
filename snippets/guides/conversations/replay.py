from memorist import Memorist

client = Memorist()
messages = [
    {"id": "m1", "role": "user", "content": "My boiler is leaking."},
    {"id": "m2", "role": "assistant", "content": "Is the water turned off?"},
    {"id": "m3", "role": "user", "content": "It is now."},
]
client.conversations.append("boiler", messages, user_id="demo-kai")

# The latest two, then what came before them.
latest = client.conversations.replay("boiler", user_id="demo-kai", last=2)
print([message.content for message in latest.messages], latest.has_more)
#> ['Is the water turned off?', 'It is now.'] True

first = latest.messages[0].sequence
earlier = client.conversations.replay("boiler", user_id="demo-kai", before=first)
print([message.content for message in earlier.messages], earlier.has_more)
#> ['My boiler is leaking.'] False
