"""Ranks the turns, reads the best of them from the database, and applies the relevance floor."""

from datetime import date
from functools import cached_property
from itertools import chain, compress

import numpy as np

from memorist.engine.recall.candidates import Sources
from memorist.engine.recall.items import Item, MemoryText
from memorist.engine.searching import Parsed
from memorist.models.recall import RecallRequest
from memorist.models.times import microseconds
from memorist.models.traits import text_of
from memorist.search.index.segment import Mask
from memorist.search.ranking.candidates import CandidateSet, Places, Scores
from memorist.search.ranking.exchanges import Exchanges, exchanges_near
from memorist.search.ranking.relevance import Matches, Relevant, keyword_shares, relevant
from memorist.search.ranking.scoring import Parts
from memorist.search.ranking.signals import weighted
from memorist.search.ranking.turns import Turns
from memorist.search.retracted import Logged, Retractions
from memorist.storage.database.base import Transaction
from memorist.storage.queries import conversations, searchable

_MICROSECONDS_A_DAY = 86_400 * 10**6
_NEAREST = 3
_MOST_MEMORIES_OF_A_TURN = 12
_MOST_WORDS_WITHOUT_SENSE = 1


class Ranking:
    def __init__(self, sources: Sources, parsed: Parsed, request: RecallRequest) -> None:
        self._sources, self._request = sources, request
        self._pool = CandidateSet(sources.segments, sources.masks)
        self._query, self._mentions = parsed
        self.threshold: float | None = None
        """The cosine that `best` required of an item."""
        self.weighed: list[Item] = []
        """The items that `best` tested against the relevance floor."""
        self._turn_of: dict[Item, int] = {}

    @cached_property
    def turns(self) -> Turns:
        latest = date.fromordinal(int(self._pool.trait("day").max()))
        return Turns(self._pool, self._query, self._mentions.with_last_time(latest))

    @cached_property
    def signals(self) -> Parts:
        turns = self.turns
        return turns.match | turns.context() | turns.kind() | turns.named

    @cached_property
    def _cosines(self) -> Scores | None:
        """Each turn's best cosine. That of a message such as "42" or "Yes" is mere chance, and does not count."""
        turns = self.turns
        if turns.cosines is None:
            return None
        return turns.best(
            np.where(turns.is_message & (self._pool.lengths <= _MOST_WORDS_WITHOUT_SENSE), 0, turns.cosines)
        )

    def best(self, tx: Transaction, retractions: Retractions, count: int, longest_whole: int) -> list[Item]:
        """Return about `count` items, best first, with the questions and answers that go with them."""
        if not self._pool.size or not count:
            return []
        turns, scores, cosines = self.turns, self.scores, self._cosines
        leading = _highest(scores, count)
        if cosines is not None:
            # The nearest decide whether anything is relevant, wherever they rank.
            leading = np.union1d(leading, _highest(cosines, _NEAREST))
        exchanges = exchanges_near(turns, leading)
        # A short message may be a secret that an earlier one announced, and the assistant may repeat one.
        before = {turn: exchanges.before(turn) for turn in exchanges.short}
        before |= {turn: exchanges.before(turn)[:1] for turn in leading[turns.roles[leading] == 1].tolist()}
        wanted = {*leading.tolist(), *exchanges.questions, *exchanges.questions.values(), *chain(*before.values())}
        items = self._read(tx, sorted(wanted), longest_whole)
        for answer, question in exchanges.questions.items():
            items[answer].question = items[question]
        for turn, earlier in before.items():
            items[turn].asked = [text_of(each.body) for each in (items[one].message for one in earlier) if each]
        self._withhold_retracted(retractions, items, exchanges)
        for item in items.values():
            item.memories = self._sources.asked.without_own_memories(item)
        left = leading[[bool(items[turn].message or items[turn].memories) for turn in leading.tolist()]]
        self.weighed, self._turn_of = (
            [items[turn] for turn in left.tolist()],
            {item: turn for turn, item in items.items()},
        )
        mask, floor, self.threshold = self._relevant(left, self.weighed)
        for turn in left[mask].tolist():
            items[turn].floor = floor
        return sorted(items.values(), key=lambda item: (item.score, item.order), reverse=True)

    @property
    def size(self) -> int:
        return self.turns.size if self._pool.size else 0

    @property
    def has_cosines(self) -> bool:
        return self._query.vector is not None

    def similarity(self, cosine: float) -> float:
        """Convert a calibrated cosine to the embedder's own, which is what callers see and give."""
        return round(self._query.scale.raw(cosine), 4)

    def score_parts(self, item: Item) -> dict[str, float]:
        """Return the weighted signals that an item's score is the sum of, without those that are 0."""
        parts = {name: round(float(values[self._turn_of[item]]), 4) for name, values in self._parts.items()}
        return {name: part for name, part in parts.items() if part}

    @cached_property
    def scores(self) -> Scores:
        totals: Scores = sum(self._parts.values(), np.zeros(self.turns.size))
        # The last digits depend on the processor and on how the index is laid out.
        return totals.round(4)

    @cached_property
    def _parts(self) -> Parts:
        turns, memories, parts = self.turns, self._sources.memories, weighted(self.signals, "recall")
        if half_life := self._request.half_life_days:
            now = microseconds(memories.selection.as_of or memories.selection.now)
            fading = 1 - 0.5 ** (np.maximum(now - self._pool.trait("moment"), 0) / _MICROSECONDS_A_DAY / half_life)
            of_memories = memories.fading(self._pool.rows[~turns.is_message], half_life)
            fading[~turns.is_message] = 0 if of_memories is None else of_memories
            parts["fading"] = turns.best(-fading) * (1 + (turns.keywords > 0))
        return parts

    def _relevant(self, places: Places, items: list[Item]) -> Relevant:
        turns, cosines = self.turns, self._cosines
        is_withheld = turns.is_logged[places] & np.array([item.message is None for item in items], bool)
        found = Matches(
            None if cosines is None else np.array([item.cosine for item in items]),
            self._keyword_shares(places, is_withheld),
            np.maximum(turns.named["month"], turns.named["day"])[places],
            turns.roles[places] != 0,
            # Among few turns, a neighbour is more often a change of subject than a part of the answer.
            0 if cosines is None else turns.nearest_neighbour(cosines)[places] * turns.prior_share**0.5,
            turns.describes_self[places] > 0,
        )
        return relevant(found, self._request.min_similarity, turns.size, turns.mentions, self._query.scale)

    def _keyword_shares(self, places: Places, is_withheld: Mask) -> Scores:
        """Score turns by their share of the query's keywords. A withheld message does not count for its memories."""
        turns, terms = self.turns, self._query.terms
        assert terms is not None
        shares = keyword_shares(turns.size, turns.turn_postings, terms)[places]
        if not is_withheld.any():
            return shares
        of_memories = keyword_shares(self._pool.size, turns.postings, terms) * ~turns.is_message
        return np.where(is_withheld, turns.best(of_memories)[places], shares)

    def _read(self, tx: Transaction, wanted: list[int], longest_whole: int) -> dict[int, Item]:
        turns, pool = self.turns, self._pool
        leads, is_wanted = turns.lead[wanted], np.zeros(turns.size, bool)
        is_wanted[wanted] = True
        remembered = self._best_of_each_turn(np.flatnonzero(is_wanted[turns.of_candidate] & ~turns.is_message))
        messages = conversations.encoded_messages(tx, pool.rows[leads[turns.is_logged[wanted]]].tolist())
        memories = self._sources.memories.contents(tx, pool.rows[remembered].tolist())
        long = [row for row, content in memories.items() if len(content) > longest_whole]
        vectors = searchable.vectors_of(tx, long)
        items = dict(zip(wanted, Item.from_index(pool, leads), strict=True))
        for (turn, item), row in zip(items.items(), pool.rows[leads].tolist(), strict=True):
            item.score, item.is_passed_over = float(self.scores[turn]), bool(turns.is_passed_over[turn])
            item.cosine = 0 if self._cosines is None else float(self._cosines[turn])
            if turns.is_logged[turn] and row in messages:
                item.message, item.encoded = messages[row]
        for place in remembered.tolist():
            if content := memories.get(row := int(pool.rows[place])):
                cosine = 0 if turns.cosines is None else float(turns.cosines[place])
                item, event_day = items[int(turns.of_candidate[place])], int(pool.trait("event_day")[place])
                other_day = None if event_day == item.day.toordinal() else date.fromordinal(event_day)
                item.memories.append(MemoryText(row, content, cosine, vectors.get(row), other_day))
        return items

    def _best_of_each_turn(self, places: Places) -> Places:
        """Choose the best few memories of each turn, since a long message may have given hundreds."""
        owners = self.turns.of_candidate[places]
        if not len(places) or np.bincount(owners).max() <= _MOST_MEMORIES_OF_A_TURN:
            return places
        match = self.turns.own_match()
        order = np.lexsort((-(match["meaning"] + match["keywords"])[places], owners))
        ranks = np.arange(len(places)) - owners[order].searchsorted(owners[order])
        return np.sort(places[order[ranks < _MOST_MEMORIES_OF_A_TURN]])

    def _withhold_retracted(self, retractions: Retractions, items: dict[int, Item], exchanges: Exchanges) -> None:
        """Withhold the messages that say a retracted text. Their current memories can still be recalled."""
        hashes, logged = self.turns.trait("turn"), {}
        for turn, item in items.items():
            if item.encoded and item.speaker:
                is_assistants = item.speaker[0] == "assistant"
                before = hashes[exchanges.before(turn)].tolist() if is_assistants else []
                logged[turn] = Logged(int(hashes[turn]), item.encoded.terms, item.order[0], is_assistants, before)
        for turn in compress(logged, retractions.cover(list(logged.values()))):
            item = items[turn]
            item.message, item.cosine = None, max((each.cosine for each in item.memories), default=0)


def _highest(values: Scores, count: int) -> Places:
    if len(values) <= count:
        return np.arange(len(values))
    # Ties at the edge are settled by place, so that the choice does not depend on the processor.
    contenders = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return contenders[np.argsort(values[contenders], kind="stable")[-count:]]
