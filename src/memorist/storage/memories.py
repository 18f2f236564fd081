"""Memories and their earlier versions."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID, uuid4, uuid5

from sqlalchemy import ColumnElement, Row, Select, and_, bindparam, delete, exists, insert, or_, select, update

from memorist.models.groups import Topic
from memorist.storage import partitions, tables, traces
from memorist.storage.database import Transaction, in_batches
from memorist.storage.groups import StoredGroup
from memorist.storage.searchable import Encoded
from memorist.storage.tables import earlier_versions, memories


class When(NamedTuple):
    """Orders texts that conflict: by their input's own time, then by its arrival."""

    said_at: datetime
    heard_at: datetime


@dataclass(frozen=True)
class Body:
    """All that a new version can change."""

    content: str
    metadata: dict[str, Any] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    importance: float = 0.5
    event_time: datetime | None = None
    expires_at: datetime | None = None


@dataclass(frozen=True)
class Version:
    body: Body
    version: int
    text_version: int
    updated_at: datetime


@dataclass(frozen=True)
class StoredMemory(Version):
    row: int
    id: str
    partition_row: int
    user_id: str | None
    topic: str
    properties: dict[str, str]
    key: str | None
    said_at: datetime
    heard_at: datetime
    created_at: datetime

    @property
    def when(self) -> When:
        return When(self.said_at, self.heard_at)

    @property
    def as_read(self) -> tuple[int, int]:
        """Differs from an earlier reading if the memory has changed since."""
        return self.row, self.version

    def has_expired(self, now: datetime) -> bool:
        return self.body.expires_at is not None and self.body.expires_at <= now


class Text(NamedTuple):
    """What is stored beside a memory's text."""

    fingerprint: str
    encoded: Encoded
    when: When


@dataclass(frozen=True)
class Scope:
    """A topic, with the user and property values that it is scoped by."""

    group: StoredGroup
    topic: Topic
    user_id: str | None
    properties: dict[str, str]

    @classmethod
    def of(cls, group: StoredGroup, topic: Topic, user_id: str | None, properties: dict[str, str]) -> "Scope":
        """Keep, of a request's user and properties, those that the topic is scoped by."""
        kept = {name: properties[name] for name in topic.scoping.scope_properties if name in properties}
        return cls(group, topic, user_id if topic.scoping.user_scoped else None, kept)

    @property
    def is_complete(self) -> bool:
        """Whether it names all that the topic is scoped by, as a write must."""
        scoping = self.topic.scoping
        has_user = self.user_id is not None or not scoping.user_scoped
        return has_user and self.properties.keys() >= set(scoping.scope_properties)

    @property
    def digest(self) -> str:
        named = json.dumps([self.topic.topic_name, self.properties], sort_keys=True)
        return hashlib.sha256(named.encode()).hexdigest()[:32]

    @property
    def bounded_id(self) -> str:
        return str(uuid5(UUID(self.group.id), json.dumps([self.digest, self.user_id])))

    def partition(self, tx: Transaction) -> partitions.Partition | None:
        return partitions.find(tx, self.group.project_id, self.group.id, self.user_id)


_BODY = [each.name for each in fields(Body)]
_VERSION = [*_BODY, "version", "text_version", "updated_at"]
_IDENTITY = ["row", "id", "partition_row", "topic", "properties", "key", "said_at", "heard_at", "created_at"]
_SELECT = select(*memories.c[*_VERSION, *_IDENTITY], tables.partitions.c.user_id).join(tables.partitions)
_INSERT = insert(memories).returning(memories.c.row)
_IN_SCOPE = _SELECT.where(memories.c.partition_row == bindparam("partition"), memories.c.scope == bindparam("scope"))
_WITH_KEY = _IN_SCOPE.where(memories.c.key == bindparam("value"))
_SAYING = _IN_SCOPE.where(memories.c.fingerprint == bindparam("value"), memories.c.expires_at.is_(None))


def by_id(tx: Transaction, group: StoredGroup, memory_id: str) -> StoredMemory | None:
    query = _SELECT.where(memories.c.id == memory_id, tables.partitions.c.group_id == group.id)
    return next(map(_memory, tx.execute(query).all()), None)


def by_rows(tx: Transaction, rows: Sequence[int]) -> dict[int, StoredMemory]:
    queries = (_SELECT.where(memories.c.row.in_(batch)) for batch in in_batches(rows))
    return {found.row: _memory(found) for query in queries for found in tx.execute(query)}


def occupant(tx: Transaction, scope: Scope, key: str | None) -> StoredMemory | None:
    """The memory that a write here would replace: a bounded topic's only one, or the one with the key."""
    if scope.topic.is_bounded:
        return by_id(tx, scope.group, scope.bounded_id)
    return None if key is None else _in_scope(tx, _WITH_KEY, scope, key)


def saying(tx: Transaction, scope: Scope, fingerprint: str) -> StoredMemory | None:
    """The memory that already says this. One that will expire can't stand in for one that won't."""
    return _in_scope(tx, _SAYING, scope, fingerprint)


def newest(
    tx: Transaction, scopes: list[Scope], now: datetime, limit: int, before_row: int | None = None
) -> list[StoredMemory]:
    """The latest memories in any of the scopes. A property that a scope leaves out matches all values."""
    filters: dict[int, list[ColumnElement[bool]]] = defaultdict(list)
    for scope in scopes:
        if partition := scope.partition(tx):
            values = [memories.c.properties[name].as_string() == value for name, value in scope.properties.items()]
            filters[partition.row].append(and_(memories.c.topic == scope.topic.topic_name, *values))
    query = _SELECT.where(or_(memories.c.expires_at.is_(None), memories.c.expires_at > now))
    if before_row is not None:
        query = query.where(memories.c.row < before_row)
    query = query.order_by(memories.c.row.desc()).limit(limit)
    # One query a partition, so that each walks its index in order and stops at the limit.
    found = [
        _memory(each)
        for partition_row, any_of in filters.items()
        for each in tx.execute(query.where(memories.c.partition_row == partition_row, or_(*any_of)))
    ]
    return sorted(found, key=lambda memory: -memory.row)[:limit]


def newest_row(tx: Transaction, scope: Scope) -> int:
    """0 if the scope has no memory."""
    if (partition := scope.partition(tx)) is None:
        return 0
    query = select(memories.c.row).where(memories.c.partition_row == partition.row, memories.c.scope == scope.digest)
    return tx.scalar(query.order_by(memories.c.row.desc()).limit(1)) or 0


def history(tx: Transaction, memory: StoredMemory) -> list[Version]:
    query = select(*earlier_versions.c[*_VERSION]).where(earlier_versions.c.memory_row == memory.row)
    earlier = tx.execute(query.order_by(earlier_versions.c.version))
    return [*(Version(**_version_fields(found)) for found in earlier), memory]


def any_in_topic(tx: Transaction, group: StoredGroup, topic: str) -> bool:
    in_group = select(tables.partitions.c.row).where(tables.partitions.c.group_id == group.id)
    return bool(tx.scalar(select(exists().where(memories.c.partition_row.in_(in_group), memories.c.topic == topic))))


def create(tx: Transaction, scope: Scope, key: str | None, body: Body, text: Text, now: datetime) -> StoredMemory:
    partition_row = partitions.ensure(tx, scope.group.project_id, scope.group.id, scope.user_id)
    values: dict[str, Any] = {
        "id": scope.bounded_id if scope.topic.is_bounded else str(uuid4()),
        "partition_row": partition_row,
        "topic": scope.topic.topic_name,
        "properties": scope.properties,
        "key": key,
        "version": 1,
        "text_version": 1,
        "created_at": now,
        "updated_at": now,
    }
    values |= vars(body) | _text_columns(text)
    values |= {"scope": scope.digest, "stamp": partitions.next_stamp(tx, partition_row)}
    values["row"] = tx.execute(_INSERT, values).scalar_one()
    return StoredMemory(body, 1, 1, now, user_id=scope.user_id, **{name: values[name] for name in _IDENTITY})


def revise(tx: Transaction, memory: StoredMemory, body: Body, text: Text | None, now: datetime) -> StoredMemory:
    """Add a version, unless nothing would change. `text` is needed if the content changes."""
    if text and body.content == memory.body.content:
        confirm(tx, memory, text.when)
    if _same(body, memory.body):
        return memory
    kept = {"version": memory.version, "text_version": memory.text_version, "updated_at": memory.updated_at}
    tx.execute(insert(earlier_versions), {"memory_row": memory.row, **kept, **vars(memory.body)})
    values = vars(body) | {"version": memory.version + 1, "updated_at": now}
    if body.content != memory.body.content:
        assert text is not None
        values |= _text_columns(text) | {"text_version": memory.version + 1}
    values["stamp"] = partitions.next_stamp(tx, memory.partition_row)
    tx.execute(update(memories).where(memories.c.row == memory.row).values(values))
    return by_rows(tx, [memory.row])[memory.row]


def confirm(tx: Transaction, memory: StoredMemory, when: When) -> None:
    """Note that the memory's text was said again, so that older input cannot count as newer."""
    if when > memory.when:
        tx.execute(update(memories).where(memories.c.row == memory.row).values(when._asdict()))


def remove(tx: Transaction, rows: Sequence[int]) -> None:
    """Remove memories with their versions and sources, and their text from the traces that quote them."""
    removed: dict[int, list[int]] = defaultdict(list)
    for batch in in_batches(rows):
        traces.redact_quoting(tx, batch)
        deletion = delete(memories).where(memories.c.row.in_(batch))
        for partition_row, row in tx.execute(deletion.returning(memories.c.partition_row, memories.c.row)):
            removed[partition_row].append(row)
    for partition_row, gone in removed.items():
        partitions.mark_removed(tx, partition_row, gone)


def _same(one: Body, other: Body) -> bool:
    # Python holds True equal to 1, and JSON does not.
    as_json = {json.dumps(body.metadata, sort_keys=True) for body in (one, other)}
    return one == other and len(as_json) == 1


def _in_scope(tx: Transaction, query: Select[*tuple[Any, ...]], scope: Scope, value: str) -> StoredMemory | None:
    if (partition := scope.partition(tx)) is None:
        return None
    found = tx.execute(query, {"partition": partition.row, "scope": scope.digest, "value": value}).first()
    return _memory(found) if found else None


def _text_columns(text: Text) -> dict[str, Any]:
    return {"fingerprint": text.fingerprint, **text.when._asdict(), **text.encoded._asdict()}


def _version_fields(found: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    body = Body(*found[: len(_BODY)])
    return {"body": body, **dict(zip(_VERSION[len(_BODY) :], found[len(_BODY) :], strict=False))}


def _memory(found: Row[*tuple[Any, ...]]) -> StoredMemory:
    identity = dict(zip(_IDENTITY, found[len(_VERSION) :], strict=False))
    return StoredMemory(**_version_fields(found), **identity, user_id=found[-1] or None)
