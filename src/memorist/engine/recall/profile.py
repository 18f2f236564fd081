"""Chooses the standing instructions, and the part of a user's profile that a message needs."""

from collections.abc import Iterator

import numpy as np

from memorist.engine.query import speakers_in
from memorist.engine.recall.items import Passage
from memorist.engine.recall.loading import load_memories
from memorist.engine.recall.needs import Need
from memorist.engine.recall.selection import RecallScope
from memorist.models.kinds import MemoryKind
from memorist.search.index.segment import Mask
from memorist.search.ranking.bearing import bearing_score, bearing_signals
from memorist.search.ranking.candidates import CandidateSet, Places
from memorist.search.ranking.turns import Turns
from memorist.search.ranking.weights import BEARING, PLAIN_BEARING
from memorist.text.endings import other_person_in
from memorist.text.phrases import FIRST_PERSON
from memorist.text.subjects import IDENTITY, SUBJECTS, bits_of
from memorist.text.traits import KINDS

VERY_NEAR = 0.5
"""A sensitive memory on another subject needs this cosine, or for a question about the user, must be the best match."""

_MOST_INSTRUCTIONS = 20
_MOST_FACTS = 40
_LONGEST_FACT, _LONGEST_ASIDE = 600, 180
_BY_ANOTHER_SUBJECT = 0.3
_ASKED_FOR_FROM = 0.6
_VITAL_FROM, _ALLERGY_FROM = 0.1, 0.3
_NEEDED_FROM = 1.8
_PLAINLY_BEARS_FROM = 2.2
_ENTRY_CHARACTERS = 14
# What bears on the message may fill the first, and the rest of the profile only the second.
_CHARACTERS_NEEDED, _CHARACTERS_IN_ANY_CASE = 1550, 1000
_IDENTITY_SCORES = np.array([1 - IDENTITY.index(name) / 20 if name in IDENTITY else 0 for name in SUBJECTS])
_OF_THE_BODY = bits_of("health medicine allergy access")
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
    signals = bearing_signals(pool, turns)
    cosines, is_current, is_fact = signals["meaning"], scope.is_current(pool), is_of_kind(pool, "profile")
    if need.asks_for_everything:
        return list(load_memories(scope, pool, whole_profile(scope, pool)[:_MOST_FACTS], cosines).values())
    subjects, bits = pool.trait("subject"), pool.trait("subject_bits")
    is_vital = is_fact & ((bits & need.bits(_VITAL_FROM) & _NEVER_CUT) > 0)
    by_subject = np.array([need.subjects.get(name, 0) for name in SUBJECTS])[subjects]
    signals["subject"] = np.maximum(by_subject, (((bits & need.bits()) > 0) | is_vital) * _BY_ANOTHER_SUBJECT)
    signals["identity"] = _IDENTITY_SCORES[subjects]
    scores = bearing_score(signals, BEARING)
    if is_advice := need.is_personal and not need.lists_plans:
        is_needed = (scores >= _NEEDED_FROM) | is_vital
    else:
        wanted = need.bits(_ASKED_FOR_FROM) & bits_of("partner family" if need.recollects else "")
        wanted |= need.bits(_ALLERGY_FROM) & bits_of("allergy")
        is_who = (signals["subject"] >= _ASKED_FOR_FROM) & (signals["identity"] > 0)
        is_needed = is_fact & (is_who | ((bits & wanted) > 0))
    is_discreet = (pool.trait("is_sensitive") == 0) | need.calls_for(bits) | is_vital
    is_discreet |= (cosines >= VERY_NEAR) & (not need.recollects)
    # A deaf ear or a bad knee bears on requests that have nothing to do with health.
    is_a_limit = ((bits & _OF_THE_BODY) > 0) & (bearing_score(signals, PLAIN_BEARING) >= _PLAINLY_BEARS_FROM)
    is_offered = is_current & (pool.trait("kind") > 0) & ~is_of_kind(pool, "instruction") & (is_discreet | is_a_limit)
    is_offered &= is_needed | (is_fact & (need.greets or is_advice))
    order = np.lexsort((-pool.trait("moment"), -scores.round(4), ~is_needed, ~is_vital))
    places = order[is_offered[order]][:_MOST_FACTS]
    plans = newest_first(pool, is_current & is_of_kind(pool, "plan") & need.lists_plans)[:_MOST_FACTS]
    places = places[~np.isin(places, plans)]
    loaded = load_memories(scope, pool, np.concatenate([plans, places]), cosines)
    # "My son has autism" is near to any request about that son.
    for row in pool.rows[places[~is_discreet[places]]].tolist():
        if row in loaded and other_person_in(loaded[row].text):
            del loaded[row]
    listed = [loaded[row] for row in pool.rows[plans].tolist() if row in loaded]
    return [*listed, *_fitting(pool, places, loaded, is_needed, is_vital)]


def _fitting(
    pool: CandidateSet, places: Places, loaded: dict[int, Passage], is_needed: Mask, is_vital: Mask
) -> Iterator[Passage]:
    """Yield the facts in order while they fit the profile's share of a prompt. An allergy always fits."""
    used = 0
    for place, row in zip(places.tolist(), pool.rows[places].tolist(), strict=True):
        if row not in loaded or len(text := loaded[row].text) > _LONGEST_FACT:
            continue
        size = len(text) + _ENTRY_CHARACTERS
        # A fact that does not bear on the message is worth a line only if it is brief, and clearly about something.
        is_vague = SUBJECTS[pool.trait("subject")[place]] == "other" and not FIRST_PERSON.match(text)
        if not is_needed[place] and (size > _LONGEST_ASIDE or is_vague):
            continue
        if is_vital[place] or used + size <= (_CHARACTERS_NEEDED if is_needed[place] else _CHARACTERS_IN_ANY_CASE):
            used += size
            yield loaded[row]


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
