"""Recognises the message being answered, which the application may have saved before it asks for a recall."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

import numpy as np

from memorist.engine.recall.items import Item, MemoryText
from memorist.models.recall import RecallRequest
from memorist.models.times import microseconds
from memorist.search.index.segment import Segment
from memorist.text.replies import answer_in
from memorist.text.traits import checksum

_JUST_NOW_MICROSECONDS = 3600 * 10**6


class CurrentMessage(NamedTuple):
    texts: set[str]
    """The query, as it was given and as it would be stored."""
    moments: set[int]

    @classmethod
    def of(cls, request: RecallRequest, now: datetime, mask: Callable[[str], str]) -> "CurrentMessage":
        return cls({request.text, mask(request.text)}, {microseconds(now), microseconds(request.asked_at or now)})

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
        logged = np.concatenate([(part.trait("thread") + part.trait("position"))[part.alive] for part in log])
        return [
            turn
            for (turn, _, _, moment), is_followed in zip(found, np.isin(addresses, logged), strict=True)
            if self._is_just_now(moment) or not is_followed
        ]

    def without_own_memories(self, item: Item) -> list[MemoryText]:
        """Return an item's memories, but for those that `add` made of the query, which no log can tell."""
        if item.is_verbatim or item.message:
            return item.memories
        is_recent, asked = self._is_just_now(item.order[0]), [text.casefold().strip() for text in self.texts]

        def is_own(memory: MemoryText) -> bool:
            said = answer_in(memory.content, memory.in_reply_to)
            return any(said.casefold() in text for text in asked) if is_recent else memory.content.casefold() in asked

        return [memory for memory in item.memories if not is_own(memory)]

    def _is_just_now(self, moment: int) -> bool:
        return any(abs(moment - now) < _JUST_NOW_MICROSECONDS for now in self.moments)
