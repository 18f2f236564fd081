"""Searches and lists an agent's memories."""

from memorist.engine.dakera.repository import AgentRepository, writing
from memorist.engine.dakera.shapes import as_memory, batch_where, page_of, where
from memorist.engine.dakera.writes import required
from memorist.engine.services import Caller, Services
from memorist.models.dakera.fields import LISTED, warnings_for
from memorist.models.dakera.memories import (
    BatchRecalled,
    BatchRecallRequest,
    Hit,
    Hits,
    Memory,
    MemoryListing,
    RecallRequest,
    SearchRequest,
)
from memorist.models.filters import Filter
from memorist.search import filtering
from memorist.search.memories import search_memories, searchable_memories
from memorist.storage.queries import memories, selection
from memorist.storage.queries.memory_records import StoredMemory


def get(caller: Caller, services: Services, agent_id: str | None, memory_id: str) -> Memory:
    with services.database.read() as tx:
        return as_memory(required(AgentRepository(tx, services, caller, "Memories"), agent_id, memory_id))


def search(caller: Caller, services: Services, request: SearchRequest) -> Hits:
    return _as_hits(_search(caller, services, request), request)


def recall(caller: Caller, services: Services, request: RecallRequest) -> Hits:
    """Search, and count a use of each memory that is found."""
    found = _search(caller, services, request)
    if found and not caller.is_read_only:
        with writing(services, caller, "Memories", request.agent_id) as repository:
            living = memories.by_rows(repository.tx, [memory.row for memory, _ in found])
            memories.reinforce(repository.tx, [(memory, repository.now) for memory in living.values()])
    return _as_hits(found, request)


def list_page(caller: Caller, services: Services, agent_id: str, listing: MemoryListing) -> list[Memory]:
    with services.database.read() as tx:
        return page_of(AgentRepository(tx, services, caller, "Memories"), agent_id, where(listing.memory_type), listing)


def recall_batch(caller: Caller, services: Services, request: BatchRecallRequest) -> BatchRecalled:
    with services.database.read() as tx:
        repository = AgentRepository(tx, services, caller, "Memories")
        chosen = repository.selection(request.agent_id, batch_where(request.filter))
        found = filtering.page(tx, services.indexes, chosen, min(request.limit, LISTED))
        filtered = filtering.count(tx, services.indexes, chosen)
        return BatchRecalled(
            memories=list(map(as_memory, found)),
            total=selection.count(tx, repository.selection(request.agent_id, Filter())),
            filtered=filtered,
            truncated=filtered > len(found),
            warnings=warnings_for(request),
        )


def _search(caller: Caller, services: Services, request: SearchRequest) -> list[tuple[StoredMemory, float]]:
    retrieval = "hybrid" if request.routing == "auto" else request.routing
    query = request.query and services.encoder.query(request.query, retrieval)
    wanted = where(
        request.memory_type,
        request.session_id,
        any_tags=request.tags,
        importance={"gte": request.min_importance},
        event_time={"gte": request.since, "lte": request.until},
    )
    with services.database.read() as tx:
        chosen = AgentRepository(tx, services, caller, "Memories").selection(request.agent_id, wanted)
        if query:
            candidates = searchable_memories(tx, services.indexes, chosen, query)
            return [(memory, hit.score) for memory, hit in search_memories(tx, candidates, query, request.top_k)]
        return [(memory, 0.0) for memory in filtering.page(tx, services.indexes, chosen, request.top_k)]


def _as_hits(found: list[tuple[StoredMemory, float]], request: SearchRequest) -> Hits:
    hits = [Hit(memory=as_memory(memory), score=score) for memory, score in found]
    return Hits(memories=hits, total_count=len(hits), warnings=warnings_for(request))
