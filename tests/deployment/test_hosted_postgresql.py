"""PostgreSQL as hosts offer it: behind a pooler, and with failovers."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg
import pytest

from memorist import Memorist, ServerError, SetupError
from memorist.storage.database.opening import open_database
from tests.support.helpers import contents, put, remember, said
from tests.support.ledgers import eventually
from tests.support.pgbouncer import pooled
from tests.support.postgres import Postgres, all_rows
from tests.support.processes import run, running


@pytest.mark.parametrize("query", ["", "?pgbouncer=true&sslmode=disable"])
def test_everything_works_through_pgbouncer_in_transaction_mode(postgres, tmp_path, query):
    with pooled(postgres.new_database()) as url, running("serve", "--db", url + query) as server:
        client = Memorist(server.url, max_retries=0)

        def use(user_id):
            for number in range(8):
                put(client, f"Owns hive {number}.", user_id=user_id)
                client.conversations.append("chat", [said(f"Hello {number}")], user_id=user_id)
                assert f"hive {number}" in client.recall(f"Who owns hive {number}?", user_id=user_id).text
            remember(client, "I teach cello.", user_id=user_id)
            assert b"I teach cello." in client.users.export(user_id)
            return client.erase(user_id=user_id).memories

        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(use, "abcdef")) == [9] * 6
        put(client, "Keeps bees.")
        assert run("export", tmp_path / "all.jsonl", "--db", url).returncode == 0
    assert "Keeps bees." in (tmp_path / "all.jsonl").read_text()


@pytest.mark.parametrize("first", ["probe", "write"])
def test_it_is_not_ready_on_a_read_only_server_and_recovers_by_itself(postgres, first):
    """Connections made meanwhile stay read-only, as do those to a standby once the address leads elsewhere."""
    with psycopg.connect(postgres.url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {(name := f'failover_{first}')}")
        url = f"{postgres.url.removesuffix('postgres')}{name}"
        with running("serve", "--db", url) as server:
            client, ready = Memorist(server.url, max_retries=0), f"{server.url}/health/ready"
            put(client, "Before.")
            admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
            admin.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name])
            assert httpx.get(ready).status_code == 503
            assert "read-only" in run("doctor", "--db", url).stdout
            with pytest.raises(ServerError):
                put(client, "Refused.")
            with ThreadPoolExecutor(5) as pool:
                assert set(pool.map(lambda _: client.memories.count(user_id="ann"), range(20))) == {1}

            admin.execute(f"ALTER DATABASE {name} RESET default_transaction_read_only")
            if first == "probe":
                assert 200 in [httpx.get(ready).status_code for _ in range(2)]
            put(Memorist(server.url, max_retries=1), "After.")
            assert contents(client.memories.iterate(user_id="ann")) == ["After.", "Before."]
            assert httpx.get(ready).status_code == 200


def test_given_two_hosts_it_follows_a_real_failover():
    with Postgres() as primary, Postgres(standby_of=primary) as standby:
        url = primary.url.replace(primary.host, f"{standby.host},{primary.host}")
        with running("serve", "--db", url, env={"MEMORIST_EMBEDDER": "none"}) as server:
            client, ready = Memorist(server.url, max_retries=0), f"{server.url}/health/ready"
            put(client, "Before.")
            eventually(lambda: "Before." in all_rows(standby.url))

            primary.crash()
            assert httpx.get(ready).status_code == 503
            with pytest.raises(ServerError):
                put(client, "Refused.")

            standby.promote()
            assert httpx.get(ready).status_code == 200
            remember(client, "I teach cello.", user_id="ann")
            assert contents(client.memories.iterate(user_id="ann")) == ["I teach cello.", "Before."]
            assert "trial" not in all_rows(standby.url)


def test_an_unknown_option_is_named_and_the_password_is_not():
    with pytest.raises(SetupError, match="Take connection_limit out") as raised:
        open_database("postgresql://me:hunter2@127.0.0.1/db?connection_limit=1")
    assert "hunter2" not in str(raised.value)
    with pytest.raises(SetupError) as raised:
        open_database("postgresql://me:a/b?hunter2=c@127.0.0.1/db")
    assert "hunter2" not in str(raised.value)
