"""Writes a conversation and its messages."""

from memorist.engine.exports.records import ConversationRecord, ExpiredMessageRecord, MessageRecord
from memorist.engine.masking import scanner_after
from memorist.models.messages import MessageInput, searchable_text
from memorist.storage.queries import backfills, conversations, expired_messages, imports
from memorist.storage.queries.conversations import NewMessage, StoredConversation
from memorist.storage.queries.expired_messages import ExpiredMessage
from memorist.storage.queries.searchable import Encoded
from memorist.text.secrets.scanner import LOOK_BACK
from memorist.transfer.records.batch import Batch, ImportOutcome


def write_conversation(batch: Batch, record: ConversationRecord) -> ImportOutcome:
    user_id, known = batch.user(record.user_id), batch.log(record.user_id, record.conversation_id)
    log = known or conversations.ensure(batch.tx, batch.project_id, user_id, record.conversation_id, record.created_at)
    if known is None or known.last_sequence < record.last_sequence:
        # This reserves the file's sequence numbers, so that an append during the import goes after them.
        conversations.update_end(batch.tx, log.row, record.last_sequence, record.metadata, record.updated_at)
        imports.mark_unfinished(batch.tx, "messages", log.row, [_complete_through(batch, log), record.last_sequence])
        batch.logs[user_id, record.conversation_id] = log._replace(last_sequence=record.last_sequence)
    return "kept" if known else "added"


def write_message(batch: Batch, record: MessageRecord, encoded: dict[str, Encoded]) -> ImportOutcome:
    log = batch.log(record.user_id, record.conversation_id)
    if log is None or record.sequence > log.last_sequence:
        raise ValueError("No earlier line has a conversation that this message fits into")
    if is_in_log(batch, log, record):
        return "kept"
    # A gap in a log that was here already is an erasure.
    if _is_passed(batch, log, record):
        return "passed"
    if log.row not in batch.scanners:
        earlier = conversations.page_from(batch.tx, log.row, record.sequence, LOOK_BACK, forwards=False)
        user_id = batch.user(record.user_id)
        batch.scanners[log.row] = scanner_after(batch.tx, batch.services, batch.project_id, user_id, earlier)
    message = MessageInput.model_validate(record.message)
    _, spans, fingerprints = batch.scanners[log.row].scan(message)
    new = NewMessage(record.sequence, record.id, record.message, encoded[searchable_text(message)], spans, fingerprints)
    new = new._replace(
        run_id=record.run_id, scope=record.scope.model_dump() if record.scope else None, withheld=record.withheld
    )
    stored = conversations.add_messages(batch.tx, log, [new], batch.services.clock())[record.id]
    if record.awaits_backfill or (batch.state.format < 5 and record.run_id and message.role == "user"):
        backfills.add_imported_message(batch.tx, log.partition_row, stored.row)
    return "added"


def write_expired_message(batch: Batch, record: ExpiredMessageRecord) -> None:
    log = batch.log(record.user_id, record.conversation_id)
    if log is None or record.sequence > log.last_sequence:
        raise ValueError("No earlier line has a conversation that this message fits into")
    rivals = conversations.page_from(batch.tx, log.row, record.sequence - 1, 1, forwards=True)
    is_in_log = any(rival.sequence == record.sequence for rival in rivals)
    if not (
        is_in_log or _is_passed(batch, log, record) or conversations.messages_by_id(batch.tx, log.row, [record.id])
    ):
        expired = ExpiredMessage(record.id, record.sequence, record.said_at, record.scope.model_dump(), None)
        expired_messages.add(batch.tx, log.row, [expired])


def is_in_log(batch: Batch, log: StoredConversation, record: MessageRecord) -> bool:
    rivals = [*conversations.messages_by_id(batch.tx, log.row, [record.id]).values()]
    rivals += [
        message
        for message in conversations.page_from(batch.tx, log.row, record.sequence - 1, 1, forwards=True)
        if message.sequence == record.sequence
    ]
    if any((rival.id, rival.sequence, rival.body) != (record.id, record.sequence, record.message) for rival in rivals):
        raise ValueError(f"Conversation {record.conversation_id!r} has another message with this id or sequence")
    return bool(rivals)


def _is_passed(batch: Batch, log: StoredConversation, record: MessageRecord | ExpiredMessageRecord) -> bool:
    is_complete = record.sequence <= _complete_through(batch, log)
    return is_complete or expired_messages.is_taken(batch.tx, log.row, record.id, record.sequence)


def _complete_through(batch: Batch, log: StoredConversation) -> int:
    """Return the sequence number up to which no import has messages left to write."""
    awaited = imports.unfinished(batch.tx, "messages", log.row)
    return awaited[0] if awaited else log.last_sequence
