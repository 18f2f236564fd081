"""Puts a dump of an earlier format into PostgreSQL."""

from contextlib import closing

import sqlalchemy as sa

from memorist.storage import tables
from memorist.storage.database.opening import open_database


def copy_to_postgresql(path, url):
    """Make the tables that the dump has, with their PostgreSQL types, and copy its rows."""
    source, target = open_database(path), open_database(url)
    with closing(source), closing(target), source.read() as old, target.write() as tx:
        found = sa.inspect(old)
        tables.schema.create_all(tx)
        tables.alembic_version.create(tx)
        for table in [*tables.schema.sorted_tables, tables.alembic_version]:
            if not found.has_table(table.name):
                table.drop(tx)
                continue
            for index in {each.name for each in table.indexes} - {
                each["name"] for each in found.get_indexes(table.name)
            }:
                tx.exec_driver_sql(f"DROP INDEX {index}")
            names = [column["name"] for column in found.get_columns(table.name)]
            for name in set(table.c.keys()) - set(names):
                tx.exec_driver_sql(f'ALTER TABLE {table.name} DROP COLUMN "{name}"')
            if table is tables.partitions:
                tx.exec_driver_sql('ALTER TABLE partitions ALTER user_id TYPE text COLLATE "default"')
            if rows := old.execute(sa.select(*table.c[*names])).mappings().all():
                tx.execute(sa.insert(table), [dict(row) for row in rows])
            if "row" in names:
                tx.execute(sa.select(sa.func.setval(sa.func.pg_get_serial_sequence(table.name, "row"), 1000)))
