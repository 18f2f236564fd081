"""Memories, and the requests that write them directly."""

from datetime import datetime
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import AfterValidator, Field, StrictBool, model_validator

from memorist.models import limits
from memorist.models.base import Reply, Request, omitted
from memorist.models.fields import Content, Counter, Id, Importance, Metadata, Seconds, Tags, Time, not_empty, refusal
from memorist.models.filters import Filter
from memorist.models.messages import Message
from memorist.models.problems import Cause
from memorist.models.scopes import ScopedRequest


class Source(Reply):
    """Where a memory's text came from."""

    run_id: str | None = omitted()
    """The run that found it. Absent for a direct write."""
    conversation_id: str | None = omitted()
    """The conversation, if the request named one."""
    message_id: str | None = omitted()
    """The message, if it had an id."""
    message: Message | None = omitted()
    """That message itself, if you asked for `citations` and it is in the conversation's log."""


class MemoryVersion(Reply):
    """A memory as it was at one version."""

    content: str
    """The text."""
    version: int
    """Counts from 1, and rises with each change."""
    metadata: dict[str, Any]
    """Any JSON object of yours."""
    tags: list[str]
    """Labels of yours."""
    importance: float
    """From 0 to 1. It orders pinned memories, and does not affect search."""
    pinned: bool
    """Whether it goes into every context, whatever the query."""
    archived: bool
    """Whether it is left out of searches, lists and contexts that do not ask for it."""
    valid_from: datetime
    """Since when this version holds. Reads `as_of` a date go by this."""
    event_time: datetime | None = omitted()
    """When it happened or was said, if you gave a time."""
    expires_at: datetime | None = omitted()
    """From this time on, no read returns the memory."""
    updated_at: datetime
    """When this version was stored."""
    sources: list[Source]
    """Where this text came from."""


class Memory(MemoryVersion):
    """One thing remembered, at its current version."""

    id: str
    """A UUID that stays the same across versions."""
    project_id: str
    """The project that it belongs to."""
    group: str
    """Its group's name."""
    topic: str
    """Its topic's name."""
    user_id: str | None = omitted()
    """Its user. Absent in a topic that is not scoped by user."""
    properties: dict[str, str] | None = omitted()
    """Its values for the properties that its topic is scoped by, if there are any."""
    key: str | None = omitted()
    """Your name for it, unique in its topic and scope."""
    created_at: datetime
    """When its first version was stored."""
    uses: int
    """How often it was reinforced, or said again."""
    used_at: datetime | None = omitted()
    """The last time that it was."""
    score: float | None = omitted()
    """How well it matches, in a ranked search. Compare scores within one reply only."""
    score_parts: dict[str, float] | None = omitted()
    """What the score is made of, if you asked the search to `explain`."""


class MemoryList(Reply):
    memories: list[Memory]
    total: int
    """How many are in this reply."""


class MemoryPage(MemoryList):
    """One page of a list of memories."""

    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last one."""


class History(Reply):
    versions: list[MemoryVersion]
    """Every version, oldest first. The last is the current one."""


class PutItem(Request):
    """A memory to write verbatim. A plain dict with the same keys does as well."""

    content: Content
    """The text."""
    topic: str | None = omitted()
    """Its topic. May be left out where the group has only one."""
    key: Id | None = omitted()
    """Your name for it. A memory that has this key in the same topic and scope is replaced."""
    metadata: Metadata | None = omitted()
    """Any JSON object of yours."""
    tags: Tags | None = omitted()
    """Labels of yours."""
    importance: Importance | None = omitted()
    """From 0 to 1. Default: 0.5."""
    pinned: StrictBool | None = omitted()
    """Put it into every context, whatever the query."""
    archived: StrictBool | None = omitted()
    """Leave it out of searches, lists and contexts that do not ask for it."""
    event_time: Time | None = omitted()
    """When it happened."""
    valid_from: Time | None = omitted()
    """Since when it is true. Default: now. A value dated before the key's current one goes into its history."""
    created_at: Time | None = omitted()
    """For a copy from another store: when it was first stored there. A memory that exists keeps its own."""
    expires_at: Time | None = omitted()
    """From this time on, no read returns it."""
    ttl_seconds: Seconds | None = omitted()
    """Sets `expires_at` to this long from now, by the server's clock."""
    message_ids: Annotated[list[Id], Field(max_length=limits.BATCH)] | None = omitted()
    """The messages of the request's conversation that it draws on. It cites them, and goes if one is erased."""
    expected_version: Counter | None = omitted()
    """Write only if the memory with this key is at this version; 0 means that there is none yet."""

    @model_validator(mode="after")
    def _one_expiry(self) -> Self:
        if self.expires_at and self.ttl_seconds:
            raise refusal(Cause.CONFLICTING_FIELDS, "Give expires_at or ttl_seconds, not both")
        return self


class PutRequest(ScopedRequest):
    items: Annotated[list[PutItem], Field(max_length=limits.BATCH), AfterValidator(not_empty)]
    """The memories. All are written, or none."""


class PutReply(Reply):
    memories: list[Memory]
    """The memories as stored, in the order of the items."""


class UpdateRequest(Request):
    """The fields to change. Those left out stay as they are; null resets one to its default."""

    content: Content | None = None
    """The new text. It cannot be null."""
    metadata: Metadata | None = None
    """Replaces the whole object."""
    tags: Tags | None = None
    """Replaces the whole list."""
    importance: Importance | None = None
    """From 0 to 1."""
    pinned: StrictBool | None = None
    """Whether it goes into every context."""
    archived: StrictBool | None = None
    """Whether it is left out of reads that do not ask for it."""
    event_time: Time | None = None
    """When it happened."""
    expires_at: Time | None = None
    """From this time on, no read returns it."""
    expected_version: Counter | None = None
    """Change it only if it is at this version."""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if "content" in self.model_fields_set and self.content is None:
            raise refusal(Cause.EMPTY_CONTENT, "content cannot be null; delete the memory instead")
        if not self.changes:
            raise refusal(Cause.EMPTY_CONTENT, "Give at least one field to change")
        return self

    @property
    def changes(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True, exclude={"expected_version"})


class RestoreRequest(Request):
    version: Counter
    """The version to bring back."""
    expected_version: Counter | None = None
    """Restore it only if the memory is now at this version."""


class ReinforceRequest(Request):
    memory_ids: Annotated[list[UUID], Field(max_length=limits.RESULTS)]
    """The memories that proved useful. All are reinforced, or none."""
    user_id: Id | None = None
    """Their user, if their topics are scoped by user."""
    group: str | None = None
    """Their group. Default: `default`."""


class CompressRequest(ScopedRequest):
    before: Time
    """Take the memories that happened before this time, and have not been used since."""
    topic: str | None = None
    """Their topic, which the summaries join. May be left out where the group has only one."""
    where: Filter | None = None
    """Take only those that match."""
