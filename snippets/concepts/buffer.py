from memorist import Memorist
from memorist.testing import MockServer

client = Memorist()

with MockServer() as server:  # So that this example can move the clock.
    # This template's buffer fires at 10 items, or 10 minutes after the first.
    client.groups.put("demo-agents", template="continual_learning")
    for lesson in ["Uploads over 5 GB time out.", "The staging API needs a VPN."]:
        receipt = client.memories.add(lesson, group="demo-agents")

    for minutes in [9, 1]:
        server.advance(minutes=minutes)
        page = client.memories.list(group="demo-agents")
        print(client.runs.get(receipt.run_id).status, "| memories:", page.total)
        #> in_buffer | memories: 0
        #> completed | memories: 2
