"""A conversation in Claude's export. Anthropic publishes no schema, so only what is needed is required."""

from typing import Any

from pydantic import BaseModel

from memorist.transfer.chats.report import SkipReason
from memorist.transfer.chats.trees import MessageText, Node, Tree, as_time

_NO_PARENT = "00000000-0000-4000-8000-000000000000"
_BLOCK_TYPES = {
    **dict.fromkeys(("thinking", "redacted_thinking"), SkipReason.REASONING),
    **dict.fromkeys(("tool_use", "tool_result"), SkipReason.TOOL),
    **dict.fromkeys(("image", "document"), SkipReason.ATTACHMENT),
    **dict.fromkeys(("token_budget", "injected_prompt_block"), SkipReason.HIDDEN),
}
_SPOKEN_OR_WRITTEN = ("text", "voice_note")


class _Conversation(BaseModel):
    uuid: str
    name: str | None = None
    created_at: Any = None
    updated_at: Any = None
    current_leaf_message_uuid: str | None = None
    account: Any = None
    chat_messages: list[Any] | None


class _Block(BaseModel):
    type: str = "text"
    text: str | None = None


class _Message(BaseModel):
    sender: str
    text: str | None = None
    content: list[_Block] | None = None
    attachments: list[Any] | None = None
    files: list[Any] | None = None


def tree_of(item: Any) -> Tree:
    given = _Conversation.model_validate(item)
    nodes, times = _nodes(given.chat_messages or []), (as_time(given.created_at), as_time(given.updated_at))
    account = given.account.get("uuid") if isinstance(given.account, dict) else None
    return Tree(given.uuid, given.name, *times, nodes, given.current_leaf_message_uuid, _read, account)


def _nodes(messages: list[Any]) -> dict[str, Node]:
    """Link the messages. One that names no parent in the file follows the one before it, as all did in old exports."""
    fields = [entry if isinstance(entry, dict) else {} for entry in messages]
    ids = [str(entry.get("uuid") or f"message-{number}") for number, entry in enumerate(fields, 1)]
    parents, known = [str(entry.get("parent_message_uuid")) for entry in fields], set(ids)
    is_tree = not known.isdisjoint(parents)
    nodes, previous = dict[str, Node](), None
    for place, (message_id, parent, own) in enumerate(zip(ids, parents, fields, strict=True)):
        link = parent if parent in known else None if is_tree and parent == _NO_PARENT else previous
        previous = f"{message_id} {place}" if message_id in nodes else message_id
        nodes[previous] = Node(link, message_id, as_time(own.get("created_at")), messages[place])
    return nodes


def _read(given: Any) -> MessageText | SkipReason:
    message = _Message.model_validate(given)
    if message.sender not in ("human", "assistant"):
        return SkipReason.UNKNOWN
    blocks = message.content or []
    left_out = [
        _BLOCK_TYPES.get(block.type, SkipReason.UNKNOWN) for block in blocks if block.type not in _SPOKEN_OR_WRITTEN
    ]
    left_out += [SkipReason.ATTACHMENT] * (len(message.attachments or []) + len(message.files or []))
    text = "\n\n".join(block.text for block in blocks if block.type in _SPOKEN_OR_WRITTEN and block.text)
    # Beside other blocks, the flat text holds reasoning and placeholders.
    if not text and all(block.type in _SPOKEN_OR_WRITTEN for block in blocks):
        text = message.text or ""
    return MessageText("user" if message.sender == "human" else "assistant", text, left_out)
