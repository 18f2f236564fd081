"""What Dakera's requests have in common."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from memorist.models import limits
from memorist.models.fields import Metadata, Time

RESERVED = "_dakera_"
"""Begins the keys of `metadata` that callers may not use."""
LISTED = 1000

_LAST_SECOND = 253_402_300_798


class Lenient(BaseModel):
    # Dakera passes over fields that it does not know, and names them in `warnings`.
    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True)


def warnings_for(*requests: Lenient) -> list[str]:
    names = dict.fromkeys(name for request in requests for name in request.model_extra or ())
    return [f"Memorist ignored the field {name[:64]!r}" for name in names][: limits.RESULTS]


def _no_reserved_key(metadata: dict[str, Any]) -> dict[str, Any]:
    if reserved := next((name for name in metadata if name.startswith(RESERVED)), None):
        raise ValueError(f"Keys that begin with {RESERVED} are reserved, as {reserved[:64]!r} does")
    return metadata


def _from_seconds(value: object) -> object:
    if isinstance(value, int | float) and not isinstance(value, bool):
        if not 0 <= value <= _LAST_SECOND:
            raise ValueError("The time is outside the years 1970 to 9999. It is counted in seconds")
        return datetime.fromtimestamp(value, UTC)
    if isinstance(value, str):
        moment = datetime.fromisoformat(value)
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return value


AgentId = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=241)]
MemoryType = Literal["episodic", "semantic", "procedural", "working"]
OwnMetadata = Annotated[Metadata, AfterValidator(_no_reserved_key)]
Seconds = Annotated[int, Field(strict=True, ge=0, le=_LAST_SECOND)]
Moment = Annotated[
    Time,
    BeforeValidator(_from_seconds),
    WithJsonSchema({"anyOf": [{"type": "number", "minimum": 0}, {"type": "string", "format": "date-time"}]}),
]


class Listing(BaseModel):
    """A page, by the query string."""

    limit: Annotated[int, Field(ge=0)] = 50
    offset: Annotated[int, Field(ge=0, lt=2**31)] = 0

    @property
    def end(self) -> int:
        return self.offset + min(self.limit, LISTED)
