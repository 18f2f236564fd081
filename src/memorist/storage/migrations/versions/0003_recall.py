"""Adds what recall needs, and fills it in from the logs and from the runs that are still kept.

That is each source's speaker, time and position; each memory's time zone; each message's group and properties; and
the table of retractions.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_Row = sa.BigInteger().with_variant(sa.Integer, "sqlite")
_JSON_COLUMNS = {"body", "input", "operations", "properties", "scope"}
_PAGE = 500


def _table(name: str, columns: str) -> sa.TableClause:
    return sa.table(
        name, *(sa.column(column, sa.JSON if column in _JSON_COLUMNS else None) for column in columns.split())
    )


groups = _table("groups", "id name")
partitions = _table("partitions", "row project_id user_id group_id counter")
runs = _table("runs", "row id partition_row properties operations input created_at updated_at")
conversations = _table("conversations", "row partition_row conversation_id")
messages = _table("messages", "row partition_row conversation_row sequence id run_id body scope")
memories = _table(
    "memories", "row id partition_row properties content text_version builds_on archived updated_at utc_offset"
)
sources = _table(
    "sources", "row memory_row version speaker_row conversation_id message_id run_id speaker said_at position"
)
retractions = _table("retractions", "partition_row speaker_row conversation_id message_id stamp terms retracted_at")


def upgrade() -> None:
    op.add_column("sources", sa.Column("speaker", sa.Text))
    op.add_column("sources", sa.Column("said_at", sa.Text))
    op.add_column("sources", sa.Column("position", sa.BigInteger))
    op.add_column("memories", sa.Column("utc_offset", sa.Integer))
    op.add_column("earlier_versions", sa.Column("utc_offset", sa.Integer))
    op.add_column("messages", sa.Column("scope", sa.JSON))
    op.create_table(
        "retractions",
        sa.Column("row", _Row, nullable=False),
        sa.Column("partition_row", _Row, nullable=False),
        sa.Column("speaker_row", _Row, nullable=False),
        sa.Column("conversation_id", sa.Text),
        sa.Column("message_id", sa.Text),
        sa.Column("retracted_at", sa.BigInteger, nullable=False),
        sa.Column("stamp", sa.BigInteger, nullable=False),
        sa.Column("terms", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("row", name="pk_retractions"),
        *(
            sa.ForeignKeyConstraint([name], ["partitions.row"], name=f"fk_retractions_{name}", ondelete="CASCADE")
            for name in ("partition_row", "speaker_row")
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_retractions_partition_row_stamp", "retractions", ["partition_row", "stamp"])
    op.create_index("ix_retractions_speaker_row_conversation_id", "retractions", ["speaker_row", "conversation_id"])
    tx = op.get_bind()
    _describe_sources(tx)
    _scope_messages(tx)
    _retract(tx)


def _pages(tx: sa.Connection, query: sa.Select[*tuple[Any, ...]], table: sa.TableClause) -> Iterator[list[Any]]:
    last = 0
    while page := list(tx.execute(query.where(table.c.row > last).order_by(table.c.row).limit(_PAGE))):
        yield page
        last = page[-1].row


def _with_logged_message(joined: sa.FromClause) -> sa.FromClause:
    """Join each source to the message in the log that it names, if there is one."""
    speaker, log = partitions.alias(), partitions.alias()
    is_log = (log.c.project_id == speaker.c.project_id) & (log.c.user_id == speaker.c.user_id) & (log.c.group_id == "")
    is_named = conversations.c.conversation_id == sources.c.conversation_id
    return (
        joined.join(speaker, speaker.c.row == sources.c.speaker_row)
        .outerjoin(log, is_log)
        .outerjoin(conversations, (conversations.c.partition_row == log.c.row) & is_named)
        .outerjoin(
            messages, (messages.c.conversation_row == conversations.c.row) & (messages.c.id == sources.c.message_id)
        )
    )


_SOURCES = sources.join(memories, memories.c.row == sources.c.memory_row)


def _describe_sources(tx: sa.Connection) -> None:
    @lru_cache(maxsize=16)
    def run_of(run_id: str | None) -> Any:
        return tx.execute(sa.select(*runs.c["input", "created_at"]).where(runs.c.id == run_id)).first()

    query = sa.select(
        *sources.c["row", "memory_row", "version", "run_id", "message_id"],
        *memories.c["content", "text_version"],
        *messages.c["sequence", "body"],
    ).select_from(_with_logged_message(_SOURCES))
    for page in _pages(tx, query, sources):
        described, zones = [], []
        for source in page:
            if source.body:
                speaker, said_at, position = source.body.get("name"), source.body["created_at"], source.sequence
            elif source.run_id and (run := run_of(source.run_id)) and run.input:
                speaker, said_at, position = _in_input(run, source.message_id, source.content)
            else:
                continue
            described.append({"at": source.row, "speaker": speaker, "said_at": said_at, "position": position})
            offset = datetime.fromisoformat(said_at).utcoffset()
            if offset and source.run_id and source.version == source.text_version:
                zones.append({"at": source.memory_row, "utc_offset": int(offset.total_seconds())})
        _update(tx, sources, described)
        _update(tx, memories, zones)


def _in_input(run: Any, message_id: str | None, content: str) -> tuple[str | None, str, int | None]:
    """Find a source's speaker, time and position in its run's input: by the message's id, or else by its words."""
    given = run.input.get("conversation") or run.input.get("string") or {}
    arrived_at = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=run.created_at)
    said_at = given.get("created_at") or arrived_at.isoformat()
    for position, message in enumerate(given.get("messages", [])):
        said = message.get("content") or ""
        text = said if isinstance(said, str) else "\n".join(str(part.get("text", "")) for part in said)
        if message.get("id") == message_id and (message_id or (message["role"] == "user" and content in text)):
            return message.get("name"), message.get("created_at") or said_at, position
    return None, said_at, None


def _scope_messages(tx: sa.Connection) -> None:
    """Take each message's scope from its run or, where that is no longer kept, from a memory that it gave."""
    by_memory = sa.select(sources.c.row, messages.c.row.label("at"), groups.c.name, memories.c.properties).select_from(
        _with_group(_with_logged_message(_SOURCES), memories)
    )
    by_run = sa.select(messages.c.row, messages.c.row.label("at"), groups.c.name, runs.c.properties).select_from(
        _with_group(messages.join(runs, runs.c.id == messages.c.run_id), runs)
    )
    for query, table in ((by_memory.where(messages.c.run_id == sources.c.run_id), sources), (by_run, messages)):
        for page in _pages(tx, query, table):
            _update(
                tx, messages, [{"at": record.at, "scope": _scope(record.name, record.properties)} for record in page]
            )


def _scope(group: str, properties: dict[str, str]) -> dict[str, Any]:
    return {"group": group, "properties": {k: v for k, v in properties.items() if k != "conversation_id"}}


def _with_group(joined: sa.FromClause, owned: sa.TableClause) -> sa.FromClause:
    return joined.join(partitions, partitions.c.row == owned.c.partition_row).join(
        groups, groups.c.id == partitions.c.group_id
    )


def _retract(tx: sa.Connection) -> None:
    """Retract the messages behind memories that were replaced, archived or deleted."""
    # A summary's next version adds to the one before, and does not replace it.
    later = sources.alias()
    is_rewritten = sa.exists().where(
        later.c.memory_row == memories.c.row, later.c.version == memories.c.text_version, later.c.run_id.is_(None)
    )
    is_superseded = memories.c.builds_on.is_(None) | is_rewritten
    replaced = (
        sa.select(*sources.c["row", "speaker_row", "conversation_id", "message_id"], memories.c.updated_at)
        .select_from(_SOURCES)
        .where(
            sources.c.message_id.is_not(None),
            ((sources.c.version != memories.c.text_version) & is_superseded) | (memories.c.archived == sa.true()),
        )
    )
    for page in _pages(tx, replaced, sources):
        for _, *retraction in page:
            _add_retraction(tx, *retraction)
    # A deleted memory left only its id, in the run that made it, so all of that run's messages are retracted.
    bereft = {}
    for page in _pages(tx, sa.select(*runs.c["row", "id", "partition_row", "operations", "updated_at"]), runs):
        for run in page:
            made = {change["memory_id"] for change in run.operations.get("created", [])}
            if any(tx.scalar(sa.select(memories.c.row).where(memories.c.id == key)) is None for key in made):
                bereft[run.id] = run.partition_row, run.updated_at
    logged = sa.select(*messages.c["row", "id", "run_id"], conversations.c.conversation_id).join_from(
        messages, conversations, conversations.c.row == messages.c.conversation_row
    )
    for page in _pages(tx, logged, messages) if bereft else ():
        for message in (record for record in page if record.run_id in bereft):
            speaker_row, moment = bereft[message.run_id]
            _add_retraction(tx, speaker_row, message.conversation_id, message.id, moment)


def _add_retraction(tx: sa.Connection, speaker_row: int, conversation_id: str, message_id: str, moment: int) -> None:
    whose = tx.execute(sa.select(*partitions.c["project_id", "user_id"]).where(partitions.c.row == speaker_row)).one()
    key = {**whose._asdict(), "group_id": "retractions"}
    if (row := tx.scalar(sa.select(partitions.c.row).filter_by(**key))) is None:
        row = tx.scalar(sa.insert(partitions).values(counter=1, **key).returning(partitions.c.row))
    origin = {"speaker_row": speaker_row, "conversation_id": conversation_id, "message_id": message_id}
    tx.execute(sa.insert(retractions).values(partition_row=row, stamp=1, terms=b"", retracted_at=moment, **origin))


def _update(tx: sa.Connection, table: sa.TableClause, changes: list[dict[str, Any]]) -> None:
    if changes:
        tx.execute(sa.update(table).where(table.c.row == sa.bindparam("at")), changes)
