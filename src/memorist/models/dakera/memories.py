"""An agent's memories."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from memorist.models import limits
from memorist.models.base import Reply, omitted
from memorist.models.dakera.fields import LISTED, AgentId, Lenient, Listing, MemoryType, Moment, OwnMetadata, Seconds
from memorist.models.fields import Content, Id, Importance, Query, Tags, refusal
from memorist.models.fields import Seconds as Lifetime
from memorist.models.problems import Cause

_Ids = Annotated[list[Id], Field(max_length=limits.BATCH)]
_Count = Annotated[int, Field(strict=True, ge=0)]


class Memory(Reply):
    id: str
    agent_id: str
    content: str
    memory_type: str
    importance: float
    tags: list[str]
    metadata: dict[str, Any] | None
    session_id: str | None
    created_at: int
    """In Unix seconds, as are the other times."""
    last_accessed_at: int
    access_count: int
    """How often `recall` has returned it."""
    event_time: int | None = omitted()
    expires_at: int | None = omitted()
    content_len: int | None = omitted()
    """The whole text's length, in a preview."""
    content_truncated: bool | None = omitted()


class NewMemory(Lenient):
    content: Content
    memory_type: MemoryType = "episodic"
    importance: Importance | None = None
    metadata: OwnMetadata | None = None
    tags: Tags | None = None
    session_id: Id | None = None
    ttl_seconds: Lifetime | None = None
    expires_at: Moment | None = None
    """It overrides `ttl_seconds`."""
    event_time: Moment | None = None
    id: Annotated[Id, Field(pattern="^[^/]+$")] | None = None
    """Your id for it. A memory that has this id is replaced."""
    created_at: Moment | None = None
    """Memorist's addition, for a copy from Dakera: when it was first stored there."""


class StoreRequest(NewMemory):
    agent_id: AgentId


class Stored(Reply):
    memory: Memory
    embedding_time_ms: int
    session_state: Literal["active", "ended"] | None = omitted()
    warnings: list[str]


class BatchStoreRequest(Lenient):
    agent_id: AgentId
    memories: Annotated[list[NewMemory], Field(min_length=1, max_length=limits.BATCH)]


class BatchStored(Reply):
    stored: list[Memory]
    stored_count: int
    total_embedding_time_ms: int
    ended_sessions: list[str]
    warnings: list[str]


class SearchRequest(Lenient):
    agent_id: AgentId
    query: Query | None = None
    """Without it, the newest come first."""
    top_k: Annotated[int, Field(strict=True, ge=1, le=LISTED)] = 10
    memory_type: MemoryType | None = None
    min_importance: Importance | None = None
    tags: Tags | None = None
    """It has any of these."""
    session_id: Id | None = None
    since: Moment | None = None
    until: Moment | None = None
    routing: Literal["auto", "vector", "bm25", "hybrid"] = "auto"


class RecallRequest(SearchRequest):
    query: Query
    top_k: Annotated[int, Field(strict=True, ge=1, le=LISTED)] = 5


class Hit(Reply):
    memory: Memory
    score: float


class Hits(Reply):
    memories: list[Hit]
    total_count: int
    warnings: list[str]


class UpdateRequest(Lenient):
    content: Content | None = None
    metadata: OwnMetadata | None = None
    """Replaces the whole object."""
    memory_type: MemoryType | None = None
    importance: Importance | None = None
    tags: Tags | None = None
    """Replaces the whole list."""


class ImportanceRequest(Lenient):
    agent_id: AgentId
    memory_id: Id | None = None
    memory_ids: _Ids | None = None
    importance: Importance

    @model_validator(mode="after")
    def _names_a_memory(self) -> Self:
        if self.memory_id is None and self.memory_ids is None:
            raise refusal(Cause.EMPTY_CONTENT, "Give memory_id or memory_ids")
        return self


class Updated(Reply):
    updated_count: int


class _Selector(Lenient):
    @model_validator(mode="after")
    def _has_only_known_fields(self) -> Self:
        if unknown := next(iter(self.model_extra or ()), None):
            raise refusal(Cause.INVALID_FILTER, f"{unknown[:64]!r} is unknown, and ignoring it would select too much")
        if getattr(self, "tags", None) == []:
            raise refusal(Cause.INVALID_FILTER, "tags is empty; give some, or leave it out")
        return self


class ForgetRequest(_Selector):
    """All that you give must hold, and you must give something."""

    agent_id: AgentId
    memory_ids: _Ids | None = None
    memory_type: MemoryType | None = None
    session_id: Id | None = None
    tags: Tags | None = None
    """It has any of these."""
    below_importance: Importance | None = None


class BatchFilter(_Selector):
    tags: Tags | None = None
    """It has all of these."""
    min_importance: Importance | None = None
    max_importance: Importance | None = None
    created_after: Seconds | None = None
    created_before: Seconds | None = None
    memory_type: MemoryType | None = None
    session_id: Id | None = None


class BatchForgetRequest(Lenient):
    agent_id: AgentId
    filter: BatchFilter


class Forgotten(Reply):
    deleted_count: int


class BatchRecallRequest(Lenient):
    agent_id: AgentId
    filter: BatchFilter = Field(default_factory=BatchFilter)
    limit: _Count = 100


class BatchRecalled(Reply):
    memories: list[Memory]
    """Newest first."""
    total: int
    """All of the agent's."""
    filtered: int
    """Those that match."""
    truncated: bool
    warnings: list[str]


class MemoryListing(Listing):
    memory_type: MemoryType | None = None
    content_preview_chars: Annotated[int, Field(ge=0)] | None = None


class ConsolidateRequest(Lenient):
    agent_id: AgentId
    memory_ids: Annotated[list[Id], Field(max_length=limits.RESULTS)] | None = None
    """Default: up to five that are most alike."""
    threshold: Importance = 0.85
    """The least cosine between memories that it picks itself."""
    target_type: MemoryType = "semantic"


class Consolidated(Reply):
    consolidated_memory: Memory | None
    """Null if no memories were alike enough."""
    source_memory_ids: list[str]
    memories_removed: int
