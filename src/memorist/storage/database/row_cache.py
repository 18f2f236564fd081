"""What a write has read already. Its locks keep these rows from changing, so it reads them only once."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memorist.storage.queries.groups import StoredGroup
    from memorist.storage.queries.idempotency import Record
    from memorist.storage.queries.partitions import Partition


@dataclass
class RowCache:
    settings: dict[str, str | None] = field(default_factory=dict)
    groups: "dict[tuple[str, str], StoredGroup]" = field(default_factory=dict)
    """By project id and name."""
    idempotency_records: "dict[str | None, Record | None]" = field(default_factory=dict)
    """By key hash. None for a key that has no record."""
    backlog_bounds: dict[str, int] = field(default_factory=dict)
    """By project id, a number that its queued runs do not exceed."""
    partitions: "dict[tuple[str, str], dict[str, Partition]]" = field(default_factory=dict)
    """By project id and owner, all of that owner's partitions, by group id."""
    owners: dict[int, str] = field(default_factory=dict)
    """By partition row."""
    counters: dict[int, int] = field(default_factory=dict)
    """By partition row, as they were before this write."""
