"""Scores every candidate, exactly, as a sum of named parts."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memorist.search.encoding import Query
from memorist.search.index.segment import Accept, Mask, Segment
from memorist.search.ranking.bm25 import bm25
from memorist.search.ranking.candidates import (
    TYPICAL_BM25_SPREAD,
    TYPICAL_COSINE_SPREAD,
    CandidateSet,
    Scores,
    spread,
    standardised,
)

Parts = dict[str, Scores]

_MICROSECONDS_A_DAY = 86_400 * 10**6


class Hit(NamedTuple):
    row: int
    score: float
    parts: dict[str, float]


def rank(segments: Sequence[Segment], accept: Accept, query: Query, now: datetime, limit: int) -> list[Hit]:
    """Rank the accepted texts by their own match alone."""
    pool = CandidateSet(segments, [segment.candidates(accept, now.timestamp()) for segment in segments])
    return matched(pool, query, limit) if pool.size else []


def matched(
    pool: CandidateSet,
    query: Query,
    limit: int,
    fading: Scores | None = None,
    among: Mask | None = None,
    by_date: Parts | None = None,
) -> list[Hit]:
    """Return the best matches first; among equals, the newest."""
    keywords = None if query.terms is None else bm25(pool.postings(query.terms), pool.lengths)
    if query.vector is None:
        assert keywords is not None
        parts = _alone("keywords", keywords, TYPICAL_BM25_SPREAD, fading) | (by_date or {})
        return best(pool, parts, limit, keywords > 0 if among is None else among)
    cosines = pool.cosines(query.vector)
    typical_spread = TYPICAL_COSINE_SPREAD * query.scale.slope
    if keywords is None:
        return best(pool, _alone("meaning", cosines + query.scale.shift, typical_spread, fading), limit, among)
    parts = {
        "meaning": standardised(cosines, typical_spread),
        "keywords": standardised(keywords, TYPICAL_BM25_SPREAD),
        **(by_date or {}),
        **({} if fading is None else {"fading": fading_penalty(fading, keywords > 0)}),
    }
    return best(pool, parts, limit, among, to_unit_interval)


def faded(age_microseconds: NDArray[np.int64], half_life_days: Scores | float) -> Scores:
    """Return how far texts of these ages have faded, from 0 to 1."""
    fading: Scores = 1 - np.exp2(-np.maximum(age_microseconds, 0) / _MICROSECONDS_A_DAY / half_life_days)
    return fading


def fading_penalty(fading: Scores, has_keyword: Mask) -> Scores:
    """Take from a wholly faded text one deviation for each measure that it scores by.

    That is enough to yield to a match that is as good, and not to one that is clearly worse.
    """
    return -fading * (1 + has_keyword)


def to_unit_interval(totals: Scores) -> Scores:
    """Map totals to between 0 and 1, keeping their order."""
    scores: Scores = 0.5 + totals / (2 * (np.abs(totals) + 2))
    return scores


def best(
    pool: CandidateSet,
    parts: Parts,
    limit: int,
    among: Mask | None = None,
    as_score: Callable[[Scores], Scores] = np.positive,
) -> list[Hit]:
    first, *others = parts.values()
    totals: Scores = sum(others, first)
    places = np.arange(pool.size) if among is None else np.flatnonzero(among)
    if not limit or not len(places):
        return []
    if len(places) > limit:
        running = totals if among is None else totals[places]
        # With room for those that the rounding will make equal.
        places = places[running >= np.partition(running, -limit)[-limit] - 0.01]
    # The last digits depend on the processor and on how the index is laid out.
    scores, rows = as_score(totals[places]).round(5), pool.rows[places]
    order = np.lexsort((-rows, -scores))[:limit]
    shown = zip(*(part[places[order]].round(4).tolist() for part in parts.values()), strict=True)
    return [
        Hit(row, score, dict(zip(parts, values, strict=True)))
        for row, score, values in zip(rows[order].tolist(), scores[order].tolist(), shown, strict=True)
    ]


def _alone(name: str, scores: Scores, typical_spread: float, fading: Scores | None) -> Parts:
    return {name: scores} | ({} if fading is None else {"fading": -fading * spread(scores, typical_spread)})
