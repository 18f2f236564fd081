from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel
from starlette.types import Receive, Scope, Send

from memorist.engine.dakera import consolidation, reads, sessions, writes
from memorist.models.dakera import memories as memory
from memorist.models.dakera import sessions as session
from memorist.models.dakera.fields import AgentId
from memorist.models.fields import Id
from memorist.models.problems import Cause, Problem
from memorist.models.version import VERSION
from memorist.server import probes
from memorist.server.dakera import PREFIX
from memorist.server.routes.common import NonIdempotentWrite, Read

router = APIRouter(redirect_slashes=False, generate_unique_id_function=lambda route: route.name)


class Health(BaseModel):
    status: Literal["healthy"] = "healthy"
    service: str = "memorist"
    version: str = VERSION


@router.post("/v1/memory/store")
async def store_memory(request: memory.StoreRequest, call: NonIdempotentWrite) -> memory.Stored:
    """Write one memory verbatim. It is visible at once, and the same content twice is two memories."""
    return await call(writes.store, request)


@router.post("/v1/memories/store/batch")
async def store_memories_batch(request: memory.BatchStoreRequest, call: NonIdempotentWrite) -> memory.BatchStored:
    """Write up to 1,000 memories, all or none."""
    return await call(writes.store_batch, request)


@router.post("/v1/memory/recall")
async def recall(request: memory.RecallRequest, call: Read) -> memory.Hits:
    """Find the best matches, and raise their access counts."""
    return await call(reads.recall, request)


@router.post("/v1/memory/search")
async def search_memories(request: memory.SearchRequest, call: Read) -> memory.Hits:
    """Find the best matches, and change nothing."""
    return await call(reads.search, request)


@router.get("/v1/memory/get/{memory_id:path}")
async def get_memory(memory_id: Id, call: Read, agent_id: AgentId | None = None) -> memory.Memory:
    """Read one memory. Without `agent_id`, it is looked for among all agents'."""
    return await call(reads.get, agent_id, memory_id)


@router.put("/v1/memory/update/{memory_id:path}")
async def update_memory(
    memory_id: Id, agent_id: AgentId, request: memory.UpdateRequest, call: NonIdempotentWrite
) -> memory.Memory:
    """Change the fields that you give."""
    return await call(writes.update, agent_id, memory_id, request)


@router.post("/v1/memory/forget")
async def forget(request: memory.ForgetRequest, call: NonIdempotentWrite) -> memory.Forgotten:
    """Delete memories by id or by their fields. An unknown id counts for none."""
    return await call(writes.forget, request)


@router.post("/v1/memory/importance")
async def update_importance(request: memory.ImportanceRequest, call: NonIdempotentWrite) -> memory.Updated:
    """Set the importance of one memory or of several, all or none."""
    return await call(writes.set_importance, request)


@router.get("/v1/agents/{agent_id:path}/memories")
async def agent_memories(
    agent_id: AgentId, listing: Annotated[memory.MemoryListing, Query()], call: Read
) -> list[memory.Memory]:
    """List up to 1,000 of an agent's memories, last stored first."""
    return await call(reads.list_page, agent_id, listing)


@router.post("/v1/memories/recall/batch")
async def batch_recall(request: memory.BatchRecallRequest, call: Read) -> memory.BatchRecalled:
    """List up to 1,000 memories that match a filter."""
    return await call(reads.recall_batch, request)


@router.delete("/v1/memories/forget/batch")
async def batch_forget(request: memory.BatchForgetRequest, call: NonIdempotentWrite) -> memory.Forgotten:
    """Delete the memories that match a filter. An empty filter is refused."""
    return await call(writes.forget_batch, request)


@router.post("/v1/memory/consolidate")
async def consolidate(request: memory.ConsolidateRequest, call: NonIdempotentWrite) -> memory.Consolidated:
    """Join memories into one that has each of their texts on a line, and delete them."""
    return await call(consolidation.consolidate, request)


@router.post("/v1/sessions/start")
async def start_session(request: session.StartRequest, call: NonIdempotentWrite) -> session.Started:
    """Start a session. Memories join it by naming its id."""
    return await call(sessions.start, request)


@router.post("/v1/sessions/{session_id:path}/end")
async def end_session(
    session_id: Id, call: NonIdempotentWrite, request: session.EndRequest | None = None
) -> session.Ended:
    """End a session. This can be repeated, and changes no memory."""
    return await call(sessions.end, session_id, request or session.EndRequest())


@router.post("/v1/sessions/{session_id:path}/touch")
async def touch_session(session_id: Id, call: NonIdempotentWrite) -> session.Touched:
    """Keep a session from going idle. One that has ended stays so."""
    return await call(sessions.touch, session_id)


@router.get("/v1/sessions")
async def list_sessions(listing: Annotated[session.SessionListing, Query()], call: Read) -> session.Sessions:
    """List the sessions of one agent or of all."""
    return await call(sessions.list_page, listing)


@router.get("/v1/sessions/{session_id:path}/memories")
async def session_memories(
    session_id: Id, listing: Annotated[memory.MemoryListing, Query()], call: Read
) -> session.SessionMemories:
    """List the memories that were stored in a session."""
    return await call(sessions.memories_of, session_id, listing)


@router.get("/v1/sessions/{session_id:path}")
async def get_session(session_id: Id, call: Read) -> session.Session:
    """Read one session."""
    return await call(sessions.get, session_id)


@router.get("/health")
@router.get("/health/live", name="health_live")
async def health() -> Health:
    """See whether the server is up. This needs no key."""
    return Health()


@router.get("/health/ready")
async def health_ready(request: Request) -> Health:
    """See whether the server can reach its database. This needs no key."""
    await probes.check_ready(request)
    return Health()


async def _not_offered(scope: Scope, receive: Receive, send: Send) -> None:
    call = f"{scope['method']} {scope['path'].removeprefix(PREFIX)[:200]}"
    raise Problem(Cause.NOT_OFFERED, f"Memorist does not offer {call}, only Dakera's calls for memories and sessions")


router.default = _not_offered
