"""Scores how much each of a user's facts bears on a request, which mostly does not name the facts that it needs.

"Where shall we go at Easter?" is nowhere near "he gets carsick". So a trained linear map turns the request's vector
into the direction in which the facts that such requests need tend to lie. `make classifier` trains it.
"""

from functools import cache
from importlib.resources import files
from io import BytesIO

import numpy as np

from memorist.providers.embedder import Vectors
from memorist.search.ranking.candidates import CandidateSet, Scores
from memorist.search.ranking.relevance import keyword_shares
from memorist.search.ranking.scoring import Parts
from memorist.search.ranking.turns import Turns

MAP_FILE = "bearing.npz"


@cache
def _map() -> tuple[Vectors, Vectors, Vectors]:
    with np.load(BytesIO(files(__package__).joinpath(MAP_FILE).read_bytes())) as stored:
        down, up, bias = (stored[name].astype(np.float32) for name in ("down", "up", "bias"))
        return down, up, bias


def needed_direction(request: Vectors) -> Vectors:
    """Map a vector of the built-in embedder. The result means nothing for any other."""
    down, up, bias = _map()
    direction: Vectors = request @ down @ up + bias
    return direction


def bearing_signals(memories: CandidateSet, turns: Turns | None) -> Parts:
    """Return the signals that come from the query, for memories that are the first candidates of `turns`."""
    signals: Parts = dict.fromkeys(("meaning", "nearby_meaning", "keywords", "direction"), np.zeros(memories.size))
    if turns is None or turns.query.terms is None:
        return signals
    query, own = turns.query, slice(memories.size)
    signals["keywords"] = np.sqrt(keyword_shares(turns.pool.size, turns.postings, turns.query.terms)[own])
    if turns.cosines is not None:
        best, places = turns.best(turns.cosines), turns.of_candidate[own]
        signals["meaning"] = turns.cosines[own]
        signals["nearby_meaning"] = np.maximum(best[places], turns.nearest_neighbour(best, places))
    if query.needed_direction is not None:
        signals["direction"] = memories.cosines(query.needed_direction)
    return signals


def bearing_score(signals: Parts, weights: dict[str, float]) -> Scores:
    total: Scores = np.sum([weight * signals[name] for name, weight in weights.items()], axis=0)
    return total
