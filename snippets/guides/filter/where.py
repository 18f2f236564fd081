from memorist import Memorist

client = Memorist()
items = [
    {"key": "a", "content": "Ramen at Ichi.", "metadata": {"city": "Oslo", "stars": 5}},
    {"key": "b", "content": "Udon at Niko.", "metadata": {"city": "Oslo", "stars": 2}},
    {"key": "c", "content": "Pho at Lan.", "metadata": {"city": "Lyon", "stars": 4}},
]
client.memories.put(items, user_id="demo-iris")

where = {"metadata": {"city": "Oslo", "stars": {"gte": 4}}}
found = client.memories.search("noodles", where=where, user_id="demo-iris")
print([memory.content for memory in found])
#> ['Ramen at Ichi.']

print(client.memories.count(where={"metadata": {"city": "Oslo"}}, user_id="demo-iris"))
#> 2
