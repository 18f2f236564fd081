from memorist import Memorist
from memorist.testing import MockServer

client = Memorist()
chat = {"user_id": "demo-bard", "group": "demo-game", "conversation_id": "quest"}

# The mocked server holds runs back, which shows a summary that lags.
with MockServer() as server:
    options = {"conversation_summary": True}
    client.groups.put("demo-game", template="personalization", options=options)
    for room in range(1, 13):
        turn = [{"role": "user", "content": f"I found {room} coins in room {room}."}]
        client.conversations.append(messages=turn, remember=True, **chat)
        if room == 7:
            server.finish_runs()

    for state in ("lagging", "caught up"):
        got = client.context(max_tokens=1000, recent_turns=2, limit=0, **chat)
        tail = [turn.sequence for turn in got.turns]
        covered = f"summary 1-{got.summarised_through}, tail {tail}"
        print(f"{state}: {covered}, lost {got.left_out.turns}")
        #> lagging: summary 1-7, tail [8, 9, 10, 11, 12], lost 0
        #> caught up: summary 1-12, tail [11, 12], lost 0
        server.finish_runs()
