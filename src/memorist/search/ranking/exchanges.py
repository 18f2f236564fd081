"""Pairs short messages in a log with the questions that they answer."""

from itertools import groupby

import numpy as np

from memorist.search.ranking.candidates import Places
from memorist.search.ranking.turns import Turns

_LONGEST_ANSWER_WORDS = 12
# In a burst of messages, a few may come between a question and its answer.
_REACH = 3


def questions_of(turns: Turns, leading: Places) -> dict[int, int]:
    """Map short turns to the other speaker's turns that they answer, where either is one of the leading turns."""
    # A conversation's hash plus a sequence number, so that neighbours differ by one.
    addresses, asks = turns.trait("thread") + turns.trait("position"), turns.trait("asks")
    logged = leading[turns.is_logged[leading]]
    near = np.flatnonzero(np.isin(addresses, addresses[logged, None] + np.arange(-_REACH, _REACH + 1)))
    near = near[turns.is_logged[near]]
    at = dict(zip(addresses[near].tolist(), near.tolist(), strict=True))
    speakers = dict(zip(near.tolist(), turns.pool.speakers(turns.lead[near]), strict=True))
    is_leading, questions = set(logged.tolist()), {}
    for address, turn in at.items():
        if turns.words[turn] > _LONGEST_ANSWER_WORDS:
            continue
        before = filter(speakers.__contains__, (at.get(address - step, -1) for step in range(1, _REACH + 1)))
        bursts = groupby(before, lambda other: speakers[other] == speakers[turn])  # noqa: B023
        others = next((list(burst) for is_own, burst in bursts if not is_own), [])
        # People often leave the question mark out.
        question = next((other for other in others if asks[other]), others[0] if others else None)
        if question is not None and (turn in is_leading or (question in is_leading and asks[question])):
            questions[turn] = question
    return questions
