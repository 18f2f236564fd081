"""Validated field types."""

import json
import re
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field
from pydantic_core import PydanticCustomError

from memorist.models import limits
from memorist.models.problems import Cause


def refusal(cause: Cause, message: str) -> PydanticCustomError:
    """A validation error that the server reports under `cause` instead of as a schema violation."""
    return PydanticCustomError(cause.code, "{message}", {"message": message})


def within_text_limit(text: str) -> str:
    if (size := len(text.encode())) > limits.TEXT_BYTES:
        raise refusal(Cause.TOO_LARGE, f"The text has {size:,} bytes; the limit is {limits.TEXT_BYTES:,}")
    return text


def not_empty(items: list[Any]) -> list[Any]:
    if not items:
        raise refusal(Cause.EMPTY_CONTENT, "The list is empty")
    return items


def not_blank(text: str) -> str:
    if not text.strip():
        raise refusal(Cause.EMPTY_CONTENT, "The text is empty")
    return text


def _valid_id(text: str) -> str:
    if not 1 <= (size := len(text.encode())) <= limits.ID_BYTES:
        raise refusal(Cause.INVALID_ID, f"An id has 1 to {limits.ID_BYTES} bytes, and this has {size}")
    return text


def _within_metadata_limit(metadata: dict[str, Any]) -> dict[str, Any]:
    size = len(json.dumps(metadata, ensure_ascii=False, separators=(",", ":")).encode())
    if size > limits.METADATA_BYTES:
        message = f"The metadata has {size:,} bytes; the limit is {limits.METADATA_BYTES:,}"
        raise refusal(Cause.TOO_LARGE, message)
    return metadata


def _not_a_number(value: object) -> object:
    # pydantic would take a number for Unix time, and guess between seconds and milliseconds.
    if isinstance(value, datetime) or (isinstance(value, str) and ":" in value):
        return value
    raise ValueError("Input should be an RFC 3339 time, such as 2026-03-01T09:30:00Z")


def _exists_in_utc(moment: datetime) -> datetime:
    try:
        moment.astimezone(UTC)
    except OverflowError:
        raise ValueError("The time is outside the years 1 to 9999 in UTC") from None
    return moment


# PostgreSQL cannot store NUL, and nothing can store half a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
NAME_PATTERN = r"^[A-Za-z0-9_-]+$"

Id = Annotated[str, AfterValidator(_valid_id), Field(json_schema_extra={"minLength": 1})]
Name = Annotated[str, Field(pattern=NAME_PATTERN, max_length=limits.NAME_LENGTH)]
Content = Annotated[str, AfterValidator(not_blank), AfterValidator(within_text_limit)]
Query = Annotated[str, Field(min_length=1), AfterValidator(within_text_limit)]
Metadata = Annotated[dict[str, Any], AfterValidator(_within_metadata_limit)]
Time = Annotated[AwareDatetime, BeforeValidator(_not_a_number), AfterValidator(_exists_in_utc)]
Tags = Annotated[list[Id], Field(max_length=limits.TAGS)]
Importance = Annotated[float, Field(strict=True, ge=0, le=1)]
Seconds = Annotated[float, Field(strict=True, gt=0, le=10 * 365 * 86400)]
Counter = Annotated[int, Field(strict=True, ge=0, lt=2**53)]
ResultLimit = Annotated[int, Field(strict=True, ge=1, le=limits.RESULTS)]
