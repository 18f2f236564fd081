"""What an import of chat history did, and what it left out."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

_ERRORS_KEPT = 20


class SkipReason(StrEnum):
    """What is left out on purpose."""

    OTHER_BRANCH = "Messages on other branches, which were edited or regenerated"
    HIDDEN = "System and hidden messages"
    REASONING = "Reasoning"
    TOOL = "Tool calls and results"
    ATTACHMENT = "Images, audio and attached files"
    UNKNOWN = "Content of an unknown type"
    EMPTY_MESSAGE = "Messages without text"
    EMPTY_CONVERSATION = "Conversations without text"
    ERASED_CONVERSATION = "Conversations that were erased here"
    ERASED_MESSAGE = "Messages that were erased here"
    OLDER = "Messages of an older export than the one imported before"
    PASSED = "Messages whose conversation here has gone past them"
    DIFFERENT = "Changes to the text of stored messages"


class Note(StrEnum):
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
    already_there: int = 0
    """Of the messages."""
    runs: int = 0
    skipped: Counter[SkipReason] = field(default_factory=Counter)
    notes: Counter[Note] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    """The first of the errors."""
    error_count: int = 0

    def add_error(self, place: str, reason: str) -> None:
        """Record that something which should have been imported was not."""
        self.error_count += 1
        if len(self.errors) < _ERRORS_KEPT:
            self.errors.append(f"{place}: {reason.rstrip('.')}.")
