"""Ranks the chunks of documents, and tells those that bear on a query. docs/concepts/recall.md gives the rules."""

from typing import NamedTuple

import numpy as np

from memorist.models.reads import MinSimilarity
from memorist.search.encoding import Query
from memorist.search.index.segment import Mask
from memorist.search.ranking.bm25 import bm25
from memorist.search.ranking.candidates import (
    TYPICAL_BM25_SPREAD,
    TYPICAL_COSINE_SPREAD,
    CandidateSet,
    Scores,
    standardised,
)
from memorist.search.ranking.relevance import Matches, keyword_shares, relevant
from memorist.search.ranking.weights import CHUNK_KEYWORDS
from memorist.text.mentions import Mentions

_FEW = 4
_SHARE_FOR_THE_FIRST_FEW, _SHARE_FOR_THE_REST = 0.4, 0.7
_SHARE_OF_BEST_KEYWORDS = 0.5
_CHANCE_COSINE = 0.2


class ChunkHit(NamedTuple):
    row: int
    score: float
    parts: dict[str, float]
    cosine: float
    """Calibrated, or 0 without an embedder."""
    is_relevant: bool


def rank_chunks(
    pool: CandidateSet, query: Query, mentions: Mentions, min_similarity: MinSimilarity, limit: int
) -> list[ChunkHit]:
    """Return the relevant chunks and then the others, each best first."""
    assert query.terms is not None
    # A document names people, where they themselves say "I".
    terms = query.terms if query.names is None else np.union1d(query.terms, query.names)
    vector = query.vector if query.vector_with_names is None else query.vector_with_names
    postings, cosines = pool.postings(terms), None if vector is None else query.scale.calibrated(pool.cosines(vector))
    keywords = bm25(postings, pool.lengths)
    parts = {} if cosines is None else {"meaning": standardised(cosines, TYPICAL_COSINE_SPREAD)}
    parts["keywords"] = CHUNK_KEYWORDS * standardised(keywords, TYPICAL_BM25_SPREAD)
    # The last digits depend on the processor and on how the index is laid out.
    scores = sum(parts.values(), np.zeros(pool.size)).round(4)
    found = Matches(cosines, keyword_shares(pool.size, postings, terms), np.zeros(pool.size))
    is_relevant = relevant(found, min_similarity, pool.size, None, query.scale).mask
    if min_similarity == "auto":
        is_relevant &= _is_near_the_best(cosines, keywords, scores, mentions)
    return [
        ChunkHit(
            int(pool.rows[place]),
            float(scores[place]),
            {name: round(float(part[place]), 4) for name, part in parts.items()},
            0 if cosines is None else float(cosines[place]),
            bool(is_relevant[place]),
        )
        for place in np.lexsort((pool.rows, -scores, ~is_relevant))[:limit].tolist()
    ]


def _is_near_the_best(cosines: Scores | None, keywords: Scores, scores: Scores, mentions: Mentions) -> Mask:
    """Mark the chunks that rival the best one. Much of a document is a little like any question on its subject."""
    if cosines is None:
        has_keywords: Mask = keywords >= _SHARE_OF_BEST_KEYWORDS * keywords.max()
        return has_keywords
    # "Where do I live?" is not about every chunk that has the word "live".
    is_by_chance = mentions.is_personal & (cosines < _CHANCE_COSINE)
    is_leading = scores >= np.sort(scores)[-_FEW:][0]
    needed = np.where(is_leading, _SHARE_FOR_THE_FIRST_FEW, _SHARE_FOR_THE_REST) * cosines.max()
    is_near: Mask = (cosines >= needed) | (scores == scores.max())
    return is_near & ~is_by_chance
