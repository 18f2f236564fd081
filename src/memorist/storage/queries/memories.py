"""Memories, at their current versions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import datetime
from typing import Any
from uuid import uuid4

from sqlalchemy import Select, Table, bindparam, delete, exists, func, insert, select, update

from memorist.models.changes import ChangeKind
from memorist.models.times import in_zone, utc_offset_of
from memorist.storage import tables
from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.queries import changes, groups, partitions, retired_versions, traces
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import (
    Body,
    Content,
    NewMemory,
    Precedence,
    Scope,
    Status,
    StoredMemory,
    Version,
)
from memorist.storage.tables import memories


def _field_names(record: type) -> list[str]:
    return [field.name for field in fields(record)]


_BODY = _field_names(Body)
_VERSION_FIELDS = [*_BODY, *_field_names(Version)[1:]]
VERSION_COLUMNS = [*_VERSION_FIELDS, "utc_offset"]
_EVENT_TIME, _SAID_AT = map(_VERSION_FIELDS.index, ("event_time", "said_at"))
_IDENTITY = _field_names(StoredMemory)[len(fields(Version)) : -2]
_STATUS_START = len(VERSION_COLUMNS) + len(_IDENTITY)


def selecting(versions: Table) -> Select[*tuple[Any, ...]]:
    """Build a query for `from_columns`, of memories at the versions in that table."""
    joined = memories if versions is memories else versions.join(memories)
    columns = [*versions.c[*VERSION_COLUMNS], *memories.c[*_IDENTITY, *Status._fields], tables.partitions.c.user_id]
    return select(*columns).select_from(joined.join(tables.partitions))


IS_NO_CHUNK = memories.c.document_row.is_(None)
IS_REMEMBERED = memories.c.forgotten_at.is_(None)
_SELECT = selecting(memories)
_INSERT = insert(memories).returning(*memories.c["id", "row"])
UPDATE = update(memories).where(memories.c.row == bindparam("own_row"))
_DELETE = (
    delete(memories)
    .where(in_batch(memories.c.row))
    .returning(*memories.c["row", "id", "partition_row", "topic", "properties", "key", "version", "document_row"])
    .returning(memories.c.revised_by)
)
_REVISED_BY = _SELECT.where(in_batch(memories.c.revised_by))
_BY_ROWS = _SELECT.where(in_batch(memories.c.row))
_CONTENTS = select(*memories.c["row", "content", "in_reply_to", "metadata", "citation", "kind"]).where(
    in_batch(memories.c.row)
)
_IN_SCOPE = _SELECT.where(memories.c.partition_row == bindparam("partition"), memories.c.scope == bindparam("scope"))
_WITH_KEYS = _IN_SCOPE.where(in_batch(memories.c.key))
_WITH_KEY = _IN_SCOPE.where(memories.c.key == bindparam("value"))
_WITH_FINGERPRINTS = _IN_SCOPE.where(
    in_batch(memories.c.fingerprint),
    memories.c.expires_at.is_(None),
    ~memories.c.archived,
    IS_NO_CHUNK,
).add_columns(memories.c.fingerprint)


def by_id(tx: Transaction, group: StoredGroup, memory_id: str) -> StoredMemory | None:
    query = _SELECT.where(memories.c.id == memory_id, tables.partitions.c.group_id == group.id)
    return next(map(from_columns, tx.execute(query).all()), None)


def by_key_of_any_user(tx: Transaction, scope: Scope, key: str) -> list[StoredMemory]:
    in_group = select(tables.partitions.c.row).where(tables.partitions.c.group_id == scope.group.id)
    query = _SELECT.where(
        memories.c.partition_row.in_(in_group), memories.c.scope == scope.digest, memories.c.key == key
    )
    return list(map(from_columns, tx.execute(query)))


def by_rows(tx: Transaction, rows: Sequence[int]) -> dict[int, StoredMemory]:
    return {memory.row: memory for memory in map(from_columns, tx.execute_batched(_BY_ROWS, rows))}


def forgotten_in(tx: Transaction, partition_rows: Sequence[int]) -> list[StoredMemory]:
    query = _SELECT.where(in_batch(memories.c.partition_row), ~IS_REMEMBERED)
    return list(map(from_columns, tx.execute_batched(query, partition_rows)))


def contents(tx: Transaction, rows: Sequence[int]) -> dict[int, Content]:
    """Read only the contents, which is several times quicker than reading whole memories."""
    return {row: Content(*columns) for row, *columns in tx.execute_batched(_CONTENTS, rows)}


def find_by_key_or_singleton(tx: Transaction, scope: Scope, key: str | None) -> StoredMemory | None:
    """Return the memory that a write would replace: a bounded topic's only one, or the one with the key."""
    if (key is None and not scope.topic.is_bounded) or (partition := scope.partition(tx)) is None:
        return None
    query = _IN_SCOPE if scope.topic.is_bounded else _WITH_KEY
    found = tx.execute(query, {"partition": partition.row, "scope": scope.digest, "value": key}).first()
    return from_columns(found) if found else None


def with_keys(tx: Transaction, scope: Scope, keys: Sequence[str]) -> dict[str | None, StoredMemory]:
    return {memory.key: memory for memory in map(from_columns, _among(tx, _WITH_KEYS, scope, keys))}


def find_by_fingerprints(tx: Transaction, scope: Scope, fingerprints: Sequence[str]) -> dict[str, StoredMemory]:
    """Return the oldest memory with each fingerprint, ignoring those that are archived or will expire."""
    found = _among(tx, _WITH_FINGERPRINTS, scope, fingerprints)
    return {columns[-1]: from_columns(columns[:-1]) for columns in sorted(found, key=lambda columns: -columns.row)}


def newest_row(tx: Transaction, scope: Scope) -> int:
    """Return the row of the scope's newest memory, or 0 if it has none."""
    if (partition := scope.partition(tx)) is None:
        return 0
    query = select(memories.c.row).where(memories.c.partition_row == partition.row, memories.c.scope == scope.digest)
    return tx.scalar(query.order_by(memories.c.row.desc()).limit(1)) or 0


def newest_changeable(tx: Transaction, scope: Scope, most_characters: int, limit: int) -> list[StoredMemory]:
    """Return the scope's newest current memories that are lasting, neither pinned nor archived, and short enough."""
    if (partition := scope.partition(tx)) is None:
        return []
    query = _IN_SCOPE.where(memories.c.expires_at.is_(None), ~memories.c.pinned, ~memories.c.archived, IS_NO_CHUNK)
    query = query.where(IS_REMEMBERED, memories.c.superseded_at.is_(None))
    query = query.where(func.length(memories.c.content) <= most_characters).order_by(memories.c.row.desc()).limit(limit)
    return list(map(from_columns, tx.execute(query, {"partition": partition.row, "scope": scope.digest})))


def any_in_topic(tx: Transaction, group: StoredGroup, topic: str) -> bool:
    in_group = select(tables.partitions.c.row).where(tables.partitions.c.group_id == group.id)
    return bool(tx.scalar(select(exists().where(memories.c.partition_row.in_(in_group), memories.c.topic == topic))))


def create(tx: Transaction, scope: Scope, news: Sequence[NewMemory], now: datetime) -> list[StoredMemory]:
    """Store new memories of one scope. Every way of writing a memory comes here, an import too."""
    partition_row = partitions.ensure(tx, scope.group.project_id, scope.group.id, scope.user_id)
    shared: dict[str, Any] = {
        "partition_row": partition_row,
        "topic": scope.topic.topic_name,
        "properties": scope.properties,
    }
    shared |= {"scope": scope.digest, "stamp": partitions.next_stamp(tx, partition_row)}
    addresses = [scope.memory_address(new.key) or new.id or "" for new in news]
    retired = retired_versions.take(tx, filter(None, addresses))
    firsts, rows = [], list[dict[str, Any]]()
    for new, address in zip(news, addresses, strict=True):
        key, body, text, valid_from, created_at, memory_id, version, uses, used_at, chunk, status = new
        number, since = retired.get(address, 0) + 1, valid_from or min(text.when.said_at, now)
        if version and version.version < number:
            version = replace(version, version=number)
        firsts.append(version or Version(body, number, number, None, since, *text.when, now, tx.edit or None))
        values = shared | columns_of(firsts[-1]) | text.encoded._asdict()
        values["id"] = memory_id or (scope.bounded_id if scope.topic.is_bounded else str(uuid4()))
        values |= {"uses": uses, "used_at": used_at} | chunk._asdict() | status._asdict()
        values |= {"key": key, "fingerprint": text.fingerprint, "created_at": created_at or now}
        rows.append(values | {"happened_at": body.event_time or values["created_at"]})
    row_of = {found.id: found.row for found in tx.execute(_INSERT, rows)}
    for values in rows:
        kind: ChangeKind = "memories.forgotten" if values["forgotten_at"] else "memories.created"
        changes.record(tx, kind, partition_row, [values["id"]])
    return [
        StoredMemory(
            **vars(first),
            row=row_of[values["id"]],
            status=new.status,
            user_id=scope.user_id,
            **{name: values[name] for name in _IDENTITY[1:]},
        )
        for first, values, new in zip(firsts, rows, news, strict=True)
    ]


def confirm(tx: Transaction, repeats: Sequence[tuple[StoredMemory, Precedence]]) -> list[StoredMemory]:
    """Note that each memory's text was said again, so that older input cannot count as newer. Return them as stored."""
    confirmed, by_columns = [], defaultdict(list)
    for memory, when in repeats:
        times: dict[str, Any] = {}
        if when > memory.when:
            times = when._asdict()
        elif memory.version == 1 and when.said_at < memory.valid_from:
            times = {"valid_from": when.said_at}
        confirmed.append(replace(memory, **times))
        if times:
            stamp = partitions.next_stamp(tx, memory.partition_row)
            by_columns[tuple(times)].append({"own_row": memory.row, "stamp": stamp, **times})
    for rows in by_columns.values():
        tx.execute(UPDATE, rows)
    return confirmed


def reinforce(tx: Transaction, uses: Sequence[tuple[StoredMemory, datetime]]) -> None:
    """Count a use of each memory. It is stamped, since decay is computed from the cached index."""
    if rows := [
        {
            "own_row": memory.row,
            "used_at": max(moment, memory.used_at or moment),
            "stamp": partitions.next_stamp(tx, memory.partition_row),
        }
        for memory, moment in uses
    ]:
        tx.execute(UPDATE.values(uses=memories.c.uses + 1), rows)


def remove(tx: Transaction, rows: Sequence[int]) -> None:
    """Remove memories with their versions and sources, and their text from the traces that quote them."""
    traces.redact_quoting(tx, rows)
    removed = tx.execute_batched(_DELETE, rows)
    for memory in removed:
        changes.record(tx, "memories.deleted", memory.partition_row, [memory.id])
    _retire_versions(tx, [memory for memory in removed if memory.document_row is None])
    partitions.mark_removed(tx, removed)
    relink(tx, {memory.row: memory.revised_by for memory in removed})


def set_statuses(tx: Transaction, new: Sequence[tuple[StoredMemory, Status]]) -> None:
    """Store the statuses of memories. To forget one, or to undo that, call `retractions.set_forgotten`."""
    rows = []
    for memory, status in new:
        is_forgetting = status.forgotten_at and not memory.status.forgotten_at
        kind: ChangeKind = "memories.forgotten" if is_forgetting else "memories.updated"
        changes.record(tx, kind, memory.partition_row, [memory.id])
        rows.append(
            {"own_row": memory.row, "stamp": partitions.next_stamp(tx, memory.partition_row)} | status._asdict()
        )
    if rows:
        tx.execute(UPDATE, rows)


def relink(tx: Transaction, removed: dict[int, int | None]) -> None:
    """Make what the removed memories revised current again, unless a still later memory revised those in turn."""
    relinked = []
    for memory in map(from_columns, tx.execute_batched(_REVISED_BY, list(removed))):
        later, passed = memory.status.revised_by, {memory.row}
        while later in removed and later not in passed:
            passed.add(later)
            later = removed[later]
        later = None if later in passed else later
        superseded_at = memory.status.superseded_at if later else None
        relinked.append((memory, memory.status._replace(revised_by=later, superseded_at=superseded_at)))
    set_statuses(tx, relinked)


def _retire_versions(tx: Transaction, removed: list[Any]) -> None:
    """Record the last version of each removed memory whose address can come again."""
    last_versions: dict[str, int] = {}
    for memory, scope in zip(removed, scopes_of(tx, removed), strict=True):
        if address := scope.memory_address(memory.key):
            last_versions[address] = memory.version
        elif memory.version > 1:  # An import can bring its id back at an earlier version.
            last_versions[memory.id] = memory.version
    retired_versions.record(tx, last_versions)


def scopes_of(tx: Transaction, found: Sequence[Any]) -> list[Scope]:
    """Return the scopes of memories or documents, from their `partition_row`, `topic` and `properties`."""
    group_of = groups.by_partition(tx, list({row.partition_row for row in found}))
    scopes = []
    for row in found:
        group, user_id = group_of[row.partition_row], partitions.owner_of(tx, row.partition_row) or None
        scopes.append(Scope(group, group.topics[row.topic], user_id, row.properties))
    return scopes


def columns_of(version: Version) -> dict[str, Any]:
    columns = {name: getattr(version.body if name in _BODY else version, name) for name in _VERSION_FIELDS}
    return columns | {"utc_offset": utc_offset_of(version.dated_at)}


def version_from(found: Sequence[Any]) -> Version:
    return Version(*_version_fields(found))


def from_columns(found: Sequence[Any]) -> StoredMemory:
    identity, status = found[len(VERSION_COLUMNS) : _STATUS_START], Status._make(found[_STATUS_START:-1])
    values: list[Any] = [*_version_fields(found), *identity, status, found[-1] or None]
    return StoredMemory(*values)


def _version_fields(found: Sequence[Any]) -> list[Any]:
    *values, utc_offset = found[: len(VERSION_COLUMNS)]
    if utc_offset:
        dated = _EVENT_TIME if values[_EVENT_TIME] else _SAID_AT
        values[dated] = in_zone(values[dated], utc_offset)
    return [Body(*values[: len(_BODY)]), *values[len(_BODY) :]]


def _among(tx: Transaction, query: Select[*tuple[Any, ...]], scope: Scope, values: Sequence[str]) -> list[Any]:
    if not values or (partition := scope.partition(tx)) is None:
        return []
    return tx.execute_batched(query, values, partition=partition.row, scope=scope.digest)
