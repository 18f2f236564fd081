"""Passes each record to the writer of its type."""

from memorist.engine.exports import records
from memorist.engine.exports.records import Header, Record
from memorist.storage.queries import backfills, groups, imports, partitions
from memorist.storage.queries.searchable import Encoded
from memorist.transfer.records.batch import Batch
from memorist.transfer.records.conversations import is_in_log, write_conversation, write_expired_message, write_message
from memorist.transfer.records.documents import write_new_document
from memorist.transfer.records.groups import write_group
from memorist.transfer.records.links import add_ingredients, add_revision
from memorist.transfer.records.memories import find_memory, key_and_expired_holder, write_memory, write_retraction


class RecordWriter(Batch):
    """Writes in one transaction. An import may stop after any record, so whatever is incomplete is marked as such."""

    def write(self, record: Record | Header, encoded: dict[str, Encoded]) -> None:
        match record:
            case Header():
                if record.folds_user_ids and not self.services.folds_user_ids:
                    raise ValueError(
                        "Its user ids ignore case. Import it into a database made with MEMORIST_FOLD_USER_IDS=true"
                    )
                self.state.format = record.format
                return
            case records.GroupRecord():
                fate = write_group(self, record)
            case records.ConversationRecord():
                fate = write_conversation(self, record)
            case records.MessageRecord():
                fate = write_message(self, record, encoded)
            case records.MemoryRecord():
                fate = write_memory(self, record, encoded)
            case records.DocumentRecord():
                fate = write_new_document(self, record, encoded)
            case records.RunRecord() | records.ContributionRecord():
                fate = "skipped"
            case records.RetractionRecord():
                return write_retraction(self, record)
            case records.ExpiredMessageRecord():
                return write_expired_message(self, record)
        if (record.type, fate) != ("group", "kept"):
            self.state.counts[record.type if fate == "added" else fate] += 1

    def finish(self, record: Record | Header) -> None:
        """Complete a record that `needs_finishing`, once all the records have been written."""
        if isinstance(record, records.ConversationRecord):
            log = self.log(record.user_id, record.conversation_id)
            awaited = log and imports.unfinished(self.tx, "messages", log.row)
            if log and awaited and awaited[1] <= record.last_sequence:
                imports.mark_finished(self.tx, "messages", log.row)
            if log:
                backfills.release_messages(self.tx, log.row)
        elif isinstance(record, records.MemoryRecord):
            if record.ingredients:
                add_ingredients(self, record)
            if record.revised_by:
                add_revision(self, record, record.revised_by)

    def check_for_conflict(self, record: Record | Header) -> None:
        """Raise a ValueError if stored data is in a record's way. It only reads."""
        if isinstance(record, records.MessageRecord) and (log := self.log(record.user_id, record.conversation_id)):
            is_in_log(self, log, record)
        elif isinstance(record, records.MemoryRecord):
            group = groups.by_name(self.tx, self.project_id, record.group)
            if group and partitions.any_of(self.tx, group.id):
                scope = self.scope(group, record)
                memory_id, known_row = find_memory(self, group, scope.user_id, record.id)
                if not known_row:
                    key_and_expired_holder(self, scope, record, memory_id)


def needs_finishing(record: Record | Header) -> bool:
    if isinstance(record, records.MemoryRecord):
        return bool(record.ingredients or record.revised_by)
    return isinstance(record, records.ConversationRecord)
