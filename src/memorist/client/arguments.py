"""Turns the forms that the clients accept into the API's."""

from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from enum import Enum
from typing import Any, ClassVar, Protocol

from pydantic import BaseModel
from pydantic_core import PydanticSerializationError, to_jsonable_python

from memorist.client.argument_names import Renames
from memorist.client.calls import refused
from memorist.models.filters import Filter
from memorist.models.inputs import ConversationInput, PreExtractedInput, PreExtractedItem, StringInput
from memorist.models.messages import Message, MessageInput


class DataclassInstance(Protocol):
    """Any dataclass, such as a message of Pydantic AI. It lets a type checker accept one as a `MessageLike`."""

    __dataclass_fields__: ClassVar[dict[str, Any]]


MessageLike = Mapping[str, Any] | BaseModel | DataclassInstance
"""A chat message: a dict in OpenAI's chat format, a `MessageInput`, a stored `Message`, or a message or dict of
OpenAI's Responses API, Anthropic, LangChain or Pydantic AI."""

InputLike = (
    str
    | Sequence[str]
    | Sequence[MessageLike]
    | Sequence[PreExtractedItem]
    | StringInput
    | ConversationInput
    | PreExtractedInput
)
"""The input to extract memories from: a string, a list of strings, a list of chat messages, or a list of facts that you
extracted. To give the input a time, wrap it in `StringInput` or `ConversationInput`."""

FilterLike = Filter | Mapping[str, Any]
"""A `Filter`, or a dict with the same keys, such as `{"tags": ["food"]}`."""

_INPUT_KEYS = {StringInput: "string", ConversationInput: "conversation", PreExtractedInput: "pre_extracted"}


class Unset(Enum):
    """The type of `UNSET`."""

    UNSET = "UNSET"

    def __repr__(self) -> str:
        return "UNSET"


UNSET = Unset.UNSET
"""The default of an argument for which `None` has a meaning of its own. Passing `UNSET` is the same as leaving the
argument out."""


def drop_unset(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not UNSET}


def as_input(given: InputLike) -> dict[str, Any]:
    for kind, key in _INPUT_KEYS.items():
        if isinstance(given, kind):
            return {key: given}
    if isinstance(given, str):
        return {"string": {"content": [given]}}
    if not isinstance(given, Sequence):
        raise refused(f"input must be a string or a list, not {type(given).__name__}")
    if all(isinstance(item, str) for item in given):
        return {"string": {"content": list(given)}}
    if all(isinstance(item, PreExtractedItem) for item in given):
        return {"pre_extracted": {"items": list(given)}}
    return {"conversation": {"messages": as_messages(given)}}


def input_renames(given: InputLike) -> Renames:
    """Map the fields that `as_input` adds back to the argument `input`."""
    if isinstance(given, str):
        return {"input.string.content[0]": "input"}
    if isinstance(given, Sequence):
        fields = ["input.string.content", "input.conversation.messages", "input.pre_extracted.items"]
    else:
        fields = [f"input.{key}" for key in _INPUT_KEYS.values()]
    return dict.fromkeys(fields, "input")


def as_messages(messages: Sequence[object]) -> list[object]:
    if isinstance(messages, str | Mapping | BaseModel):
        raise refused("messages must be a list; put a single message in one")
    try:
        return list(map(_as_message, messages))
    except PydanticSerializationError as error:
        raise refused(f"messages cannot be written as JSON: {error}") from error


def _as_message(given: object) -> object:
    if isinstance(given, Message):  # It is sent without its place in the log.
        return given.model_dump(mode="json", include=set(MessageInput.model_fields))
    if isinstance(given, BaseModel) and "type" in type(given).model_fields:
        # LangChain's messages say what they are by a default, which would be left out as unset.
        return given.model_dump(mode="json", exclude_unset=True, by_alias=True) | given.model_dump(include={"type"})
    return to_jsonable_python(given, bytes_mode="base64") if is_dataclass(given) else given
