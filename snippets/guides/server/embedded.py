from memorist import Memorist

# Give a file's path, such as "memory.db", to keep the data.
with Memorist.embedded(":memory:") as client:
    client.memories.put([{"content": "Grows tomatoes."}], user_id="demo-vik")
    found = client.memories.search("gardening", user_id="demo-vik")
    print(found[0].content)
    #> Grows tomatoes.
