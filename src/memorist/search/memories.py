"""Ranks the memories of a selection: by the cached index, narrowed by its filter."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memorist.models.filters import NO_FILTER
from memorist.models.reads import MinSimilarity
from memorist.search.encoding import Query
from memorist.search.filtering import FilterResult, from_index
from memorist.search.index.cache import IndexCache
from memorist.search.index.segment import Mask, Segment
from memorist.search.ranking.candidates import CandidateSet, Scores
from memorist.search.ranking.relevance import Matches, keyword_shares, relevant
from memorist.search.ranking.scoring import Hit, best, fading_penalty, matched, to_unit_interval
from memorist.search.ranking.turns import Turns, dated
from memorist.search.ranking.weights import WEIGHTS, weighted
from memorist.storage.database.base import Transaction
from memorist.storage.queries import memories, versions
from memorist.storage.queries.memory_records import Content, StoredMemory
from memorist.storage.queries.searchable import MemoryLabel
from memorist.storage.queries.selection import Match, Selection, matches
from memorist.text.mentions import Mentions


class SearchableMemories(NamedTuple):
    """The memories that a search may return."""

    segments: list[Segment]
    masks: list[Mask]
    selection: Selection
    selected: FilterResult | None = None
    """The memories that passed the filter, if there is one or they decay."""
    matches: Mapping[int, Match] = MappingProxyType({})
    """What the database said of each row, if it had to be asked."""

    def fading(self, rows: NDArray[np.int64], half_life_days: float | None) -> Scores | None:
        """Return how far each of these memories has faded, from 0 to 1; or None if none has."""
        if half_life_days is None or self.selected is None:
            return None
        now = self.selection.as_of or self.selection.now
        fading = self.selected.fading(rows, now, half_life_days)
        return fading if fading.any() else None

    def without_superseded(self) -> "SearchableMemories":
        pairs = zip(self.segments, self.masks, strict=True)
        return self._replace(masks=[_without(segment, mask, "superseded_at") for segment, mask in pairs])

    def read(self, tx: Transaction, rows: list[int]) -> dict[int, StoredMemory]:
        """Read the memories of these rows. The index may be ahead of the transaction, so some may be missing."""
        stored = memories.by_rows(tx, rows)
        if not self.selection.as_of:
            return stored
        return {row: versions.numbered(tx, stored[row], self.matches[row].version) or stored[row] for row in stored}

    def contents(self, tx: Transaction, rows: list[int]) -> dict[int, Content]:
        if self.selection.as_of:
            return {row: Content.of(memory) for row, memory in self.read(tx, rows).items()}
        return memories.contents(tx, rows)


def searchable_memories(
    tx: Transaction,
    indexes: IndexCache,
    selection: Selection,
    query: Query,
    *,
    decays: bool = False,
) -> SearchableMemories:
    scopes, now = selection.scopes, selection.now.timestamp()
    # At most two: the user's own, and the project's.
    found = filter(None, [scope.partition(tx) for scope in {scope.user_id: scope for scope in scopes}.values()])
    segments = [segment for partition in found for segment in indexes.segments(tx, "memories", partition, query)]
    wanted = [(scope.topic.topic_name, frozenset(scope.properties.items())) for scope in scopes]

    def is_in_scope(label: MemoryLabel) -> bool:
        if label.archived or (label.is_chunk and not selection.has_chunks):
            return False
        return any(label.topic == name and label.properties >= values for name, values in wanted)

    is_unfiltered = selection.where == NO_FILTER and selection.as_of is None
    selected = from_index(tx, indexes, selection) if decays or not is_unfiltered else None
    if is_unfiltered and (selected or not decays):
        masks = [_offered(segment, segment.candidates(is_in_scope, now), selection) for segment in segments]
        return SearchableMemories(segments, masks, selection, selected)
    by_row: dict[int, Match] = {}
    if selected is None:
        by_row = {match.row: match for match in matches(tx, selection)}
        segments, selected = _with_earlier_texts(tx, segments, by_row), FilterResult.of_matches(list(by_row.values()))
    masks = [_offered(segment, segment.alive & np.isin(segment.rows, selected.rows), selection) for segment in segments]
    return SearchableMemories(segments, masks, selection, selected, by_row)


def _without(segment: Segment, mask: Mask, trait: str) -> Mask:
    return mask & (segment.trait(trait) == 0) if segment.has(trait) else mask


def _offered(segment: Segment, mask: Mask, selection: Selection) -> Mask:
    """Leave out noise if it is not wanted. The backfill marks it by having it lapse at the moment that it was said."""
    if selection.has_noise or not segment.has("current_until"):
        return mask
    until = segment.trait("current_until")
    offered: Mask = mask & ((until == 0) | (until != segment.trait("moment")))
    return offered


def search_memories(
    tx: Transaction,
    searchable: SearchableMemories,
    query: Query,
    limit: int,
    *,
    mentions: Mentions | None = None,
    half_life_days: float | None = None,
    min_similarity: MinSimilarity | None = None,
) -> list[tuple[StoredMemory, Hit]]:
    """Return the best memories first, with their scores. Without `mentions`, each ranks by its own text alone."""
    if not (pool := CandidateSet(searchable.segments, searchable.masks)).size:
        return []
    fading = searchable.fading(pool.rows, half_life_days) if half_life_days else None
    fading = fading if fading is None else fading * (1 - pool.trait("is_chunk"))
    among = _relevant(pool, query, mentions, min_similarity) if min_similarity else None
    if mentions and pool.has_turns:
        hits = _rank_in_context(Turns(pool, query, mentions), fading, among, limit)
    else:
        by_date = dated(pool, mentions) if mentions and mentions.periods else {}
        by_date = {name: WEIGHTS["memories"][name] * signal for name, signal in by_date.items()}
        hits = matched(pool, query, limit, fading, among, by_date)
    stored = searchable.read(tx, [hit.row for hit in hits])
    return [(stored[hit.row], hit) for hit in hits if hit.row in stored]


def _rank_in_context(turns: Turns, fading: Scores | None, among: Mask | None, limit: int) -> list[Hit]:
    own = turns.own_match()
    of_turn = turns.context() | turns.kind() | turns.named
    signals = own | {name: signal[turns.of_candidate] for name, signal in of_turn.items()}
    # So that one long message does not take every place.
    match = own["meaning"] + own["keywords"]
    signals["runner_up"] = np.where(match < turns.best(match)[turns.of_candidate], turns.prior_share, 0)
    parts = weighted(signals, "memories")
    has_keyword = np.zeros(turns.pool.size, bool)
    for places, _ in turns.postings:
        has_keyword[places] = True
    if fading is not None:
        parts["fading"] = fading_penalty(fading, has_keyword)
    if turns.cosines is None and among is None:
        among = has_keyword | (signals["month"] > 0) & turns.mentions.asks_for_period
    return best(turns.pool, parts, limit, among, to_unit_interval)


def _relevant(pool: CandidateSet, query: Query, mentions: Mentions | None, min_similarity: MinSimilarity) -> Mask:
    terms = query.terms if query.terms is not None else np.empty(0, np.uint64)
    found = Matches(
        None if query.vector is None else query.scale.calibrated(pool.cosines(query.vector)),
        keyword_shares(pool.size, pool.postings(terms), terms),
        np.maximum(*dated(pool, mentions).values()) if mentions else np.zeros(pool.size),
    )
    return relevant(found, min_similarity, pool.size, mentions, query.scale).mask


def _with_earlier_texts(tx: Transaction, segments: list[Segment], matched: dict[int, Match]) -> list[Segment]:
    wanted = {row: match.earlier_text for row, match in matched.items() if match.earlier_text}
    if not (earlier := versions.index_entries(tx, wanted)):
        return segments
    rows = [entry.row for entry in earlier]
    return [*(segment.without(rows) for segment in segments), Segment.build(earlier)]
