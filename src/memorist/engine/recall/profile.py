"""Chooses the standing instructions, and the part of a user's profile that a message needs."""

import numpy as np

from memorist.engine.query import speakers_in
from memorist.engine.recall.items import Passage
from memorist.engine.recall.loading import load_memories
from memorist.engine.recall.needs import Need
from memorist.engine.recall.selection import RecallScope
from memorist.models.kinds import MemoryKind
from memorist.search.index.segment import Mask
from memorist.search.ranking.candidates import CandidateSet, Places, Scores
from memorist.search.ranking.relevance import keyword_shares
from memorist.search.ranking.turns import Turns
from memorist.text.phrases import FIRST_PERSON
from memorist.text.subjects import IDENTITY, SUBJECTS, bits_of
from memorist.text.traits import KINDS

VERY_NEAR = 0.5
"""A sensitive memory on another subject needs this cosine."""

_MOST_INSTRUCTIONS = 20
_MOST_FACTS = 40
_LONGEST_FACT, _LONGEST_ASIDE = 600, 180
_SUBJECT_WEIGHT = 0.3
_BY_ANOTHER_SUBJECT = 0.3
_KEYWORD_WEIGHT = 0.2
_ASKED_FOR_FROM = 0.6
_VITAL_FROM = 0.1
_IDENTITY_WEIGHT = 0.08
_PASSING_PENALTY = 0.05
_NEEDED_FROM = 0.22
_ENTRY_CHARACTERS = 14
# What bears on the message may fill the first, and the rest of the profile only the second.
_CHARACTERS_NEEDED, _CHARACTERS_IN_ANY_CASE = 1550, 1000
_IDENTITY_SCORES = np.array([1 - IDENTITY.index(name) / 20 if name in IDENTITY else 0 for name in SUBJECTS])
_NEVER_CUT = bits_of("allergy diet")


def find_instructions(scope: RecallScope) -> list[Passage]:
    """Return the instructions that the user has given and not withdrawn, newest first."""
    pool = scope.memory_pool
    if not pool.size or not (is_standing := is_of_kind(pool, "instruction") & scope.is_current(pool)).any():
        return []
    user_id, names = scope.quoter.user_id or "", speakers_in(scope, "user")
    # Where several people speak, only the one whose memory this is gives instructions.
    if len(names) > 1 or (names and _has_unnamed_user(CandidateSet(scope.segments, scope.masks))):
        is_standing &= pool.by_speaker(lambda _, name: name is None or name.casefold() == user_id.casefold())
    found = list(load_memories(scope, pool, newest_first(pool, is_standing)[:_MOST_INSTRUCTIONS]).values())
    for passage in found:
        passage.item.is_instruction = True
    return found


def _has_unnamed_user(pool: CandidateSet) -> bool:
    return bool((pool.by_speaker(lambda *speaker: speaker == ("user", None)) & (pool.trait("turn") != 0)).any())


def find_profile(scope: RecallScope, need: Need, turns: Turns | None) -> list[Passage]:
    """Return the current facts and plans that a message needs, the most needed first."""
    pool = scope.memory_pool
    if not pool.size:
        return []
    is_current, subjects = scope.is_current(pool), pool.trait("subject")
    plans = newest_first(pool, is_current & is_of_kind(pool, "plan") & need.lists_plans)[:_MOST_FACTS]
    cosines, near = _matches(pool, turns)
    if need.asks_for_everything:
        return list(load_memories(scope, pool, whole_profile(scope, pool)[:_MOST_FACTS], cosines).values())
    bits = pool.trait("subject_bits")
    is_vital = is_of_kind(pool, "profile") & ((bits & need.bits(_VITAL_FROM) & _NEVER_CUT) > 0)
    bears = ((bits & need.bits()) > 0) | is_vital
    bearing = np.maximum(
        np.array([need.subjects.get(name, 0) for name in SUBJECTS])[subjects], bears * _BY_ANOTHER_SUBJECT
    )
    is_fact = is_of_kind(pool, "profile")
    scores = near + _SUBJECT_WEIGHT * bearing - _PASSING_PENALTY * ~is_fact
    if need.is_personal and not need.lists_plans:
        is_needed = ((scores >= _NEEDED_FROM) & (is_fact | (near >= _NEEDED_FROM))) | (is_fact & bears)
    else:
        is_needed = is_fact & (bearing >= _ASKED_FOR_FROM) & (_IDENTITY_SCORES[subjects] > 0)
        wanted = need.bits(_ASKED_FOR_FROM) & bits_of("allergy partner family" if need.recollects else "allergy")
        is_needed |= is_fact & ((bits & wanted) > 0)
    is_offered = is_current & (pool.trait("kind") > 0) & ~is_of_kind(pool, "instruction")
    is_offered &= (pool.trait("is_sensitive") == 0) | need.calls_for(bits) | is_vital | (cosines >= VERY_NEAR)
    is_offered &= is_needed | (is_fact & (need.greets or (need.is_personal and not need.lists_plans)))
    scores += _IDENTITY_WEIGHT * _IDENTITY_SCORES[subjects] + is_needed + is_vital
    offered = np.flatnonzero(is_offered)
    places = offered[np.lexsort((-pool.trait("moment")[offered], -scores[offered].round(4)))][:_MOST_FACTS]
    loaded, used = load_memories(scope, pool, np.concatenate([plans, places[~np.isin(places, plans)]]), cosines), 0
    chosen = [loaded[row] for row in pool.rows[plans].tolist() if row in loaded]
    for place, row in zip(places.tolist(), pool.rows[places].tolist(), strict=True):
        if row in loaded and loaded[row] not in chosen and len(loaded[row].text) <= _LONGEST_FACT:
            size = len(loaded[row].text) + _ENTRY_CHARACTERS
            # A fact that does not bear on the message is worth a line only if it is brief, and clearly about something.
            is_vague = SUBJECTS[subjects[place]] == "other" and not FIRST_PERSON.match(loaded[row].text)
            if not is_needed[place] and (size > _LONGEST_ASIDE or is_vague):
                continue
            if is_vital[place] or used + size <= (_CHARACTERS_NEEDED if is_needed[place] else _CHARACTERS_IN_ANY_CASE):
                chosen.append(loaded[row])
                used += size
    return chosen


def _matches(pool: CandidateSet, turns: Turns | None) -> tuple[Scores, Scores]:
    """Return each memory's cosine with the query, and that with a little added for the query's keywords."""
    if turns is None or turns.query.terms is None:
        return np.zeros(pool.size), np.zeros(pool.size)
    # The memories come first among all the candidates.
    cosines = np.zeros(pool.size) if turns.cosines is None else turns.cosines[: pool.size]
    shares = keyword_shares(turns.pool.size, turns.postings, turns.query.terms)[: pool.size]
    return cosines, cosines + _KEYWORD_WEIGHT * np.sqrt(shares)


def whole_profile(scope: RecallScope, pool: CandidateSet) -> Places:
    """Return the current lasting facts: allergies, then who the user is, then the rest, newest first."""
    places = newest_first(pool, is_of_kind(pool, "profile") & scope.is_current(pool))
    subjects = pool.trait("subject")[places]
    return places[
        np.argsort(
            -(_IDENTITY_SCORES[subjects] + ((pool.trait("subject_bits")[places] & _NEVER_CUT) > 0) * 2), kind="stable"
        )
    ]


def is_of_kind(pool: CandidateSet, kind: MemoryKind) -> Mask:
    is_kind: Mask = pool.trait("kind") == KINDS.index(kind)
    return is_kind


def newest_first(pool: CandidateSet, mask: Mask) -> Places:
    places = np.flatnonzero(mask)
    return places[np.lexsort((-pool.rows[places], -pool.trait("moment")[places]))]
