"""Chooses the memories and the messages that a recall may draw on."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from memorist.engine.memories.reads import selection_of
from memorist.engine.recall.asked import Asked
from memorist.engine.services import Caller, Services
from memorist.models import limits
from memorist.models.filters import NO_FILTER
from memorist.models.groups import is_summary
from memorist.models.recall import RecallRequest
from memorist.models.scopes import CONVERSATION_ID
from memorist.models.times import microseconds
from memorist.models.traits import log_thread_of
from memorist.search.encoding import Query
from memorist.search.index.segment import Accept, Mask, Segment
from memorist.search.memories import Candidates, find_candidates
from memorist.search.ranking.candidates import CandidateSet
from memorist.storage.database.base import Transaction
from memorist.storage.queries import conversations, partitions, selection, sources
from memorist.storage.queries.memories import StoredMemory
from memorist.storage.queries.searchable import MessageLabel
from memorist.storage.queries.selection import Selection


class Sources(NamedTuple):
    asked: Asked
    pinned: list[StoredMemory]
    memories: Candidates
    segments: list[Segment]
    """Those of the memories, and then those of the log."""
    masks: list[Mask]
    """They leave out the chunks of documents."""
    chunks: CandidateSet


def find_sources(tx: Transaction, query: Query, services: Services, caller: Caller, request: RecallRequest) -> Sources:
    chosen = selection_of(tx, services, caller, request, request.as_of, has_chunks=True)
    memories = find_candidates(tx, services.indexes, chosen, query, decays=request.half_life_days is not None)
    memories, chunks = _apart(memories)
    may_have_pinned = request.as_of or any(True in each.distinct("pinned") for each in memories.segments)
    pinned = find_pinned(tx, chosen) if may_have_pinned else []
    log = _log(tx, services, caller, request, query)
    asked = Asked.of(request, chosen.now, services.masking)
    own_turns = asked.own_turns(log)
    # A message has no topic, tags or metadata of a memory's kind, so it cannot be shown to pass such a filter.
    if not request.past_conversations or request.topics or chosen.where != NO_FILTER:
        return Sources(asked, pinned, memories, memories.segments, _without_turns(*memories[:2], own_turns), chunks)
    quotable = _quotable(tx, services, caller, request, chosen, log)
    segments = [*memories.segments, *log]
    masks = _without_turns(segments, [*memories.masks, *quotable], own_turns)
    return Sources(asked, pinned, memories, segments, masks, chunks)


def _apart(found: Candidates) -> tuple[Candidates, CandidateSet]:
    """Separate the chunks of documents from the other memories."""
    if not any(each.trait("is_chunk").any() for each in found.segments):
        return found, CandidateSet([], [])
    pairs = [(mask, each.trait("is_chunk") > 0) for each, mask in zip(found.segments, found.masks, strict=True)]
    others = found._replace(masks=[mask & ~is_chunk for mask, is_chunk in pairs])
    return others, CandidateSet(found.segments, [mask & is_chunk for mask, is_chunk in pairs])


def _without_turns(segments: list[Segment], masks: list[Mask], turns: list[int]) -> list[Mask]:
    if not turns:
        return masks
    return [mask & ~np.isin(each.trait("turn"), turns) for each, mask in zip(segments, masks, strict=True)]


def find_pinned(tx: Transaction, chosen: Selection) -> list[StoredMemory]:
    """Return the pinned memories of a selection, the most important first."""
    if chosen.where.pinned is False:
        return []
    found = selection.page(tx, replace(chosen, where=chosen.where.model_copy(update={"pinned": True})), limits.BATCH)
    return sorted(found, key=lambda memory: (-memory.body.importance, memory.row))


def _log(tx: Transaction, services: Services, caller: Caller, request: RecallRequest, query: Query) -> list[Segment]:
    partition = partitions.find(tx, caller.project_id, partitions.MESSAGES, services.user(caller, request.user_id))
    return services.indexes.segments(tx, "messages", partition, query) if partition else []


def _quotable(
    tx: Transaction, services: Services, caller: Caller, request: RecallRequest, chosen: Selection, log: list[Segment]
) -> list[Mask]:
    user_id, named = services.user(caller, request.user_id), request.all_properties.get(CONVERSATION_ID)
    current = None if named is None else conversations.find(tx, caller.project_id, user_id, named)
    is_in_scope, masks = _scope_test(chosen, log), []
    # Conversations that have no user may be anyone's, and a topic that is kept per conversation keeps them apart.
    apart = [scope.topic for scope in chosen.scopes if CONVERSATION_ID in scope.properties]
    is_confined = user_id is None or len(apart) == len(chosen.scopes) or not all(map(is_summary, apart))
    # A message that was given to `add` and logged by another call has no scope of its own.
    has_unscoped = any(None in segment.distinct("scope") for segment in log)
    elsewhere = sources.conversations_of_other_groups(tx, chosen.scopes[0].group, user_id) if has_unscoped else set()
    foreign = list(map(log_thread_of, elsewhere))
    for segment in log:
        mask = (segment.candidates(is_in_scope, 0) if is_in_scope else segment.alive) & (
            segment.trait("is_quotable") > 0
        )
        is_current = segment.trait("thread") == log_thread_of(named or "")
        if foreign:
            mask = mask & ~(np.isin(segment.trait("thread"), foreign) & (segment.trait("was_read") == 0))
        if current:
            mask = mask & ~(is_current & (segment.trait("position") > current.last_sequence - request.recent_turns))
        if request.as_of:
            mask = mask & (segment.trait("moment") <= microseconds(request.as_of))
        masks.append(mask & is_current if is_confined else mask)
    return masks


def _scope_test(chosen: Selection, log: list[Segment]) -> Accept | None:
    """Return a test for the messages in a selection's scope, or None if all are.

    A message is in the scope that it was remembered under, or else in that of the rest of its conversation.
    A conversation of which nothing was remembered is in every group, but under no properties.
    """
    group = chosen.scopes[0].group.name
    wanted = {item for scope in chosen.scopes for item in scope.properties.items() if item[0] != CONVERSATION_ID}
    scopes = {scope for segment in log for scope in segment.distinct("scope") if scope}
    fitting = {scope for scope in scopes if scope.group == group and scope.properties >= wanted}
    if fitting == scopes and not wanted:
        return None
    labels: list[Any] = [label for segment in log for label in segment.labels if getattr(label, "scope", None)]
    inside = {label.conversation_row for label in labels if label.scope in fitting}
    outside = {label.conversation_row for label in labels if label.scope not in fitting}

    def is_in_scope(label: MessageLabel) -> bool:
        if label.scope:
            return label.scope in fitting
        return label.conversation_row not in outside and (label.conversation_row in inside or not wanted)

    return is_in_scope
