"""The weights of the ranking signals. The docs' table is generated from here.

`benchmarks/fit.py` proposes them. A few are set higher than it does, where the data sets have little to go by: keywords
in memories, the length of a message in bursts of short ones, and the day of a relative time.
"""

from typing import NamedTuple

from memorist.search.ranking.scoring import Parts


class Signal(NamedTuple):
    messages: float | None
    """Its weight in a search of conversations, if it is used there."""
    memories: float | None
    """Likewise in a search of memories."""
    recall: float | None
    description: str


SIGNALS = {
    "meaning": Signal(0.38, 0.66, None, "How near it is to the query in meaning"),
    "keywords": Signal(0.17, 0.12, 0.12, "Its BM25 score"),
    "best_sentence": Signal(None, None, 0.54, "The best meaning among its message and that message's memories"),
    "nearby_meaning": Signal(0.07, 0.13, 0.1, "The sum of its neighbours' meaning, if short"),
    "nearby_keywords": Signal(0.38, 0.38, 0.33, "The BM25 score of it and its neighbours as one text"),
    "question_before": Signal(
        0.23, None, 0.21, "The match of the neighbour before it, if that asks something, if short"
    ),
    "conversation": Signal(0.47, 0.41, 0.45, "The best meaning in its conversation"),
    "length": Signal(0.97, 0.23, 0.6, "The logarithm of its message's words, up to 60, against 30"),
    "first_person": Signal(1.29, None, 0.54, "The share of words such as I and my"),
    "second_person": Signal(None, -0.75, -0.43, "The share of words such as you and your"),
    "particulars": Signal(None, 0.79, 0.6, "1 if it has two names or numbers, and 0.5 for one"),
    "tells_a_time": Signal(0.58, None, 0.15, "1 if it has a word such as yesterday"),
    "opening": Signal(0.94, 0.53, 0.77, "1 if it opens its conversation"),
    "not_the_user": Signal(-3.14, None, -2.87, "1 if its role is not `user`"),
    "assistant_asked": Signal(
        4.63, None, 4.36, "1 if it is the assistant's, and the query asks what the assistant said"
    ),
    "time_asked": Signal(None, 1.99, 1.57, "1 if it tells a time, and the query asks when"),
    "self_description": Signal(None, 1.0, 1.0, '1 if it is like "I am" or "I have", and the query asks for advice'),
    "passed_over": Signal(None, None, -0.53, "1 if extraction found no memory in it"),
    "runner_up": Signal(None, -2, None, "1 if another memory of its message matches better"),
    "speaker": Signal(2.43, 2.4, 2.27, "1 if the query names its speaker"),
    "month": Signal(3.3, 3.38, 2.8, "1 if it is in a period that the query names, or in the month of a named day"),
    "day": Signal(2.8, 1.5, 1.5, "1 in a named period of a week or less, fading over the next weeks"),
}
WEIGHTS = {
    use: {name: weight for name, signal in SIGNALS.items() if (weight := getattr(signal, use)) is not None}
    for use in ("messages", "memories", "recall")
}

# The best match stands out less among few turns, where the kind of a turn would otherwise outweigh it.
TURNS_FOR_FULL_PRIOR = 400
SIGNS_OF_TELLING = ("length", "particulars", "tells_a_time", "opening")
SHARE_FOR_ADVICE = 0.3
# A memory that stands alone was written on purpose, so it counts as a typical message that holds a fact.
AS_A_FACT = {"length": 0.0, "first_person": 0.1, "second_person": 0.0, "particulars": 0.5, "tells_a_time": 0.5}

# A sentence's score, against the others of its message. Like a turn's, it is a logarithm of odds.
SENTENCE = {"cosine": 6.0, "keywords": 2.0, "length": 0.7, "question": -1.5, "passed_over": -1.5, "log_rank": -0.8}
# A fact's score, against the user's other facts. It too is a logarithm of odds.
BEARING = {"meaning": 4.0, "nearby_meaning": 3.0, "keywords": 1.4, "subject": 2.0, "direction": 1.0, "identity": 0.2}
# Whether a fact about health may come up unasked. A shared name, or what was said beside it, is no reason to mention a
# diagnosis. The direction counts for less, since it favours weighty facts whatever the request.
PLAIN_BEARING = {"meaning": 4.0, "direction": 0.5}
CHUNK_KEYWORDS = 0.5
"""Against a weight of 1 for a chunk's meaning."""


def weighted(signals: Parts, use: str) -> Parts:
    """Multiply each signal that this kind of ranking uses by its weight."""
    return {name: weight * signals[name] for name, weight in WEIGHTS[use].items()}
