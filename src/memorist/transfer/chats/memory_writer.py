"""Stores the memories that an export holds. None is imported twice, even if it has been deleted here."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from memorist.engine import scoping
from memorist.engine.memories.direct_writes import direct_origin
from memorist.engine.unit_of_work import UnitOfWork
from memorist.models.batches import grouped
from memorist.models.filters import Filter
from memorist.models.groups import Topic
from memorist.models.kinds import MemoryKind
from memorist.pipeline.rules.classifier import Sample, mean_vector
from memorist.pipeline.rules.labels import labels_of
from memorist.search.encoding import fingerprint
from memorist.storage.database.base import Transaction
from memorist.storage.queries import (
    conversations,
    field_sources,
    imports,
    memories,
    partitions,
    retractions,
    selection,
    sources,
)
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import (
    Body,
    IndexedText,
    NewMemory,
    Precedence,
    Scope,
    Status,
    StoredMemory,
)
from memorist.storage.queries.searchable import Encoded
from memorist.storage.queries.selection import Selection
from memorist.storage.queries.sources import Origin
from memorist.transfer.chats.report import ImportReport, Note, SkipReason
from memorist.transfer.chats.trees import ForgottenMemory, MemoryList, SavedMemory, as_time
from memorist.transfer.pacer import Pacer

_SOURCE, _AS_OF = "source", "source_updated_at"
_MOST_MEMORIES = 1_000_000


class _Prepared(NamedTuple):
    saved: SavedMemory
    new: NewMemory


def topic_for_memories(group: StoredGroup, name: str | None) -> Topic | None:
    """Return the named topic, or else the first that holds a user's statements under no further scope."""
    if name is not None:
        return scoping.find_topic(group, name)
    return next((topic for topic in group.topics.values() if is_fitting(topic)), None)


def is_fitting(topic: Topic) -> bool:
    return topic.scoping.user_scoped and not (topic.is_bounded or topic.scoping.scope_properties)


class MemoryWriter:
    def __init__(self, work: UnitOfWork, topic: str, pacer: Pacer, report: ImportReport) -> None:
        self._work, self._services, self._topic, self._pacer, self._report = work, work.services, topic, pacer, report
        self._project_id = work.caller.project_id

    def store(self, listed: MemoryList) -> None:
        """Make a list the current one of its source, unless a later one has been imported."""
        as_of = min(listed.as_of or self._services.clock(), self._services.clock())
        saved = {fingerprint(memory.text): memory for memory in listed.memories}
        with self._services.database.read() as tx:
            is_older = any(_known_until(memory) > as_of for memory in self._imported(tx, listed.source))
            new = self._unrecorded(tx, list(saved.values()))
        self._report.already_there += len(saved) - len(new)
        if is_older and not listed.is_partial:
            self._report.skipped[SkipReason.OLDER_MEMORIES] += len(new)
            return
        for _ in self._pacer.write(self._prepared(new, listed.source, as_of), self._write):
            pass
        by_text = grouped((fingerprint(entry.memory.text), entry) for entry in listed.forgotten)
        forgotten = [entries for text, entries in by_text.items() if text not in saved]
        unwanted = self._prepared([entries[0].memory for entries in forgotten], listed.source, as_of)
        for _ in self._pacer.write(zip(unwanted, forgotten, strict=True), self._forget):
            pass
        for _ in self._pacer.write([listed], lambda tx, one: self._end_others(tx, next(one), as_of)):
            pass

    def _prepared(self, saved: list[SavedMemory], source: str, as_of: datetime) -> list[_Prepared]:
        encoded = self._services.encoder.encode_all([memory.text for memory in saved])
        return [self._prepare(*pair, source, as_of) for pair in zip(saved, encoded, strict=True)]

    def _prepare(self, saved: SavedMemory, encoded: Encoded, source: str, as_of: datetime) -> _Prepared:
        said_at = min(saved.said_at or as_of, as_of)
        sample = Sample(saved.text, mean_vector(self._services.encoder, encoded.vectors))
        kind: MemoryKind = "instruction" if saved.sort == "instruction" else "profile"
        # A plan or a passing state was true of its day, so it stays out of the profile.
        if kind == "profile" and (saved.sort == "context" or _is_passing(sample, said_at)):
            kind = "event"
        labels = labels_of(sample, said_at, may_instruct=False, kind=kind)
        metadata = {_SOURCE: source, _AS_OF: as_of.isoformat()}
        body = Body(saved.text, metadata, event_time=said_at, kind=kind, sensitive=labels.sensitive)
        text = IndexedText(fingerprint(saved.text), encoded, Precedence(said_at, self._services.clock()))
        return _Prepared(saved, NewMemory(None, body, text, status=Status(labels.subject)))

    def _write(self, tx: Transaction, batch: Iterator[_Prepared]) -> None:
        scope = self._scope(tx)
        partition_row = partitions.ensure(tx, self._project_id, partitions.MESSAGES, self._work.user_id)
        for prepared in batch:
            self._report.memories += self._add(tx, scope, partition_row, prepared)

    def _add(self, tx: Transaction, scope: Scope, partition_row: int, prepared: _Prepared) -> bool:
        """Store a memory, and return whether it was new."""
        (saved, new), now = prepared, self._services.clock()
        if imports.recorded(tx, [key := self._key(partition_row, saved)]):
            return False
        imports.record(tx, [key], now)
        if (origin := self._origin(tx, scope, saved)) is None:
            self._report.skipped[SkipReason.ERASED_MEMORY] += 1
            return False
        if memories.find_by_fingerprints(tx, scope, [new.text.fingerprint]):
            self._report.already_there += 1
            return False
        [stored] = memories.create(tx, scope, [new], now)
        sources.link_new(tx, [(stored, [origin], "text")])
        field_sources.link_new(tx, [(stored, [origin])])
        return True

    def _forget(self, tx: Transaction, batch: Iterator[tuple[_Prepared, list[ForgottenMemory]]]) -> None:
        """Store what the source was told to forget as forgotten memories, which keep their messages out of prompts."""
        scope, now = self._scope(tx), self._services.clock()
        partition_row = partitions.ensure(tx, self._project_id, partitions.MESSAGES, self._work.user_id)
        for prepared, entries in batch:
            if imports.recorded(tx, [key := self._key(partition_row, prepared.saved, entries[-1].note.source)]):
                continue
            imports.record(tx, [key], now)
            self._add(tx, scope, partition_row, prepared)
            asked_at = min(entries[-1].note.said_at or now, now)
            for memory in memories.find_by_fingerprints(tx, scope, [prepared.new.text.fingerprint]).values():
                if _AS_OF in memory.body.metadata and not memory.body.pinned and memory.when.said_at <= asked_at:
                    said = [entry.note for entry in entries if entry.is_requested or entry.is_repeated]
                    said += [entry.memory for entry in entries if entry.memory.source]
                    echoes = filter(None, (self._origin(tx, scope, saved) for saved in said))
                    sources.link(tx, [(memory, list(echoes), "echo")])
                    ended = replace(memory, status=memory.status._replace(current_until=asked_at))
                    retractions.set_forgotten(tx, [ended], asked_at, asked_at)
                    self._report.notes[Note.FORGOTTEN] += 1

    def _origin(self, tx: Transaction, scope: Scope, saved: SavedMemory) -> Origin | None:
        """Return where a memory came from, so that an erasure finds it, or None if that is no longer here."""
        conversation_id, message_id = saved.source or (None, "")
        origin = direct_origin(tx, scope.group, self._work.user_id, conversation_id)
        if conversation_id is None:
            return origin
        log = conversations.find(tx, self._project_id, self._work.user_id, conversation_id)
        message = conversations.messages_by_id(tx, log.row, [message_id]).get(message_id) if log else None
        return message.as_origin(origin) if message and not message.withheld else None

    def _end_others(self, tx: Transaction, listed: MemoryList, as_of: datetime) -> None:
        """End the memories that the source has dropped, and restore those that it has again. Edited ones stay."""
        kept = {fingerprint(memory.text) for memory in listed.memories}
        statuses = []
        for memory in self._imported(tx, listed.source):
            own, has_ended = fingerprint(memory.body.content), memory.status.current_until is not None
            is_gone = own not in kept and not listed.is_partial
            is_untouched = memory.text_version == 1 and not memory.body.pinned and _known_until(memory) <= as_of
            if is_untouched and (own in kept if has_ended else is_gone):
                status = memory.status._replace(current_until=as_of if is_gone else None)
                # The two times are the same only if it was the source that forgot it.
                if has_ended and memory.status.forgotten_at == memory.status.current_until:
                    retractions.set_forgotten(tx, [replace(memory, status=status)], None, as_of)
                else:
                    statuses.append((memory, status))
                self._report.notes[Note.ENDED] += is_gone
        memories.set_statuses(tx, statuses)

    def _imported(self, tx: Transaction, source: str) -> list[StoredMemory]:
        where = Filter(metadata={_SOURCE: source}, forgotten=None)
        chosen = Selection([self._scope(tx)], self._services.clock(), where)
        return [memory for memory in selection.page(tx, chosen, _MOST_MEMORIES) if _AS_OF in memory.body.metadata]

    def _unrecorded(self, tx: Transaction, saved: list[SavedMemory]) -> list[SavedMemory]:
        if (partition := partitions.find(tx, self._project_id, partitions.MESSAGES, self._work.user_id)) is None:
            return saved
        recorded = imports.recorded(tx, keys := [self._key(partition.row, memory) for memory in saved])
        return [memory for memory, key in zip(saved, keys, strict=True) if key not in recorded]

    def _key(self, partition_row: int, saved: SavedMemory, *more: object) -> str:
        """Like a message's, it depends on the user's partition, so that it is void once the whole user is erased."""
        parts = ["import", partition_row, None, self._work.group_name, fingerprint(saved.text), *more]
        return imports.keyed_hash(self._services.secret, parts)

    def _scope(self, tx: Transaction) -> Scope:
        group = self._work.group(tx)
        return scoping.for_writing(group, [scoping.find_topic(group, self._topic)], self._work.user_id, {})[0]


def _is_passing(sample: Sample, said_at: datetime) -> bool:
    return labels_of(sample, said_at, may_instruct=False).current_until is not None


def _known_until(memory: StoredMemory) -> datetime:
    """Return the time of the latest list that is known to have added or dropped a memory."""
    return memory.status.current_until or as_time(memory.body.metadata[_AS_OF]) or memory.when.said_at
