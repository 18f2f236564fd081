"""Imports chat history in stages: read every file, store the conversations, and queue their runs."""

from array import array
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

import numpy as np

from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork
from memorist.models.batches import batched
from memorist.models.errors import SetupError
from memorist.models.messages import MessageInput, searchable_text
from memorist.transfer.chats.archives import ConversationFiles
from memorist.transfer.chats.reader import Chat, ChatReader
from memorist.transfer.chats.report import ImportReport, SkipReason
from memorist.transfer.chats.run_scheduler import RunScheduler
from memorist.transfer.chats.writer import ChatWriter
from memorist.transfer.destination import open_project, telling_how_to_resume
from memorist.transfer.pacer import Pacer, Progress
from memorist.transfer.spool import Spool

_MESSAGES_AT_A_TIME = 256
_CHARACTERS_AT_A_TIME = 500_000


class ChatDestination(NamedTuple):
    project: str
    user_id: str
    remember: bool = False
    group: str | None = None
    """The group that extracts the memories."""


def import_chats(
    services: Services, files: ConversationFiles, into: ChatDestination, report: ImportReport, progress: Progress
) -> None:
    """Import the conversations in these files, and fill in the report. Raise a SetupError if none can be read."""
    reader, created, updated = ChatReader(services, report), array("d"), array("d")
    with closing(Spool[Chat]()) as chats:
        for chat in reader.read(files):
            chats.append(chat)
            created.append(chat.created_at.timestamp())
            updated.append(chat.updated_at.timestamp())
            progress("Reading conversations", len(chats), None)
        if not (reader.files_read or report.error_count):
            raise SetupError(
                "There is no conversations.json in it. If it holds a Memorist export or mem0's memories, give that "
                "file itself. If a Claude export came as several ZIP files, give their folder. Nothing was imported."
            )
        if not len(chats):
            if report.skipped[SkipReason.UNKNOWN]:
                report.add_error("The export", "Its content is of unknown types, so its format may have changed")
            return
        # Exports begin with the newest. A user's list of conversations, and their runs, go by the order of storing.
        order = np.lexsort((updated, created))

        def oldest_first(stage: str) -> Iterator[Chat]:
            for done, index in enumerate(order, 1):
                yield chats[int(index)]
                progress(stage, done, len(chats))

        work = UnitOfWork(services, Caller(open_project(services, into.project)), into.user_id, into.group)
        pacer = Pacer(work.transaction)
        scheduler = RunScheduler(work, pacer, report)
        if into.remember:
            scheduler.check_group()
        with telling_how_to_resume():
            _store(services, oldest_first("Storing conversations"), ChatWriter(work, report), pacer)
            if into.remember:
                scheduler.queue(oldest_first("Queuing runs"))


def _store(services: Services, chats: Iterable[Chat], writer: ChatWriter, pacer: Pacer) -> None:
    """Embed and write the new messages of a few conversations at a time."""
    pending: list[Chat] = []

    def flush() -> None:
        texts = [searchable_text(message) for piece in pending for message in piece.messages]
        encoded = iter(services.encoder.encode_all(texts))
        for _ in pacer.write([(piece, list(islice(encoded, len(piece.messages)))) for piece in pending], writer.write):
            pass
        pending.clear()

    for chat in chats:
        # Two exports in one folder have the same conversation twice.
        if any(piece.id == chat.id for piece in pending):
            flush()
        with services.database.read() as tx:
            new = writer.what_is_new(tx, chat)
        if new is None:
            continue
        # A conversation without new messages may still have a new title.
        for messages in list(batched(new.messages, _length, _CHARACTERS_AT_A_TIME, _MESSAGES_AT_A_TIME)) or [[]]:
            pending.append(chat._replace(messages=messages))
            if _is_full(pending):
                flush()
    flush()


def _is_full(pending: list[Chat]) -> bool:
    lengths = [_length(message) for piece in pending for message in piece.messages]
    return max(len(pending), len(lengths)) >= _MESSAGES_AT_A_TIME or sum(lengths) >= _CHARACTERS_AT_A_TIME


def _length(message: MessageInput) -> int:
    return len(message.text)
