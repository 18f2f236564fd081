"""An agent's sessions."""

from typing import Annotated, Any, Literal

from pydantic import Field

from memorist.models.base import Reply, omitted
from memorist.models.dakera.fields import AgentId, Lenient, Listing, OwnMetadata
from memorist.models.dakera.memories import Memory
from memorist.models.fields import Query


class Session(Reply):
    id: str
    agent_id: str
    started_at: int
    memory_count: int
    metadata: dict[str, Any] | None
    ended_at: int | None
    summary: str | None
    last_activity_at: int
    ended_reason: Literal["client", "idle"] | None = omitted()
    idle_timeout_secs: int


class StartRequest(Lenient):
    agent_id: AgentId
    metadata: OwnMetadata | None = None
    idle_timeout_secs: Annotated[int, Field(strict=True, ge=0, le=30 * 86400)] = 4 * 3600
    """It ends after this long without a write or a touch. 0 means never."""


class Started(Reply):
    session: Session


class EndRequest(Lenient):
    summary: Query | None = None


class Ended(Reply):
    session: Session | None
    """Null for an unknown id, which Dakera does not count as an error."""
    memory_count: int
    warnings: list[str]


class Touched(Started):
    session_state: Literal["active", "ended"]
    idle_deadline_at: int | None = omitted()


class SessionListing(Listing):
    agent_id: AgentId | None = None
    active_only: bool = False


class Sessions(Reply):
    sessions: list[Session]
    """Newest first."""
    total: int


class SessionMemories(Started):
    memories: list[Memory]
    """Newest first."""
    total: int
