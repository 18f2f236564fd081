"""Recognises the message being answered, which the application may have saved before it asks for a recall."""

from datetime import datetime
from typing import NamedTuple

import numpy as np

from memorist.engine.recall.items import Item, MemoryText
from memorist.models.recall import RecallRequest
from memorist.models.times import microseconds
from memorist.models.traits import checksum
from memorist.pipeline.rules.replies import IN_REPLY
from memorist.search.index.segment import Segment
from memorist.text import secrets

_JUST_NOW_MICROSECONDS = 3600 * 10**6


class Asked(NamedTuple):
    texts: set[str]
    """The query, as it was given and as it would be stored."""
    moments: set[int]

    @classmethod
    def of(cls, request: RecallRequest, now: datetime, masking: secrets.Masking) -> "Asked":
        stored = request.query if masking == "off" else secrets.mask(request.query)
        return cls({request.query, stored}, {microseconds(now), microseconds(request.asked_at or now)})

    def own_turns(self, log: list[Segment]) -> list[int]:
        """Find the messages with the query's words that were said just now, or that nothing has followed yet."""
        found: list[tuple[int, ...]] = []
        for segment in log:
            is_same = np.isin(segment.trait("checksum"), list(map(checksum, self.texts))) & segment.alive
            names = ("turn", "thread", "position", "moment")
            found += zip(*(segment.trait(name)[is_same].tolist() for name in names), strict=True)
        if not found:
            return []
        addresses = [thread + position + 1 for _, thread, position, _ in found]
        logged = np.concatenate([(each.trait("thread") + each.trait("position"))[each.alive] for each in log])
        return [
            turn
            for (turn, _, _, moment), is_followed in zip(found, np.isin(addresses, logged), strict=True)
            if self._is_just_now(moment) or not is_followed
        ]

    def without_own_memories(self, item: Item) -> list[MemoryText]:
        """Return an item's memories, but for those that `add` made of the query, which no log can tell."""
        if item.is_verbatim or item.message:
            return item.memories
        is_recent, asked = self._is_just_now(item.order[0]), [each.casefold().strip() for each in self.texts]

        def is_own(memory: MemoryText) -> bool:
            said = memory.content.partition('": ')[2] if memory.content.startswith(IN_REPLY) else memory.content
            return any(said.casefold() in each for each in asked) if is_recent else memory.content.casefold() in asked

        return [each for each in item.memories if not is_own(each)]

    def _is_just_now(self, moment: int) -> bool:
        return any(abs(moment - each) < _JUST_NOW_MICROSECONDS for each in self.moments)
