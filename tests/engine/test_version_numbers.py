"""A version number is never used twice at one address, so a stale `expected_version` cannot match a successor."""

import pytest

from memorist import ConflictError
from tests.support.helpers import contents, file_bytes, put, topic

ANN = {"user_id": "ann"}
CHAT = {"conversation_id": "chat", **ANN}


def expire(rig, memory, *, is_swept):
    rig.now = memory.expires_at
    if is_swept:
        rig.work(after_seconds=3600)


REMOVALS = {
    "deleted": lambda rig, memory: rig.client.memories.delete(memory.id, **ANN),
    "expired": lambda rig, memory: expire(rig, memory, is_swept=False),
    "swept": lambda rig, memory: expire(rig, memory, is_swept=True),
    "conversation erased": lambda rig, memory: rig.client.erase(**CHAT),
    "user erased": lambda rig, memory: rig.client.erase(**ANN),
}


@pytest.mark.parametrize("removal", REMOVALS)
def test_a_key_continues_from_its_last_version(rig, removal):
    def write(content, **fields):
        return rig.client.memories.put([{"key": "home", "content": content, **fields}], **CHAT)[0]

    for number in (1, 2):
        stale = write("Lives in Leeds.", ttl_seconds=60, expected_version=0)
        assert stale.version == number
        REMOVALS[removal](rig, stale)
    assert write("Lives in York.").version == 3
    with pytest.raises(ConflictError, match="is at version 3, not 2"):
        write("Lives in Leeds, by the river.", expected_version=stale.version)
    assert rig.client.memories.lookup("home", **ANN).content == "Lives in York."


@pytest.mark.parametrize("removal", ["deleted", "conversation erased", "user erased"])
def test_a_documents_name_continues_from_its_last_version(rig, removal):
    documents = rig.client.documents
    stale = documents.put("lease.md", "The rent is 900.", **CHAT)
    if removal == "deleted":
        documents.delete("lease.md", **ANN)
    else:
        REMOVALS[removal](rig, None)
    assert documents.put("lease.md", "The rent is 950.", expected_version=0, **ANN).version == 2
    with pytest.raises(ConflictError):
        documents.put("lease.md", "The rent is 900, with bills.", expected_version=stale.version, **ANN)
    assert documents.get("lease.md", **ANN).content == "The rent is 950."


def test_other_keys_users_scopes_and_documents_start_at_1(rig):
    rig.client.groups.put("g", topics=[topic("Notes", by=["tenant"])])
    acme, globex = ({"group": "g", "properties": {"tenant": name}} for name in ("acme", "globex"))
    put(rig.client, "Lives in Leeds.", key="home", **acme)
    rig.client.erase(**ANN)
    others = [
        put(rig.client, "Bakes.", key="job", **acme),
        put(rig.client, "Lives in York.", **acme),
        put(rig.client, "Lives in York.", key="home", **globex),
        put(rig.client, "Lives in York.", key="home", user_id="bob", **acme),
        put(rig.client, "Lives in York.", key="home"),
        rig.client.documents.put("home", "A flat in York.", **ANN, **acme),
    ]
    assert [other.version for other in others] == [1] * 6
    again = put(rig.client, "Lives in Hull.", key="home", **acme)
    assert again.version == 2 and contents(rig.client.memories.history(again.id, group="g", **ANN)) == [again.content]


def test_an_erasure_leaves_no_key_name_or_user_id(rig):
    put(rig.client, "Takes insulin.", key="diabetes-care", user_id="ann@example.com")
    rig.client.documents.put("oncology-letter.md", "All clear.", user_id="ann@example.com")
    words = [b"insulin", b"diabetes-care", b"oncology-letter", b"ann@example.com"]
    assert all(word in file_bytes(rig.path) for word in words)
    rig.client.erase(user_id="ann@example.com")
    assert not any(word in file_bytes(rig.path) for word in words)
