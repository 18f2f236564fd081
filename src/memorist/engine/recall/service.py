"""The recall use case: from a request to the text for a prompt, and the items that it was made from."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np

from memorist.engine import presenting
from memorist.engine.recall import text
from memorist.engine.recall.candidates import Sources, find_sources
from memorist.engine.recall.chunks import NO_CHUNKS, FoundChunks, find_chunks
from memorist.engine.recall.explaining import Explainer
from memorist.engine.recall.filler import is_small_talk
from memorist.engine.recall.items import Item, MemoryText, Passage
from memorist.engine.recall.packing import Packed, Packer
from memorist.engine.recall.passages import Splitter
from memorist.engine.recall.ranking import Ranking
from memorist.engine.searching import Parsed, searching, speakers_in
from memorist.engine.services import Caller, Services
from memorist.models import limits, tokens
from memorist.models.memories import Memory
from memorist.models.recall import Excerpt, Recall, RecallRequest
from memorist.models.times import microseconds
from memorist.search.ranking.candidates import CandidateSet
from memorist.search.retracted import Retractions
from memorist.storage.database.base import Transaction
from memorist.text import secrets
from memorist.text.highlighting import Highlighter
from memorist.text.terms import query_terms

_TOKENS_FOR_AN_ITEM = {"estimate": 30, "bytes": 50}
_CHARACTERS_IN_A_TOKEN = {"estimate": 2, "bytes": 1}
_LONGEST_WHOLE_MEMORY = 1000
_FEWEST_ITEMS = 12
_CHARACTERS_READ_FOR_AN_ITEM = 150


class Gathered(NamedTuple):
    tx: Transaction
    sources: Sources
    packer: Packer
    present: Callable[[Packed], tuple[list[Memory], list[Excerpt]]]
    explainer: Callable[[Packed], Explainer]


class _Found(NamedTuple):
    passages: list[Passage]
    ranking: Ranking | None = None
    splitter: Splitter | None = None
    chunks: FoundChunks = NO_CHUNKS


class Recalls:
    def __init__(self, services: Services) -> None:
        self._services = services

    def recall(self, caller: Caller, request: RecallRequest) -> Recall:
        with self.gathering(caller, request) as gathered:
            count = gathered.packer.count
            packed = gathered.packer.pack(request.max_tokens - count(text.PREAMBLE))
            memories, excerpts = gathered.present(packed)
            explanation = gathered.explainer(packed).explanation() if request.explain else None
        whole = "\n".join([text.PREAMBLE, *packed.lines]) if packed.lines else ""
        return Recall(text=whole, tokens=count(whole), memories=memories, excerpts=excerpts, explanation=explanation)

    @contextmanager
    def gathering(self, caller: Caller, request: RecallRequest) -> Iterator[Gathered]:
        """Find the passages that a request may use, and keep the transaction open for presenting them."""
        services = self._services
        find = partial(find_sources, services=services, caller=caller, request=request)
        search = searching(services, request.query, request.asked_at, find, min_similarity=request.min_similarity)
        with search as (tx, sources, parsed):
            pinned = self._pinned(sources)
            passages, ranking, splitter, chunks = self._passages(tx, caller, request, sources, parsed)
            count, labels_users = tokens.COUNTS[request.counting], len(speakers_in(sources, "user")) > 1
            packer = Packer(pinned, passages, chunks.relevant, count, request.limit, labels_users)
            present = partial(self._present, tx, caller, request, sources)
            yield Gathered(tx, sources, packer, present, partial(Explainer, tx, ranking, splitter, chunks, packer))

    def _pinned(self, sources: Sources) -> list[Passage]:
        """Return each pinned memory as one whole passage. One that is too large still competes in parts."""
        if not sources.pinned:
            return []
        pool = CandidateSet(*sources.memories[:2])
        places = np.flatnonzero(np.isin(pool.rows, [memory.row for memory in sources.pinned])) if pool.size else None
        items = {} if places is None else {each.order[-1]: each for each in Item.from_index(pool, places)}
        passages = []
        for memory in sources.pinned:
            # The index lacks a text that has no keyword and no vector.
            item = items.get(memory.row) or Item(memory.dated_at.date(), (microseconds(memory.dated_at), 0, memory.row))
            item.is_pinned, item.memories = True, [MemoryText(memory.row, memory.body.content)]
            shown = memory.body.content if item.is_verbatim else self._mask(memory.body.content, "")
            passages.append(Passage(item, shown, 0, 0, item.memories[0]))
        return passages

    def _present(
        self, tx: Transaction, caller: Caller, request: RecallRequest, sources: Sources, packed: Packed
    ) -> tuple[list[Memory], list[Excerpt]]:
        by_item = text.grouped(sorted(packed.passages, key=_best_first))
        used = {each.memory.row: item for item in by_item for each in by_item[item] if each.memory}
        stored = {each.row: each for each in sources.pinned}
        stored |= sources.memories.read(tx, [row for row in used if row not in stored])
        group = sources.memories.selection.scopes[0].group
        speakers = presenting.speakers_for(caller, self._services.user(caller, request.user_id))
        memories = presenting.as_memories(tx, group, [stored[row] for row in used], speakers)
        for memory, item in zip(memories, used.values(), strict=True):
            memory.content = memory.content if item.is_verbatim else self._mask(memory.content, "")
        quoted = {item: each for item, each in by_item.items() if not all(passage.memory for passage in each)}
        return memories, [_excerpt(item, passages) for item, passages in quoted.items()]

    def _passages(
        self, tx: Transaction, caller: Caller, request: RecallRequest, sources: Sources, parsed: Parsed
    ) -> _Found:
        if request.min_similarity == "auto" and is_small_talk(request.query):
            return _Found([])
        services, ranking = self._services, Ranking(sources, parsed, request)
        now, user_id = sources.memories.selection.now, services.user(caller, request.user_id)
        wanted = min(_FEWEST_ITEMS + request.max_tokens // _TOKENS_FOR_AN_ITEM[request.counting], limits.RECALLED)
        longest = min(request.max_tokens * _CHARACTERS_IN_A_TOKEN[request.counting] // 2, _LONGEST_WHOLE_MEMORY)
        items = ranking.best(tx, Retractions(tx, services.indexes, caller.project_id, user_id, now), wanted, longest)
        chunks = find_chunks(tx, sources.chunks, *parsed, request, wanted)
        if not any(item.is_relevant or request.explain for item in items):
            return _Found([], ranking, None, chunks)
        highlighter = Highlighter(ranking.turns.rarities(query_terms(parsed.mentions.without_speakers)))
        splitter = Splitter(highlighter, parsed.query, self._mask, longest)
        return _Found(splitter.split(items, wanted * _CHARACTERS_READ_FOR_AN_ITEM), ranking, splitter, chunks)

    def _mask(self, said: str, asked: str) -> str:
        return said if self._services.masking == "off" else secrets.mask(said, asked=asked)


def _best_first(passage: Passage) -> tuple[bool, bool, float]:
    """Order pinned memories, then chunks, then the rest. A chunk's score can be compared only with other chunks'."""
    return not passage.item.is_pinned, passage.item.source is None, -passage.score


def _excerpt(item: Item, passages: list[Passage]) -> Excerpt:
    assert item.message is not None
    body, quote = item.message.body, text.quote([each for each in passages if each.whole])
    return Excerpt(
        conversation_id=item.message.conversation_id,
        message_id=item.message.id,
        sequence=item.message.sequence,
        role=body["role"],
        name=body.get("name"),
        created_at=body["created_at"],
        text=quote.text,
        is_cut=quote.is_cut,
    )
