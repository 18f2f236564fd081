"""Groups a search's candidates into turns, and computes the signals that rank a turn in its context.

A turn is a chat message together with the memories that came from it. Either may be missing: the message may be in no
log, or may have given no memory. A memory that came from no message is a turn by itself.
docs/concepts/ranking.md explains each signal.
"""

from collections.abc import Sequence
from datetime import date
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memorist.search.encoding import TERM, Query, hashed
from memorist.search.index.segment import Mask
from memorist.search.ranking import weights
from memorist.search.ranking.bm25 import bm25, rarity
from memorist.search.ranking.candidates import (
    TYPICAL_BM25_SPREAD,
    TYPICAL_COSINE_SPREAD,
    CandidateSet,
    Places,
    Postings,
    Scores,
    standardised,
)
from memorist.search.ranking.scoring import Parts
from memorist.text.dates import Period
from memorist.text.mentions import Mentions
from memorist.text.role_play import OPENS

_REACH = (-2, -1, 1, 2)
_SHORT_WORDS = 30
_LONG_WORDS = 60
_DAYS_OF_TELLING = 7
_LONGEST_NARROW_PERIOD_DAYS = 7


class Turns:
    def __init__(self, pool: CandidateSet, query: Query, mentions: Mentions) -> None:
        assert query.terms is not None
        self.pool, self.query, self.mentions = pool, query, mentions
        self.is_message: Mask = pool.trait("is_message").astype(bool)
        self.of_candidate, self.lead = _grouped(pool, self.is_message)
        """The turn of each candidate; and of each turn its message or, failing that, its first memory."""
        self.size = len(self.lead)
        self._is_log = bool(self.is_message.all())
        self.is_logged: Mask = self.is_message[self.lead]
        self.is_alone: Mask = self.trait("turn") == 0
        # A logged message mostly has its memories' words, so they are not counted again.
        self._counts: Mask = self.is_message | ~self.is_logged[self.of_candidate]
        self.words = self._sum(pool.lengths)
        self.postings = pool.postings(query.terms)
        self.turn_postings = [postings for postings in map(self._by_turn, self.postings) if len(postings.places)]
        self.keywords = bm25(self.turn_postings, self.words)
        self.cosines = self._cosines()
        self.is_user: Mask = pool.by_speaker(lambda role, _: role == "user")[self.lead]
        self.is_assistant: Mask = pool.by_speaker(lambda role, _: role == "assistant")[self.lead]

    def trait(self, name: str) -> NDArray[np.int64]:
        values = self.pool.trait(name)
        return values if self._is_log else values[self.lead]

    def rarities(self, terms: list[str]) -> dict[str, float]:
        """Return the inverse document frequency of each of the query's terms."""
        hashes = np.frombuffer(hashed(terms), TERM)
        holders = np.sum([list(map(len, segment.postings(hashes))) for segment in self.pool.segments], axis=0).tolist()
        size = self.pool.size
        return {term: rarity(min(count, size), size) for term, count in zip(terms, holders, strict=True) if count}

    def best(self, values: Scores) -> Scores:
        """Return each turn's highest value among its candidates."""
        highest = values[self.lead]
        if self.size < self.pool.size:
            np.maximum.at(highest, self.of_candidate, values)
        return highest

    @cached_property
    def match(self) -> Parts:
        """How well each turn itself matches the query."""
        keywords = standardised(self.keywords, TYPICAL_BM25_SPREAD)
        if self.cosines is None:
            # Keywords must then stand for meaning too.
            return dict.fromkeys(("meaning", "best_sentence", "keywords"), keywords)
        best = self.best(self.cosines)
        whole = np.where(self.is_logged, self.cosines[self.lead], best)
        return {
            "meaning": standardised(whole, TYPICAL_COSINE_SPREAD),
            "best_sentence": standardised(best, TYPICAL_COSINE_SPREAD),
            "keywords": keywords,
        }

    def signals(self) -> Parts:
        """Score each turn by its own match, by that of those around it, by its kind, and by what the query names."""
        return self.match | self.context() | self.kind() | self.named

    def own_match(self) -> Parts:
        """Score how well each candidate matches, apart from the rest of its turn."""
        keywords = standardised(bm25(self.postings, self.pool.lengths), TYPICAL_BM25_SPREAD)
        if self.cosines is None:
            return dict.fromkeys(("meaning", "keywords"), keywords)
        return {"meaning": standardised(self.cosines, TYPICAL_COSINE_SPREAD), "keywords": keywords}

    def nearest_neighbour(self, values: Scores, places: Places) -> Scores:
        """Return for each of these turns the highest value among its neighbours."""
        padded = np.append(values, 0)
        highest: Scores = np.max([padded[self._layout[1][step][places]] for step in _REACH], axis=0)
        return highest

    def is_in_role(self, places: Places) -> Mask:
        """Say of these turns whether each opens a role-play, or is one of the next two and has not ended it."""
        marks = np.append(self.trait("role_play"), 0)
        latest = marks[places]
        for step in (-1, -2):
            latest = np.where(latest == 0, marks[self._layout[1][step][places]], latest)
        is_in_role: Mask = latest == OPENS
        return is_in_role

    def context(self) -> Parts:
        """Score each turn by its neighbours in the same role, weighted more for short turns."""
        meaning, shortness = self.match["meaning"], 1 / (1 + self.words / _SHORT_WORDS)
        threads, _ = self._layout
        best_of_thread = np.full(threads.max() + 1, -np.inf)
        np.maximum.at(best_of_thread, threads, self.match["best_sentence"])
        spread_out = [self._spread_out(postings) for postings in self.turn_postings]
        asked = (meaning + self.match["keywords"]) * self.trait("asks")
        signals = {
            "nearby_meaning": self._of_neighbours(meaning) * shortness,
            "nearby_keywords": standardised(
                bm25(spread_out, self.words + self._of_neighbours(self.words)), TYPICAL_BM25_SPREAD
            ),
            "question_before": self._of_neighbours(asked, [-1]) * shortness,
            "conversation": best_of_thread[threads],
        }
        return {name: signal * self._telling_share for name, signal in signals.items()}

    def kind(self) -> Parts:
        """Score how likely each turn is to hold a fact, whatever the query."""
        trait, words = self.pool.trait, self.words
        signals = {
            "length": np.log1p(np.minimum(words, _LONG_WORDS)) - np.log1p(_SHORT_WORDS),
            "first_person": self._sum(trait("first_person_words")) / (words + 5),
            "second_person": self._sum(trait("second_person_words")) / (words + 5),
            "particulars": np.minimum(self._sum(trait("particulars")), 2) / 2,
            "tells_a_time": np.minimum(self._sum(trait("tells_a_time")), 1),
        }
        if self.is_alone.any():
            signals = {name: np.where(self.is_alone, weights.AS_A_FACT[name], signals[name]) for name in signals}
        is_first = (self._layout[1][-1] == self.size) & ~self.is_alone
        signals["opening"] = np.where(self.is_logged, self.trait("position") == 1, is_first)
        signals["not_the_user"] = ~self.is_user
        signals["assistant_asked"] = self.is_assistant & self.mentions.asks_the_assistant
        signals["time_asked"] = signals["tells_a_time"] * self.mentions.asks_when
        signals["self_description"] = self.describes_self * self.mentions.asks_for_advice
        signals["passed_over"] = self.is_passed_over
        prior, telling = self.prior_share, self.prior_share * self._telling_share
        return {name: signals[name] * (telling if name in weights.SIGNS_OF_TELLING else prior) for name in signals}

    @property
    def _telling_share(self) -> float:
        """Advice needs a short, plain fact such as an allergy, which has no context and tells no story."""
        return weights.SHARE_FOR_ADVICE if self.mentions.asks_for_advice else 1

    @cached_property
    def describes_self(self) -> Scores:
        return np.minimum(self._sum(self.pool.trait("describes_self")), 1)

    @cached_property
    def is_passed_over(self) -> Mask:
        """Whether a turn is a user's message that went through extraction and gave no memory."""
        was_read = self.trait("was_read") > 0
        passed: Mask = (np.bincount(self.of_candidate, minlength=self.size) == 1) & was_read & self.is_user
        return passed

    @property
    def prior_share(self) -> float:
        return min(self.size / weights.TURNS_FOR_FULL_PRIOR, 1.0)

    @cached_property
    def named(self) -> Parts:
        """Whether the query names a turn's speaker or its date."""
        speaker = np.zeros(self.size)
        if self.mentions.speakers:
            is_theirs = self.pool.by_speaker(lambda _, name: name in self.mentions.speakers)
            speaker = self.best((is_theirs | self._is_about_them).astype(np.float64))
        by_date = {name: self.best(signal) for name, signal in dated(self.pool, self.mentions).items()}
        return {"speaker": speaker} | by_date

    @cached_property
    def _is_about_them(self) -> Mask:
        """Whether a memory names a speaker in the third person, as one does that a model or `put` wrote."""
        has_name = np.zeros(self.pool.size, bool)
        for places, _ in self.pool.postings(self.query.names) if self.query.names is not None else ():
            has_name[places] = True
        # In another speaker's words, the name is mostly that of the person spoken to.
        is_anothers = self.pool.by_speaker(lambda _, name: name is not None and name not in self.mentions.speakers)
        about: Mask = has_name & ~is_anothers & ~self.is_message & (self.pool.trait("first_person_words") == 0)
        return about

    def _cosines(self) -> Scores | None:
        query = self.query
        if query.vector is None:
            return None
        cosines = self.pool.cosines(query.vector)
        if query.vector_with_names is not None and self._is_about_them.any():
            cosines[self._is_about_them] = self.pool.cosines_among(query.vector_with_names, self._is_about_them)
        return query.scale.calibrated(cosines)

    @cached_property
    def _layout(self) -> tuple[Places, dict[int, Places]]:
        """Number each turn's conversation, and find its neighbours there."""
        trait = self.pool.trait
        threads = _ranks(np.where(trait("turn") == 0, np.arange(self.pool.size), trait("thread")))[self.lead]
        order = [self.trait("position")]
        if not self.is_logged.all():
            # Outside a log, a position counts within its run, and the runs follow each other as they arrived.
            batches = _ranks(trait("batch"))[self.lead]
            arrival = np.full(batches.max() + 1, np.iinfo(np.int64).max)
            np.minimum.at(arrival, batches, self.trait("arrival"))
            order.append(_ranks(arrival)[batches])
        # A turn's neighbours are those of its own role.
        return threads, _neighbours(threads * 3 + self.is_user + 2 * self.is_assistant, order)

    def _sum(self, values: NDArray[Any]) -> Scores:
        if self._is_log:
            return values.astype(np.float64)
        return np.bincount(self.of_candidate, values * self._counts, self.size).astype(np.float64, copy=False)

    def _by_turn(self, postings: Postings) -> Postings:
        """Count a term in each turn. One that only a reworded memory has counts once."""
        turns, counted = self.of_candidate[postings.places], self._counts[postings.places]
        totals = np.bincount(turns, postings.counts * counted)
        places = np.unique(turns)
        return Postings(places, np.maximum(totals[places], 1))

    def _of_neighbours(self, values: Scores, steps: Sequence[int] = _REACH) -> Scores:
        padded = np.append(values, 0)
        total: Scores = reduce(np.add, (padded[self._layout[1][step]] for step in steps))
        return total

    def _spread_out(self, postings: Postings) -> Postings:
        """Count a term as if each turn held its neighbours' words too."""
        reached = np.concatenate([postings.places, *(self._layout[1][step][postings.places] for step in _REACH)])
        places, counts = _summed(reached, np.tile(postings.counts, len(_REACH) + 1))
        return Postings(places[places < self.size], counts[places < self.size])


def dated(pool: CandidateSet, mentions: Mentions) -> Parts:
    """Say of each candidate whether it was said, or happened, in a period that the query names."""
    month, day = np.zeros(pool.size), np.zeros(pool.size)
    for named in mentions.periods:
        for days in (pool.trait("day"), pool.trait("event_day")):
            for period, weight in _readings(named, days):
                first, last = period.first.toordinal(), period.last.toordinal()
                wide = Period.of_month(period.first.year, period.first.month) if period.is_date else period
                is_within = (days >= wide.first.toordinal()) & (days <= wide.last.toordinal())
                month = np.maximum(month, weight * is_within)
                if last - first < _LONGEST_NARROW_PERIOD_DAYS:
                    # People tell of a day on the day, or in the days after it.
                    distance = np.maximum(np.maximum(days - last, first - days), 0)
                    day = np.maximum(day, weight * (days >= first - 1) * np.exp(-distance / _DAYS_OF_TELLING))
    return {"month": month, "day": day}


def _readings(period: Period, days: NDArray[np.int64]) -> list[tuple[Period, float]]:
    """Weigh the years that a period may mean. The latest in which anything was said counts in full, the others half."""
    if not period.is_yearly:
        return [(period, 1)]
    dates = map(date.fromordinal, np.unique(days[days > 0]).tolist())
    years = {day.year for day in dates if day.month == period.first.month} or {period.first.year}
    meant = max((year for year in years if year <= period.first.year), default=min(years))
    return [(period.in_year(year), 1 if year == meant else 0.5) for year in sorted(years)]


def _grouped(pool: CandidateSet, is_message: Mask) -> tuple[Places, Places]:
    places, turn = np.arange(pool.size), pool.trait("turn")
    if is_message.all():
        return places, places
    _, of_candidate = np.unique(np.where(turn == 0, places, turn), return_inverse=True)
    lead = np.full(of_candidate.max() + 1, pool.size)
    np.minimum.at(lead, of_candidate, places)
    lead[of_candidate[is_message]] = places[is_message]
    return of_candidate, lead


def _summed(places: Places, counts: NDArray[Any]) -> Postings:
    totals = np.bincount(places, counts)
    distinct = np.flatnonzero(totals > 0)
    return Postings(distinct, totals[distinct])


def _ranks(values: NDArray[np.int64]) -> Places:
    """Number the distinct values in order. Equal values mostly follow each other, and each run is sorted as one."""
    starts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
    _, ranks = np.unique(values[starts], return_inverse=True)
    return np.repeat(ranks, np.diff(starts, append=len(values)))


def _neighbours(threads: NDArray[Any], positions: list[NDArray[Any]]) -> dict[int, Places]:
    """For each step, find the turn that far along the same thread; or, where none is, one past the last.

    `positions` are sort keys, of which the last counts most.
    """
    # NumPy sorts keys of up to 16 bits in linear time.
    keys = [(key - key.min()).astype(np.min_scalar_type(np.ptp(key))) for key in (*positions, threads)]
    order, size, found = np.lexsort(keys), len(threads), {}
    in_order = keys[-1][order]
    for step in (step for step in _REACH if step > 0):
        earlier, later = order[:-step], order[step:]
        is_same = in_order[:-step] == in_order[step:]
        found[step], found[-step] = np.full(size, size, np.intp), np.full(size, size, np.intp)
        found[step][earlier[is_same]], found[-step][later[is_same]] = later[is_same], earlier[is_same]
    return found
