"""What all request and reply types have in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Request(BaseModel):
    # A misspelt field must not pass as an absent one.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Reply(BaseModel):
    # A later server may send fields that this client does not know.
    model_config = ConfigDict(extra="ignore", use_attribute_docstrings=True)


def omitted() -> Any:
    """Declare an optional field that is left out of JSON while it is None."""
    return Field(default=None, exclude_if=lambda value: value is None)
