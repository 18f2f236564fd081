"""Sees to it that an old fact is never quoted without the memory that revises it, whoever's words repeat it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np

from memorist.engine.recall.items import Item, MemoryText, Passage
from memorist.engine.recall.loading import load_memories
from memorist.engine.recall.needs import Need
from memorist.engine.recall.selection import RecallScope
from memorist.models.recall import Verdict
from memorist.text.endings import NAME, announces_ending
from memorist.text.terms import content_words

_ECHO_SHARE = 0.5


class Updates:
    """The revisions of the memories that one recall has loaded."""

    def __init__(self, scope: RecallScope, need: Need, items: Sequence[Item], passages: Sequence[Passage]) -> None:
        self._need = need
        self._revised = [memory for item in items for memory in item.memories if memory.standing.revised_by]
        self._later = {part.memory.row: part for part in passages if part.memory and part.text == part.memory.content}
        self._admitted = set(self._later)
        self._outdated: dict[Item, Item] = {}
        self.refused: dict[Passage, Verdict] = {}
        self._echoed = {part: self._sharing_words(part) for part in passages if not (part.memory or part.part_of)}
        quoted = [*filter(None, (part.memory or part.part_of for part in passages)), *chain(*self._echoed.values())]
        pool, wanted = scope.memory_pool, {memory.standing.revised_by for memory in quoted} - {0}
        # Follow the chains in the index, so that their memories are read at once.
        while wanted:
            is_wanted = np.isin(pool.rows, list(wanted))
            if not (further := set(pool.trait("revised_by")[is_wanted].tolist()) - wanted - {0}):
                is_known = np.isin(pool.rows, list(self._later))
                self._later |= load_memories(scope, pool, np.flatnonzero(is_wanted & ~is_known))
                break
            wanted |= further

    def applied(self, passages: Sequence[Passage]) -> list[Passage]:
        """Attach to each passage its updates. Outside a question about the past, one replaces what it supersedes."""
        kept: list[Passage] = []
        for passage in passages:
            memory = passage.memory or passage.part_of or self._echoed_by(passage)
            if memory is None or not (memory.standing.revised_by or memory.standing.has_lapsed):
                kept.append(passage)
                continue
            updates = self._updates_of(memory)
            is_over = memory.standing.is_superseded
            if is_over and not (updates and self._need.is_about_past):
                self.refused[passage] = "not_current"
                kept += self._in_place_of(passage, updates)
            elif any(map(self._is_indiscreet, updates)) and not memory.standing.is_sensitive:
                self.refused[passage] = "sensitive"
            else:
                passage.updates = [update for update in updates if is_over or not self._is_needless_secret(update)]
                is_outdated = is_over or (memory.standing.has_lapsed and not self._need.is_about_past)
                if is_outdated and not passage.item.is_outdated:
                    passage.item = self._outdated.setdefault(passage.item, replace(passage.item, is_outdated=True))
                kept.append(passage)
        return list(dict.fromkeys(kept))

    def _updates_of(self, memory: MemoryText) -> list[Passage]:
        """Follow a memory's revisions to the last, and leave out those that are superseded in turn."""
        found: list[Passage] = []
        while (later := self._later.get(memory.standing.revised_by)) and later.memory and later not in found:
            found.append(later)
            memory = later.memory
        is_past = self._need.is_about_past
        return [later for later in found if later.memory and (is_past or not later.memory.standing.is_superseded)]

    def _in_place_of(self, passage: Passage, updates: list[Passage]) -> list[Passage]:
        """Return the update of a superseded fact, with that fact's rank. A finished task needs no word."""
        if (
            not updates
            or (first := updates[0]).memory is None
            or (first.memory.standing.kind == "event" and not self._need.recollects)
        ):
            return []
        if self._need.lists_plans or (any(map(self._is_indiscreet, updates)) and not self._need.recollects):
            return []
        first.score, first.cosine, first.updates = (
            max(first.score or passage.score, passage.score),
            max(first.cosine, passage.cosine),
            updates[1:],
        )
        return [first]

    def _is_indiscreet(self, update: Passage) -> bool:
        standing = update.memory.standing if update.memory else None
        if standing is None or not standing.is_sensitive or self._need.recollects:
            return False
        return not self._need.calls_for(standing.subject_bits)

    def _is_needless_secret(self, update: Passage) -> bool:
        """Tell whether only a doubtful link would bring a sensitive memory into the answer to a question."""
        if not (self._need.recollects and (memory := update.memory) and memory.standing.is_sensitive):
            return False
        is_asked_for = memory.row in self._admitted or self._need.calls_for(memory.standing.subject_bits)
        return not (is_asked_for or announces_ending(memory.content))

    def _echoed_by(self, passage: Passage) -> MemoryText | None:
        """Find the revised memory that a sentence of a message repeats, if it was said before the revision."""
        for memory in self._echoed[passage]:
            later = self._later.get(memory.standing.revised_by)
            if later is None or passage.item.order < later.item.order:
                return memory
        return None

    def _sharing_words(self, passage: Passage) -> list[MemoryText]:
        words = content_words(passage.text) if self._revised else set()
        return [
            memory
            for memory, (held, names) in zip(self._revised, self._words, strict=True)
            if not held.isdisjoint(words) and (len(held & words) > _ECHO_SHARE * len(held) or names & words)
        ]

    @cached_property
    def _words(self) -> list[tuple[set[str], set[str]]]:
        """The telling words of each revised memory, and its names."""
        return [
            (content_words(memory.content), content_words(" ".join(NAME.findall(memory.content))))
            for memory in self._revised
        ]
