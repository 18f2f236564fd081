"""Ranks the memories of a selection: by the cached index, narrowed by the database where a search asks for more."""

import math
from collections.abc import Collection
from datetime import datetime, timedelta

import numpy as np

from memorist.models.filters import NO_FILTER
from memorist.search.cache import IndexCache
from memorist.search.encoding import Query
from memorist.search.ranking import Chosen, Hit, rank
from memorist.search.segment import Segment
from memorist.storage import memories, versions
from memorist.storage.database import Transaction
from memorist.storage.memories import StoredMemory
from memorist.storage.searchable import Entry, MemoryLabel
from memorist.storage.selection import Match, Selection, matches


def recall(
    tx: Transaction,
    indexes: IndexCache,
    selection: Selection,
    query: Query,
    limit: int,
    half_life_days: float | None = None,
    *,
    except_rows: Collection[int] = (),
) -> list[tuple[StoredMemory, Hit]]:
    """The best memories first, with their scores."""
    scopes = selection.scopes
    # At most two: the user's own, and the project's.
    found = {scope.partition(tx) for scope in {scope.user_id: scope for scope in scopes}.values()}
    segments = [segment for each in found if each for segment in indexes.segments(tx, "memories", each, query)]
    segments = [segment.without(list(except_rows)) for segment in segments] if except_rows else segments
    wanted = [(scope.topic.topic_name, frozenset(scope.properties.items())) for scope in scopes]

    def is_in_scope(label: MemoryLabel) -> bool:
        return not label.archived and any(label.topic == name and label.properties >= values for name, values in wanted)

    matched: dict[int, Match] = {}
    if selection.where == NO_FILTER and selection.as_of is None and half_life_days is None:
        hits = rank(segments, is_in_scope, query, selection.now, limit)
    else:
        matched = {match.row: match for match in sorted(matches(tx, selection))}
        fading = [_fading(match, selection.as_of or selection.now, half_life_days) for match in matched.values()]
        chosen = Chosen(np.array(list(matched), np.int64), np.array(fading))
        hits = rank(_with_earlier_texts(tx, segments, matched), lambda _: True, query, selection.now, limit, chosen)
    stored = memories.by_rows(tx, [hit.row for hit in hits])
    # The index may be a moment ahead of this transaction, and know rows that it cannot see.
    best = [(stored[hit.row], hit) for hit in hits if hit.row in stored]
    if selection.as_of:
        best = [(versions.numbered(tx, each, matched[each.row].version) or each, hit) for each, hit in best]
    return best


def _fading(match: Match, now: datetime, half_life_days: float | None) -> float:
    """Each use starts the fading anew, and slows it."""
    if half_life_days is None or match.pinned:
        return 0
    days = max((now - match.fresh_at) / timedelta(days=1), 0)
    return 1 - math.pow(0.5, days / (half_life_days * math.sqrt(1 + match.uses)))


def _with_earlier_texts(tx: Transaction, segments: list[Segment], matched: dict[int, Match]) -> list[Segment]:
    wanted = {row: match.earlier_text for row, match in matched.items() if match.earlier_text}
    earlier = [Entry(row, None, None, *encoded) for row, encoded in sorted(versions.encoded_texts(tx, wanted).items())]
    if not earlier:
        return segments
    rows = [entry.row for entry in earlier]
    return [*(segment.without(rows) for segment in segments), Segment.build(earlier)]
