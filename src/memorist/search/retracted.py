"""Finds the messages that say what a deleted, replaced or expired memory said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memorist.search.encoding import TERM, Query, hashed
from memorist.search.index.cache import IndexCache
from memorist.search.index.segment import Mask, Segment
from memorist.storage.database.base import Transaction
from memorist.storage.queries import partitions, retractions
from memorist.storage.queries.searchable import link_term
from memorist.text.terms import stop_terms

# Under two thirds, so that "User lives in Paris" is found in "I live in Paris".
_SHARED_TERMS = 0.6
_STOP_TERMS = np.unique(np.frombuffer(hashed(stop_terms()), TERM))


class Logged(NamedTuple):
    """A message that may be quoted."""

    turn: int
    """Its `turn` trait."""
    terms: bytes
    moment: int
    is_assistants: bool
    replies_to: list[int]
    """For the assistant's, the `turn` traits of the few messages before it."""


@dataclass(frozen=True)
class Retractions:
    """Those of one user's memories, and of the shared ones."""

    tx: Transaction
    indexes: IndexCache
    project_id: str
    user_id: str | None
    now: datetime

    def cover(self, messages: Sequence[Logged]) -> list[bool]:
        """Say of each message whether it gave a retracted text, replied to that, or said most of its words before.

        The last case covers the assistant repeating a fact, and memories that do not cite their message.
        """
        found = [False] * len(messages)
        for segment, is_own in self._segments(messages) if messages else ():
            # One of each retraction's terms is its link.
            words = segment.lengths - 1
            telling = words - _held(segment, _STOP_TERMS)
            for place, message in enumerate(messages):
                terms = np.unique(np.frombuffer(message.terms, TERM))
                shared = _held(segment, own_telling := np.setdiff1d(terms, _STOP_TERMS, assume_unique=True))
                is_repeat = (shared > _SHARED_TERMS * telling) & (segment.trait("moment") >= message.moment)
                if is_repeat.any() and not message.is_assistants:
                    # One word in common says little, unless it is most of the message or has the same small words.
                    has_every_word = (words > 1) & (_held(segment, terms) == words)
                    is_repeat &= is_own & ((telling > 1) | has_every_word | (shared * 2 >= len(own_telling)))
                is_reply = self._linked(segment, message.replies_to) & ((shared > 0) | (words == 0))
                covers = self._linked(segment, [message.turn]) | is_reply | is_repeat
                found[place] |= bool((covers & segment.alive).any())
        return found

    def _linked(self, segment: Segment, turns: list[int]) -> Mask:
        return _held(segment, np.frombuffer(self._links(turns), TERM)) > 0

    def _links(self, turns: list[int]) -> bytes:
        return b"".join(link_term(self.user_id, turn) for turn in turns)

    def _segments(self, messages: Sequence[Logged]) -> Iterator[tuple[Segment, bool]]:
        """Yield each segment, and whether it is about the user's own memories."""
        for user_id in {self.user_id, None}:
            is_own = user_id == self.user_id
            if entries := retractions.awaiting_sweep(self.tx, self.project_id, user_id, self.now):
                yield Segment.build(entries), is_own
            if partition := partitions.find(self.tx, self.project_id, partitions.RETRACTIONS, user_id):
                terms = b"".join(self._links([each.turn, *each.replies_to]) + each.terms for each in messages)
                query = Query(np.concatenate([np.frombuffer(terms, TERM), _STOP_TERMS]), None)
                yield from ((each, is_own) for each in self.indexes.segments(self.tx, "retractions", partition, query))


def _held(segment: Segment, terms: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Count how many of these terms each text of the segment has."""
    return np.bincount(np.concatenate([segment.term_owners[:0], *segment.postings(terms)]), minlength=len(segment.rows))
