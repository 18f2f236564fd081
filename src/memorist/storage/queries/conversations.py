"""Conversations and their messages."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Select,
    Table,
    bindparam,
    delete,
    desc,
    exists,
    func,
    insert,
    select,
    union_all,
    update,
)

from memorist.models.message_parts import said_text
from memorist.models.scopes import CONVERSATION_ID
from memorist.storage import tables
from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.queries import changes, fingerprints, partitions, versions
from memorist.storage.queries.memory_records import StoredMemory
from memorist.storage.queries.searchable import Encoded
from memorist.storage.queries.sources import Origin
from memorist.storage.tables import conversations, expired_messages, messages, runs, sources
from memorist.text.secrets.fingerprints import Fingerprint
from memorist.text.secrets.spans import Span, from_stored

Withheld = Literal["until_answered", "always"]
"""Why a message is only a part of its conversation's history, and is neither learnt from nor quoted. It awaits its
answer; or it never got one, or it answers a message that was erased."""

Properties = dict[str, str] | None
"""A read with these leaves out the messages that were appended under other values of them, such as another tenant."""


class StoredConversation(NamedTuple):
    row: int
    partition_row: int
    conversation_id: str
    last_sequence: int
    metadata: dict[str, Any]
    created_at: datetime
    updated_at: datetime


class StoredMessage(NamedTuple):
    row: int
    id: str
    sequence: int
    body: dict[str, Any]
    run_id: str | None
    scope: dict[str, Any] | None
    """The group and properties that it was appended under, if any."""
    spans: list[tuple[int, int, str]] | None
    withheld: Withheld | None
    conversation_id: str

    @property
    def text(self) -> str:
        return said_text(self.body.get("content"))

    @property
    def secrets(self) -> list[Span]:
        """The places of the secrets in its text."""
        return from_stored(self.spans)

    @property
    def is_clean(self) -> bool:
        """Whether it is known to have no secret, in its tool calls either. Null spans speak only of its text."""
        return self.spans == []

    def as_origin(self, origin: Origin) -> Origin:
        """Narrow the origin of a write to this message."""
        speaker, said_at = self.body.get("name"), self.body["created_at"]
        return origin._replace(message_id=self.id, speaker=speaker, said_at=said_at, position=self.sequence)


class Position(NamedTuple):
    """Where a message stands in a conversation, and where that conversation ends."""

    conversation_id: str
    message_id: str
    sequence: int
    last_sequence: int


class NewMessage(NamedTuple):
    sequence: int
    id: str
    body: dict[str, Any]
    encoded: Encoded
    spans: list[Span]
    fingerprints: list[Fingerprint]
    run_id: str | None = None
    scope: dict[str, Any] | None = None
    withheld: Withheld | None = None
    is_clean: bool = False
    """Whether it is known to have no secret, in its tool calls either."""


_CONVERSATIONS = select(*conversations.c[StoredConversation._fields])
_MESSAGES = select(*messages.c[StoredMessage._fields[:-1]], conversations.c.conversation_id).join_from(
    messages, conversations
)
_OF_USER = select(tables.partitions.c.row).filter_by(
    project_id=bindparam("project_id"), user_id=bindparam("user_id"), group_id=partitions.MESSAGES
)
_FIND = _CONVERSATIONS.where(
    conversations.c.partition_row == _OF_USER.scalar_subquery(), conversations.c.conversation_id == bindparam("name")
)
_LATEST = (
    _MESSAGES.where(
        messages.c.conversation_row == _FIND.with_only_columns(conversations.c.row).correlate(None).scalar_subquery()
    )
    .order_by(messages.c.sequence.desc())
    .limit(bindparam("limit"))
)
_LATEST_ENCODED = _LATEST.add_columns(*messages.c[Encoded._fields])
_NAMED = _LATEST.order_by(None).limit(None).where(messages.c.id.in_(bindparam("ids", expanding=True)))
_HAS_EXPIRED = exists().where(expired_messages.c.conversation_row == conversations.c.row).label("has_expired")
_LATEST_AND_NAMED = union_all(
    *(select(query.add_columns(conversations.c.updated_at, _HAS_EXPIRED).subquery()) for query in (_LATEST, _NAMED))
)
_INSERT_MESSAGES = insert(messages).returning(*messages.c["id", "row"])
_UPDATE = update(conversations).where(conversations.c.row == bindparam("own_row"))
_BY_IDS = _MESSAGES.where(messages.c.conversation_row == bindparam("log"), in_batch(messages.c.id))
_BY_ROWS = _MESSAGES.where(in_batch(messages.c.row))
_ENCODED_BY_ROWS = _BY_ROWS.add_columns(*messages.c[Encoded._fields])

# From the conversations to their messages, so that each look-up uses the index of ids.
_IN_LOGS = (
    select(conversations.c.row).where(conversations.c.partition_row == _OF_USER.scalar_subquery()).correlate(None)
)


def _positions_in(logs: Select[int]) -> CompoundSelect[*tuple[Any, ...]]:
    """A message that has expired keeps its id and its place, so its chat can still be found by it."""
    queries = (
        select(
            conversations.c.conversation_id, *table.c["id", "sequence"], *conversations.c["last_sequence", "updated_at"]
        )
        .join_from(table, conversations)
        .where(in_batch(table.c.id), table.c.conversation_row.in_(logs))
        for table in (messages, expired_messages)
    )
    return union_all(*queries).order_by(desc("updated_at"))


_POSITIONS_IN_ANY = _positions_in(_IN_LOGS)
_POSITIONS_IN_ONE = _positions_in(_IN_LOGS.where(conversations.c.conversation_id == bindparam("name")))


def find(tx: Transaction, project_id: str, user_id: str | None, conversation_id: str) -> StoredConversation | None:
    found = tx.execute(_FIND, {"project_id": project_id, "user_id": user_id or "", "name": conversation_id}).first()
    return StoredConversation(*found) if found else None


def latest(
    tx: Transaction, project_id: str, user_id: str | None, conversation_id: str, limit: int
) -> list[StoredMessage]:
    """Return the last messages of a conversation, newest first."""
    named = {"project_id": project_id, "user_id": user_id or "", "name": conversation_id, "limit": limit}
    return list(map(StoredMessage._make, tx.execute(_LATEST, named)))


def latest_encoded(
    tx: Transaction, project_id: str, user_id: str | None, conversation_id: str, limit: int, properties: Properties
) -> list[tuple[StoredMessage, Encoded]]:
    """Return the last messages of a conversation with their terms and vectors, newest first."""
    named = {"project_id": project_id, "user_id": user_id or "", "name": conversation_id, "limit": limit}
    query = _LATEST_ENCODED.where(*_fitting(properties)) if properties else _LATEST_ENCODED
    return [(StoredMessage._make(found[:-2]), Encoded._make(found[-2:])) for found in tx.execute(query, named)]


def latest_and_named(
    tx: Transaction, project_id: str, user_id: str | None, conversation_id: str, limit: int, ids: Sequence[str]
) -> tuple[list[StoredMessage], datetime | None, bool]:
    """Return the last messages and those with these ids, newest first.

    If there are any, also tell when the conversation last changed, and whether any of its messages have expired.
    """
    named = {"project_id": project_id, "user_id": user_id or "", "name": conversation_id, "limit": limit, "ids": ids}
    found = tx.execute(_LATEST_AND_NAMED, named).all()
    by_sequence = {columns.sequence: StoredMessage._make(columns[:-2]) for columns in found}
    updated_at, has_expired = found[0][-2:] if found else (None, False)
    return [by_sequence[sequence] for sequence in sorted(by_sequence, reverse=True)], updated_at, has_expired


def positions(
    tx: Transaction, project_id: str, user_id: str | None, conversation_id: str | None, ids: Sequence[str]
) -> list[Position]:
    """Find messages by id in one of a user's conversations, or in all of them, the last changed first."""
    named = {"project_id": project_id, "user_id": user_id or "", "name": conversation_id, "batch": list(ids)}
    found = tx.execute(_POSITIONS_IN_ONE if conversation_id else _POSITIONS_IN_ANY, named)
    return [Position._make(columns[:-1]) for columns in found]


def ensure(
    tx: Transaction, project_id: str, user_id: str | None, conversation_id: str, now: datetime
) -> StoredConversation:
    has_log = partitions.find(tx, project_id, partitions.MESSAGES, user_id)
    if found := has_log and find(tx, project_id, user_id, conversation_id):
        return found
    creation = insert(conversations).values(
        partition_row=partitions.ensure(tx, project_id, partitions.MESSAGES, user_id),
        conversation_id=conversation_id,
        last_sequence=0,
        metadata={},
        created_at=now,
        updated_at=now,
    )
    return StoredConversation(*tx.execute(creation.returning(*_CONVERSATIONS.selected_columns)).one())


def newest(tx: Transaction, partition_row: int, limit: int, before_row: int | None) -> list[StoredConversation]:
    query = _CONVERSATIONS.where(conversations.c.partition_row == partition_row)
    if before_row is not None:
        query = query.where(conversations.c.row < before_row)
    query = query.order_by(conversations.c.row.desc()).limit(limit)
    return [StoredConversation(*found) for found in tx.execute(query)]


def add_messages(
    tx: Transaction, log: StoredConversation, new: list[NewMessage], now: datetime
) -> dict[str, StoredMessage]:
    """Store messages, and return them by id."""
    if not new:
        return {}
    place = {
        "partition_row": log.partition_row,
        "conversation_row": log.row,
        "stamp": partitions.next_stamp(tx, log.partition_row),
    }
    rows: list[Any] = [
        place
        | message.encoded._asdict()
        | {name: getattr(message, name) for name in ("id", "sequence", "body", "run_id", "scope", "withheld")}
        | {"spans": [] if message.is_clean else message.spans or None}
        | {"group_name": message.scope and message.scope["group"]}
        | {"said_at": min(datetime.fromisoformat(message.body["created_at"]), now)}
        for message in new
    ]
    row_of = {found.id: found.row for found in tx.execute(_INSERT_MESSAGES, rows)}
    told = ((message.id, fingerprint) for message in new for fingerprint in message.fingerprints)
    fingerprints.add(tx, log.partition_row, log.conversation_id, told)
    changes.record(tx, "messages.appended", log.partition_row, [message.sequence for message in new], log.row)
    stored = (values | {"row": row_of[values["id"]], "conversation_id": log.conversation_id} for values in rows)
    return {values["id"]: StoredMessage(*map(values.get, StoredMessage._fields)) for values in stored}


def update_messages(tx: Transaction, log: StoredConversation, rows: Sequence[int], **values: Any) -> None:
    """Set the run, the scope or `withheld` of stored messages."""
    if scope := values.get("scope"):
        values["group_name"] = scope["group"]
    if rows:
        stamp = partitions.next_stamp(tx, log.partition_row)
        tx.execute_batched(update(messages).where(in_batch(messages.c.row)).values(stamp=stamp, **values), rows)


def update_end(tx: Transaction, row: int, last_sequence: int, metadata: dict[str, Any], updated_at: datetime) -> None:
    tx.execute(
        _UPDATE, {"own_row": row, "last_sequence": last_sequence, "metadata": metadata, "updated_at": updated_at}
    )


def scope_of(group: str, properties: dict[str, str]) -> dict[str, Any]:
    """Return what is stored with a message of the group and properties that it is remembered under."""
    return {
        "group": group,
        "properties": {name: value for name, value in properties.items() if name != CONVERSATION_ID},
    }


def messages_by_id(tx: Transaction, conversation_row: int, ids: Sequence[str]) -> dict[str, StoredMessage]:
    found = tx.execute_batched(_BY_IDS, ids, log=conversation_row)
    return {message.id: message for message in map(StoredMessage._make, found)}


def messages_by_row(tx: Transaction, rows: Sequence[int]) -> dict[int, StoredMessage]:
    return {message.row: message for message in map(StoredMessage._make, tx.execute_batched(_BY_ROWS, rows))}


def encoded_messages(tx: Transaction, rows: Sequence[int]) -> dict[int, tuple[StoredMessage, Encoded]]:
    """Read messages with what is stored of them for search."""
    found = tx.execute_batched(_ENCODED_BY_ROWS, rows)
    return {columns[0]: (StoredMessage._make(columns[:-2]), Encoded._make(columns[-2:])) for columns in found}


def page_from(
    tx: Transaction, conversation_row: int, start: int, limit: int, *, forwards: bool, properties: Properties = None
) -> list[StoredMessage]:
    """Return the messages after or before the sequence number `start`, nearest first."""
    sequence = messages.c.sequence
    query = _MESSAGES.where(messages.c.conversation_row == conversation_row, *_fitting(properties))
    query = query.where(sequence > start if forwards else sequence < start)
    query = query.order_by(sequence if forwards else sequence.desc()).limit(limit)
    return [StoredMessage._make(found) for found in tx.execute(query)]


def message_counts(tx: Transaction, conversation_rows: list[int]) -> dict[int, int]:
    log = messages.c.conversation_row
    return dict(tx.execute(select(log, func.count()).where(log.in_(conversation_rows)).group_by(log)).all())


def ids_after(tx: Transaction, conversation_row: int, sequence: int, properties: Properties = None) -> frozenset[str]:
    """Return the ids of the messages after a sequence number, also of those that have expired."""
    later = (
        select(table.c.id).where(
            table.c.conversation_row == conversation_row, table.c.sequence > sequence, *_fitting(properties, table)
        )
        for table in (messages, expired_messages)
    )
    return frozenset(tx.scalars(union_all(*later)))


def _fitting(properties: Properties, table: Table = messages) -> list[ColumnElement[bool]]:
    stored = table.c.scope["properties"]
    return [func.coalesce(stored[name].as_string(), value) == value for name, value in (properties or {}).items()]


def unsummarised(
    tx: Transaction, conversation: StoredConversation, summary: StoredMemory | None, limit: int, properties: Properties
) -> tuple[list[StoredMessage], int]:
    """Return the latest messages that the summary does not cover, newest first, and how many there are in all."""
    lacking = [messages.c.conversation_row == conversation.row, *_fitting(properties)]
    if summary:
        lacking.append(~_is_summarised(conversation, summary))
    latest = tx.execute(_MESSAGES.where(*lacking).order_by(messages.c.sequence.desc()).limit(limit))
    found = list(map(StoredMessage._make, latest))
    return found, len(found) if len(found) < limit else tx.count(*lacking)


def last_summarised(tx: Transaction, conversation: StoredConversation, summary: StoredMemory) -> int:
    query = select(messages.c.sequence).where(messages.c.conversation_row == conversation.row)
    query = query.where(_is_summarised(conversation, summary)).order_by(messages.c.sequence.desc())
    return tx.scalar(query.limit(1)) or 0


def _is_summarised(conversation: StoredConversation, summary: StoredMemory) -> ColumnElement[bool]:
    """Build the condition for a summarised message: it is cited, or a run read it and kept nothing of it."""
    mine, log = tables.partitions.alias(), tables.partitions.alias()
    speakers = select(mine.c.row).where(
        log.c.row == conversation.partition_row, mine.c.project_id == log.c.project_id, mine.c.user_id == log.c.user_id
    )
    of_text = (sources.c.memory_row == summary.row) & sources.c.version.in_(versions.lineage(summary))
    cited = select(sources).where(of_text, sources.c.speaker_row.in_(speakers)).subquery()
    group_id = select(tables.partitions.c.group_id).where(tables.partitions.c.row == summary.partition_row)
    have_read = select(runs.c.id).where(
        runs.c.partition_row.in_(speakers.where(mine.c.group_id == group_id.scalar_subquery())),
        runs.c.conversation_id == conversation.conversation_id,
        runs.c.status.in_(("completed", "in_buffer")),
        (runs.c.found == 0) | runs.c.id.in_(select(cited.c.run_id)),
    )
    is_cited = messages.c.id.in_(select(cited.c.message_id).where(cited.c.message_id.is_not(None)))
    # If retention removed the run, a message counts as read when a later one is cited.
    later = messages.alias()
    last_cited = select(func.coalesce(func.max(later.c.sequence), 0)).where(
        later.c.conversation_row == conversation.row, later.c.id.in_(select(cited.c.message_id))
    )
    is_long_read = ~exists().where(runs.c.id == messages.c.run_id) & (
        messages.c.sequence < last_cited.scalar_subquery()
    )
    return is_cited | (messages.c.run_id.is_not(None) & (messages.c.run_id.in_(have_read) | is_long_read))


def remove_messages(tx: Transaction, conversation: StoredConversation, first: int, last: int) -> list[int]:
    """Remove the messages from one sequence number to another. Return the numbers of those that were there."""
    deletion = delete(messages).where(messages.c.conversation_row == conversation.row)
    deletion = deletion.where(messages.c.sequence.between(first, last))
    removed = tx.execute(deletion.returning(*messages.c["row", "partition_row", "sequence"])).all()
    partitions.mark_removed(tx, removed)
    return sorted(message.sequence for message in removed)


def remove(tx: Transaction, conversation: StoredConversation) -> None:
    tx.execute(delete(conversations).where(conversations.c.row == conversation.row))
