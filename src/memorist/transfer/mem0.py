"""Memories as mem0's Python and TypeScript clients give them, from its library or its platform."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Any, NamedTuple
from uuid import NAMESPACE_URL, UUID, uuid5

from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from memorist.engine.exports.records import MemoryRecord, SourceRecord, VersionRecord
from memorist.models.fields import Content, Id, Metadata, Tags, Time
from memorist.models.groups import DEFAULT_GROUP

_KEPT_IN_METADATA = ("agent_id", "app_id", "run_id", "session_id", "actor_id", "role", "attributed_to", "replaced_by")
_TIMES = ("created_at", "updated_at")
_ANY_TIME = TypeAdapter(datetime)


class Destination(NamedTuple):
    user_id: str | None = None
    """For memories that name no user."""
    group: str | None = None
    topic: str | None = None


class _Memory(BaseModel):
    id: Id
    memory: Content
    user_id: Id | None = None
    metadata: Metadata | None = None
    categories: Tags | None = None
    created_at: Time | None = None
    updated_at: Time | None = None
    expiration_date: Annotated[date, Field(lt=date.max)] | Time | None = None


FIELDS = {form for name in (*_Memory.model_fields, *_KEPT_IN_METADATA) for form in (name, to_camel(name))}
"""The fields of a memory that are read."""


def normalised(given: Any) -> tuple[Any, bool]:
    """Return a memory in snake case with a zone on each time, and whether UTC had to be assumed for one."""
    if not isinstance(given, dict):
        return given, False
    row, is_assumed = dict(given), False
    for name in (*_Memory.model_fields, *_KEPT_IN_METADATA):
        if row.get(name) is None:
            row[name] = given.get(to_camel(name))
    row |= {name: str(row[name]) for name in ("id", "user_id") if type(row[name]) is int}
    for name in _TIMES:
        # What is not a time is left for validation to name. Digits such as 20240301 are no Unix time.
        if re.fullmatch(r"\d{1,8}|\d{14}", str(row[name])):
            continue
        with suppress(ValidationError):
            moment = _ANY_TIME.validate_python(row[name])
            is_assumed |= moment.tzinfo is None
            row[name] = moment.replace(tzinfo=moment.tzinfo or UTC)
    return {name: value for name, value in row.items() if value is not None}, is_assumed


def as_record(given: Any, into: Destination) -> MemoryRecord:
    theirs = _Memory.model_validate(given)
    user_id, created_at = theirs.user_id or into.user_id, theirs.created_at or theirs.updated_at or datetime.now(UTC)
    changed_at = theirs.updated_at or created_at
    if (expiry := theirs.expiration_date) and not isinstance(expiry, datetime):
        # mem0 shows a memory to the end of its last day.
        expiry = datetime.combine(expiry + timedelta(days=1), time(), UTC)
    only = VersionRecord(
        version=1,
        text_version=1,
        content=theirs.memory,
        metadata={name: given[name] for name in _KEPT_IN_METADATA if given.get(name)} | (theirs.metadata or {}),
        tags=theirs.categories or [],
        archived=bool(given.get("replaced_by")),
        event_time=theirs.updated_at or theirs.created_at,
        expires_at=expiry,
        valid_from=changed_at,
        said_at=changed_at,
        heard_at=changed_at,
        updated_at=changed_at,
    )
    return MemoryRecord(
        id=_as_uuid(theirs.id),
        group=into.group or DEFAULT_GROUP,
        topic=into.topic,
        user_id=user_id,
        created_at=created_at,
        awaits_backfill=True,
        versions=[only],
        sources=[SourceRecord(user_id=user_id, version=1, share="text")],
    )


def _as_uuid(their_id: str) -> UUID:
    try:
        return UUID(their_id)
    except ValueError:
        return uuid5(NAMESPACE_URL, f"mem0:{their_id}")
