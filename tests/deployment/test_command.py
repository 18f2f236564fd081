import socket
import sqlite3

import pytest

from memorist import Memorist, ServerError
from memorist.engine.erasure import service as erasures
from memorist.models.errors import SetupError
from memorist.server.lifecycle import listen
from tests.support.engines import Rig
from tests.support.helpers import contents, file_bytes, put
from tests.support.processes import run, running

NO_MODEL = {"MEMORIST_EMBEDDER": "none"}


def test_data_lives_in_the_users_folder_and_survives_a_clean_stop(tmp_path):
    env = NO_MODEL | {"XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path)}
    with running("serve", env=env) as server:
        put(Memorist(server.url), "I keep bees.")
    assert server.process.returncode == 0
    [database] = tmp_path.rglob("memorist.db*")
    assert database.stat().st_mode & 0o077 == 0
    with running("serve", "--db", f"sqlite:///{database}", env=NO_MODEL) as server:
        assert contents(Memorist(server.url).memories.iterate(user_id="ann")) == ["I keep bees."]


def test_without_a_key_it_binds_to_loopback_only():
    with pytest.raises(SetupError, match="MEMORIST_ADMIN_KEY"):
        listen("0.0.0.0", 0, has_key=False)


@pytest.mark.parametrize("command", ["serve", "docs"])
def test_a_taken_port_is_an_error(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run(command, "--port", taken.getsockname()[1], env={"MEMORIST_DB": ":memory:"})
    assert (done.returncode, "is in use" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("env", "named"),
    [
        ({"MEMORIST_FOLD_USER_IDS": "maybe"}, "MEMORIST_FOLD_USER_IDS"),
        ({"MEMORIST_EMBEDDER": "gpt"}, "minilm, none"),
        ({"MEMORIST_ADMIN_KEY": "hunter2 x"}, "MEMORIST_ADMIN_KEY"),
        ({"MEMORIST_DB": "mysql://me:hunter2@localhost/db"}, "mysql://"),
        ({"MEMORIST_DB": "postgresql://me:hunter2@[/db"}, "must be like postgresql://"),
        ({"MEMORIST_DB": "postgresql://me:12/hunter2@localhost/db"}, "%2F"),
        ({"MEMORIST_DB": "host=localhost password=hunter2"}, "not as keywords"),
        ({"MEMORIST_DB": "."}, "is a folder"),
    ],
)
def test_a_bad_setting_is_named_without_a_traceback_or_a_secret(env, named):
    done = run("serve", "--port", 0, env=NO_MODEL | {"MEMORIST_DB": ":memory:"} | env)
    assert done.returncode == 1
    assert named in done.stderr
    assert "Traceback" not in done.stderr and "hunter2" not in done.stderr


def test_a_locked_database_is_a_503_and_then_recovers(tmp_path, monkeypatch):
    monkeypatch.setattr("memorist.storage.database.base.BUSY_SECONDS", 0.05)
    with Memorist.embedded(tmp_path / "db", embedder="none") as client:
        other = sqlite3.connect(tmp_path / "db", isolation_level=None)
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Exception, match="locked") as error:
            put(client, "Refused")
        assert error.value.status == 503
        other.close()
        put(client, "Stored")
        assert contents(client.memories.iterate(user_id="ann")) == ["Stored"]


def test_a_long_read_fails_an_erasures_scrub_but_not_a_start(tmp_path, monkeypatch):
    monkeypatch.setattr("memorist.storage.database.base.BUSY_SECONDS", 0.05)
    with Rig(tmp_path / "db", embeds=False) as rig:
        put(rig.client, "annsecret")
        with rig.engine.database.read() as export:
            export.exec_driver_sql("SELECT * FROM memories").first()
            with pytest.raises(ServerError, match=r"so retry\. A long read"):
                rig.client.erase(user_id="ann")
            with Rig(rig.path, embeds=False) as second:
                assert second.client.memories.count(user_id="ann") == 0
        rig.client.erase(user_id="ann")
        assert b"annsecret" not in file_bytes(rig.path)


def test_one_process_does_not_cancel_the_scrub_that_another_owes(tmp_path, monkeypatch):
    with Rig(tmp_path / "db", embeds=False) as first, Rig(first.path, embeds=False) as second:
        put(first.client, "annsecret")
        put(first.client, "bobsecret", user_id="bob")
        scrub, scrub_due = first.engine.database.scrub, erasures.scrub

        def scrub_then_let_the_second_commit(**options):
            scrub(**options)
            second.client.erase(user_id="bob")

        monkeypatch.setattr(
            erasures, "scrub", lambda services: services is first.engine.services and scrub_due(services)
        )
        monkeypatch.setattr(first.engine.database, "scrub", scrub_then_let_the_second_commit)
        first.client.erase(user_id="ann")
        put(first.client, "bobsecret, as a stale copy in the log", user_id="cy")
        first.client.memories.delete(next(first.client.memories.iterate(user_id="cy")).id, user_id="cy")
        scrub_due(second.engine.services)
        assert b"bobsecret" not in file_bytes(first.path)
