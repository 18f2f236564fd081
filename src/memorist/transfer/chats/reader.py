"""Turns the conversations of an export's files into plain lists of messages. A fault loses only its own item."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from memorist.engine.services import Services
from memorist.models.errors import SetupError
from memorist.models.fields import UNSTORABLE, Id
from memorist.models.messages import MessageInput
from memorist.text.secrets.detection import mask
from memorist.text.secrets.fingerprints import Fingerprints
from memorist.text.secrets.scanner import Scanner
from memorist.transfer.chats import chatgpt, claude
from memorist.transfer.chats.archives import ConversationFiles
from memorist.transfer.chats.report import ImportReport, Note, SkipReason
from memorist.transfer.chats.trees import Node, Tree, current_branch
from memorist.transfer.formats import product_of
from memorist.transfer.json_items import ListEnvelope, OversizedItem, items
from memorist.transfer.reader import reason_of
from memorist.transfer.text import UnreadableFile

_TITLE_CHARACTERS = 1000
_ID = TypeAdapter[str](Id)
_READERS = {"chatgpt": chatgpt.tree_of, "claude": claude.tree_of}


class Chat(NamedTuple):
    id: str
    product: str
    title: str | None
    created_at: datetime
    updated_at: datetime
    is_dated: bool
    """False if the file has no time for it, so that its times are those of the import."""
    messages: list[MessageInput]


class ChatReader:
    def __init__(self, services: Services, report: ImportReport) -> None:
        self._clock, self._masks, self._report = services.clock, services.masking == "everywhere", report
        self.files_read = 0
        self._account: str | None = None

    def read(self, files: ConversationFiles) -> Iterator[Chat]:
        for name, file in files:
            self.files_read += 1
            yield from self._of_file(name, (item for item in items(file) if not isinstance(item, ListEnvelope)))

    def _of_file(self, name: str, found: Iterator[Any]) -> Iterator[Chat]:
        number = 0
        try:
            for number, item in enumerate(found, 1):
                try:
                    chat = self._chat(item)
                except (ValueError, RecursionError) as error:
                    self._report.add_error(f"{name}, conversation {number}", reason_of(error))
                else:
                    yield from [chat] if chat else []
        except UnreadableFile as error:
            self._report.add_error(f"{name}, after conversation {number}" if number else name, str(error))

    def _chat(self, item: Any) -> Chat | None:
        if (product := product_of(item)) is None:
            raise ValueError(
                OversizedItem.reason if isinstance(item, OversizedItem) else "It has no mapping or chat_messages"
            )
        tree, report = _READERS[product](item), self._report
        conversation_id = _checked_id(tree.conversation_id)
        self._require_one_account(tree)
        branch, is_whole = current_branch(tree)
        branch = [node for node in branch if node.message is not None]
        others = sum(node.message is not None for node in tree.nodes.values()) - len(branch)
        if others and not is_whole:
            reason = f"The links between its messages are broken, so {others:,} could not be placed"
            report.add_error(f"Conversation {conversation_id!r}", reason)
        else:
            report.skipped[SkipReason.OTHER_BRANCH] += others
        start = tree.created_at or next(filter(None, (node.said_at for node in branch)), tree.updated_at)
        created_at = start or self._clock()
        if not (messages := list(self._messages(tree, branch, created_at))):
            report.skipped[SkipReason.EMPTY_CONVERSATION] += 1
            return None
        report.notes[Note.UNDATED] += start is None
        updated_at = tree.updated_at or messages[-1].created_at or created_at
        return Chat(conversation_id, product, self._title(tree), created_at, updated_at, start is not None, messages)

    def _require_one_account(self, tree: Tree) -> None:
        """Refuse an organization's export, which would give one user everyone's conversations."""
        self._account = self._account or tree.account
        if tree.account and tree.account != self._account:
            raise SetupError(
                "The export holds the conversations of several Claude accounts. Split it by account.uuid, and import "
                "each part for its own user. Nothing was imported."
            )

    def _messages(self, tree: Tree, branch: list[Node], said_at: datetime) -> Iterator[MessageInput]:
        scanner, ids = Scanner(Fingerprints()), set[str]()
        for node in branch:
            said_at = node.said_at or said_at
            try:
                if (message := self._message(tree, node, said_at)) is None:
                    continue
                if message.id in ids:
                    raise ValueError("An earlier message has the same id")
                stored = scanner.scan(message).masked if self._masks else message
            except ValueError as error:
                place = f"Conversation {tree.conversation_id!r}, message {str(node.message_id)[:80]!r}"
                self._report.add_error(place, reason_of(error))
                continue
            ids.add(str(message.id))
            self._report.notes[Note.BORROWED_TIME] += node.said_at is None
            yield stored

    def _message(self, tree: Tree, node: Node, said_at: datetime) -> MessageInput | None:
        if isinstance(said := tree.read_message(node.message), SkipReason):
            self._report.skipped[said] += 1
            return None
        self._report.skipped.update(said.left_out)
        if not said.text.strip():
            self._report.skipped[SkipReason.EMPTY_MESSAGE] += 1
            return None
        message_id, text = _checked_id(node.message_id), self._storable(said.text)
        return MessageInput(id=message_id, role=said.role, content=text, created_at=said_at)

    def _title(self, tree: Tree) -> str | None:
        title = self._storable(tree.title or "")
        self._report.notes[Note.LONG_TITLE] += len(title) > _TITLE_CHARACTERS
        return (mask(title) if self._masks else title)[:_TITLE_CHARACTERS] or None

    def _storable(self, text: str) -> str:
        storable, replaced = UNSTORABLE.subn("\ufffd", text)
        self._report.notes[Note.REPLACED] += replaced > 0
        return storable


def _checked_id(given: Any) -> str:
    if not (given and isinstance(given, str)) or UNSTORABLE.search(given):
        raise ValueError("Its id is missing, or is not plain text")
    return _ID.validate_python(given)
