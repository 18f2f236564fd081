from memorist import Memorist
from memorist.testing import MockServer

client = Memorist()


def on_message(user_id, text):  # Your application, unchanged.
    client.memories.add(text, user_id=user_id)


with MockServer() as server:
    on_message("demo-quinn", "I am left-handed.")
    server.finish_runs()

    found = client.memories.search("scissors", user_id="demo-quinn")
    print([memory.content for memory in found])
    #> ['I am left-handed.']
