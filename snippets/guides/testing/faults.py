from memorist import Memorist
from memorist.testing import MockServer

client = Memorist()

with MockServer() as server:
    # The write succeeds, but its reply is lost on the way back.
    server.fail("disconnect", after_commit=True)
    client.memories.put([{"content": "Sings tenor."}], user_id="demo-rui")
    print("requests:", len(server.requests))
    #> requests: 2

    page = client.memories.list(user_id="demo-rui")
    print("memories:", page.total)
    #> memories: 1
