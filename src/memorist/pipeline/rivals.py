"""Finds the memories that a statement may revise, or be revised by.

They are found before the transaction, in the index. Runs of one user apply in order, so none can be missed.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from memorist.models.batches import grouped
from memorist.models.times import microseconds
from memorist.pipeline.context import Dependencies
from memorist.pipeline.rules.changes import Claim, may_revise, only_kind_revised_by
from memorist.search.encoding import Query
from memorist.search.ranking.candidates import CandidateSet, Places, Scores
from memorist.search.ranking.relevance import keyword_shares
from memorist.storage.database.base import Transaction
from memorist.storage.queries.memory_records import Scope
from memorist.storage.queries.searchable import MemoryLabel
from memorist.text.subjects import bits_of
from memorist.text.traits import KINDS

_NEAREST = 12
_LATE = timedelta(minutes=10)
# With no embedder, shared words decide alone.
_UNKNOWN_COSINE = 0.4


class Statement(NamedTuple):
    """What is about to be stored, or to be said again."""

    scope: Scope
    claim: Claim
    query: Query
    speaker: str | None
    said_at: datetime
    current_until: datetime | None


class Rivals(NamedTuple):
    """The cosines of what a statement may revise, or be revised by."""

    stored: dict[int, float]
    """By row."""
    new: dict[int, float]
    """By place among the statements."""


def find_rivals(dependencies: Dependencies, statements: Sequence[Statement]) -> list[Rivals]:
    """Find, for each statement, the same speaker's memories and earlier statements that are nearest to it."""
    found = [Rivals({}, {}) for _ in statements]
    needs_rivals = [may_revise(statement.claim) or _is_late(statement, dependencies) for statement in statements]
    if not any(needs_rivals):
        return found
    by_voice = grouped(((statement.speaker, statement.scope.digest), at) for at, statement in enumerate(statements))
    with dependencies.database.read() as tx:
        for places in by_voice.values():
            pool = None
            for count, at in enumerate(places):
                if needs_rivals[at]:
                    statement = statements[at]
                    # An index that is too large for the cache was narrowed to the last statement.
                    if pool is None or any(segment.is_narrowed for segment in pool.segments):
                        pool = _candidates(tx, dependencies, statement)
                    new = {before: _cosine(statement.query, statements[before].query) for before in places[:count]}
                    found[at] = Rivals(_nearest(pool, dependencies, statement), new)
    return found


def stored_rivals(tx: Transaction, dependencies: Dependencies, statement: Statement) -> dict[int, float]:
    """Return the cosine of each memory in a statement's scope that it may revise or be revised by, by row."""
    return _nearest(_candidates(tx, dependencies, statement), dependencies, statement)


def _cosine(own: Query, other: Query) -> float:
    if own.vector is None or other.vector is None:
        return _UNKNOWN_COSINE
    return own.scale.calibrated(float(own.vector.dot(other.vector)))


def _is_late(statement: Statement, dependencies: Dependencies) -> bool:
    return dependencies.clock() - statement.said_at > _LATE


def _candidates(tx: Transaction, dependencies: Dependencies, statement: Statement) -> CandidateSet:
    """Select the labelled memories that have a statement's scope and speaker."""
    scope = statement.scope
    if (partition := scope.partition(tx)) is None:
        return CandidateSet([], [])
    wanted = (scope.topic.topic_name, frozenset(scope.properties.items()), statement.speaker)

    def is_rival(label: MemoryLabel) -> bool:
        return (label.topic, label.properties, label.name) == wanted and not (label.archived or label.pinned)

    segments = dependencies.indexes.segments(tx, "memories", partition, statement.query)
    now = dependencies.clock().timestamp()
    masks = [segment.candidates(is_rival, now) & (segment.trait("kind") > 0) for segment in segments]
    return CandidateSet(segments, masks)


def _nearest(pool: CandidateSet, dependencies: Dependencies, statement: Statement) -> dict[int, float]:
    if not pool.size:
        return {}
    claim, query = statement.claim, statement.query
    is_later = pool.trait("moment") > microseconds(statement.said_at)
    is_rival = (is_later & (pool.trait("is_change") > 0)) | ((pool.trait("superseded_at") == 0) & may_revise(claim))
    # Reading a memory costs more than finding it, so leave out the earlier ones that the rules would pass over.
    kind = None if _is_late(statement, dependencies) else only_kind_revised_by(claim)
    is_read = is_rival & (is_later | (pool.trait("kind") == KINDS.index(kind))) if kind else is_rival
    if not is_read.any():
        return {}
    cosines = np.full(pool.size, _UNKNOWN_COSINE)
    if query.vector is not None:
        cosines = query.scale.calibrated(pool.cosines(query.vector))
    assert query.terms is not None
    shares = keyword_shares(pool.size, pool.postings(query.terms), query.terms)
    is_on_subject = (pool.trait("subject_bits") & bits_of(claim.subjects)) > 0
    rivals = np.flatnonzero(is_rival)
    places = rivals[np.union1d(_highest((cosines + shares)[rivals]), _highest((cosines + is_on_subject)[rivals]))]
    places = places[is_read[places]]
    return dict(zip(pool.rows[places].tolist(), cosines[places].tolist(), strict=True))


def _highest(scores: Scores) -> Places:
    """Return the places of the highest scores, and of equal ones the first, without sorting them all."""
    last = min(_NEAREST, len(scores))
    places = np.flatnonzero(scores >= np.partition(scores, -last)[-last])
    return places[np.argsort(-scores[places], kind="stable")[:last]]
