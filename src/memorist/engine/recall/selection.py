"""Selects the memories, messages and chunks of documents that a recall may draw on."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from itertools import product
from typing import NamedTuple

import numpy as np

from memorist.engine.quoting import Quoter
from memorist.engine.recall.items import Item, MemoryText, Standing
from memorist.engine.services import Caller, Services
from memorist.models import limits
from memorist.models.filters import NO_FILTER
from memorist.models.recall import RecallRequest
from memorist.models.times import microseconds
from memorist.search.encoding import Query
from memorist.search.index.segment import Mask, Segment
from memorist.search.memories import SearchableMemories, searchable_memories
from memorist.search.ranking.candidates import CandidateSet, Places, Scores
from memorist.search.ranking.scoring import faded
from memorist.storage.database.base import Transaction
from memorist.storage.queries import conversations, partitions, selection
from memorist.storage.queries.memory_records import StoredMemory
from memorist.storage.queries.selection import Selection
from memorist.text.replies import answer_in
from memorist.text.traits import checksum, log_thread_of

_JUST_NOW_MICROSECONDS = 3600 * 10**6


class CurrentMessage(NamedTuple):
    """The message being answered, which the application may have saved before it asks for a recall."""

    texts: set[str]
    """The query, as it was given and as it would be stored."""
    moments: set[int]

    @classmethod
    def of(cls, request: RecallRequest, now: datetime, mask: Callable[[str], str]) -> "CurrentMessage":
        return cls({request.text, mask(request.text)}, {microseconds(now), microseconds(request.asked_at or now)})

    def own_turns(self, log: list[Segment]) -> list[int]:
        """Find the messages with the query's words that were said just now, or that nothing has followed yet."""
        found: list[tuple[int, ...]] = []
        for segment, number in product(log, set(map(checksum, self.texts))):
            if not (is_same := (segment.trait("checksum") == number) & segment.alive).any():
                continue
            names = ("turn", "thread", "position", "moment")
            found += zip(*(segment.trait(name)[is_same].tolist() for name in names), strict=True)
        if not found:
            return []
        addresses = [thread + position + 1 for _, thread, position, _ in found]
        logged = np.concatenate([(part.trait("thread") + part.trait("position"))[part.alive] for part in log])
        return [
            turn
            for (turn, _, _, moment), is_followed in zip(found, np.isin(addresses, logged), strict=True)
            if self._is_just_now(moment) or not is_followed
        ]

    def without_own_memories(self, item: Item) -> list[MemoryText]:
        """Return an item's memories, but for those that `add` made of the query, which no log can tell."""
        if item.is_verbatim or item.message:
            return item.memories
        is_recent, asked = self._is_just_now(item.order[0]), [text.casefold().strip() for text in self.texts]

        def is_own(memory: MemoryText) -> bool:
            said = answer_in(memory.content, memory.in_reply_to)
            return any(said.casefold() in text for text in asked) if is_recent else memory.content.casefold() in asked

        return [memory for memory in item.memories if not is_own(memory)]

    def _is_just_now(self, moment: int) -> bool:
        return any(abs(moment - now) < _JUST_NOW_MICROSECONDS for now in self.moments)


class RecallScope(NamedTuple):
    quoter: Quoter
    current: CurrentMessage
    memories: SearchableMemories
    segments: list[Segment]
    """Those of the memories, and then those of the log."""
    masks: list[Mask]
    """They leave out the chunks of documents."""
    chunks: CandidateSet
    now: int
    """The time of the query in microseconds, by which passing states and appointments have lapsed or not."""
    memory_pool: CandidateSet

    def standings(self, pool: CandidateSet, places: Places) -> list[Standing]:
        as_of = self.quoter.selection.as_of
        return list(Standing.from_index(pool, places, self.now, microseconds(as_of) if as_of else None))

    def is_current(self, pool: CandidateSet) -> Mask:
        """Mark the candidates that are neither superseded nor lapsed."""
        as_of, since, until = self.quoter.selection.as_of, pool.trait("superseded_at"), pool.trait("current_until")
        holds = (since == 0) | (since > microseconds(as_of) if as_of else False)
        is_current: Mask = holds & ((until == 0) | (until > self.now))
        return is_current

    def fading(self, pool: CandidateSet, half_life_days: float | None) -> Scores | None:
        """Return how far each candidate has faded: a message by its age, and a memory by its use too."""
        if not half_life_days:
            return None
        chosen, is_memory = self.quoter.selection, pool.trait("is_message") == 0
        fading = faded(microseconds(chosen.as_of or chosen.now) - pool.trait("moment"), half_life_days)
        of_memories = self.memories.fading(pool.rows[is_memory], half_life_days)
        fading[is_memory] = 0 if of_memories is None else of_memories
        return fading


def select(services: Services, caller: Caller, request: RecallRequest, tx: Transaction, query: Query) -> RecallScope:
    quoter = Quoter(tx, services, caller, request, request.as_of)
    partitions.preload(tx, caller.project_id, quoter.user_id)
    chosen, log = quoter.selection, quoter.read_log(query)
    memories = searchable_memories(tx, services.indexes, chosen, query, decays=request.half_life_days is not None)
    memories, chunks = _without_chunks(memories)
    segments, masks = memories.segments, memories.masks
    # A message has no topic, tags or metadata of a memory's kind, so it cannot be shown to pass such a filter.
    if request.past_conversations and not request.topics and chosen.where == NO_FILTER:
        named = quoter.conversation_id if request.recent_turns else None
        current = conversations.find(tx, caller.project_id, quoter.user_id, named) if named else None
        segments, masks = [*segments, *log], list(masks)
        for segment, mask in zip(log, quoter.message_masks(), strict=True):
            if current:
                is_recent = segment.trait("position") > current.last_sequence - request.recent_turns
                mask = mask & ~(is_recent & (segment.trait("thread") == log_thread_of(current.conversation_id)))
            masks.append(mask)
    message = CurrentMessage.of(request, chosen.now, services.mask)
    if own_turns := message.own_turns(log):
        masks = [
            mask & ~np.isin(segment.trait("turn"), own_turns) for segment, mask in zip(segments, masks, strict=True)
        ]
    now = microseconds(request.asked_at or request.as_of or chosen.now)
    pool = CandidateSet(memories.segments, masks[: len(memories.segments)])
    return RecallScope(quoter, message, memories, segments, masks, chunks, now, pool)


def find_pinned(scope: RecallScope, chosen: Selection) -> list[StoredMemory]:
    """Return the pinned memories of a selection, the most important first."""
    has_any = chosen.as_of or any(True in segment.distinct("pinned") for segment in scope.memories.segments)
    if not has_any or chosen.where.pinned is False:
        return []
    pinned = replace(chosen, where=chosen.where.model_copy(update={"pinned": True}))
    found = selection.page(scope.quoter.tx, pinned, limits.BATCH)
    return sorted(found, key=lambda memory: (-memory.body.importance, memory.row))


def _without_chunks(found: SearchableMemories) -> tuple[SearchableMemories, CandidateSet]:
    """Separate the chunks of documents from the other memories."""
    if not any(segment.has("is_chunk") for segment in found.segments):
        return found, CandidateSet([], [])
    pairs = [(mask, segment.trait("is_chunk") > 0) for segment, mask in zip(found.segments, found.masks, strict=True)]
    others = found._replace(masks=[mask & ~is_chunk for mask, is_chunk in pairs])
    return others, CandidateSet(found.segments, [mask & is_chunk for mask, is_chunk in pairs])
