from concurrent.futures import ThreadPoolExecutor

import pytest

from memorist import ConflictError, Memorist, NotFoundError
from tests.support.helpers import contents, put, said

WRITES = {
    "add": lambda client, text: client.memories.add(text, user_id="ann", idempotency_key="k"),
    "put": lambda client, text: client.memories.put([{"content": text}], user_id="ann", idempotency_key="k"),
    "append": lambda client, text: client.conversations.append("c", [said(text)], user_id="ann", idempotency_key="k"),
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_key_covers_one_request_and_outlives_erasure(client, write):
    assert write(client, "I keep bees.") == write(client, "I keep bees.")
    with pytest.raises(ConflictError, match="different request"):
        write(client, "I keep wasps.")

    assert sum(client.erase(user_id="ann").model_dump(exclude={"conversations", "rebuilds"}).values()) == 1
    with pytest.raises(NotFoundError) as gone:
        write(client, "I keep bees.")
    assert gone.value.status == 410
    assert not any(client.erase(user_id="ann").model_dump().values())


def test_a_late_retry_gets_its_own_version_and_overwrites_nothing(client):
    memory = put(client, "One")
    change = {"user_id": "ann", "content": "Two", "expected_version": 1, "idempotency_key": "k"}
    first = client.memories.update(memory.id, **change)
    client.memories.update(memory.id, user_id="ann", content="Three")

    assert client.memories.update(memory.id, **change) == first
    assert client.memories.get(memory.id, user_id="ann").content == "Three"


def test_a_retried_erasure_spares_what_came_after_it(client):
    put(client, "Before")
    receipt = client.erase(user_id="ann", idempotency_key="k")
    put(client, "After")
    assert client.erase(user_id="ann", idempotency_key="k") == receipt
    assert contents(client.memories.iterate(user_id="ann")) == ["After"]


def test_racing_retries_write_once(served):
    client = Memorist(served.url)
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(
            lambda _: client.memories.put([{"content": "x"}], user_id="racer", idempotency_key="race"), range(8)
        )
    assert len({reply[0].id for reply in replies}) == client.memories.list(user_id="racer").total == 1
