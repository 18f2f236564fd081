"""The change log: what each transaction changed in a project, in the order of the commits, with no text."""

import hmac
import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, bindparam, delete, func, insert, select, update

from memorist.models import limits
from memorist.models.changes import ChangeKind
from memorist.storage import tables
from memorist.storage.database.base import Transaction
from memorist.storage.queries import partitions
from memorist.storage.tables import changes, projects


class PendingChange(NamedTuple):
    kind: ChangeKind
    partition_row: int | None
    conversation_row: int | None
    owner: str
    ids: list[Any]


class StoredChange(NamedTuple):
    number: int
    kind: ChangeKind
    ids: list[Any]
    """Memories' ids, messages' sequence numbers, or a group's id."""
    created_at: datetime
    user_ref: str | None
    conversation_row: int | None
    api_key_id: str | None
    # These three are None once they have been erased.
    user_id: str | None
    group_id: str | None
    conversation_id: str | None


class Extent(NamedTuple):
    pruned_through: int
    last: int


_IS_PROJECT = projects.c.id == bindparam("project")
_RESERVE = update(projects).where(_IS_PROJECT).values(last_change=projects.c.last_change + bindparam("count"))
_LAST = select(projects.c.last_change).where(_IS_PROJECT).scalar_subquery()
_INSERT = insert(changes).values(number=_LAST - bindparam("from_end", type_=BigInteger)).inline()
_SELECT = (
    select(
        *changes.c[StoredChange._fields[:-3]],
        *tables.partitions.c["user_id", "group_id"],
        tables.conversations.c.conversation_id,
    )
    .outerjoin_from(changes, tables.partitions, tables.partitions.c.row == changes.c.partition_row)
    .outerjoin(tables.conversations, tables.conversations.c.row == changes.c.conversation_row)
)


def user_ref(secret: bytes, project_id: str, user_id: str) -> str:
    """Hash a user's id with the database's secret, so that the log can outlive the user's erasure."""
    return hmac.new(secret, json.dumps(["user", project_id, user_id]).encode(), "sha256").hexdigest()[:24]


def record(
    tx: Transaction,
    kind: ChangeKind,
    partition_row: int | None,
    ids: Iterable[Any],
    conversation_row: int | None = None,
) -> None:
    """Note a change, which `append` stores at the end of the transaction. The partition must still exist."""
    owner = "" if partition_row is None else partitions.owner_of(tx, partition_row)
    new = PendingChange(kind, partition_row, conversation_row, owner, list(ids))
    # Only the partition's latest entry can take more, or a deletion and a creation could change places.
    latest = tx.latest_changes.get(partition_row)
    if latest and latest[:3] == new[:3]:
        latest.ids.extend(new.ids)
    else:
        tx.changes.append(new)
        tx.latest_changes[partition_row] = new


def append(tx: Transaction, project_id: str, now: datetime, secret: bytes) -> None:
    """Number and store the transaction's changes. It must be the last thing before the commit.

    Raising the project's counter locks its row until the commit, so numbers have no gaps and become visible in order.
    On PostgreSQL these statements travel with the commit, so no other writer waits for a round trip.
    """
    shared = {"project": project_id, "project_id": project_id, "created_at": now}
    rows = [
        {
            "kind": kind,
            "partition_row": partition_row,
            "conversation_row": conversation_row,
            "user_ref": user_ref(secret, project_id, owner) if owner else None,
            "api_key_id": tx.edit.get("api_key_id"),
            "ids": ids[start : start + limits.BATCH],
        }
        for kind, partition_row, conversation_row, owner, ids in tx.changes
        for start in range(0, len(ids) or 1, limits.BATCH)
    ]
    if rows:
        tx.execute(_RESERVE, {"project": project_id, "count": len(rows)})
        tx.execute(_INSERT, [shared | row | {"from_end": len(rows) - place} for place, row in enumerate(rows, 1)])


def extent(tx: Transaction, project_id: str) -> Extent:
    """Return the numbers between which a project's log is whole."""
    first = select(func.min(changes.c.number)).where(changes.c.project_id == project_id).scalar_subquery()
    oldest, last = tx.execute(select(first, _LAST), {"project": project_id}).one()
    return Extent(last if oldest is None else oldest - 1, last)


def time_of(tx: Transaction, project_id: str, number: int) -> datetime | None:
    moment: datetime | None = tx.scalar(select(changes.c.created_at).filter_by(project_id=project_id, number=number))
    return moment


def after(tx: Transaction, project_id: str, number: int, limit: int, of_user: str | None = None) -> list[StoredChange]:
    """Read the changes that follow a number. `of_user` is a `user_ref`."""
    query = _SELECT.where(changes.c.project_id == project_id, changes.c.number > number)
    query = query.where(changes.c.user_ref == of_user) if of_user else query
    return list(map(StoredChange._make, tx.execute(query.order_by(changes.c.number).limit(limit))))


def project_with_older(tx: Transaction, moment: datetime) -> str | None:
    """Return a project whose first change is from before this moment."""
    first = (
        select(changes.c.created_at).where(changes.c.project_id == projects.c.id).order_by(changes.c.number).limit(1)
    )
    project_id: str | None = tx.scalar(select(projects.c.id).where(first.scalar_subquery() < moment).limit(1))
    return project_id


def prune(tx: Transaction, project_id: str, moment: datetime, limit: int) -> None:
    """Delete up to `limit` changes from before this moment, always from the start of the project's log."""
    own = changes.c.project_id == project_id
    start = select(*changes.c["number", "created_at"]).where(own).order_by(changes.c.number).limit(limit).subquery()
    last = select(func.max(start.c.number)).where(start.c.created_at < moment).scalar_subquery()
    tx.execute(delete(changes).where(own, changes.c.number <= last))
