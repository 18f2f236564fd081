"""A conversation in ChatGPT's export. OpenAI publishes no schema, so only what is needed is required."""

import json
import re
from typing import Any

from pydantic import BaseModel

from memorist.transfer.chats import saved_memories
from memorist.transfer.chats.markup import plain_chatgpt
from memorist.transfer.chats.report import SkipReason
from memorist.transfer.chats.saved_memories import subject_to_forget
from memorist.transfer.chats.trees import (
    Attachment,
    MemoryList,
    MessageContent,
    MessageText,
    Node,
    SavedMemory,
    Tree,
    Unknown,
    as_time,
)

_CONTENT_TYPES = {
    **dict.fromkeys(("thoughts", "reasoning_recap"), SkipReason.REASONING),
    "system_error": SkipReason.HIDDEN,
    **dict.fromkeys(("execution_output", "tether_quote", "tether_browsing_display"), SkipReason.TOOL),
}
# Memory was off, or was confined to one project.
_PRIVATE_SCOPE = re.compile("disabled|project_(v2|only)")
_QUOTED = re.compile(r"```(.*)```", re.DOTALL)


class _Conversation(BaseModel):
    conversation_id: str | None = None
    id: str | None = None
    title: str | None = None
    create_time: Any = None
    update_time: Any = None
    current_node: str | None = None
    is_do_not_remember: Any = None
    is_temporary_chat: Any = None
    memory_scope: Any = None
    mapping: dict[str, dict[str, Any] | None] | None


class _Author(BaseModel):
    role: str


class _Content(BaseModel):
    content_type: str = "text"
    parts: list[Any] | None = None
    text: Any = None
    user_profile: Any = None
    user_instructions: Any = None
    model_set_context: Any = None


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
    unsaved = [nodes[node.parent].message for node in nodes.values() if node.parent in nodes and _refuses(node.message)]

    def read(message: Any) -> MessageContent:
        said = _read(message)
        # A wish to forget holds even if ChatGPT did not carry it out.
        is_unsaved = isinstance(said, SavedMemory) and message in unsaved and subject_to_forget(said.text) is None
        return SkipReason.WITHDRAWN if is_unsaved else said

    times = as_time(given.create_time), as_time(given.update_time)
    is_private = given.is_do_not_remember or given.is_temporary_chat or _PRIVATE_SCOPE.search(str(given.memory_scope))
    unread, conversation_id = Unknown.in_fields(item, _Conversation.model_fields), given.conversation_id or given.id
    return Tree(conversation_id or "", given.title, *times, nodes, given.current_node, read, unread, bool(is_private))


def _node(key: str, node: dict[str, Any], listed_by: str | None) -> Node:
    fields = message if isinstance(message := node.get("message"), dict) else {}
    parent = str(node["parent"]) if node.get("parent") else listed_by
    return Node(parent, fields.get("id") or key, as_time(fields.get("create_time")), message)


def _refuses(reply: Any) -> bool:
    """Tell whether a message is the memory tool's reply that it has not saved the note before it."""
    match reply:
        case {"author": {"role": "tool"}, "metadata": {"pending_memory_info": dict() as question}}:
            return question.get("confirm_result") is not True
        case {"author": {"role": "tool"}, "metadata": {"memory_write_failure_reason": reason}} if reason:
            return True
        case {"author": {"role": "tool", "name": "bio"}, "content": {"parts": [str() as text, *_]}} if text:
            return "updated" not in text.lower()
    return False


def _read(given: Any) -> MessageContent:
    message = _Message.model_validate(given)
    role, content, metadata = message.author.role, message.content or _Content(), message.metadata or {}
    if role != "tool" and (saved := _saved_in(content, metadata)):
        return saved
    # A part is text, a transcription of speech, or a pointer to a file.
    pieces = content.parts or [content.text]
    parts = [piece.get("text") if isinstance(piece, dict) else piece or "" for piece in pieces]
    texts = [piece for piece in parts if isinstance(piece, str)]
    text = "\n".join(filter(None, texts))
    if role == "assistant" and message.recipient == "bio" and text.strip():
        return SavedMemory(text, "fact")
    if role == "assistant" and (message.recipient or "").startswith("canmore.") and (written := _canvas(text)):
        return MessageText("assistant", "", attachments=written)
    if role in ("system", "developer") or metadata.get("is_visually_hidden_from_conversation"):
        return SkipReason.HIDDEN
    if role == "tool" or message.recipient not in (None, "all"):
        return SkipReason.TOOL
    if role not in ("user", "assistant"):
        return Unknown.of_type(role)
    if content.content_type.endswith("_editable_context"):
        return SkipReason.HIDDEN
    if content.content_type not in ("text", "multimodal_text", "code"):
        return _CONTENT_TYPES.get(content.content_type) or Unknown.of_type(content.content_type)
    others = [piece for piece, part in zip(pieces, parts, strict=True) if not isinstance(part, str)]
    kinds = [str(piece.get("content_type") if isinstance(piece, dict) else type(piece).__name__) for piece in others]
    unknown = [Unknown.of_type(kind) for kind in kinds if not kind.endswith("asset_pointer")]
    # An uploaded image is both a part and an attachment.
    attached = listed if isinstance(listed := metadata.get("attachments"), list) else []
    pasted = [file for file in attached if isinstance(file, dict) and file.get("is_big_paste")]
    files = max(len(kinds) - len(unknown), len(attached) - len(pasted))
    left_out: list[SkipReason | Unknown] = [SkipReason.ATTACHMENT] * files
    left_out += unknown + Unknown.in_fields(given, _Message.model_fields)
    if role == "assistant":
        return MessageText("assistant", plain_chatgpt(text), left_out)
    return MessageText(
        "user", text, left_out, (), [(str(file.get("name") or ""), str(file.get("id"))) for file in pasted]
    )


def _saved_in(content: _Content, metadata: dict[str, Any]) -> MemoryList | None:
    """Read the custom instructions or the saved memories, which a conversation has in hidden messages."""
    if isinstance(fields := metadata.get("user_context_message_data"), dict) and fields:
        return saved_memories.of_custom_instructions(fields)
    # These have the user's texts between backticks, after an introduction for the model.
    texts = {saved_memories.ABOUT_USER: content.user_profile, saved_memories.ABOUT_MODEL: content.user_instructions}
    if given := {name: text for name, text in texts.items() if text and isinstance(text, str)}:
        own = {name: quoted[1] if (quoted := _QUOTED.search(text)) else text for name, text in given.items()}
        return saved_memories.of_custom_instructions(own)
    if isinstance(listed := content.model_set_context, str) and listed.strip():
        return saved_memories.of_chatgpt(listed)
    return None


def _canvas(call: str) -> list[Attachment]:
    """Return the text that a call writes into a canvas: all of a new one, or the new parts of an edit."""
    try:
        arguments = json.loads(call)
        texts = [arguments.get("content"), *(update.get("replacement") for update in arguments.get("updates") or [])]
    except (ValueError, AttributeError, TypeError):
        return []
    return [Attachment(str(arguments.get("name") or ""), text) for text in texts if text and isinstance(text, str)]
