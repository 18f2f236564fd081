"""Ranks messages: by their own match, by that of those around them, by their kind, and by what the query names."""

from memorist.search.encoding import Query
from memorist.search.ranking.candidates import CandidateSet
from memorist.search.ranking.scoring import Hit, best, to_unit_interval
from memorist.search.ranking.turns import Turns
from memorist.search.ranking.weights import weighted
from memorist.text.mentions import Mentions


def rank_messages(pool: CandidateSet, query: Query, mentions: Mentions, limit: int) -> list[Hit]:
    if not pool.size:
        return []
    turns = Turns(pool, query, mentions)
    parts = weighted(turns.match | turns.context() | turns.kind() | turns.named, "messages")
    return best(pool, parts, limit, turns.keywords > 0 if query.vector is None else None, to_unit_interval)
