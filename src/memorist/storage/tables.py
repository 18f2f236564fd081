"""The tables of the current format. A change here needs a migration, and a new `FORMAT`.

A `row` is a table's own number for an entry. Rows are never used twice, and rise with arrival within a
partition, which cursors, caches and idempotency records rely on.
"""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    column,
    false,
    text,
    true,
)

from memorist.models.times import from_microseconds, microseconds

FORMAT = "0011"
NEVER = datetime.max.replace(tzinfo=UTC)
"""The due time of a run that waits behind another, and of a buffer that has no timer."""

# SQLite numbers rows by itself only for a column that is spelt INTEGER.
_Row = BigInteger().with_variant(Integer, "sqlite")


class Moment(TypeDecorator[datetime]):
    """A time as microseconds since 1970, which every database compares alike."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else microseconds(value)

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else from_microseconds(value)


schema = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _numbered(name: str, *parts: Any) -> Table:
    return Table(name, schema, Column("row", _Row, primary_key=True), *parts, sqlite_autoincrement=True)


def _part_of(owner: str, name: str, **options: Any) -> Column[int]:
    return Column(name, _Row, ForeignKey(f"{owner}.row", ondelete="CASCADE"), nullable=False, **options)


def _times() -> list[Column[Any]]:
    return [Column("created_at", Moment, nullable=False), Column("updated_at", Moment, nullable=False)]


def _searchable() -> list[Column[Any]]:
    return [
        # The partition's counter when the row last changed.
        Column("stamp", BigInteger, nullable=False),
        Column("terms", LargeBinary, nullable=False),
        # Null if it was written without an embedder.
        Column("vectors", LargeBinary),
    ]


def _versioned() -> list[Column[Any]]:
    return [
        Column("version", Integer, nullable=False),
        # The version that last changed the text. Sources belong to a text, not to a change of tags.
        Column("text_version", Integer, nullable=False),
        # The text version that this text was written from, and so may repeat.
        Column("builds_on", Integer),
        Column("valid_from", Moment, nullable=False),
        # When the text was last said, by the input's own time.
        Column("said_at", Moment, nullable=False),
        # When that input arrived, which settles ties.
        Column("heard_at", Moment, nullable=False),
        Column("importance", Double, nullable=False),
        Column("pinned", Boolean, nullable=False),
        Column("archived", Boolean, nullable=False),
        Column("event_time", Moment),
        # The zone of `event_time`, or else of `said_at`, in seconds east of UTC. Null for UTC.
        Column("utc_offset", Integer),
        Column("expires_at", Moment),
        Column("tags", JSON, nullable=False),
        Column("metadata", JSON, nullable=False),
        Column("content", Text, nullable=False),
        Column("in_reply_to", Text),
        Column("kind", Text),
        Column("sensitive", Boolean, nullable=False, server_default=false()),
        # For a direct write, whichever it had of `api_key_id`, `author` and `reason`.
        Column("edit", JSON(none_as_null=True)),
    ]


def _partial_index(*columns: str, where: Any, name: str | None = None, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=where, postgresql_where=where)


def _origin() -> list[Column[Any] | Index]:
    return [
        # The partition of whoever said it, which is not the memory's own in a shared topic.
        _part_of("partitions", "speaker_row"),
        Column("conversation_id", Text),
        Column("message_id", Text),
        # By which an erasure finds the rows.
        Index(None, "speaker_row", "conversation_id"),
    ]


# Alembic's own table, declared here so that making a new database does not need Alembic.
alembic_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))

settings = Table("settings", schema, Column("name", Text, primary_key=True), Column("value", Text, nullable=False))

projects = Table(
    "projects",
    schema,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    # The number of its last entry in `changes`.
    Column("last_change", BigInteger, nullable=False, server_default="0"),
)

# What each transaction changed: ids and row numbers, never text. A project's numbers have no gaps, and rise in the
# order of the commits.
changes = Table(
    "changes",
    schema,
    Column("project_id", Text, ForeignKey("projects.id"), primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("kind", Text, nullable=False),
    # No foreign key, since an entry outlives the erasure of its user.
    Column("partition_row", BigInteger),
    Column("ids", JSON, nullable=False),
    Column("created_at", Moment, nullable=False),
    # A keyed hash of the user's id. Null for what belongs to no user.
    Column("user_ref", Text),
    Column("conversation_row", BigInteger),
    Column("api_key_id", Text),
    Index(None, "project_id", "user_ref", "number"),
    sqlite_with_rowid=False,
)

keys = Table(
    "keys",
    schema,
    Column("id", Text, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("project_id", Text, ForeignKey("projects.id"), nullable=False),
    Column("name", Text),
    Column("user_id", Text),
    Column("is_read_only", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("revoked_at", Moment),
    Column("expires_at", Moment),
    Column("manages_keys", Boolean, nullable=False, server_default=false()),
    Column("created_by", Text),
    Index(None, "project_id", "created_at", "id"),
    Index(None, "project_id", "user_id"),
)

groups = Table(
    "groups",
    schema,
    Column("id", Text, primary_key=True),
    Column("project_id", Text, ForeignKey("projects.id"), nullable=False),
    Column("name", Text, nullable=False),
    Column("topics", JSON, nullable=False),
    Column("pipeline", JSON, nullable=False),
    Column("keep_messages_days", Integer),
    UniqueConstraint("project_id", "name"),
)

# "" stands for "no user" and, in the partitions of messages, "no group": nulls would never collide.
partitions = _numbered(
    "partitions",
    Column("project_id", Text, ForeignKey("projects.id"), nullable=False),
    # In code point order on both databases, so that the users with a prefix are one range of the index.
    Column("user_id", Text().with_variant(Text(collation="C"), "postgresql"), nullable=False),
    Column("group_id", Text, nullable=False),
    Column("counter", BigInteger, nullable=False),
    # Its tombstones up to this stamp have been pruned.
    Column("pruned_through", BigInteger, nullable=False, server_default="0"),
    UniqueConstraint("project_id", "user_id", "group_id"),
    Index(None, "group_id"),
)

tombstones = Table(
    "tombstones",
    schema,
    _part_of("partitions", "partition_row", primary_key=True),
    Column("stamp", BigInteger, primary_key=True),
    Column("removed_row", BigInteger, primary_key=True),
)

memories = _numbered(
    "memories",
    Column("id", Text, nullable=False, unique=True),
    _part_of("partitions", "partition_row"),
    Column("topic", Text, nullable=False),
    Column("properties", JSON, nullable=False),
    # A hash of topic and properties, since JSON cannot be indexed alike everywhere.
    Column("scope", Text, nullable=False),
    Column("key", Text),
    # A hash of the text, by which a repeat is found.
    Column("fingerprint", Text, nullable=False),
    # The event's time, or else the memory's creation: its place on a timeline.
    Column("happened_at", Moment, nullable=False),
    Column("uses", BigInteger, nullable=False),
    Column("used_at", Moment),
    # For a chunk of a document: its document, its place there, and the `name` and `section` by which it is cited.
    Column("document_row", BigInteger),
    Column("position", Integer),
    Column("citation", JSON(none_as_null=True)),
    # These six are described in memory_records.Status.
    Column("subject", Text),
    Column("is_change", Boolean, nullable=False, server_default=false()),
    Column("current_until", Moment),
    Column("revised_by", BigInteger),
    Column("superseded_at", Moment),
    Column("forgotten_at", Moment),
    *_times(),
    *_versioned(),
    *_searchable(),
    UniqueConstraint("partition_row", "scope", "key"),
    Index(None, "partition_row", "row"),
    Index(None, "partition_row", "stamp"),
    Index(None, "partition_row", "scope", "fingerprint"),
    Index(None, "partition_row", "happened_at", "row"),
    _partial_index("partition_row", "pinned", "row", where=column("pinned", Boolean) == true()),
    _partial_index("expires_at", where=column("expires_at").is_not(None)),
    _partial_index("document_row", where=column("document_row").is_not(None)),
    _partial_index("revised_by", where=column("revised_by").is_not(None)),
)

# A document's chunks are rows of `memories`, which have no sources of their own.
documents = _numbered(
    "documents",
    _part_of("partitions", "partition_row"),
    Column("topic", Text, nullable=False),
    Column("properties", JSON, nullable=False),
    Column("scope", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("chunks", Integer, nullable=False),
    # Whoever gave its present text.
    *_origin(),
    *_times(),
    Column("format", Text, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("metadata", JSON, nullable=False),
    Column("content", Text, nullable=False),
    UniqueConstraint("partition_row", "scope", "name"),
)

# The last version of a removed memory or document, under a hash of its address. Its successor continues from there.
retired_versions = Table(
    "retired_versions",
    schema,
    Column("id_hash", Text, primary_key=True),
    Column("version", Integer, nullable=False),
)

earlier_versions = _numbered(
    "earlier_versions",
    _part_of("memories", "memory_row"),
    Column("updated_at", Moment, nullable=False),
    *_versioned(),
    # For searches of the past. Only the last version of each replaced text has these.
    Column("terms", LargeBinary),
    Column("vectors", LargeBinary),
    UniqueConstraint("memory_row", "version"),
)

sources = _numbered(
    "sources",
    _part_of("memories", "memory_row"),
    Column("version", Integer, nullable=False),
    *_origin(),
    Column("run_id", Text),
    # What it gave: see sources.Contribution.
    Column("share", Text, nullable=False),
    # These three are described in sources.Origin.
    Column("speaker", Text),
    Column("said_at", Text),
    Column("position", BigInteger),
    Index(None, "memory_row", "version", "speaker_row"),
)

# Texts that are no longer current. Their partition is that of the memory's user.
retractions = _numbered(
    "retractions",
    _part_of("partitions", "partition_row"),
    *_origin(),
    Column("retracted_at", Moment, nullable=False),
    # True if the memory was deleted or has expired, and false if another text took its place.
    Column("is_deletion", Boolean, nullable=False, server_default=false()),
    Column("stamp", BigInteger, nullable=False),
    Column("terms", LargeBinary, nullable=False),
    Index(None, "partition_row", "stamp"),
)

# Who gave a memory's metadata and tags. These go by value, since any later version may carry them.
field_sources = _numbered(
    "field_sources",
    _part_of("memories", "memory_row", index=True),
    *_origin(),
    # A hash of each value that it gave.
    Column("digests", JSON, nullable=False),
)

# What a text was made from, where that is not the text itself. An erasure rebuilds it from those that remain.
ingredients = _numbered(
    "ingredients",
    _part_of("memories", "memory_row", index=True),
    Column("version", Integer, nullable=False),
    Column("recipe", Text),
    # The memory that the ingredient is, if it is one.
    Column("own_row", _Row, ForeignKey("memories.row", ondelete="CASCADE"), index=True),
    Column("draft", JSON, nullable=False),
)

conversations = _numbered(
    "conversations",
    _part_of("partitions", "partition_row"),
    Column("conversation_id", Text, nullable=False),
    Column("last_sequence", BigInteger, nullable=False),
    *_times(),
    Column("metadata", JSON, nullable=False),
    UniqueConstraint("partition_row", "conversation_id"),
    Index(None, "partition_row", "row"),
)

messages = _numbered(
    "messages",
    _part_of("partitions", "partition_row"),
    _part_of("conversations", "conversation_row"),
    Column("sequence", BigInteger, nullable=False),
    Column("id", Text, nullable=False),
    # The run that its append started.
    Column("run_id", Text),
    # The message as sent. Its time is in here too, so that it keeps its zone.
    Column("body", JSON, nullable=False),
    # The group and properties that it was appended under, if any.
    Column("scope", JSON(none_as_null=True)),
    # The start, end and kind of each secret in its text. An empty list says that its tool calls have none either.
    Column("spans", JSON(none_as_null=True)),
    # See conversations.Withheld.
    Column("withheld", Text),
    # For retention: the group in its scope, and its time or else that of its arrival, whichever is earlier.
    Column("group_name", Text),
    Column("said_at", Moment),
    *_searchable(),
    UniqueConstraint("conversation_row", "sequence"),
    UniqueConstraint("conversation_row", "id"),
    Index(None, "partition_row", "stamp"),
    _partial_index("partition_row", "group_name", "said_at", where=column("group_name").is_not(None)),
)

# See expired_messages.ExpiredMessage.
expired_messages = Table(
    "expired_messages",
    schema,
    _part_of("conversations", "conversation_row", primary_key=True),
    Column("sequence", BigInteger, primary_key=True),
    Column("id", Text, nullable=False),
    Column("said_at", Moment, nullable=False),
    Column("scope", JSON, nullable=False),
    Column("digest", Text),
    UniqueConstraint("conversation_row", "id"),
)

# Short keyed hashes of the secrets that a user has told, by which a repeat with no label is recognised.
secret_fingerprints = _numbered(
    "secret_fingerprints",
    *_origin(),
    Column("length", Integer, nullable=False),
    Column("digest", Text, nullable=False),
    Column("kind", Text, nullable=False),
)

_IS_ACTIVE = text(f"status = 'running' AND due_at < {microseconds(NEVER)}")

runs = _numbered(
    "runs",
    Column("id", Text, nullable=False, unique=True),
    _part_of("partitions", "partition_row"),
    Column("conversation_id", Text),
    Column("status", Text, nullable=False),
    # The end of a lease or of a back-off, or the time at which a gathering buffer fires.
    Column("due_at", Moment, nullable=False),
    Column("lease", Text),
    Column("failures", Integer, nullable=False),
    Column("input_type", Text, nullable=False),
    Column("starting_step", Integer, nullable=False),
    Column("buffer_step", Text),
    # How many drafts it has had to work with.
    Column("found", Integer, nullable=False),
    Column("prompt_tokens", BigInteger, nullable=False),
    Column("completion_tokens", BigInteger, nullable=False),
    *_times(),
    Column("error", Text),
    Column("properties", JSON, nullable=False),
    Column("operations", JSON, nullable=False),
    # The steps still to take, each with its input.
    Column("agenda", JSON, nullable=False),
    Column("input", JSON, nullable=False),
    # Raised when the input is rewritten, so that a worker can keep a large one parsed.
    Column("input_version", Integer, nullable=False, server_default="0"),
    # That of its partition, for the queue's indexes.
    Column("project_id", Text, nullable=False, server_default=""),
    # For a buffer, a hash of its step and properties.
    Column("buffer_key", Text),
    # Its group's id, while its next step has a model rewrite a shared topic. Such runs take turns.
    Column("exclusive_group", Text),
    # Whether its group's retention has removed its input and the text of its traces.
    Column("is_expired", Boolean, nullable=False, server_default=false()),
    _partial_index("partition_row", "created_at", where=column("is_expired", Boolean) == false()),
    Index(None, "status", "due_at"),
    Index(None, "partition_row", "status", "row"),
    Index(None, "partition_row", "conversation_id"),
    _partial_index("partition_row", where=_IS_ACTIVE, name="uq_runs_active_in_partition", unique=True),
    _partial_index(
        "partition_row", "buffer_key", where=text("status = 'gathering'"), name="uq_runs_buffer", unique=True
    ),
    _partial_index("exclusive_group", where=text("lease IS NOT NULL"), name="uq_runs_exclusive_group", unique=True),
    _partial_index("project_id", "due_at", "row", where=_IS_ACTIVE, name="ix_runs_active"),
    _partial_index("project_id", "row", where=text("status = 'running'"), name="ix_runs_queued"),
)

# Whose words a run holds, other than those of its own input or its feeders: a compression's, a rebuild's, and those of
# the messages that came before its input.
run_origins = _numbered(
    "run_origins",
    _part_of("runs", "run_row", index=True),
    *_origin(),
)

buffered = _numbered(
    "buffered",
    _part_of("runs", "run_row", index=True),
    Column("memory_row", _Row, ForeignKey("memories.row", ondelete="CASCADE"), index=True),
    Column("draft", JSON, nullable=False),
)

feeds = Table(
    "feeds",
    schema,
    _part_of("runs", "flush_row", primary_key=True),
    _part_of("runs", "feeder_row", primary_key=True, index=True),
)

traces = _numbered(
    "traces",
    _part_of("runs", "run_row", index=True),
    Column("facts", JSON, nullable=False),
    # All that may hold users' words. Null once redacted.
    Column("text", JSON(none_as_null=True)),
)

# The memories that each trace quotes.
quotations = Table(
    "quotations",
    schema,
    _part_of("traces", "trace_row", primary_key=True),
    _part_of("memories", "memory_row", primary_key=True, index=True),
)

# What the backfill has yet to read. Each entry names a memory, a message or a run.
backfills = _numbered(
    "backfills",
    _part_of("partitions", "partition_row"),
    # See backfills.Stage.
    Column("stage", Text, nullable=False),
    # Orders a partition's entries: the time at which a memory was said, or the row of a message or a run.
    Column("place", BigInteger, nullable=False),
    Column("memory_row", _Row, ForeignKey("memories.row", ondelete="CASCADE"), index=True),
    Column("message_row", _Row, ForeignKey("messages.row", ondelete="CASCADE"), index=True),
    Column("run_row", _Row, ForeignKey("runs.row", ondelete="CASCADE"), index=True),
    Index(None, "stage", "partition_row", "place", "row"),
)

# Keyed hashes and row numbers, never text, so these can outlive an erasure.
idempotency = Table(
    "idempotency",
    schema,
    Column("key_hash", Text, primary_key=True),
    Column("request_hash", Text, nullable=False),
    Column("outcome", JSON, nullable=False),
    Column("created_at", Moment, nullable=False),
)
