"""Writes a memory with its versions and sources, and retractions."""

from dataclasses import fields, replace
from uuid import UUID, uuid5

from memorist.engine import scoping
from memorist.engine.dakera.repository import key_to_keep_id
from memorist.engine.exports.records import MemoryRecord, RetractionRecord, SourceRecord, Speaker, VersionRecord
from memorist.search.encoding import fingerprint, noise_fingerprint
from memorist.storage.queries import (
    backfills,
    bulk,
    conversations,
    imports,
    memories,
    partitions,
    retractions,
    versions,
)
from memorist.storage.queries.bulk import Row
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import Body, IndexedText, NewMemory, Precedence, Scope, Status, Version
from memorist.storage.queries.retractions import Retraction
from memorist.storage.queries.searchable import Encoded
from memorist.storage.queries.sources import Origin
from memorist.text.replies import question_in
from memorist.transfer.records.batch import Batch, ImportOutcome


def write_memory(batch: Batch, record: MemoryRecord, encoded: dict[str, Encoded]) -> ImportOutcome:
    group = scoping.find_group(batch.tx, batch.project_id, record.group)
    scope = batch.scope(group, record)
    memory_id, known_row = find_memory(batch, group, scope.user_id, record.id)
    if batch.state.format < 4:
        for old in record.versions:
            old.in_reply_to = question_in(old.content)
    *earlier, current = record.versions
    if known_row:
        known = memories.by_rows(batch.tx, [known_row])[known_row]
        is_renumbered = known == known.at(replace(_version_of(current), version=known.version))
        is_same = (known.version, known.body.content) == (current.version, current.content)
        return "kept" if is_same or is_renumbered else "differs"
    key, expired_row = key_and_expired_holder(batch, scope, record, memory_id)
    if expired_row:
        retractions.remove_memories(batch.tx, [expired_row], batch.services.clock())
    when = Precedence(current.said_at, current.heard_at)
    text = IndexedText(_fingerprint_of(record), encoded[current.content], when)
    status = Status(record.subject, record.is_change, record.current_until, forgotten_at=record.forgotten_at)
    version = _version_of(current)
    new = NewMemory(key, version.body, text, None, record.created_at, memory_id, version, record.uses, record.used_at)
    [stored] = memories.create(batch.tx, scope, [new._replace(status=status)], batch.services.clock())
    row = stored.row
    if record.revised_by:
        imports.mark_unfinished(batch.tx, "revision", row, [stored.text_version])
    if record.awaits_backfill or (batch.state.format < 5 and record.sources[0].run_id):
        backfills.add_memories(batch.tx, [stored])
    # The last version of each replaced text can be searched.
    searched = {kept.text_version: kept.version for kept in record.versions}.values()
    history = [(_version_of(past), encoded[past.content] if past.version in searched else None) for past in earlier]
    if stored.version != current.version:
        # Sources and later versions name the file's number, so that stays in the history.
        history.append((version, None))
    versions.add_earlier(batch.tx, row, history)
    bulk.add_to_memory(batch.tx, "sources", row, [_source(batch, scope, source) for source in record.sources])
    bulk.add_to_memory(
        batch.tx, "field_sources", row, [batch.speaker(group, source) for source in record.field_sources]
    )
    if batch.state.format == 1:
        _retract_earlier_texts(batch, scope.user_id, record)
    if record.ingredients:
        imports.mark_unfinished(batch.tx, "ingredients", row, [current.version, stored.version])
    return "added"


def write_retraction(batch: Batch, record: RetractionRecord) -> None:
    user_id, said = batch.user(record.user_id), record.source
    partition_row = batch.partition_row(partitions.RETRACTIONS, user_id)
    speaker_row = batch.partition_row(partitions.RETRACTIONS, batch.user(said.user_id))
    terms = bytes.fromhex(record.terms)
    retraction = Retraction(
        speaker_row, said.conversation_id, said.message_id, terms, record.retracted_at, record.is_deletion
    )
    if not retractions.is_recorded(batch.tx, partition_row, retraction):
        retractions.add(batch.tx, batch.project_id, user_id, [retraction])


def find_memory(batch: Batch, group: StoredGroup, user_id: str | None, given: UUID) -> tuple[str, int | None]:
    """Return a memory's id here, and its row if it is stored.

    An id that is taken elsewhere gives way to a new one.
    """
    derived = uuid5(given, f"{group.id} {user_id}")
    found = {str(candidate): bulk.place_of_memory(batch.tx, str(candidate)) for candidate in (given, derived)}
    for memory_id, place in found.items():
        if place and place[1] == group.id and place[2] in (user_id, None):
            return memory_id, place[0]
    return str(derived if found[str(given)] else given), None


def key_and_expired_holder(
    batch: Batch, scope: Scope, record: MemoryRecord, memory_id: str
) -> tuple[str | None, int | None]:
    """Return a new memory's key, and the row of an expired memory that has its place. A live one is a conflict."""
    key = record.key
    if key is None and memory_id != str(record.id):
        key = key_to_keep_id(scope, record.id)
    rival = memories.find_by_key_or_singleton(batch.tx, scope, key)
    if rival and not rival.has_expired(batch.services.clock()):
        raise ValueError(f"Another memory is stored as {key or scope.topic.topic_name!r} in this scope")
    return key, rival.row if rival else None


def _source(batch: Batch, scope: Scope, source: SourceRecord) -> Row:
    """Convert a source to a row. For format 1, fill in its speaker, time and message scope from the log."""
    row = batch.speaker(scope.group, source)
    log = None if source.said_at else batch.log(source.user_id, source.conversation_id or "")
    if log is None or source.message_id is None:
        return dict.fromkeys(Origin._fields) | row
    if source.run_id and (log.row, source.run_id) not in batch.scoped:
        batch.scoped.add((log.row, source.run_id))
        remembered = conversations.scope_of(scope.group.name, scope.properties)
        bulk.scope_messages(batch.tx, log.row, source.run_id, remembered)
    origin = Origin(row["speaker_row"], source.run_id, source.conversation_id, source.message_id)
    message = conversations.messages_by_id(batch.tx, log.row, [source.message_id]).get(source.message_id)
    return row | (message.as_origin(origin) if message else origin)._asdict()


def _retract_earlier_texts(batch: Batch, user_id: str | None, record: MemoryRecord) -> None:
    """Work out the retractions that an export of format 1 lacks. A run that builds on a text only adds to it."""
    current = record.versions[-1]
    is_added_to = current.builds_on and any(
        source.run_id for source in record.sources if source.version == current.text_version
    )
    for source in record.sources:
        is_replaced = source.version != current.text_version and not is_added_to
        if source.message_id and (is_replaced or current.archived):
            said = Speaker(**source.model_dump(include=set(Speaker.model_fields)))
            write_retraction(
                batch, RetractionRecord(user_id=user_id, source=said, terms="", retracted_at=current.updated_at)
            )


def _fingerprint_of(record: MemoryRecord) -> str:
    """Return the fingerprint that a run or the backfill gave a memory. It keeps two speakers' same words apart."""
    current = record.versions[-1]
    if record.current_until == current.said_at:
        return noise_fingerprint(current.content)
    said = [source for source in record.sources if source.version == current.text_version and source.share != "echo"]
    return fingerprint(current.content, said[-1].speaker if current.kind and said and said[0].run_id else None)


def _version_of(record: VersionRecord) -> Version:
    body = Body(**{field.name: getattr(record, field.name) for field in fields(Body)})
    return Version(body, *(getattr(record, field.name) for field in fields(Version)[1:]))
