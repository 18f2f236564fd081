"""Reads what nearly every write needs in one statement, into the transaction's cache."""

from typing import Any

from sqlalchemy import ScalarSelect, bindparam, select

from memorist.storage import tables
from memorist.storage.database.base import Transaction
from memorist.storage.queries import backlog, groups, idempotency, partitions, settings
from memorist.storage.queries.partitions import Partition

_SETTINGS = (settings.EMBEDDER, settings.LACKS_VECTORS)


def _setting(name: str) -> ScalarSelect[Any]:
    return select(tables.settings.c.value).where(tables.settings.c.name == name).scalar_subquery()


_project_id = tables.projects.c.id
_LOAD = (
    select(
        *map(_setting, _SETTINGS),
        backlog.UPPER_BOUND,
        *tables.idempotency.c[idempotency.Record._fields],
        *tables.partitions.c["group_id", *Partition._fields],
        *groups.COLUMNS,
    )
    .select_from(tables.projects)
    .outerjoin(tables.idempotency, tables.idempotency.c.key_hash == bindparam("key_hash"))
    .outerjoin(
        tables.groups, (tables.groups.c.project_id == _project_id) & (tables.groups.c.name == bindparam("group"))
    )
    .outerjoin(
        tables.partitions,
        (tables.partitions.c.project_id == _project_id) & (tables.partitions.c.user_id == bindparam("owner")),
    )
    .where(_project_id == bindparam("project"))
)


def load(tx: Transaction, group: str | None, key_hash: str | None) -> None:
    project_id, owner = tx.locks.project_id, next(iter(tx.locks.owners), None)
    found = tx.execute(_LOAD, {"project": project_id, "owner": owner, "group": group, "key_hash": key_hash}).all()
    if not (found and project_id):
        return
    embedder, lacks_vectors, most_queued, request_hash, outcome = found[0][:5]
    tx.cache.settings |= zip(_SETTINGS, (embedder, lacks_vectors), strict=True)
    tx.cache.backlog_bounds[project_id] = most_queued or 0
    tx.cache.idempotency_records[key_hash] = idempotency.Record(request_hash, outcome) if request_hash else None
    if group and (definition := found[0][9:])[0]:
        tx.cache.groups[project_id, group] = groups.parsed(*definition)
    if owner is not None:
        partitions.remember(tx, project_id, owner, {row[5]: Partition(*row[6:9]) for row in found if row[6]})
