"""Every store that can hold users' text, behind one interface. A test fails for a table that is in none of them."""

from dataclasses import dataclass
from datetime import datetime
from itertools import dropwhile, takewhile
from typing import Protocol

from memorist.engine.erasure.memories import erase_from_memories
from memorist.engine.erasure.runs import erase_from_runs
from memorist.models.erasures import ErasureReceipt
from memorist.storage.database.base import Transaction
from memorist.storage.queries import (
    changes,
    conversations,
    documents,
    erasure,
    fingerprints,
    memories,
    partitions,
    retractions,
)
from memorist.storage.queries.conversations import StoredConversation, StoredMessage
from memorist.storage.queries.erasure import Target

_LONGEST_REPLY = 100
"""In messages, with its tool calls and their results."""


def empty_receipt() -> ErasureReceipt:
    return ErasureReceipt(memories=0, revised=0, conversations=0, messages=0, runs=0, buffered=0, rebuilds=[])


@dataclass(frozen=True)
class Erasure:
    """One erasure under way. Each store adds its counts to the receipt."""

    tx: Transaction
    project_id: str
    user_id: str | None
    target: Target
    now: datetime
    receipt: ErasureReceipt

    @property
    def is_of_whole_user(self) -> bool:
        return self.target.conversation_id is None


class TextStore(Protocol):
    tables: tuple[str, ...]
    """The tables that `erase` clears of the target's words, directly or through a cascade."""

    def erase(self, job: Erasure) -> bool:
        """Remove the target's words, and return whether there were any."""
        ...


class _Runs(TextStore):
    tables = ("runs", "run_origins", "traces", "buffered")

    def erase(self, job: Erasure) -> bool:
        return erase_from_runs(job.tx, job.target, job.now, job.receipt)


class _Retractions(TextStore):
    tables = ("retractions",)

    def erase(self, job: Erasure) -> bool:
        return retractions.erase(job.tx, job.target)


class _Documents(TextStore):
    tables = ("documents",)

    def erase(self, job: Erasure) -> bool:
        documents.remove(job.tx, rows := documents.stored_by(job.tx, job.target))
        job.receipt.documents = len(rows)
        return bool(rows)


class _Memories(TextStore):
    tables = ("memories", "earlier_versions", "sources", "field_sources", "ingredients")

    def erase(self, job: Erasure) -> bool:
        if job.is_of_whole_user:
            memories.remove(job.tx, own := erasure.memories_in(job.tx, job.target.speaker_rows))
            job.receipt.memories = len(own)
        return erase_from_memories(job.tx, job.target, job.now, job.receipt) or bool(job.receipt.memories)


class _Conversations(TextStore):
    tables = ("conversations", "messages")

    def erase(self, job: Erasure) -> bool:
        tx, target, receipt = job.tx, job.target, job.receipt
        if target.conversation_id is None:
            # They go with their partition.
            receipt.conversations = erasure.count(tx, "conversations", target.speaker_rows)
            receipt.messages = erasure.count(tx, "messages", target.speaker_rows)
        elif log := conversations.find(tx, job.project_id, job.user_id, target.conversation_id):
            if target.message_ids is None:
                receipt.messages = len(conversations.remove_messages(tx, log, 1, log.last_sequence))
                conversations.remove(tx, log)
                receipt.conversations = 1
                changes.record(tx, "conversation.erased", log.partition_row, [], log.row)
            for message in conversations.messages_by_id(tx, log.row, list(target.message_ids or ())).values():
                receipt.messages += len(conversations.remove_messages(tx, log, message.sequence, message.sequence))
                changes.record(tx, "message.erased", log.partition_row, [message.sequence], log.row)
                _withhold_replies(tx, log, message)
        return bool(receipt.conversations or receipt.messages)


def _withhold_replies(tx: Transaction, log: StoredConversation, erased: StoredMessage) -> None:
    """Keep the assistant's replies to an erased message out of prompts, since they often repeat it."""
    later = conversations.page_from(tx, log.row, erased.sequence, _LONGEST_REPLY, forwards=True)
    from_reply = dropwhile(lambda message: message.body["role"] == "user", later)
    replies = takewhile(lambda message: message.body["role"] != "user", from_reply)
    if erased.body["role"] != "assistant":
        conversations.update_messages(tx, log, [reply.row for reply in replies], withheld="always")


class _Fingerprints(TextStore):
    tables = ("secret_fingerprints",)

    def erase(self, job: Erasure) -> bool:
        return fingerprints.erase(job.tx, job.target)


class _UserIds(TextStore):
    tables = ("partitions",)

    def erase(self, job: Erasure) -> bool:
        if job.is_of_whole_user:
            changes.record(job.tx, "user.erased", job.target.speaker_rows[0], [])
            partitions.remove(job.tx, job.target.speaker_rows)
        return job.is_of_whole_user


# In this order. Runs come first: a buffered digest goes with its memory, unless it has been taken apart by then.
STORES: tuple[TextStore, ...] = (
    _Runs(),
    _Retractions(),
    _Documents(),
    _Memories(),
    _Conversations(),
    _Fingerprints(),
    _UserIds(),
)

NOT_ERASED = (
    "settings",
    "changes",
    "projects",
    "groups",
    "keys",
    "tombstones",
    "retired_versions",
    "feeds",
    "quotations",
    "idempotency",
)
"""The tables that hold only an operator's configuration, generated ids, row numbers and hashes."""
