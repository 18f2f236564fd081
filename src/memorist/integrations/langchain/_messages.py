"""LangChain's messages to the log's, and back."""

from langchain_core.messages import BaseMessage, ToolMessage, convert_to_messages, convert_to_openai_messages

from memorist.models.message_parts import Json
from memorist.models.messages import Message

RECALLED = {"memorist_recalled": True}
"""The `artifact` of a tool's result that holds recalled text."""


def to_log(message: BaseMessage) -> list[Json]:
    """Convert a message. It gives several if it holds tool results as blocks."""
    try:
        converted: list[Json] = convert_to_openai_messages([message])
    except (ValueError, LookupError):
        # It has a block that OpenAI's format lacks. The log keeps any block that has a type.
        [bare] = convert_to_openai_messages([message.model_copy(update={"content": ""})])
        blocks = [
            {"type": "text", "text": block} if isinstance(block, str) else {"type": "data"} | block
            for block in message.content
        ]
        converted = [bare | {"content": blocks}]
    if isinstance(message, ToolMessage) and message.status == "error":
        return [part | {"metadata": {"status": "error"}} for part in converted]
    return converted


def without_recalled_text(message: BaseMessage) -> BaseMessage:
    """Replace a tool's recalled text, since a copy in the log would outlive the erasure of what it quotes."""
    if isinstance(message, ToolMessage) and isinstance(message.artifact, dict) and message.artifact == RECALLED:
        return message.model_copy(update={"content": "The recalled notes were not saved. Search again to see them."})
    return message


def from_log(message: Message) -> BaseMessage:
    [converted] = convert_to_messages([message.to_openai() | {"id": message.id}])
    if isinstance(converted, ToolMessage) and (message.metadata or {}).get("status") == "error":
        converted.status = "error"
    return converted
