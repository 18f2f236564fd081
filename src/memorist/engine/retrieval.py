"""Searches and lists memories."""

from memorist.engine import cursors, presenting, scoping
from memorist.engine.services import Caller, Services
from memorist.models.memories import (
    ListRequest,
    MemoryList,
    MemoryPage,
    ReadRequest,
    RetrievalConfig,
    SearchRequest,
)
from memorist.search.ranking import rank
from memorist.storage import memories
from memorist.storage.database import Transaction
from memorist.storage.memories import Scope
from memorist.storage.searchable import MemoryLabel

SEARCH_RESULTS = 10


class Retrieval:
    def __init__(self, services: Services) -> None:
        self._services = services

    def search(self, caller: Caller, request: SearchRequest) -> MemoryList:
        services = self._services
        config = request.retrieval_config or RetrievalConfig(retrieval_type="hybrid")
        limit = config.limit or SEARCH_RESULTS
        if config.retrieval_type == "fetch":
            page = self._page(caller, request, limit, cursor=None)
            return MemoryList(memories=page.memories, total=page.total)
        query = services.encoder.query(request.query, config.retrieval_type)
        with services.database.read() as tx:
            scopes = self._scopes(tx, caller, request)
            wanted = [(scope.topic.topic_name, frozenset(scope.properties.items())) for scope in scopes]

            def accept(label: MemoryLabel) -> bool:
                return any(label.topic == topic and label.properties >= values for topic, values in wanted)

            # At most two: the user's own, and the project's.
            found = {scope.partition(tx) for scope in {scope.user_id: scope for scope in scopes}.values()}
            segments = [
                segment
                for partition in found
                if partition
                for segment in services.indexes.segments(tx, "memories", partition)
            ]
            scores = dict(rank(segments, accept, query, services.clock(), limit))
            stored = memories.by_rows(tx, list(scores))
            # The index may be a moment ahead of this transaction, and know rows that it cannot see.
            best = [stored[row] for row in scores if row in stored]
            results = presenting.as_memories(tx, scopes[0].group, best, services.user(request.user_id))
        for result, memory in zip(results, best, strict=True):
            result.score = scores[memory.row]
        return MemoryList(memories=results, total=len(results))

    def list_page(self, caller: Caller, request: ListRequest) -> MemoryPage:
        return self._page(caller, request, request.limit or cursors.PAGE_SIZE, request.cursor)

    def _page(self, caller: Caller, request: ReadRequest, limit: int, cursor: str | None) -> MemoryPage:
        with self._services.database.read() as tx:
            scopes = self._scopes(tx, caller, request)
            found = memories.newest(tx, scopes, self._services.clock(), limit + 1, cursors.row_before(cursor, "m"))
            page = presenting.as_memories(tx, scopes[0].group, found[:limit], self._services.user(request.user_id))
        return MemoryPage(memories=page, total=len(page), next_cursor=cursors.next_cursor(found, limit, "m"))

    def _scopes(self, tx: Transaction, caller: Caller, request: ReadRequest) -> list[Scope]:
        group = scoping.find_group(tx, caller.project_id, request.group)
        return scoping.for_reading(group, request.topics, self._services.user(request.user_id), request.all_properties)
