"""Memories, and the requests that write and read them directly."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from memorist.models import limits
from memorist.models.base import Reply, Request, omitted
from memorist.models.fields import (
    Content,
    Counter,
    Id,
    Importance,
    Metadata,
    Query,
    ResultLimit,
    Tags,
    Time,
    not_empty,
    refusal,
)
from memorist.models.problems import Cause
from memorist.models.scopes import ScopedRequest

RetrievalType = Literal["hybrid", "vector", "bm25", "fetch"]


class Source(Reply):
    """Where a memory's text came from."""

    run_id: str | None = omitted()
    """The run that found it. Absent for a direct write."""
    conversation_id: str | None = omitted()
    """The conversation, if the request named one."""
    message_id: str | None = omitted()
    """The message, if it had an id."""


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
    """From 0 to 1. It is stored for your use and does not affect ranking."""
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
    score: float | None = omitted()
    """How well it matches, in a ranked search. Compare scores within one reply only."""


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
    event_time: Time | None = omitted()
    """When it happened."""
    expires_at: Time | None = omitted()
    """From this time on, no read returns it."""
    expected_version: Counter | None = omitted()
    """Write only if the memory with this key is at this version; 0 means that there is none yet."""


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


class TopicFilter(Request):
    """A topic to read, with property values for that topic alone."""

    name: str
    """The topic's name."""
    properties: dict[str, Id | None] | None = omitted()
    """These override the request's. Null lifts a filter that the request sets."""


def _name_as_filter(topic: object) -> object:
    return {"name": topic} if isinstance(topic, str) else topic


def _known_retrieval_type(name: object) -> object:
    if isinstance(name, str) and name not in get_args(RetrievalType):
        raise refusal(Cause.UNKNOWN_RETRIEVAL_TYPE, f"{name[:64]!r} is not hybrid, vector, bm25 or fetch")
    return name


_TopicSelector = Annotated[TopicFilter, BeforeValidator(_name_as_filter, json_schema_input_type=str | TopicFilter)]


class ReadRequest(ScopedRequest):
    topics: Annotated[list[_TopicSelector], Field(max_length=limits.TOPICS)] | None = None
    """The topics to read, by name or with filters of their own. Default: all of the group's."""


class RetrievalConfig(Request):
    retrieval_type: Annotated[RetrievalType, BeforeValidator(_known_retrieval_type)]
    """By meaning (`vector`), by keyword (`bm25`), by both (`hybrid`), or newest first (`fetch`)."""
    limit: ResultLimit | None = None
    """The most to return. Default: 10."""


class SearchRequest(ReadRequest):
    query: Query
    """What to look for. `fetch` ignores it."""
    retrieval_config: RetrievalConfig | None = None
    """Default: `hybrid`, 10 results."""


class ListRequest(ReadRequest):
    limit: ResultLimit | None = None
    """The most on one page. Default: 20."""
    cursor: str | None = None
    """The `next_cursor` of the page before."""
