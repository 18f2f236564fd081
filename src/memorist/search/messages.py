"""Ranks messages: by their own match, by that of those around them, by their kind, and by what the query names.

docs/concepts/ranking.md explains each part, and `benchmarks/recall.py --fit` finds the weights.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memorist.models.traits import Traits
from memorist.search.encoding import Query
from memorist.search.mentions import Mentions, NamedDate
from memorist.search.pool import TYPICAL_BM25_SPREAD, Places, Pool, Postings, Scores, bm25, standardised
from memorist.search.ranking import Hit, Parts, best, fused, squeezed
from memorist.search.segment import Accept, Segment

SIGNALS = {
    "meaning": (0.38, "How near it is to the query in meaning"),
    "keywords": (0.17, "Its BM25 score"),
    "nearby_meaning": (0.07, "The sum of its neighbours' meaning, if short"),
    "nearby_keywords": (0.38, "The BM25 score of it and its neighbours as one text"),
    "question_before": (0.23, "The match of the neighbour before it, where that asks something, if short"),
    "conversation": (0.47, "The best meaning in its conversation"),
    "length": (0.97, "The logarithm of its words, up to 60, against 30"),
    "first_person": (1.29, "The share of words such as I and my"),
    "tells_a_time": (0.58, "1 if it has a word such as yesterday"),
    "opening": (0.94, "1 if it opens its conversation"),
    "not_the_user": (-2.12, "1 if its role is not `user`"),
    "speaker": (2.43, "1 if the query names its speaker"),
    "month": (3.3, "1 if the query names its month"),
    "day": (2.8, "1 on a day that the query names, fading over the next weeks"),
}
"""Each part's weight and meaning. The docs' table is generated from this."""
WEIGHTS = {name: weight for name, (weight, _) in SIGNALS.items()}

_REACH = (-2, -1, 1, 2)
_SHORT_WORDS = 30
_LONG_WORDS = 60
_DAYS_OF_TELLING = 7
# The best match stands out less among few messages, where the kind of a message would otherwise outweigh it.
_MESSAGES_FOR_FULL_PRIOR = 400


def rank_messages(
    segments: Sequence[Segment], accept: Accept, query: Query, mentions: Mentions, now: datetime, limit: int
) -> list[Hit]:
    assert query.terms is not None
    if not (pool := Pool(segments, [segment.candidates(accept, now.timestamp()) for segment in segments])).size:
        return []
    messages, postings = _Messages(pool), pool.postings(query.terms)
    keywords = bm25(postings, pool.lengths)
    if query.vector is None:
        # Keywords must then stand for meaning too.
        match = dict.fromkeys(("meaning", "keywords"), standardised(keywords, TYPICAL_BM25_SPREAD))
    else:
        match = fused(pool.cosines(query.vector), keywords)
    signals = match | messages.context(match, postings) | messages.kind() | messages.named(mentions)
    parts = {name: WEIGHTS[name] * signal for name, signal in signals.items()}
    return best(pool, parts, limit, keywords > 0 if query.vector is None else None, squeezed)


class _Messages:
    def __init__(self, pool: Pool) -> None:
        self._pool, self._words = pool, pool.lengths.astype(np.float64)
        self._traits = dict(zip(Traits._fields, pool.gather([each.traits for each in pool.segments]).T, strict=True))
        self._logs = np.unique(self._by_label(lambda label: label.conversation_row), return_inverse=True)[1]
        roles = self._by_label(lambda label: {"user": 0, "assistant": 1}.get(label.role, 2))
        self._is_users = roles == 0
        self._neighbours = _neighbours(self._logs * 3 + roles, self._traits["sequence"])

    def context(self, match: Parts, postings: list[Postings]) -> Parts:
        """A short turn leans on those around it. Only turns in its own role count: a long reply says little of it."""
        meaning, shortness = match["meaning"], 1 / (1 + self._words / _SHORT_WORDS)
        best_of_log = np.full(self._logs.max() + 1, -np.inf)
        np.maximum.at(best_of_log, self._logs, meaning)
        spread_out = [self._spread_out(each) for each in postings]
        return {
            "nearby_meaning": self._of_neighbours(meaning) * shortness,
            "nearby_keywords": standardised(
                bm25(spread_out, self._words + self._of_neighbours(self._words)), TYPICAL_BM25_SPREAD
            ),
            "question_before": self._of_neighbours((meaning + match["keywords"]) * self._traits["asks"], [-1])
            * shortness,
            "conversation": best_of_log[self._logs],
        }

    def kind(self) -> Parts:
        """How likely a message is to hold a fact, whatever the query."""
        signals = {
            "length": np.log1p(np.minimum(self._words, _LONG_WORDS)) - np.log1p(_SHORT_WORDS),
            "first_person": self._traits["first_person_words"] / (self._words + 5),
            "tells_a_time": self._traits["tells_a_time"],
            "opening": self._traits["sequence"] == 1,
            "not_the_user": ~self._is_users,
        }
        share = min(self._pool.size / _MESSAGES_FOR_FULL_PRIOR, 1.0)
        return {name: signal * share for name, signal in signals.items()}

    def named(self, mentions: Mentions) -> Parts:
        month, day = np.zeros(self._pool.size), np.zeros(self._pool.size)
        for named in mentions.dates:
            is_year = named.year is None or self._traits["year"] == named.year
            month, day = (
                np.maximum(month, (self._traits["month"] == named.month) & is_year),
                np.maximum(day, self._soon_after(named)),
            )
        return {
            "speaker": self._by_label(lambda label: float(label.name in mentions.speakers)),
            "month": month,
            "day": day,
        }

    def _soon_after(self, named: NamedDate) -> Scores:
        """People tell of a day on the day, or in the days after it."""
        years, places = np.unique(self._traits["year"], return_inverse=True)
        days = self._traits["day"] - np.array([named.ordinal(int(year)) or np.inf for year in years])[places]
        return np.where(days >= -1, np.exp(-np.abs(days) / _DAYS_OF_TELLING), 0)

    def _by_label(self, read: Any) -> NDArray[Any]:
        return self._pool.gather(
            [np.array(list(map(read, each.labels)))[each.label_places] for each in self._pool.segments]
        )

    def _of_neighbours(self, values: Scores, steps: Sequence[int] = _REACH) -> Scores:
        padded = np.append(values, 0)
        total: Scores = np.sum([padded[self._neighbours[step]] for step in steps], axis=0)
        return total

    def _spread_out(self, postings: Postings) -> Postings:
        """As if each message held its neighbours' words too."""
        reached = np.concatenate([postings.places, *(self._neighbours[step][postings.places] for step in _REACH)])
        places, inverse = np.unique(reached, return_inverse=True)
        counts = np.bincount(inverse.astype(np.intp), np.tile(postings.counts, len(_REACH) + 1))
        return Postings(places[places < self._pool.size], counts[places < self._pool.size])


def _neighbours(threads: NDArray[Any], sequences: NDArray[Any]) -> dict[int, Places]:
    """For each step, the place of the message that far along the same thread; or, where none is, one past the last."""
    order, size, found = np.lexsort((sequences, threads)), len(threads), {}
    for step in (step for step in _REACH if step > 0):
        earlier, later = order[:-step], order[step:]
        is_same = threads[earlier] == threads[later]
        found[step], found[-step] = np.full(size, size, np.intp), np.full(size, size, np.intp)
        found[step][earlier[is_same]], found[-step][later[is_same]] = later[is_same], earlier[is_same]
    return found
