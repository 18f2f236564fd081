"""The relevance floor: tells the candidates that bear on a query from those that are merely the nearest.

Ranking scores are relative, so the floor goes by the cosine. Its numbers are on the built-in embedder's scale, which
the cosines of any other are calibrated to. docs/concepts/recall.md gives the rules.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memorist.models.reads import MinSimilarity
from memorist.search.calibration import Scale
from memorist.search.encoding import TERM, hashed
from memorist.search.index.segment import Mask
from memorist.search.ranking.bm25 import rarity
from memorist.search.ranking.candidates import Postings, Scores
from memorist.text.mentions import Mentions


class _Limits(NamedTuple):
    bar: float
    """The cosine that the nearest of a few candidates must reach for anything to be relevant."""
    rise: float
    """What the bar rises by for each tenfold of candidates, since among more of them one is nearer by chance."""
    highest_floor: float
    """The others need a share of the nearest one's cosine, but never more than this."""
    keyword_share: float
    """A candidate with more than this share of the query's keywords is relevant whatever its cosine."""


# "Suggest a main course" is hardly nearer than this to "I'm vegetarian", and missing that is worse than a spare line.
_ADVICE = _Limits(0.04, 0.08, 0.12, 0.5)
_PERSONAL = _Limits(0.1, 0.05, 0.15, 0.5)
_GENERAL = _Limits(0.23, 0.075, 0.22, 0.7)
NO_FLOOR = -1
_FEW, _MANY = 15, 100
_HIGHEST_BAR = 0.38
_SHARE_OF_NEAREST = 0.4
_CLEAR_MATCH = 0.3
_IN_PERIOD = 0.5
_SMALL_NUMBERS = frozenset(np.frombuffer(hashed([*map(str, range(100))]), TERM).tolist())


class Matches(NamedTuple):
    """How each candidate matches the query."""

    cosines: Scores | None
    """Calibrated, as are all the cosines here."""
    keyword_shares: Scores
    dated: Scores
    """How well its date fits a period that the query names, from 0 to 1."""
    is_assistants: Mask | bool = False
    nearby_cosines: Scores | float = 0
    """The best cosine among its neighbours in its conversation."""
    describes_self: Mask | bool = True


class Relevant(NamedTuple):
    mask: Mask
    floor: float = NO_FLOOR
    """The cosine below which a sentence of a relevant message is beside the point."""
    threshold: float | None = None
    """The cosine that made a candidate relevant, if cosines decided."""


def relevant(
    found: Matches, min_similarity: MinSimilarity, texts: int, mentions: Mentions | None, scale: Scale
) -> Relevant:
    """Say of each candidate whether it is relevant.

    `texts` is how many were searched. A number as `min_similarity` is a cosine on the embedder's own `scale`.
    """
    cosines, shares = found.cosines, found.keyword_shares
    is_users = np.ones(len(shares), bool) & ~np.asarray(found.is_assistants)
    if not min_similarity:
        return Relevant(np.ones(len(shares), bool))
    if min_similarity != "auto" and cosines is not None:
        least = scale.calibrated(min_similarity)
        return Relevant(cosines >= least, least, least)
    if mentions and mentions.asks_for_everything:
        return Relevant(is_users)
    is_asked_for = (found.dated > _IN_PERIOD) & bool(mentions and mentions.asks_for_period)
    if cosines is None:
        return Relevant((shares > 0) | is_asked_for)
    limits = _limits_for(mentions)
    has_keywords, nearest = shares > limits.keyword_share, float(cosines.max(initial=0))
    if mentions and mentions.asks_for_period:
        # What was said at other times must match very well.
        return Relevant(is_asked_for | has_keywords | (cosines >= _HIGHEST_BAR), threshold=_HIGHEST_BAR)
    bar = min(limits.bar + limits.rise * math.log10(max(texts / _FEW, 1)), _HIGHEST_BAR)
    if nearest < bar and not has_keywords.any():
        return Relevant(has_keywords, threshold=bar)
    floor = min(max(limits.bar, _SHARE_OF_NEAREST * nearest), limits.highest_floor)
    is_near = (cosines >= floor) | (np.asarray(found.nearby_cosines) >= _CLEAR_MATCH)
    if limits is _ADVICE and texts >= _MANY:
        # Among many messages, a faint match is worth a line only if it is a fact about the user.
        is_near &= found.describes_self | (cosines >= _GENERAL.bar)
    if not (mentions and mentions.asks_the_assistant):
        # An assistant says much that is near to anything, and it implies nothing about the user.
        is_near &= is_users | (cosines >= _CLEAR_MATCH)
    return Relevant(is_near | has_keywords, floor if texts < _MANY else NO_FLOOR, floor)


def keyword_shares(texts: int, postings: list[Postings], terms: NDArray[np.uint64]) -> Scores:
    """Return the share of a query's terms that each of the `texts` has, with the rare ones counting more."""
    held, total = np.zeros(texts), (len(terms) - len(postings)) * rarity(1, texts)
    # "What is 2+2?" is not about every text with a 2 in it.
    if _SMALL_NUMBERS.issuperset(terms.tolist()):
        return held
    for places, _ in postings:
        held[places] += (weight := rarity(len(places), texts))
        total += weight
    return held / total


def _limits_for(mentions: Mentions | None) -> _Limits:
    if mentions and mentions.asks_for_advice:
        return _ADVICE
    return _PERSONAL if mentions and mentions.is_personal else _GENERAL
