from memorist import Memorist

client = Memorist()

item = {
    "key": "language",
    "content": "Wants answers in Portuguese.",
    "metadata": {"set_in": "settings"},
}
[memory] = client.memories.put([item], user_id="demo-duarte")
print(memory.version, memory.content)
#> 1 Wants answers in Portuguese.
