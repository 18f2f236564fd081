"""Turns the conversations of an export's files into plain lists of messages. A fault loses only its own item."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from memorist.engine.services import Services
from memorist.models.errors import SetupError
from memorist.models.fields import UNSTORABLE, Id
from memorist.models.messages import MessageInput
from memorist.text.secrets.detection import mask
from memorist.text.secrets.fingerprints import Fingerprints
from memorist.text.secrets.scanner import Scanner
from memorist.transfer.chats import chatgpt, claude, saved_memories
from memorist.transfer.chats.archives import ConversationFiles, Uploads
from memorist.transfer.chats.attachments import as_messages
from memorist.transfer.chats.memory_lists import MemoryLists
from memorist.transfer.chats.report import ImportReport, Note, SkipReason
from memorist.transfer.chats.trees import (
    Attachment,
    MemoryList,
    MessageText,
    Node,
    SavedMemory,
    Tree,
    Unknown,
    as_time,
    current_branch,
)
from memorist.transfer.formats import ITEMS_LOOKED_AT, product_of
from memorist.transfer.json_items import ListEnvelope, OversizedItem, items
from memorist.transfer.marks import is_withdrawn
from memorist.transfer.reader import reason_of
from memorist.transfer.text import UnreadableFile

_TITLE_CHARACTERS = 1000
# A fault in one of these is an error. Any other file is read only if it turns out to hold something known.
_EXPECTED = re.compile(r"(conversations|memories).*\.json", re.IGNORECASE)
_MISSING_PASTE = Unknown("Pasted texts whose files are missing or unreadable")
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
    is_private: bool
    """Whether it must be neither learnt from nor recalled."""
    messages: list[MessageInput]


class ChatReader:
    def __init__(self, services: Services, report: ImportReport) -> None:
        self._clock, self._masks, self._report = services.clock, services.masking == "everywhere", report
        self.files_read = 0
        self.memory_lists = MemoryLists()
        self._account: str | None = None
        self._uploads = Uploads({}, report)

    def read(self, files: ConversationFiles, *, only_file: str | None = None) -> Iterator[Chat]:
        """Read what each file holds, whatever its name. `only_file` is the name of one that was given by itself."""
        for name, file, uploads in files:
            self._uploads = uploads
            is_expected = name == only_file or bool(_EXPECTED.fullmatch(PureWindowsPath(name).name))
            yield from self._of_file(name, items(file), is_expected=is_expected)

    def _of_file(self, name: str, found: Iterator[Any], *, is_expected: bool) -> Iterator[Chat]:
        number, is_known, faults, unread = 0, False, list[tuple[str, str]](), list[str]()
        try:
            for item in found:
                if isinstance(item, ListEnvelope):
                    unread += [] if self._read_saved(name, item.fields) else item.unread
                    continue
                number, is_known = number + 1, is_known or product_of(item) is not None
                try:
                    if not product_of(item) and self._read_saved(name, item):
                        is_known = True
                    elif chat := self._chat(item):
                        yield chat
                except (ValueError, RecursionError) as error:
                    kind = "item" if "memor" in PureWindowsPath(name).name else "conversation"
                    faults.append((f"{name}, {kind} {number}", reason_of(error)))
                    is_known |= isinstance(item, dict) and not item.keys().isdisjoint(saved_memories.CLAUDE_FIELDS)
                if number >= ITEMS_LOOKED_AT and not (is_known or is_expected):
                    break
        except UnreadableFile as error:
            faults.append((f"{name}, after conversation {number}" if number else name, str(error)))
        if not (is_known or is_expected):
            return self._report.unread_files.add(name)
        self.files_read += 1
        self._report.unread_content.update(f"The field {field[:80]!r}" for field in unread)
        for fault in faults:
            self._report.add_error(*fault)

    def _read_saved(self, name: str, item: Any) -> bool:
        """Take an item's saved memories or custom instructions. Return whether it is such an item."""
        fields = item if isinstance(item, dict) else {}
        about, nested = (saved_memories.ABOUT_USER, saved_memories.ABOUT_MODEL), fields.get("custom_instructions")
        settings = nested if isinstance(nested, dict) else fields
        if fields.keys() & saved_memories.CLAUDE_FIELDS:
            self._require_one_account(fields.get("account_uuid"))
            self.memory_lists.add_file(saved_memories.of_claude(fields))
        elif settings.keys() & about:
            self.memory_lists.add_file(saved_memories.of_custom_instructions(settings))
        elif "memor" in PureWindowsPath(name).name.lower() and isinstance(text := fields.get("content", item), str):
            said_at = as_time(fields.get("updated_at") or fields.get("created_at"))
            facts = [] if is_withdrawn(fields) else saved_memories.facts_in(text, said_at)
            self.memory_lists.add_file(MemoryList("chatgpt-memory", facts))
            self._count([SkipReason.WITHDRAWN] * is_withdrawn(fields))
        else:
            return False
        self._count(Unknown.in_fields(item, [*saved_memories.CLAUDE_FIELDS, *about, "custom_instructions", "content"]))
        return True

    def _count(self, left_out: Iterable[SkipReason | Unknown]) -> None:
        for part in left_out:
            if isinstance(part, Unknown):
                self._report.unread_content[part.name] += 1
            else:
                self._report.skipped[part] += 1

    def _chat(self, item: Any) -> Chat | None:
        if (product := product_of(item)) is None:
            if isinstance(item, dict) and "memory" in item:
                raise ValueError("It is a memory of mem0's. Import that JSON file by itself")
            raise ValueError(
                OversizedItem.reason
                if isinstance(item, OversizedItem)
                else "It has no mapping or chat_messages, and no saved memories"
            )
        tree, report = _READERS[product](item), self._report
        conversation_id = _checked_id(tree.conversation_id)
        self._require_one_account(tree.account)
        self._count(tree.unread)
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
        report.notes[Note.PRIVATE] += tree.is_private
        if start:
            self.memory_lists.note_activity(updated_at)
        times = created_at, updated_at, start is not None
        return Chat(conversation_id, product, self._title(tree), *times, tree.is_private, messages)

    def _require_one_account(self, account: Any) -> None:
        """Refuse an organization's export, which would give one user everyone's conversations."""
        self._account = self._account or account
        if account and account != self._account:
            raise SetupError(
                "The export holds the conversations of several Claude accounts. Split it by account.uuid, and import "
                "each part for its own user. Nothing was imported."
            )

    def _messages(self, tree: Tree, branch: list[Node], said_at: datetime) -> Iterator[MessageInput]:
        scanner, ids, asked = Scanner(Fingerprints()), set[str](), ("", "")
        for node in branch:
            said_at = node.said_at or said_at
            try:
                messages = self._of_node(tree, node, said_at, asked)
                if any(message.id in ids for message in messages):
                    raise ValueError("An earlier message has the same id")
                stored = [scanner.scan(message).masked for message in messages] if self._masks else messages
            except ValueError as error:
                place = f"Conversation {tree.conversation_id!r}, message {str(node.message_id)[:80]!r}"
                self._report.add_error(place, reason_of(error))
                continue
            for message in stored:
                ids.add(str(message.id))
                asked = (str(message.id), message.text) if message.role == "user" else asked
                self._report.notes[Note.BORROWED_TIME] += node.said_at is None
                yield message

    def _of_node(self, tree: Tree, node: Node, said_at: datetime, asked: tuple[str, str]) -> list[MessageInput]:
        """Return a node's messages. `asked` is the id and text of the user's latest message before it."""
        match said := tree.read_message(node.message):
            case MessageText():
                return self._as_messages(said, node, said_at)
            case MemoryList() | SavedMemory() if tree.is_private:
                self._count([SkipReason.HIDDEN])
            case MemoryList():
                self.memory_lists.add_snapshot(said._replace(as_of=said_at))
            case SavedMemory():
                source = tree.conversation_id, asked[0]
                self.memory_lists.add_update(said._replace(said_at=said_at, source=source, asked=asked[1]))
            case _:
                self._count([said])
        return []

    def _as_messages(self, said: MessageText, node: Node, said_at: datetime) -> list[MessageInput]:
        texts = [(name, self._uploads.text_of(upload_id)) for name, upload_id in said.pasted_files]
        self._count([*said.left_out, *(_MISSING_PASTE for _, text in texts if not text)])
        said = said._replace(attachments=[*said.attachments, *(Attachment(name, text) for name, text in texts if text)])
        if not (said.text.strip() or said.attachments):
            self._count([SkipReason.EMPTY_MESSAGE])
            return []
        self._report.notes[Note.PASTED if said.role == "user" else Note.ARTIFACT] += len(said.attachments)
        attachments = [Attachment(*map(self._storable, attachment)) for attachment in said.attachments]
        storable = said._replace(text=self._storable(said.text), attachments=attachments)
        return as_messages(storable, _checked_id(node.message_id), said_at)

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
