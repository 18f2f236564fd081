"""Links a memory to other memories, once all the records have been written."""

from uuid import UUID

from memorist.engine import scoping
from memorist.engine.exports.records import IngredientRecord, MemoryRecord
from memorist.models.groups import is_summary
from memorist.pipeline.drafts import Draft
from memorist.storage.queries import bulk, conversations, imports, memories
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.sources import Origin
from memorist.transfer.records.batch import Batch
from memorist.transfer.records.memories import find_memory


def add_revision(batch: Batch, record: MemoryRecord, later_id: UUID) -> None:
    """Link a memory to the one that revised it. If that is gone, the memory is current, as after a deletion."""
    group, user_id = scoping.find_group(batch.tx, batch.project_id, record.group), batch.user(record.user_id)
    (_, row), (_, later_row) = (
        find_memory(batch, group, user_id, record.id),
        find_memory(batch, group, user_id, later_id),
    )
    if row is None or not (written := imports.unfinished(batch.tx, "revision", row)):
        return
    imports.mark_finished(batch.tx, "revision", row)
    if later_row and later_row != row:
        found = memories.by_rows(batch.tx, [row, later_row])
        memory = found[row]
        if [memory.text_version] == written and memory.partition_row == found[later_row].partition_row:
            status = memory.status._replace(revised_by=later_row, superseded_at=record.superseded_at)
            memories.set_statuses(batch.tx, [(memory, status)])


def add_ingredients(batch: Batch, record: MemoryRecord) -> None:
    """Store the parts of a derived text. They come last, since a part may be a memory from later in the file."""
    group, user_id = scoping.find_group(batch.tx, batch.project_id, record.group), batch.user(record.user_id)
    _, row = find_memory(batch, group, user_id, record.id)
    if row is None or not (written := imports.unfinished(batch.tx, "ingredients", row)):
        return
    imports.mark_finished(batch.tx, "ingredients", row)
    # If the memory has changed since it was written, that may have been an erasure of one of these parts.
    if (written[0], written[-1]) != (record.versions[-1].version, memories.by_rows(batch.tx, [row])[row].version):
        return
    rows = []
    for part in record.ingredients:
        if _would_outlive_retention(batch, group, part):
            continue
        own_row = _row_of(batch, group, user_id, part)
        origins = [Origin(**batch.speaker(group, origin)) for origin in part.origins]
        draft = Draft.model_validate(part.model_dump() | {"origins": origins, "memory_row": own_row, "recipe": None})
        stored = draft.model_dump(mode="json")
        rows.append({"version": part.version, "recipe": part.recipe, "own_row": own_row, "draft": stored})
    bulk.add_to_memory(batch.tx, "ingredients", row, rows)


def _would_outlive_retention(batch: Batch, group: StoredGroup, part: IngredientRecord) -> bool:
    """Retention finds a summarised turn by its message or its run, and an import brings no runs."""
    if not (group.keep_messages_days and part.topic in group.topics and is_summary(group.topics[part.topic])):
        return False
    logs = ((batch.log(said.user_id, said.conversation_id or ""), said.message_id or "") for said in part.origins)
    return not any(log and conversations.messages_by_id(batch.tx, log.row, [key]) for log, key in logs)


def _row_of(batch: Batch, group: StoredGroup, user_id: str | None, part: IngredientRecord) -> int | None:
    """Find the memory that a part is. A shared digest may be made of its speakers' own memories."""
    if part.memory_id is None:
        return None
    owners = dict.fromkeys([user_id, *(batch.user(origin.user_id) for origin in part.origins), None])
    return next(filter(None, (find_memory(batch, group, owner, part.memory_id)[1] for owner in owners)), None)
