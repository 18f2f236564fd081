"""Joins memories into one, word for word, and deletes them."""

from pydantic import ValidationError

from memorist.engine.dakera.repository import AgentRepository, id_of, writing
from memorist.engine.dakera.shapes import TYPE, as_memory, own_part
from memorist.engine.dakera.writes import required
from memorist.engine.memories.direct_writes import texts_of
from memorist.engine.services import Caller, Services
from memorist.models.dakera.memories import Consolidated, ConsolidateRequest
from memorist.models.filters import Filter
from memorist.models.memories import PutItem
from memorist.models.problems import Cause, Problem
from memorist.search.ranking.similarity import most_alike
from memorist.storage.queries import field_sources, memories, searchable, selection, sources
from memorist.storage.queries.memory_records import StoredMemory

_COMPARED = 1000
_PICKED = 5


def consolidate(caller: Caller, services: Services, request: ConsolidateRequest) -> Consolidated:
    with services.database.read() as tx:
        parts = _parts(AgentRepository(tx, services, caller, "Memories"), request)
    if not parts:
        return Consolidated(consolidated_memory=None, source_memory_ids=[], memories_removed=0)
    item = _joined(parts, request.target_type)
    [text] = texts_of(services, [item.content])
    rows = [part.row for part in parts]
    with writing(services, caller, "Memories", request.agent_id) as repository:
        tx = repository.tx
        if {memory.row_version for memory in memories.by_rows(tx, rows).values()} != {
            part.row_version for part in parts
        }:
            raise Problem(Cause.VERSION_CONFLICT, "One of the memories has just changed. Nothing was joined")
        [joined] = repository.write(request.agent_id, [(item, text)])
        # It repeats their words, so it must go if one of their sessions is erased.
        origins = [source.origin for linked in sources.of_memories(tx, rows).values() for source in linked]
        sources.unlink_all(tx, joined.row)
        sources.link(tx, [(joined, origins, "part")])
        field_sources.link(tx, [(joined, origins, None)])
        memories.remove(tx, rows)
    ids = list(map(id_of, parts))
    return Consolidated(consolidated_memory=as_memory(joined), source_memory_ids=ids, memories_removed=len(ids))


def _parts(repository: AgentRepository, request: ConsolidateRequest) -> list[StoredMemory]:
    if request.memory_ids is not None:
        if len(ids := dict.fromkeys(request.memory_ids)) < 2:
            raise Problem(Cause.EMPTY_CONTENT, "Name at least two memories to join")
        return [required(repository, request.agent_id, memory_id) for memory_id in ids]
    if repository.services.encoder.embedder is None:
        raise Problem(Cause.NO_EMBEDDER, "Without an embedder, name the memories to join in memory_ids")
    newest = {
        memory.row: memory
        for memory in selection.page(repository.tx, repository.selection(request.agent_id, Filter()), _COMPARED)
    }
    vectors = searchable.vectors_of(repository.tx, list(newest))
    alike = most_alike(vectors, request.threshold, _PICKED, repository.services.encoder.calibration)
    return [newest[row] for row in sorted(alike)]


def _joined(parts: list[StoredMemory], memory_type: str) -> PutItem:
    bodies = [part.body for part in parts]
    expiries = [body.expires_at for body in bodies if body.expires_at]
    try:
        return PutItem(
            content="\n".join(dict.fromkeys(body.content for body in bodies)),
            importance=max(body.importance for body in bodies),
            tags=list(dict.fromkeys(tag for body in bodies for tag in body.tags)),
            metadata={name: value for body in bodies for name, value in own_part(body.metadata).items()}
            | {TYPE: memory_type},
            expires_at=max(expiries) if len(expiries) == len(bodies) else None,
        )
    except ValidationError as error:
        fault = error.errors()[0]
        raise Problem(Cause.TOO_LARGE, f"Joined, their {fault['loc'][0]} is too large: {fault['msg']}") from None
