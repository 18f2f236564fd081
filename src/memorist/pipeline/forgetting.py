"""Carries out a user's request to forget.

The request becomes a forgotten memory itself, whose sources are the messages that it covers. So one mechanism withholds
the messages and their echoes, lists what was forgotten, and undoes it.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memorist.models.scopes import CONVERSATION_ID
from memorist.models.times import microseconds
from memorist.pipeline.context import StepContext
from memorist.pipeline.revisions import is_allergy
from memorist.pipeline.rules.classifier import Sample, mean_vector
from memorist.pipeline.rules.labels import labels_of
from memorist.pipeline.rules.off_record import Withholding
from memorist.search.encoding import Query, fingerprint
from memorist.search.index.segment import Mask
from memorist.search.ranking.candidates import CandidateSet, Scores
from memorist.search.ranking.relevance import keyword_shares
from memorist.storage.database.base import Transaction
from memorist.storage.queries import conversations, memories, partitions, retractions, sources
from memorist.storage.queries.memory_records import (
    Body,
    IndexedText,
    NewMemory,
    Precedence,
    Scope,
    Status,
    StoredMemory,
)
from memorist.storage.queries.searchable import MemoryLabel, MessageLabel
from memorist.storage.queries.sources import Origin
from memorist.text.forgetting import EVERYTHING
from memorist.text.phrases import pattern
from memorist.text.replies import answer_in
from memorist.text.subjects import SENSITIVE, SINGLE_VALUED, SUBJECTS, bits_of
from memorist.text.traits import KINDS, turn_of

_CLOCK_SKEW = timedelta(minutes=5)
_MOST_KEYWORDS = 0.7
_SAME_MEANING = 0.6
_ON_SUBJECT = 0.25
_BEHIND_THE_BEST = 0.08
_SUBJECT_FROM = 0.25
_LATEST_MEMORIES = 50
_HEALTH = bits_of("health medicine")
_OF_HEALTH = pattern(r"health|medic")
_WHOLE_SUBJECT = pattern(r"\b(?:health|medical|financ\w+)\b(?! \w)|^my \w+ (?:info\w*|stuff|details|data|history)$")
_ASKS_VALUE = pattern(r"(?:where|what|how \w+) i\b")
_OWN_THING = pattern(r"my ([\w ]+)")


class Forgetting(NamedTuple):
    """What a request covers. It is found before the transaction, since that takes the embedder and the index."""

    scope: Scope
    """Where the request is stored."""
    request: NewMemory
    origin: Origin
    memory_rows: list[int]
    message_rows: list[int]
    previous: Origin | None


def plan(context: StepContext, withholding: Withholding, origins: list[Origin], when: Precedence) -> Forgetting | None:
    """Find what a request covers. `origins` are those of its message, and of the previous one if it points there.

    Return None if the group has no topic in which a user's memories could be.
    """
    scopes = [context.scope(name) for name, topic in context.group.topics.items() if not topic.is_bounded]
    if not (scopes := [scope for scope in scopes if scope.is_complete and scope.user_id == context.user_id]):
        return None
    named = [request.about for request in withholding.requests if request.about]
    own, *encoded = context.encode_all([withholding.text, *named])
    dependencies, speaker = context.dependencies, withholding.utterance.name
    memory_rows, message_rows = set[int](), set[int]()
    with dependencies.database.read() as tx:
        for about, encoding in zip(named, encoded, strict=True):
            query = dependencies.encoder.stored_as_query(about, encoding)
            subjects = Sample(about, mean_vector(dependencies.encoder, encoding.vectors)).probabilities("subjects")
            if (pool := _memories(tx, context, scopes, speaker, when, query)).size:
                found = memories.by_rows(tx, pool.rows[_named(pool, about, query, subjects)].tolist())
                memory_rows.update(row for row, memory in found.items() if not _is_anothers(about, memory))
            if (pool := _messages(tx, context, speaker, when, query)).size:
                message_rows.update(pool.rows[_named(pool, about, query, {})].tolist())
        if withholding.previous:
            pool = _memories(tx, context, scopes, speaker, when, Query(None, None))
            said = memories.by_rows(tx, list(_said_in(tx, pool, withholding.previous.text, origins[-1])))
            # If the request has found what it names, the rest of that message goes only where it may give that away.
            is_found = bool(memory_rows)
            memory_rows.update(
                row
                for row, memory in said.items()
                if not is_found or (memory.body.sensitive and not is_allergy(memory))
            )
    text = IndexedText(fingerprint(withholding.text, speaker), own, when)
    # If it is undone, a bare request has nothing to tell a prompt. One that was off the record has.
    body, status = Body(withholding.text, kind="event"), Status(current_until=when.said_at)
    if withholding.has_statement:
        sample = Sample(withholding.text, mean_vector(dependencies.encoder, own.vectors))
        labels = labels_of(sample, when.said_at, may_instruct=False)
        body, status = Body(withholding.text, kind=labels.kind, sensitive=labels.sensitive), labels.status
    request = NewMemory(None, body, text, status=status)
    previous = origins[-1] if withholding.previous else None
    return Forgetting(scopes[0], request, origins[0], sorted(memory_rows), sorted(message_rows), previous)


def forget(tx: Transaction, forgetting: Forgetting, now: datetime) -> list[StoredMemory]:
    """Withhold what a request covers. Return the memories, with that of the request last."""
    scope, request, origin, memory_rows, message_rows, previous = forgetting
    found = [memory for memory in memories.by_rows(tx, memory_rows).values() if not memory.status.forgotten_at]
    covered = [origin, *filter(None, [previous])]
    for message in conversations.messages_by_row(tx, message_rows).values():
        covered.append(message.as_origin(origin._replace(conversation_id=message.conversation_id)))
    # A history that is sent again, without ids, brings the same request again.
    known = memories.find_by_fingerprints(tx, scope, [] if origin.message_id else [request.text.fingerprint])
    [record] = known.values() or memories.create(tx, scope, [request], now)
    sources.link(tx, [(record, covered, "echo"), (record, [origin], "text")])
    withheld = [memory for memory in found if memory.row != record.row] + [record] * (not record.status.forgotten_at)
    retractions.set_forgotten(tx, withheld, request.text.when.said_at, now)
    return withheld


def _memories(
    tx: Transaction, context: StepContext, scopes: Sequence[Scope], speaker: str | None, when: Precedence, query: Query
) -> CandidateSet:
    """Return the memories that the speaker may have forgotten: their own, and not what the application keeps there."""
    wanted = [(scope.topic.topic_name, _shared_properties(scope.properties)) for scope in scopes]

    def is_own(label: MemoryLabel) -> bool:
        is_in_scope = any(label.topic == name and label.properties >= values for name, values in wanted)
        return is_in_scope and label.name in (speaker, None)

    partition, indexes = scopes[0].partition(tx), context.dependencies.indexes
    segments = indexes.segments(tx, "memories", partition, query) if partition else []
    masks = [
        segment.candidates(is_own, 0) & (segment.trait("kind") > 0) & _is_before(segment.trait("moment"), when)
        for segment in segments
    ]
    if speaker and speaker.casefold() != (context.user_id or "").casefold():
        # What was said in a chat without a name is the user's, whom a guest cannot speak for.
        for segment, mask in zip(segments, masks, strict=True):
            mask &= segment.candidates(lambda label: label.name == speaker, 0) | (segment.trait("turn") == 0)
    return CandidateSet(segments, masks)


def _messages(
    tx: Transaction, context: StepContext, speaker: str | None, when: Precedence, query: Query
) -> CandidateSet:
    """Return the speaker's earlier messages, which may say something that gave no memory."""
    group, wanted = context.group, _shared_properties(context.properties)

    def is_own(label: MessageLabel) -> bool:
        is_in_scope = not label.scope or (label.scope.group == group.name and label.scope.properties >= wanted)
        return is_in_scope and (label.role, label.name) == ("user", speaker)

    partition = partitions.find(tx, group.project_id, partitions.MESSAGES, context.user_id) if context.user_id else None
    segments = context.dependencies.indexes.segments(tx, "messages", partition, query) if partition else []
    masks = [segment.candidates(is_own, 0) & _is_before(segment.trait("moment"), when) for segment in segments]
    return CandidateSet(segments, masks)


def _shared_properties(properties: dict[str, str]) -> frozenset[tuple[str, str]]:
    return frozenset(item for item in properties.items() if item[0] != CONVERSATION_ID)


def _is_before(moments: NDArray[np.int64], when: Precedence) -> Mask:
    """Keep a request in an imported chat from reaching what was said after it. A live one ignores callers' clocks."""
    return (moments <= microseconds(when.said_at)) | (when.heard_at - when.said_at < _CLOCK_SKEW)


def _named(pool: CandidateSet, about: str, query: Query, subjects: dict[str, float]) -> Mask:
    """Mark what has the words of "my phone number", or its meaning, or else is the nearest on its subject."""
    if about == EVERYTHING:
        return np.ones(pool.size, bool)
    assert query.terms is not None
    is_named: Mask = keyword_shares(pool.size, pool.postings(query.terms), query.terms) > _MOST_KEYWORDS
    cosines: Scores = np.zeros(pool.size)
    if query.vector is not None:
        cosines = query.scale.calibrated(pool.cosines(query.vector))
    likely = " ".join(name for name, chance in subjects.items() if chance >= _SUBJECT_FROM and name != "other")
    is_on_subject = (pool.trait("subject_bits") & bits_of(likely)) > 0
    # "Forget my egg allergy" must leave the nut allergy, however near that is.
    of_allergy = (pool.trait("subject_bits") & bits_of("allergy")) > 0
    if _WHOLE_SUBJECT.search(about):
        wanted = _HEALTH if _OF_HEALTH.search(about) else bits_of(likely)
        is_named |= ((pool.trait("subject_bits") & wanted) > 0) & ~of_allergy
    elif _ASKS_VALUE.match(about):
        single = [SUBJECTS.index(name) for name in SINGLE_VALUED.intersection(likely.split())]
        is_named |= np.isin(pool.trait("subject"), single) & (pool.trait("kind") == KINDS.index("profile"))
    # "The second option" may be about nothing that was stored.
    if is_named.any() or (about.startswith("the ") and SENSITIVE.isdisjoint(likely.split())):
        is_named |= is_on_subject & ~of_allergy & (cosines >= _SAME_MEANING)
        return is_named
    is_near = (cosines >= _SAME_MEANING) | (is_on_subject & ((cosines >= _ON_SUBJECT) | (query.vector is None)))
    is_best: Mask = is_near & (cosines >= cosines[is_near].max(initial=0) - _BEHIND_THE_BEST)
    return is_best


def _is_anothers(about: str, memory: StoredMemory) -> bool:
    """Tell "my son's birthday" from the "my birthday" that a request names."""
    own = _OWN_THING.fullmatch(about)
    return (
        own is not None
        and re.search(rf"(?i)\b(?!it|that)\w+['’]s {re.escape(own[1])}", memory.body.content) is not None
    )


def _said_in(tx: Transaction, pool: CandidateSet, text: str, origin: Origin) -> Iterator[int]:
    """Yield the rows of the memories that came from one message. Without an id, it is known by its words."""
    if not pool.size:
        return
    if origin.message_id and origin.conversation_id:
        yield from pool.rows[pool.trait("turn") == turn_of(origin.conversation_id, origin.message_id)].tolist()
        return
    latest = pool.rows[np.argsort(pool.trait("arrival"))[-_LATEST_MEMORIES:]].tolist()
    linked = sources.of_memories(tx, latest)
    for memory in memories.by_rows(tx, latest).values():
        places = [source.origin for source in linked[memory.row, memory.text_version]]
        is_cited = any(place._replace(said_at=None) == origin._replace(said_at=None) for place in places)
        if is_cited or answer_in(memory.body.content, memory.body.in_reply_to).split(" … ")[-1] in text:
            yield memory.row
