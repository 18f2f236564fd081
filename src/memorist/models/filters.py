"""Filters on memories."""

import operator
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, TypeAdapter, ValidationError, WithJsonSchema, model_validator

from memorist.models import limits
from memorist.models.base import Request, omitted
from memorist.models.fields import Id, Importance, Tags, Time, refusal
from memorist.models.problems import Cause

Order = Literal["-created_at", "event_time", "-event_time"]
Scalar = str | int | float | bool | None

_COMPARISONS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
_TIME: TypeAdapter[datetime] = TypeAdapter(Time)


class _Range(Request):
    @cached_property
    def _bounds(self) -> list[tuple[Callable[[Any, Any], Any], Any]]:
        return [(_COMPARISONS[name], bound) for name, bound in self if name in _COMPARISONS and bound is not None]

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if all(getattr(self, name) is None for name in type(self).model_fields):
            raise refusal(Cause.INVALID_FILTER, f"Give at least one of {', '.join(type(self).model_fields)}")
        return self


class TimeRange(_Range):
    """A span of time. Bounds have a zone, and compare as instants."""

    gt: Time | None = omitted()
    """After this."""
    gte: Time | None = omitted()
    """At or after this."""
    lt: Time | None = omitted()
    """Before this."""
    lte: Time | None = omitted()
    """At or before this."""


class ImportanceRange(_Range):
    """A span of importance."""

    gt: Importance | None = omitted()
    """More than this."""
    gte: Importance | None = omitted()
    """At least this."""
    lt: Importance | None = omitted()
    """Less than this."""
    lte: Importance | None = omitted()
    """At most this."""


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _as_time(value: object) -> datetime | None:
    try:
        return _TIME.validate_python(value)
    except ValidationError:
        return None


def _number_or_time(bound: object) -> object:
    if _is_number(bound):
        return bound
    if (moment := _as_time(bound)) is None:
        raise refusal(Cause.INVALID_FILTER, "A bound is a number, or a time with a zone, such as 2026-03-01T09:30:00Z")
    return moment


def _scalar(value: object) -> object:
    if not isinstance(value, Scalar):
        raise refusal(Cause.INVALID_FILTER, "A value is a string, a number, a boolean or null. For a set, use any_of")
    return value


def _typed(value: object) -> tuple[bool, object]:
    """Python holds True equal to 1, and JSON does not."""
    return isinstance(value, bool), value


_Bound = Annotated[
    int | float | datetime,
    BeforeValidator(_number_or_time),
    WithJsonSchema({"anyOf": [{"type": "number"}, {"type": "string", "format": "date-time"}]}),
]
_Values = Annotated[list[Annotated[Scalar, BeforeValidator(_scalar)]], Field(max_length=limits.BATCH)]


class Condition(_Range):
    """A test of one field of `metadata`. All that you give must hold. Types count: `1`, `"1"` and `true` differ."""

    any_of: _Values | None = omitted()
    """The field has one of these values."""
    none_of: _Values | None = omitted()
    """The field has none of these values, or is absent."""
    gt: _Bound | None = omitted()
    """The field is a number above this, or a time after it."""
    gte: _Bound | None = omitted()
    """As `gt`, or equal."""
    lt: _Bound | None = omitted()
    """The field is a number below this, or a time before it."""
    lte: _Bound | None = omitted()
    """As `lt`, or equal."""
    exists: StrictBool | None = omitted()
    """The field is there, even if it is null; or is not."""

    @model_validator(mode="after")
    def _one_kind_of_bound(self) -> Self:
        if len({_is_number(bound) for _, bound in self._bounds}) > 1:
            raise refusal(Cause.INVALID_FILTER, "One bound is a number and another is a time")
        return self

    @cached_property
    def _sets(self) -> list[frozenset[object]]:
        return [frozenset(map(_typed, values or ())) for values in (self.any_of, self.none_of)]

    def _holds(self, metadata: dict[str, Any], name: str) -> bool:
        if self.exists not in (None, name in metadata):
            return False
        held = metadata.get(name, [])
        values = [each for each in (held if isinstance(held, list) else [held]) if isinstance(each, Scalar)]
        wanted, unwanted = self._sets
        if any(_typed(each) in unwanted for each in values):
            return False
        if self.any_of is None and not self._bounds:
            return True
        return any((self.any_of is None or _typed(each) in wanted) and self._is_in_range(each) for each in values)

    def _is_in_range(self, value: object) -> bool:
        if not self._bounds:
            return True
        if not _is_number(self._bounds[0][1]):
            value = _as_time(value)
        elif not _is_number(value):
            return False
        return value is not None and all(compare(value, bound) for compare, bound in self._bounds)


def _value_as_condition(value: object) -> object:
    return value if isinstance(value, dict | Condition) else {"any_of": [_scalar(value)]}


_Test = Annotated[Condition, BeforeValidator(_value_as_condition, json_schema_input_type=Scalar | Condition)]


class Filter(Request):
    """What a memory must be like. All that you give must hold. A plain dict with the same keys does as well."""

    metadata: Annotated[dict[str, _Test], Field(max_length=limits.FILTER_FIELDS)] | None = omitted()
    """For each top-level field, the value that it must have, or a condition. A list matches by any of its items."""
    tags: Tags | None = omitted()
    """It has all of these tags."""
    any_tags: Tags | None = omitted()
    """It has at least one of these tags."""
    keys: Annotated[list[Id], Field(max_length=limits.RESULTS)] | None = omitted()
    """It has one of these keys."""
    event_time: TimeRange | None = omitted()
    """When it happened. A memory without an `event_time` goes by its `created_at`."""
    created_at: TimeRange | None = omitted()
    """When it was first stored."""
    importance: ImportanceRange | None = omitted()
    """Its importance."""
    pinned: StrictBool | None = omitted()
    """Whether it is pinned."""
    archived: StrictBool | None = False
    """Whether it is archived. Null matches both."""


NO_FILTER = Filter()


def bounds_of(span: _Range | None) -> list[tuple[Callable[[Any, Any], Any], Any]]:
    return span._bounds if span else []


def reads_json(where: Filter) -> bool:
    return bool(where.metadata or where.tags) or where.any_tags is not None


def accepts(where: Filter, metadata: dict[str, Any], tags: list[str]) -> bool:
    return (
        all(tag in tags for tag in where.tags or ())
        and (where.any_tags is None or any(tag in tags for tag in where.any_tags))
        and all(condition._holds(metadata, name) for name, condition in (where.metadata or {}).items())
    )
