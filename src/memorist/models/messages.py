"""Chat messages, in OpenAI's format."""

import json
import re
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from memorist.models.base import Reply, Request, omitted
from memorist.models.fields import Id, Metadata, Time, within_text_limit

Role = Literal["user", "assistant", "system", "developer", "tool"]


class _Verbatim(BaseModel):
    # Model providers add fields of their own to tool calls, and need them back.
    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True)


class FunctionCall(_Verbatim):
    """The function that a tool call names."""

    name: str
    """The function's name."""
    arguments: str
    """Its arguments, as JSON text."""


class CustomCall(_Verbatim):
    """The custom tool that a tool call names."""

    name: str
    """The tool's name."""
    input: str
    """Its input, as free text."""


class ToolCall(_Verbatim):
    """A tool call in an assistant's message."""

    id: str
    """The id that the tool's answer gives as its `tool_call_id`."""
    type: str | None = omitted()
    """`function` or `custom`."""
    function: FunctionCall | None = omitted()
    """Set for a function call."""
    custom: CustomCall | None = omitted()
    """Set for a call to a custom tool."""


def _text_or_parts(content: object) -> object:
    if content is None or isinstance(content, str):
        return content
    if not isinstance(content, list):
        raise ValueError("Input should be a string, a list of parts or null")
    for index, part in enumerate(content):
        if not isinstance(part, dict) or not isinstance(part.get("type"), str):
            raise ValueError(f"Part {index} should be an object with a `type`")
        if part["type"] == "text" and not isinstance(part.get("text"), str):
            raise ValueError(f"Part {index} is of type `text`, so it needs a string under `text`")
    return content


class ChatMessage(BaseModel):
    """The fields of a message that OpenAI's chat format defines."""

    role: Role
    """Who speaks."""
    content: Annotated[str | list[dict[str, Any]] | None, BeforeValidator(_text_or_parts)] = None
    """Text, a list of parts such as `{"type": "text", "text": "Hi"}`, or null."""
    name: str | None = omitted()
    """The speaker's name."""
    tool_calls: list[ToolCall] | None = omitted()
    """The tools that an assistant calls."""
    tool_call_id: str | None = omitted()
    """The call that a `tool` message answers."""
    refusal: str | None = omitted()
    """Kept as the model sent it."""
    reasoning: str | None = omitted()
    """Kept as the model sent it."""
    reasoning_content: str | None = omitted()
    """Kept as the model sent it."""
    annotations: list[dict[str, Any]] | None = omitted()
    """Kept as the model sent it."""
    audio: dict[str, Any] | None = omitted()
    """Kept as the model sent it."""
    function_call: FunctionCall | None = omitted()
    """Kept as the model sent it."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    @property
    def text(self) -> str:
        """The content as plain text: text parts joined by line breaks, other parts left out."""
        if isinstance(self.content, list):
            return "\n".join(part["text"] for part in self.content if isinstance(part.get("text"), str))
        return self.content or ""

    def to_openai(self) -> dict[str, Any]:
        """Return the message without Memorist's own fields, ready to send to a model."""
        return self.model_dump(mode="json", include=set(ChatMessage.model_fields))


def searchable_text(message: ChatMessage) -> str:
    """What a search of the log matches: the speaker's name, the message's text and its tool calls."""
    pieces = [message.text]
    for call in message.tool_calls or []:
        if call.function:
            pieces.append(f"{call.function.name} {_unescaped(call.function.arguments)}")
        if call.custom:
            pieces.append(f"{call.custom.name} {call.custom.input}")
    text = "\n".join(piece for piece in pieces if piece)
    return f"{message.name}: {text}" if message.name and text else text


def _unescaped(arguments: str) -> str:
    """Arguments are JSON, in which an accent or a line break may be written as an escape."""
    try:
        text = json.dumps(json.loads(arguments), ensure_ascii=False)
    except (ValueError, RecursionError):
        return arguments
    return re.sub(r"\\(?:u[0-9a-f]{4}|.)|[\ud800-\udfff]", " ", text)


class MessageInput(ChatMessage, Request):
    """A message to store or learn from. A plain dict with the same keys does as well."""

    id: Id | None = omitted()
    """Your id for it, unique in its conversation. The log makes one up if you don't."""
    created_at: Time | None = omitted()
    """When it was said. Default: now."""
    metadata: Metadata | None = omitted()
    """Any JSON object of yours. With `{"recalled": true}`, no memory is extracted from the message."""

    @model_validator(mode="after")
    def _not_too_long(self) -> Self:
        within_text_limit(searchable_text(self))
        return self


class Message(ChatMessage, Reply):
    """A message in a conversation's log."""

    id: str
    """The id that you gave it, or a generated one."""
    sequence: int
    """Its place in the conversation, from 1."""
    created_at: datetime
    """The time that you gave it, or when it arrived."""
    metadata: dict[str, Any] | None = omitted()
    """The metadata that you gave it."""


class MessageHit(Message):
    """A message that a search found."""

    conversation_id: str
    """The conversation that it is in."""
    score: float
    """How well it matches. Compare scores within one reply only."""
    score_parts: dict[str, float] | None = omitted()
    """What the score is made of, if you asked the search to `explain`."""
