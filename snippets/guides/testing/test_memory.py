# needs: pytest
from memorist import Memorist


def test_one_user_never_sees_anothers_memories(memorist_server):
    client = Memorist()
    client.memories.add("My locker code is 4821.", user_id="demo-tara")
    memorist_server.finish_runs()

    assert client.memories.search("locker", user_id="demo-tara")
    assert client.memories.search("locker", user_id="demo-uma") == []
