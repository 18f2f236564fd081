"""Makes a new database, and brings an old one to the current format."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import insert, inspect, select
from sqlalchemy.exc import DatabaseError

from memorist.models.errors import SetupError
from memorist.models.problems import Problem
from memorist.storage import tables
from memorist.storage.database import Database, Transaction

if TYPE_CHECKING:
    from alembic.config import Config


def prepare(database: Database) -> None:
    """Leave the database in the current format, or refuse it untouched."""
    try:
        with database.write() as tx:
            names = inspect(tx).get_table_names()
            if not names:
                _create(tx)
            elif not {tables.alembic_version.name, tables.partitions.name} <= set(names):
                raise SetupError(f"{database.path} holds another program's tables. Give a file of its own.")
            elif (found := tx.scalar(select(tables.alembic_version))) != tables.FORMAT:
                _upgrade(tx, str(found))
        database.use_write_ahead_log()
    except DatabaseError as error:
        raise SetupError(f"The database {database.path} cannot be opened: {error.orig}.") from error
    except Problem as problem:
        raise SetupError(f"The database {database.path} cannot be opened. {problem.detail}.") from problem


def alembic_config(tx: Transaction) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": tx})
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    return config


def _create(tx: Transaction) -> None:
    tables.schema.create_all(tx)
    tables.alembic_version.create(tx)
    tx.execute(insert(tables.alembic_version).values(version_num=tables.FORMAT))


def _upgrade(tx: Transaction, found: str) -> None:
    from alembic import command
    from alembic.script import ScriptDirectory

    config = alembic_config(tx)
    if found not in {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}:
        raise SetupError(
            f"The database is in format {found}, and this release knows formats up to {tables.FORMAT}. "
            "It was left untouched. Upgrade Memorist to open it."
        )
    command.upgrade(config, tables.FORMAT)
