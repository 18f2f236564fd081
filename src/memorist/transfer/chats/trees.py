"""A conversation as both products export it: a tree of messages, with a branch for each edit or regenerated reply."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter

from memorist.transfer.chats.report import SkipReason
from memorist.transfer.unread import unread_fields

_ANY_TIME = TypeAdapter(datetime)
_EPOCH = datetime.fromtimestamp(0, UTC)


class Node(NamedTuple):
    parent: str | None
    message_id: Any
    said_at: datetime | None
    message: Any
    """As it is in the file. None for a node that holds no message."""


class Attachment(NamedTuple):
    """A text beside a message's own words: what a user pasted or attached, or an assistant's artifact or canvas."""

    name: str
    text: str


class Unknown(NamedTuple):
    """Content that no reader knows."""

    name: str

    @classmethod
    def of_type(cls, name: object) -> "Unknown":
        return cls(f"Content of the type {str(name)[:80]!r}")

    @classmethod
    def in_fields(cls, item: Any, read: Collection[str]) -> list["Unknown"]:
        return [cls(f"The field {name[:80]!r}") for name in unread_fields(item, read)]


class MessageText(NamedTuple):
    role: Literal["user", "assistant"]
    text: str
    left_out: Sequence[SkipReason | Unknown] = ()
    """The message's other parts."""
    attachments: Sequence[Attachment] = ()
    pasted_files: Sequence[tuple[str, str]] = ()
    """The name and id of each upload that holds text which the user pasted."""


class SavedMemory(NamedTuple):
    text: str
    sort: Literal["fact", "context", "instruction"]
    """Context is about a project or a period. Only what the user wrote is an instruction."""
    said_at: datetime | None = None
    source: tuple[str, str] | None = None
    """The ids of the conversation and the message that it was saved from."""
    asked: str = ""
    """For a note that the assistant wrote during a chat, the text of that message."""


class ForgottenMemory(NamedTuple):
    memory: SavedMemory
    note: SavedMemory
    """What the assistant told its memory, when the user asked it to forget."""
    is_requested: bool
    """Whether the note's message is a request to forget that a run would recognise."""
    is_repeated: bool
    """Whether the note's message says the memory again. If it does neither, it may be the news that replaces it."""


class MemoryList(NamedTuple):
    """What one source held at one time. A later list takes the place of an earlier one."""

    source: str
    memories: list[SavedMemory]
    as_of: datetime | None = None
    is_partial: bool = False
    """Whether it was put together from changes, so that a memory which it lacks may still be current."""
    forgotten: Sequence[ForgottenMemory] = ()


MessageContent = MessageText | SkipReason | Unknown | MemoryList | SavedMemory
"""A `SavedMemory` is what the assistant told its memory at this point of the conversation."""


class Tree(NamedTuple):
    conversation_id: str
    title: str | None
    created_at: datetime | None
    updated_at: datetime | None
    nodes: dict[str, Node]
    leaf: str | None
    """The end of the branch that the user last saw."""
    read_message: Callable[[Any], MessageContent]
    unread: list[Unknown]
    is_private: bool
    """Whether the product was told not to remember it."""
    account: str | None = None


def as_time(value: Any) -> datetime | None:
    """Read a Unix or ISO time. Exports have null, 0 and worse where they lack one."""
    with suppress(ValueError, OverflowError):
        moment = _ANY_TIME.validate_python(value)
        if (moment := moment.replace(tzinfo=moment.tzinfo or UTC)).astimezone(UTC) > _EPOCH:
            return moment
    return None


def current_branch(tree: Tree) -> tuple[list[Node], bool]:
    """Return the branch that the user last saw, from its start, and whether it leads back to a root."""
    key, branch = tree.leaf if tree.leaf in tree.nodes else _newest_leaf(tree.nodes), dict[str, Node]()
    while key is not None and key in tree.nodes and key not in branch:
        branch[key] = tree.nodes[key]
        key = branch[key].parent
    # The root itself may be left out of the file.
    roots = {node.parent for node in tree.nodes.values() if node.parent not in tree.nodes}
    return list(branch.values())[::-1], key is None or roots == {key}


def _newest_leaf(nodes: dict[str, Node]) -> str | None:
    """Among equal times, the last in the file wins."""
    parents = {node.parent for node in nodes.values()}
    leaves = [key for key in nodes if key not in parents] or list(nodes)

    def last_active(key: str) -> datetime:
        parent = nodes.get(nodes[key].parent or "")
        return nodes[key].said_at or (parent and parent.said_at) or _EPOCH

    return max(reversed(leaves), key=last_active, default=None)
