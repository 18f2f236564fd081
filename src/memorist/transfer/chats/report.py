"""What an import of chat history did, and what it left out."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import PurePosixPath

from memorist.models.batches import grouped

_ERRORS_KEPT = 20
_MOST_FILES_NAMED = 20


class SkipReason(StrEnum):
    """What is left out on purpose."""

    OTHER_BRANCH = "Messages on other branches, which were edited or regenerated"
    HIDDEN = "System and hidden messages"
    REASONING = "Reasoning"
    TOOL = "Tool calls and results"
    ATTACHMENT = "Images, audio and attached files"
    EMPTY_MESSAGE = "Messages without text"
    EMPTY_CONVERSATION = "Conversations without text"
    ERASED_CONVERSATION = "Conversations that were erased here"
    ERASED_MESSAGE = "Messages that were erased here"
    ERASED_MEMORY = "Saved memories whose message was erased here, or was not imported"
    WITHDRAWN = "Saved memories that were declined, deleted or switched off"
    NO_TOPIC = "Saved memories, since the group has no topic for a user's facts"
    OLDER_MEMORIES = "Saved memories of an older export than the one imported before"
    OLDER = "Messages of an older export than the one imported before"
    PASSED = "Messages whose conversation here has gone past them"
    DIFFERENT = "Changes to the text of stored messages"


class Note(StrEnum):
    PRIVATE = "Conversations marked as not to be remembered, which are neither learnt from nor recalled"
    PASTED = "Pasted and attached texts, which can be found but give no memories"
    ARTIFACT = "Artifacts and canvases, which are stored as the assistant's messages"
    ENDED = "Saved memories that the export no longer has, which are no longer current"
    FORGOTTEN = "Saved memories that ChatGPT was told to forget, which are forgotten here too"
    RENAMED = "Conversations that were renamed"
    BRANCHED = "Conversations with a new branch, which was added after the old one"
    BORROWED_TIME = "Messages without a time, which were dated by their conversation"
    UNDATED = "Conversations without any time, which are dated today and give no memories"
    REPLACED = "Texts in which a NUL or a broken character became U+FFFD"
    LONG_TITLE = "Titles that were shortened"


@dataclass
class ImportReport:
    conversations: int = 0
    messages: int = 0
    memories: int = 0
    already_there: int = 0
    """Of the messages and memories."""
    runs: int = 0
    skipped: Counter[SkipReason] = field(default_factory=Counter)
    notes: Counter[Note] = field(default_factory=Counter)
    unread_files: set[str] = field(default_factory=set)
    unread_content: Counter[str] = field(default_factory=Counter)
    """The types and fields that no reader knows, by name."""
    errors: list[str] = field(default_factory=list)
    """The first of the errors."""
    error_count: int = 0

    @property
    def unread(self) -> list[str]:
        """Name all that was not read. Many files of one kind in one folder share a line."""
        paths = map(PurePosixPath, sorted(self.unread_files))
        lines: list[str] = []
        for pattern, alike in grouped((path.parent / f"*{path.suffix}", path) for path in paths).items():
            lines += [f"{pattern}: {len(alike):,} files"] if len(alike) > _MOST_FILES_NAMED else map(str, alike)
        return lines + [f"{name}: {count:,}" for name, count in self.unread_content.most_common()]

    def add_error(self, place: str, reason: str) -> None:
        """Record that something which should have been imported was not."""
        self.error_count += 1
        if len(self.errors) < _ERRORS_KEPT:
            self.errors.append(f"{place}: {reason.rstrip('.')}.")
