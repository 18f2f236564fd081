"""Makes a new database, and brings an old one to the current format."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import delete, false, insert, inspect, select
from sqlalchemy.exc import DatabaseError

from memorist.models.errors import SetupError
from memorist.models.problems import Problem
from memorist.storage import tables
from memorist.storage.database.base import Database, Transaction, first_line
from memorist.storage.database.locks import NO_PARTITIONS

if TYPE_CHECKING:
    from alembic.config import Config


def prepare(database: Database) -> None:
    """Leave the database in the current format, or refuse it untouched."""
    with _opening(database):
        # Look first, so that a start or a command does not wait for the writers' lock.
        with database.read() as tx:
            is_current = _format_of(tx, database) == tables.FORMAT
        if not is_current:
            with database.write() as tx:
                if (found := _format_of(tx, database)) is None:
                    _create(tx)
                elif found != tables.FORMAT:
                    _upgrade(tx, found)
        database.configure_after_open()


def require_ours(database: Database) -> None:
    with _opening(database), database.read() as tx:
        if _format_of(tx, database) is None:
            raise SetupError(f"The database {database.name} is empty. Name another with --db or MEMORIST_DB.")


def examine(database: Database) -> str | None:
    """Return the format, or None if it is empty. It changes nothing, and refuses what a server could not use."""
    with _opening(database), database.write(NO_PARTITIONS) as tx:
        if (found := _format_of(tx, database)) is not None:
            _require_known(tx, found)
            # It matches no row, but a standby or a role that may not write refuses it.
            tx.execute(delete(tables.alembic_version).where(false()))
        return found


def alembic_config(tx: Transaction) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": tx})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


@contextmanager
def _opening(database: Database) -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise SetupError(f"The database {database.name} cannot be opened: {first_line(error)}.") from error
    except Problem as problem:
        raise SetupError(f"The database {database.name} cannot be opened. {problem.detail}.") from problem


def _format_of(tx: Transaction, database: Database) -> str | None:
    if not (names := inspect(tx).get_table_names()):
        return None
    if not {tables.alembic_version.name, tables.partitions.name} <= set(names):
        raise SetupError(f"{database.name} holds another program's tables. Give Memorist one of its own.")
    return str(tx.scalar(select(tables.alembic_version)))


def _create(tx: Transaction) -> None:
    tables.schema.create_all(tx, checkfirst=False)
    tables.alembic_version.create(tx)
    tx.execute(insert(tables.alembic_version).values(version_num=tables.FORMAT))


def _upgrade(tx: Transaction, found: str) -> None:
    from alembic import command

    _require_known(tx, found)
    command.upgrade(alembic_config(tx), tables.FORMAT)


def _require_known(tx: Transaction, found: str) -> None:
    from alembic.script import ScriptDirectory

    config = alembic_config(tx)
    if found not in {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}:
        raise SetupError(
            f"The database is in format {found}, and this release knows formats up to {tables.FORMAT}. "
            "It was left untouched. Upgrade Memorist to open it."
        )
