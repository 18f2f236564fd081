from datetime import timedelta

from memorist import Memorist
from memorist.testing import MockServer

client = Memorist()

with MockServer() as server:
    item = {"content": "Is on holiday.", "expires_at": server.now + timedelta(days=7)}
    client.memories.put([item], user_id="demo-sana")

    for days in [6, 1]:
        server.advance(days=days)
        page = client.memories.list(user_id="demo-sana")
        print([memory.content for memory in page.memories])
        #> ['Is on holiday.']
        #> []
