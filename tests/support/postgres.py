"""A real PostgreSQL server on loopback, with a schema for each database that a test asks for."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
from psycopg import sql

from tests.support.processes import require

# The role turns off the checks of foreign keys, so that the tables' order does not matter.
_EMPTY_THE_TABLES = """
    SET session_replication_role = replica;
    DO $$ DECLARE name text; BEGIN
        FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = current_schema()
            AND tablename != 'alembic_version'
        LOOP EXECUTE format('DELETE FROM %I', name); END LOOP;
        PERFORM setval(oid, 1, false) FROM pg_class
            WHERE relkind = 'S' AND relnamespace = current_schema()::regnamespace;
    END $$
"""


def programs():
    """Their folder. Debian keeps them off the PATH."""
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    return Path(require(found, "PostgreSQL")).resolve().parent


class Postgres:
    def __init__(self, *, is_durable=False, inside=None, standby_of=None):
        self._programs, self._numbers, self._primary = programs(), count(), standby_of
        self._spare_schemas = []
        self._folder = Path(tempfile.mkdtemp(dir=inside))
        # It refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.host = f"127.0.0.1:{port}"
        self.url = f"postgresql://memorist:hunter2@{self.host}/postgres"
        self._options = f"-h 127.0.0.1 -p {port} -k {self._folder} -c fsync={'on' if is_durable else 'off'}"

    def __enter__(self):
        (password := self._folder / "password").write_text("hunter2")
        if self._user:
            shutil.chown(self._folder, self._user)
        if self._primary:
            self._call("pg_basebackup", "-d", self._primary.url, "--write-recovery-conf", "-c", "fast", "--no-sync")
        else:
            login = ("-U", "memorist", "--pwfile", password, "-A", "password")
            self._call("initdb", *login, "-E", "UTF8", "--locale", "C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        if (self._folder / "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        self._call("pg_ctl", "start", "--wait", "-l", self._folder / "log", "-o", self._options)

    def crash(self):
        self._call("pg_ctl", "stop", "--wait", "--mode", "immediate")

    def promote(self):
        self._call("pg_ctl", "promote", "--wait")

    def new_database(self):
        return self._address_of(self._new_schema())

    @contextmanager
    def borrowed_database(self):
        """Lend a database with no rows. Its tables may be an earlier borrower's, since they are slow to make."""
        name = self._spare_schemas.pop() if self._spare_schemas else self._new_schema()
        yield self._address_of(name)
        with psycopg.connect(self._address_of(name)) as connection:
            connection.execute(_EMPTY_THE_TABLES)
            # An engine that the borrower left open must not reach the next borrower's rows.
            connection.execute(f"ALTER SCHEMA {name} RENAME TO {(spare := f'test_{next(self._numbers)}')}")
        self._spare_schemas.append(spare)

    def _new_schema(self):
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {(name := f'test_{next(self._numbers)}')}")
        return name

    def _address_of(self, schema):
        return f"{self.url}?options=-csearch_path%3D{schema}"

    def _call(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder / "data", *arguments]
        done = subprocess.run(command, user=self._user, cwd=self._folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def all_rows(url):
    """As text."""
    with psycopg.connect(url) as connection:
        names = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()").fetchall()
        queries = (sql.SQL("SELECT whole::text FROM {} whole").format(sql.Identifier(name)) for [name] in names)
        return "\n".join(row for query in queries for [row] in connection.execute(query))
