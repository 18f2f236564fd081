"""The records in which memories are read and written."""

import hashlib
import json
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from memorist.models.groups import Topic
from memorist.models.kinds import MemoryKind
from memorist.storage.database.base import Transaction
from memorist.storage.queries import partitions, retired_versions
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.searchable import Encoded


class Precedence(NamedTuple):
    """Orders texts that conflict: by their input's own time, then by its arrival."""

    said_at: datetime
    heard_at: datetime

    def capped(self) -> "Precedence":
        """Treat a time after the input's arrival as its arrival, so that a future date takes no precedence."""
        return self if self.said_at <= self.heard_at else Precedence(self.heard_at, self.heard_at)


@dataclass(frozen=True)
class Body:
    """All that a new version can change."""

    content: str
    metadata: dict[str, Any] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    importance: float = 0.5
    pinned: bool = False
    archived: bool = False
    event_time: datetime | None = None
    expires_at: datetime | None = None
    in_reply_to: str | None = None
    """The question that the content quotes before a short answer."""
    kind: MemoryKind | None = None
    sensitive: bool = False

    def is_same_as(self, other: "Body") -> bool:
        # Python holds True equal to 1, and JSON does not.
        return self == other and len({json.dumps(body.metadata, sort_keys=True) for body in (self, other)}) == 1


class Status(NamedTuple):
    """What a memory is about, and whether it is current. It is no part of a version, so it holds for the past too."""

    subject: str | None = None
    """Its plausible `SUBJECTS`, the likeliest first, with spaces between them."""
    is_change: bool = False
    """Whether it says that something has ended or been replaced."""
    current_until: datetime | None = None
    revised_by: int | None = None
    """The row of a later memory, in the same partition."""
    superseded_at: datetime | None = None
    """Set if that revision is certain."""
    forgotten_at: datetime | None = None


@dataclass(frozen=True)
class Version:
    body: Body
    version: int
    text_version: int
    builds_on: int | None
    valid_from: datetime
    said_at: datetime
    heard_at: datetime
    updated_at: datetime
    edit: dict[str, str] | None

    @property
    def when(self) -> Precedence:
        return Precedence(self.said_at, self.heard_at).capped()

    @property
    def dated_at(self) -> datetime:
        """When it happened or, failing that, was said, in the time zone that it was given in."""
        return self.body.event_time or self.said_at


@dataclass(frozen=True)
class StoredMemory(Version):
    row: int
    id: str
    partition_row: int
    topic: str
    properties: dict[str, str]
    key: str | None
    created_at: datetime
    uses: int
    used_at: datetime | None
    citation: dict[str, Any] | None
    """If it is a chunk of a document: the `name`, the `section`, and the `spans` of any secrets in it."""
    status: Status
    user_id: str | None

    def at(self, version: Version) -> "StoredMemory":
        return replace(self, **{one.name: getattr(version, one.name) for one in fields(Version)})

    @property
    def row_version(self) -> tuple[int, int]:
        """Differs from an earlier reading if the memory has changed since."""
        return self.row, self.version

    def has_expired(self, now: datetime) -> bool:
        return self.body.expires_at is not None and self.body.expires_at <= now


class Content(NamedTuple):
    """What a prompt needs of a memory."""

    text: str
    in_reply_to: str | None
    metadata: dict[str, Any]
    citation: dict[str, Any] | None
    kind: str | None

    @classmethod
    def of(cls, memory: StoredMemory) -> "Content":
        body = memory.body
        return cls(body.content, body.in_reply_to, body.metadata, memory.citation, body.kind)


class IndexedText(NamedTuple):
    """What is stored beside a memory's text."""

    fingerprint: str
    encoded: Encoded
    when: Precedence
    subject: str | None = None
    is_sensitive: bool = False
    """These two are read from a text that is put with a kind."""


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
    def holds_statements(self) -> bool:
        """Whether it holds one user's statements, and not a summary or knowledge that all users share."""
        return self.topic.scoping.user_scoped and not self.topic.is_bounded

    @cached_property
    def digest(self) -> str:
        named = json.dumps([self.topic.topic_name, self.properties], sort_keys=True)
        return hashlib.sha256(named.encode()).hexdigest()[:32]

    @property
    def bounded_id(self) -> str:
        return self.address()

    def address(self, *name: str) -> str:
        return retired_versions.address_of(self.group.id, self.user_id, self.digest, *name)

    def memory_address(self, key: str | None) -> str | None:
        """Return the address at which a put finds a memory, or None if only its id leads to it."""
        if self.topic.is_bounded:
            return self.bounded_id
        return None if key is None else self.address("key", key)

    def partition(self, tx: Transaction) -> partitions.Partition | None:
        return partitions.find(tx, self.group.project_id, self.group.id, self.user_id)


class ChunkPlace(NamedTuple):
    """Where a chunk stands in its document."""

    document_row: int | None = None
    position: int | None = None
    citation: dict[str, Any] | None = None


class NewMemory(NamedTuple):
    key: str | None
    body: Body
    text: IndexedText
    valid_from: datetime | None = None
    created_at: datetime | None = None
    id: str | None = None
    version: Version | None = None
    """For an imported memory, which keeps its use, and its version's number unless that has been used here."""
    uses: int = 0
    used_at: datetime | None = None
    chunk: ChunkPlace = ChunkPlace()
    status: Status = Status()
