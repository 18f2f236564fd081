"""A conversation in ChatGPT's export. OpenAI publishes no schema, so only what is needed is required."""

import json
import re
from typing import Any

from pydantic import BaseModel

from memorist.transfer.chats.report import SkipReason
from memorist.transfer.chats.trees import MessageText, Node, Tree, as_time

_CONTENT_TYPES = {
    **dict.fromkeys(("thoughts", "reasoning_recap"), SkipReason.REASONING),
    **dict.fromkeys(("user_editable_context", "model_editable_context", "system_error"), SkipReason.HIDDEN),
    **dict.fromkeys(("execution_output", "tether_quote", "tether_browsing_display"), SkipReason.TOOL),
}
# The app draws citations, names and widgets from a kind and its arguments, between private-use characters.
_WIDGET = re.compile("\ue200([^\ue200\ue201]*)\ue201|[\ue203\ue204\ue206]")


class _Conversation(BaseModel):
    conversation_id: str | None = None
    id: str | None = None
    title: str | None = None
    create_time: Any = None
    update_time: Any = None
    current_node: str | None = None
    mapping: dict[str, dict[str, Any] | None] | None


class _Author(BaseModel):
    role: str


class _Content(BaseModel):
    content_type: str = "text"
    parts: list[Any] | None = None
    text: Any = None


class _Message(BaseModel):
    author: _Author
    content: _Content | None = None
    recipient: str | None = None
    metadata: dict[str, Any] | None = None


def tree_of(item: Any) -> Tree:
    given = _Conversation.model_validate(item)
    mapping = {key: node or {} for key, node in (given.mapping or {}).items()}
    listed_by = {
        str(child): key
        for key, node in mapping.items()
        if isinstance(children := node.get("children"), list)
        for child in children
    }
    nodes = {key: _node(key, node, listed_by.get(key)) for key, node in mapping.items()}
    times = as_time(given.create_time), as_time(given.update_time)
    return Tree(given.conversation_id or given.id or "", given.title, *times, nodes, given.current_node, _read)


def _node(key: str, node: dict[str, Any], listed_by: str | None) -> Node:
    fields = message if isinstance(message := node.get("message"), dict) else {}
    parent = str(node["parent"]) if node.get("parent") else listed_by
    return Node(parent, fields.get("id") or key, as_time(fields.get("create_time")), message)


def _read(given: Any) -> MessageText | SkipReason:
    message = _Message.model_validate(given)
    role, content, metadata = message.author.role, message.content or _Content(), message.metadata or {}
    if role in ("system", "developer") or metadata.get("is_visually_hidden_from_conversation"):
        return SkipReason.HIDDEN
    if role == "tool" or message.recipient not in (None, "all"):
        return SkipReason.TOOL
    if content.content_type not in ("text", "multimodal_text", "code") or role not in ("user", "assistant"):
        return _CONTENT_TYPES.get(content.content_type, SkipReason.UNKNOWN)
    # A part is text, a transcription of speech, or a pointer to a file.
    parts = [piece.get("text") if isinstance(piece, dict) else piece or "" for piece in content.parts or [content.text]]
    texts = [piece for piece in parts if isinstance(piece, str)]
    attached = metadata.get("attachments")
    # An uploaded image is both a part and an attachment.
    files = max(len(parts) - len(texts), len(attached) if isinstance(attached, list) else 0)
    text, left_out = "\n".join(filter(None, texts)), [SkipReason.ATTACHMENT] * files
    return (
        MessageText("user", text, left_out)
        if role == "user"
        else MessageText("assistant", _WIDGET.sub(_label, text), left_out)
    )


def _label(widget: re.Match[str]) -> str:
    """Return the words that a widget shows within the sentence, if it shows any."""
    match (widget[1] or "").split("\ue202"):
        case ["entity" | "product_entity", argument, *_]:
            try:
                return str(json.loads(argument)[1])
            except (ValueError, LookupError, TypeError, RecursionError):
                return argument
        case ["url", label, address] if address.startswith("http"):
            return f"[{label}]({address})"
        case ["url" | "link_title" | "video", label, *_]:
            return label
    return ""
