import pytest

from memorist import ConflictError
from tests.support.engines import Rig
from tests.support.helpers import contents, put, topic
from tests.transfer.test_transfer import done

ANN = {"user_id": "ann"}


@pytest.mark.parametrize("key", ["home", None])
def test_an_old_export_does_not_bring_back_a_number_that_has_been_used(location, tmp_path, key):
    with Rig(location, embeds=False) as rig:
        memories, documents = rig.client.memories, rig.client.documents
        memory = put(rig.client, "Lives in Leeds.", key=key)
        documents.put("lease.md", "The rent is 900.", **ANN)
        done("export", file := tmp_path / "old.jsonl", "--db", location)
        memories.update(memory.id, content="Lives in York.", **ANN)
        documents.put("lease.md", "The rent is 950.", **ANN)
        rig.client.erase(**ANN)

        done("import", file, "--db", location)
        assert [memories.get(memory.id, **ANN).version, documents.get("lease.md", **ANN).version] == [3, 3]
        assert "Already there: 2." in done("import", file, "--db", location)
        memories.update(memory.id, content="Lives in Hull.", **ANN)
        with pytest.raises(ConflictError):
            memories.update(memory.id, content="Lives in York, by the river.", expected_version=2, **ANN)
        assert contents(memories.history(memory.id, **ANN)) == ["Lives in Leeds."] * 2 + ["Lives in Hull."]
        assert rig.client.erase(**ANN).memories == 1


def test_a_bounded_memory_from_another_database_leaves_its_number_to_its_successor(location, tmp_path):
    with Rig(tmp_path / "source.db", embeds=False) as source:
        source.client.groups.put("g", topics=[topic("Profile", bounded=True)])
        put(source.client, "Keeps bees.", group="g")
        done("export", file := tmp_path / "all.jsonl", "--db", source.path)
    with Rig(location, embeds=False) as rig:
        done("import", file, "--db", location)
        rig.client.erase(**ANN)
        assert put(rig.client, "Sails.", group="g").version == 2
