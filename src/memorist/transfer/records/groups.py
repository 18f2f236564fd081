"""Writes a group's definition."""

from memorist.engine.exports.records import GroupRecord
from memorist.engine.groups.service import define
from memorist.engine.groups.templates import DEFAULT_PIPELINE, USER_KNOWLEDGE, definition_of
from memorist.models.groups import DEFAULT_GROUP, GroupRequest
from memorist.storage.queries import groups, partitions, retention
from memorist.transfer.records.batch import Batch, ImportOutcome


def write_group(batch: Batch, record: GroupRecord) -> ImportOutcome:
    days = record.keep_messages_days
    definition = definition_of(GroupRequest(topics=record.topics, pipeline=record.pipeline, keep_messages_days=days))
    if known := groups.by_name(batch.tx, batch.project_id, record.name):
        if known.definition == definition:
            return "kept"
        is_built_in = known.name == DEFAULT_GROUP and known.definition == ([USER_KNOWLEDGE], DEFAULT_PIPELINE, None)
        if not is_built_in or partitions.any_of(batch.tx, known.id):
            return "differs"
        # A file's retention period must not remove the messages that were here before it.
        if days and retention.has_messages(batch.tx, known):
            return "differs"
    define(batch.tx, batch.project_id, record.name, definition, batch.services.clock())
    return "added"
