"""A conversation as both products export it: a tree of messages, with a branch for each edit or regenerated reply."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter

from memorist.transfer.chats.report import SkipReason

_ANY_TIME = TypeAdapter(datetime)
_EPOCH = datetime.fromtimestamp(0, UTC)


class Node(NamedTuple):
    parent: str | None
    message_id: Any
    said_at: datetime | None
    message: Any
    """As it is in the file. None for a node that holds no message."""


class MessageText(NamedTuple):
    role: Literal["user", "assistant"]
    text: str
    left_out: list[SkipReason]
    """The message's other parts."""


class Tree(NamedTuple):
    conversation_id: str
    title: str | None
    created_at: datetime | None
    updated_at: datetime | None
    nodes: dict[str, Node]
    leaf: str | None
    """The end of the branch that the user last saw."""
    read_message: Callable[[Any], MessageText | SkipReason]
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
