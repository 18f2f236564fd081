"""Imports chat history in stages: read every file, store the conversations and the saved memories, and queue runs."""

from array import array
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork
from memorist.models.batches import batched
from memorist.models.errors import SetupError
from memorist.models.messages import MessageInput
from memorist.storage.database.base import Transaction
from memorist.transfer.chats.archives import ConversationFiles
from memorist.transfer.chats.memory_writer import MemoryWriter, is_fitting, topic_for_memories
from memorist.transfer.chats.reader import Chat, ChatReader
from memorist.transfer.chats.report import ImportReport, SkipReason
from memorist.transfer.chats.run_scheduler import RunScheduler
from memorist.transfer.chats.trees import MemoryList
from memorist.transfer.chats.writer import ChatWriter
from memorist.transfer.destination import open_project, telling_how_to_resume
from memorist.transfer.erasures import watching_erasures
from memorist.transfer.pacer import Pacer, Progress
from memorist.transfer.spool import Spool

_MESSAGES_AT_A_TIME = 256
_CHARACTERS_AT_A_TIME = 500_000


class ChatDestination(NamedTuple):
    project: str
    user_id: str
    remember: bool = False
    group: str | None = None
    """The group for the memories."""
    topic: str | None = None
    """The topic for the saved memories."""


class _UserErased(Exception):
    """The user was erased during the import."""


def import_chats(
    services: Services,
    files: ConversationFiles,
    into: ChatDestination,
    report: ImportReport,
    progress: Progress,
    only_file: str | None = None,
) -> None:
    """Import the conversations in these files, and fill in the report. Raise a SetupError if none can be read."""
    reader, created, updated = ChatReader(services, report), array("d"), array("d")
    private: list[int] = []
    with watching_erasures(services) as erasures, closing(Spool[Chat]()) as chats:
        for chat in reader.read(files, only_file=only_file):
            chats.append(chat)
            created.append(chat.created_at.timestamp())
            updated.append(chat.updated_at.timestamp())
            private += [len(chats) - 1] * chat.is_private
            progress("Reading conversations", len(chats), None)
        if not (reader.files_read or report.error_count):
            raise SetupError(
                "There is no conversations.json in it. If it holds a Memorist export or mem0's memories, give that "
                "file itself. If a Claude export came as several ZIP files, give their folder. Nothing was imported."
            )
        lists = reader.memory_lists.current(services.mask)
        if not (len(chats) or lists):
            if report.unread_content:
                report.add_error("The export", "Its content is of unknown types, so its format may have changed")
            return
        # Exports begin with the newest. A user's list of conversations, and their runs, go by the order of storing.
        order = np.lexsort((updated, created))

        def oldest_first(stage: str) -> Iterator[Chat]:
            for done, index in enumerate(order, 1):
                yield chats[int(index)]
                progress(stage, done, len(chats))

        work = UnitOfWork(services, Caller(open_project(services, into.project)), into.user_id, into.group)

        @contextmanager
        def transaction() -> Iterator[Transaction]:
            with work.transaction() as tx:
                erasures.refresh(tx)
                if erasures.cover(into.user_id):
                    raise _UserErased
                yield tx

        pacer, writer, topic = Pacer(transaction), ChatWriter(work, erasures, report), _topic(work, into)
        scheduler = RunScheduler(work, pacer, report)
        if into.remember:
            scheduler.check_group()
        with telling_how_to_resume(), suppress(_UserErased):
            for _ in pacer.write(map(chats.__getitem__, private), writer.withhold):
                pass
            _store(services, oldest_first("Storing conversations"), writer, pacer)
            for listed in lists:
                if topic:
                    MemoryWriter(work, topic, pacer, report).store(listed)
                else:
                    report.skipped[SkipReason.NO_TOPIC] += len(listed.memories)
            if into.remember:
                scheduler.queue(_without_forgotten(oldest_first("Queuing runs"), lists))
            with transaction():
                return
        raise SetupError("The user was erased during the import, so it has stopped. What it had stored was erased too.")


def _without_forgotten(chats: Iterable[Chat], lists: list[MemoryList]) -> Iterator[Chat]:
    """Leave out the messages from which a run would learn again what the source was told to forget."""
    forgotten = [entry for listed in lists for entry in listed.forgotten]
    unwanted = {entry.memory.source for entry in forgotten}
    unwanted |= {entry.note.source for entry in forgotten if entry.is_repeated and not entry.is_requested}
    for chat in chats:
        yield chat._replace(messages=[message for message in chat.messages if (chat.id, message.id) not in unwanted])


def _topic(work: UnitOfWork, into: ChatDestination) -> str | None:
    with work.services.database.read() as tx:
        topic = topic_for_memories(work.group(tx), into.topic)
    if topic and not is_fitting(topic):
        raise SetupError(f"Topic {topic.topic_name!r} is shared, bounded or scoped by properties. Name another.")
    return topic.topic_name if topic else None


def _store(services: Services, chats: Iterable[Chat], writer: ChatWriter, pacer: Pacer) -> None:
    """Embed and write the new messages of a few conversations at a time."""
    pending: list[Chat] = []

    def flush() -> None:
        encoded = iter(services.encoder.encode_messages([message for piece in pending for message in piece.messages]))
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
