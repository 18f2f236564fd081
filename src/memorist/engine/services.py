"""What every use case works with."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from queue import Full, Queue
from threading import Lock

from memorist.models.groups import Topic
from memorist.models.problems import Cause, Problem
from memorist.pipeline.context import Dependencies
from memorist.providers.language_model import CONTEXT_TOKENS
from memorist.storage.database.locks import KeyedSemaphore
from memorist.text.secrets import Masking


@dataclass(frozen=True)
class Options:
    fold_user_ids: bool | None = None
    """None takes what the database has recorded."""
    cache_bytes: int = 256 * 1024 * 1024
    compact_on_erase: bool = True
    max_backlog: int = 100_000
    keep_runs: timedelta | None = None
    masking: Masking = "memories"
    context_tokens: int = CONTEXT_TOKENS


@dataclass(frozen=True)
class Caller:
    project_id: str
    idempotency_key: str | None = None
    user_id: str | None = None
    """The one user that its key is bound to, if it is."""
    is_read_only: bool = False
    key_id: str | None = None
    """The id of its API key, if it has one."""
    manages_keys: bool = False
    expires_at: datetime | None = None

    def require_project_key(self, act: str) -> None:
        """Refuse an act that a key which is bound to one user may not do. `Services.user` keeps it to that user."""
        if self.user_id is not None:
            raise Problem(Cause.OUT_OF_BOUNDS, f"A key that is bound to a user cannot {act}")

    def check_writable(self, topics: Iterable[Topic]) -> None:
        for topic in topics:
            if not topic.scoping.user_scoped:
                self.require_project_key(f"write where the whole project reads, as in topic {topic.topic_name!r}")


@dataclass(frozen=True)
class Services(Dependencies):
    folds_user_ids: bool
    max_backlog: int
    compacts_on_erase: bool
    wakeups: Queue[None] = field(default_factory=lambda: Queue(maxsize=8))
    """Gets an item when a run may have been queued, so that whoever drives the worker need not poll fast."""
    writes_in_flight: KeyedSemaphore = field(default_factory=KeyedSemaphore)
    scrubbed_from: dict[str, int] = field(default_factory=dict)
    """For each reminder to scrub, the monotonic time at which its last finished scrub began."""
    scrub_lock: Lock = field(default_factory=Lock)

    def fold(self, user_id: str | None) -> str | None:
        """Return a user id as it is stored."""
        return user_id.lower() if user_id and self.folds_user_ids else user_id

    def user(self, caller: Caller, named: str | None) -> str | None:
        """Return the user that a request means. Every use case gets its user here, so a bound key reaches no other."""
        own, user_id = self.fold(caller.user_id), self.fold(named)
        if None not in (own, user_id) and own != user_id:
            raise Problem(Cause.OUT_OF_BOUNDS, "This key is bound to another user")
        return own or user_id

    def wake_worker(self) -> None:
        with suppress(Full):
            self.wakeups.put_nowait(None)
