from memorist import Memorist

client = Memorist()
items = [{"key": hobby, "content": f"Likes {hobby}."} for hobby in ["go", "jazz"]]
client.memories.put(items, user_id="demo-hana")

# One page, for a screen with a "more" button. Pass next_cursor as cursor for more.
page = client.memories.list(user_id="demo-hana", limit=1)
print(page.memories[0].content, "More:", page.next_cursor is not None)
#> Likes jazz. More: True

# Or all of them: the iterator fetches the pages.
for memory in client.memories.iterate(user_id="demo-hana"):
    print(memory.content)
    #> Likes jazz.
    #> Likes go.
