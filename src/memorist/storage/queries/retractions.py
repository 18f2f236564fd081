"""Records which texts were deleted, replaced, archived or have expired, so that recall does not quote them from a log.

A retraction holds no text: only the message that the memory came from, and the memory's hashed keyword terms.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    LargeBinary,
    Select,
    bindparam,
    case,
    delete,
    exists,
    func,
    literal,
    or_,
    select,
    update,
)

from memorist.storage import tables
from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.queries import memories, partitions
from memorist.storage.queries.erasure import Target
from memorist.storage.queries.memory_records import StoredMemory
from memorist.storage.queries.searchable import Entry, retraction_entry, whole_terms
from memorist.storage.tables import retractions, sources


class Retraction(NamedTuple):
    speaker_row: int
    conversation_id: str | None
    message_id: str | None
    terms: bytes
    retracted_at: datetime
    is_deletion: bool


def _of_memories() -> Select[*tuple[Any, ...]]:
    """Select, for each source of a memory's text: its project and user, the speaker, the source, terms and expiry."""
    memory, owner, speaker, log = tables.memories, *(tables.partitions.alias() for _ in range(3))
    is_current = sources.c.version == memory.c.text_version
    # Erasing one source must remove all of its words, so only a source that said the whole text carries the terms.
    said_it_all = is_current & (sources.c.share == "text")
    has_log = exists().where(
        log.c.project_id == owner.c.project_id, log.c.user_id == owner.c.user_id, log.c.group_id == partitions.MESSAGES
    )
    return (
        select(
            *owner.c["project_id", "user_id"],
            speaker.c.user_id,
            *sources.c["speaker_row", "conversation_id", "message_id"],
            case((said_it_all, memory.c.terms), else_=literal(b"", LargeBinary)),
            memory.c.expires_at,
        )
        .join_from(memory, sources)
        .join(owner, owner.c.row == memory.c.partition_row)
        .join(speaker, speaker.c.row == sources.c.speaker_row)
        .where(
            or_(said_it_all, sources.c.message_id.is_not(None) & (is_current | sources.c.run_id.is_not(None))),
            or_(has_log, owner.c.user_id == ""),
        )
    )


_OF_ROWS = _of_memories().where(in_batch(tables.memories.c.row))
# All users' at once, which walks the small index of expiries and not a user's memories.
_EXPIRED = select(*tables.memories.c["row", "partition_row"]).where(tables.memories.c.expires_at <= bindparam("now"))


def record(tx: Transaction, memory_rows: Sequence[int], now: datetime, *, is_deletion: bool = False) -> None:
    """Retract the current texts of these memories. Call it before they are changed or removed."""
    by_owner: dict[tuple[str, str], list[Retraction]] = defaultdict(list)
    for project_id, user_id, _, *source, terms, expiry in tx.execute_batched(_OF_ROWS, memory_rows):
        fields = [*source, whole_terms(terms), min(expiry or now, now), is_deletion]
        by_owner[project_id, user_id].append(Retraction._make(fields))
    for (project_id, user_id), found in by_owner.items():
        add(tx, project_id, user_id, dict.fromkeys(found))


def remove_memories(tx: Transaction, memory_rows: Sequence[int], now: datetime) -> None:
    """Remove memories that were deleted or have expired, and retract their texts."""
    if memory_rows:
        partitions.lock_shared_if_any(tx)
    record(tx, memory_rows, now, is_deletion=True)
    memories.remove(tx, memory_rows)


def add(tx: Transaction, project_id: str, user_id: str | None, new: Iterable[Retraction]) -> None:
    partition_row = partitions.ensure(tx, project_id, partitions.RETRACTIONS, user_id)
    place = {"partition_row": partition_row, "stamp": partitions.next_stamp(tx, partition_row)}
    tx.insert_rows(retractions, (place | retraction._asdict() for retraction in new))


def is_recorded(tx: Transaction, partition_row: int, retraction: Retraction) -> bool:
    """Return whether a retraction is stored.

    Speakers are compared by user id, since any of their partitions may be named.
    """
    fields, speaker = retraction._asdict(), tables.partitions
    user_id = select(speaker.c.user_id).where(speaker.c.row == fields.pop("speaker_row")).scalar_subquery()
    # The sum keeps SQLite to the index of conversations. By the other, it would read all of the user's retractions.
    same = select(retractions.c.row).filter_by(**fields).where(retractions.c.partition_row + 0 == partition_row)
    same = same.where(retractions.c.speaker_row.in_(select(speaker.c.row).where(speaker.c.user_id == user_id)))
    return tx.scalar(same.limit(1)) is not None


def awaiting_sweep(tx: Transaction, project_id: str, user_id: str | None, now: datetime) -> list[Entry]:
    """Return the retractions that the sweep will record for the expired memories of a user, or of no user."""
    if not (expired := tx.execute(_EXPIRED, {"now": now}).all()):
        return []
    owned = set(partitions.of_user(tx, project_id, user_id))
    rows = [row for row, partition_row in expired if partition_row in owned]
    return [
        retraction_entry(0, whole_terms(terms), speaker, conversation_id, message_id, expiry, is_deletion=True)
        for _, _, speaker, _, conversation_id, message_id, terms, expiry in tx.execute_batched(_OF_ROWS, rows)
    ]


def set_forgotten(tx: Transaction, stored: Sequence[StoredMemory], since: datetime | None, now: datetime) -> None:
    """Withhold memories, and the messages that say them, as a deletion would. With no time, undo that."""
    changing = [memory for memory in stored if (memory.status.forgotten_at is None) != (since is None)]
    if since:
        record(tx, [memory.row for memory in changing], now, is_deletion=True)
    else:
        for memory in changing:
            lift(tx, memory.row, is_deletion=True)
    memories.set_statuses(tx, [(memory, memory.status._replace(forgotten_at=since)) for memory in changing])


def lift(tx: Transaction, memory_row: int, *, is_deletion: bool = False) -> None:
    """Take back the retraction of a memory's text, now that it is current again."""
    for project_id, user_id, _, _, conversation_id, message_id, terms, _ in tx.execute_batched(_OF_ROWS, [memory_row]):
        if partition := partitions.find(tx, project_id, partitions.RETRACTIONS, user_id):
            same = select(func.max(retractions.c.row)).filter_by(
                partition_row=partition.row,
                conversation_id=conversation_id,
                message_id=message_id,
                terms=whole_terms(terms),
            )
            _remove(tx, retractions.c.row == same.filter_by(is_deletion=is_deletion).correlate(None).scalar_subquery())


def unlink(tx: Transaction, target: Target, *, lifts_replaced: bool) -> None:
    """Part retractions from messages that leave the log, whose ids may be used again. A deleted text stays deleted."""
    linked = target.conditions(retractions)
    if lifts_replaced:
        _remove(tx, *linked, ~retractions.c.is_deletion)
    for row in tx.scalars(select(retractions.c.partition_row).where(*linked).distinct()).all():
        change = update(retractions).where(*linked, retractions.c.partition_row == row)
        tx.execute(change.values(message_id=None, stamp=partitions.next_stamp(tx, row)))


def erase(tx: Transaction, target: Target) -> bool:
    """Remove the retractions of the target's words, and return whether there were any."""
    return _remove(tx, *target.conditions(retractions))


def _remove(tx: Transaction, *conditions: ColumnElement[bool]) -> bool:
    removed = tx.execute(delete(retractions).where(*conditions).returning(*retractions.c["partition_row", "row"])).all()
    partitions.mark_removed(tx, removed)
    return bool(removed)
