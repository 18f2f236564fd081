"""Turns the forms that the clients accept into the API's."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

from pydantic import BaseModel

from memorist.client.calls import refused
from memorist.models.filters import Filter
from memorist.models.inputs import ConversationInput, PreExtractedInput, PreExtractedItem, StringInput
from memorist.models.messages import Message, MessageInput

MessageLike = Mapping[str, Any] | BaseModel
"""A dict in OpenAI's chat format, a `MessageInput`, a replayed `Message`, or a message from OpenAI's client."""

InputLike = (
    str
    | Sequence[str]
    | Sequence[MessageLike]
    | Sequence[PreExtractedItem]
    | StringInput
    | ConversationInput
    | PreExtractedInput
)

FilterLike = Filter | Mapping[str, Any]

_INPUT_KEYS = {StringInput: "string", ConversationInput: "conversation", PreExtractedInput: "pre_extracted"}


class Unset(Enum):
    """An argument that was left out, where None has a meaning of its own."""

    UNSET = "UNSET"

    def __repr__(self) -> str:
        return "UNSET"


UNSET = Unset.UNSET


def passed(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not UNSET}


def as_input(given: InputLike) -> dict[str, Any]:
    for kind, key in _INPUT_KEYS.items():
        if isinstance(given, kind):
            return {key: given}
    if isinstance(given, str):
        return {"string": {"content": [given]}}
    if not isinstance(given, Sequence):
        raise refused(f"The input must be a string or a list, not {type(given).__name__}")
    if all(isinstance(each, str) for each in given):
        return {"string": {"content": list(given)}}
    if all(isinstance(each, PreExtractedItem) for each in given):
        return {"pre_extracted": {"items": list(given)}}
    return {"conversation": {"messages": as_messages(given)}}


def as_messages(messages: Sequence[object]) -> list[object]:
    """A message from a log is sent without its place there."""
    if isinstance(messages, str | Mapping | BaseModel):
        raise refused("messages must be a list; put a single message in one")
    return [
        each.model_dump(mode="json", include=set(MessageInput.model_fields)) if isinstance(each, Message) else each
        for each in messages
    ]
