"""Scores every candidate, exactly. All statistics come from the candidates, so no other user sways them."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memorist.search.encoding import Query
from memorist.search.segment import Accept, Mask, Segment

Scores = NDArray[np.float64]
Pool = list[tuple[Segment, Mask]]

# BM25's usual constants: how soon repeats of a term stop counting, and how much length counts against a text.
K1 = 1.2
B = 0.75

# A handful of texts says little about how scores spread: of two, one is always a whole deviation ahead.
# So the spread is reckoned as if there were a few more, with a spread that is typical.
PRIOR_TEXTS = 5
TYPICAL_COSINE_SPREAD = 0.1
TYPICAL_BM25_SPREAD = 1.0


class Hit(NamedTuple):
    row: int
    score: float


class Chosen(NamedTuple):
    """The only rows that a search may return, in rising order, and how far each has faded, from 0 to 1."""

    rows: NDArray[np.int64]
    fading: Scores


def rank(
    segments: Sequence[Segment], accept: Accept, query: Query, now: datetime, limit: int, chosen: Chosen | None = None
) -> list[Hit]:
    """The best candidates first; among equals, the newest.

    A text that has faded wholly loses one deviation on each measure that it scores by: enough to yield to a
    match that is as good, and not to one that is clearly worse.
    """
    pool = [(segment, segment.candidates(accept, now.timestamp())) for segment in segments]
    if chosen:
        pool = [(segment, mask & np.isin(segment.rows, chosen.rows)) for segment, mask in pool]
    if not any(mask.any() for _, mask in pool):
        return []
    rows = np.concatenate([segment.rows[mask] for segment, mask in pool])
    fading = chosen.fading[chosen.rows.searchsorted(rows)] if chosen else np.zeros(len(rows))
    if query.vector is None:
        assert query.terms is not None
        keywords = _bm25(pool, query.terms)
        rows, scores = rows[keywords > 0], (keywords - fading * _spread(keywords, TYPICAL_BM25_SPREAD))[keywords > 0]
    else:
        cosines = np.concatenate([each.similarities(query.vector)[mask] for each, mask in pool], dtype=np.float64)
        if query.terms is None:
            scores = cosines - fading * _spread(cosines, TYPICAL_COSINE_SPREAD)
        else:
            scores = _fuse(cosines, _bm25(pool, query.terms), fading)
    # The last digits depend on the processor and on how the index is laid out.
    return _best(rows, scores.round(5), limit)


def _bm25(pool: Pool, terms: NDArray[np.uint64]) -> Scores:
    lengths = np.concatenate([segment.lengths[mask] for segment, mask in pool])
    damping = K1 * (1 - B + B * lengths / max(lengths.mean(), 1))
    starts = np.cumsum([0] + [int(mask.sum()) for _, mask in pool])
    places = [np.cumsum(mask) - 1 + start for (_, mask), start in zip(pool, starts, strict=False)]
    scores = np.zeros(len(lengths))
    for term in terms:
        found = []
        for (segment, mask), place in zip(pool, places, strict=True):
            holders = segment.holders(term)
            found.append(place[holders[mask[holders]]])
        texts, counts = np.unique(np.concatenate(found), return_counts=True)
        rarity = math.log(1 + (len(lengths) - len(texts) + 0.5) / (len(texts) + 0.5))
        scores[texts] += rarity * counts * (K1 + 1) / (counts + damping[texts])
    return scores


def _fuse(cosines: Scores, keywords: Scores, fading: Scores) -> Scores:
    """Add the two as z-scores, and squeeze the sum between 0 and 1."""
    total = _standardised(cosines, TYPICAL_COSINE_SPREAD) + _standardised(keywords, TYPICAL_BM25_SPREAD)
    total -= fading * (1 + (keywords > 0))
    squeezed: Scores = 0.5 + total / (2 * (np.abs(total) + 2))
    return squeezed


def _standardised(scores: Scores, typical_spread: float) -> Scores:
    return (scores - float(scores.mean())) / _spread(scores, typical_spread)


def _spread(scores: Scores, typical: float) -> float:
    return math.sqrt((len(scores) * scores.var() + PRIOR_TEXTS * typical**2) / (len(scores) + PRIOR_TEXTS))


def _best(rows: NDArray[np.int64], scores: Scores, limit: int) -> list[Hit]:
    if len(scores) > limit:
        contenders = scores >= np.partition(scores, -limit)[-limit]
        rows, scores = rows[contenders], scores[contenders]
    return [Hit(int(rows[at]), float(scores[at])) for at in np.lexsort((-rows, -scores))[:limit]]
