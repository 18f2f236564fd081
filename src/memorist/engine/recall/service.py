"""The recall use case: from a request to the text for a prompt, and the items that it was made from."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import compress

import numpy as np

from memorist.engine import serializers
from memorist.engine.query import ParsedQuery, open_search, speakers_in
from memorist.engine.recall import rendering
from memorist.engine.recall.admission import Admission
from memorist.engine.recall.chunks import find_chunks
from memorist.engine.recall.explanation import Explainer, Findings
from memorist.engine.recall.filtering import find_relevant
from memorist.engine.recall.items import Passage
from memorist.engine.recall.loading import load_memories, load_pinned, load_turns
from memorist.engine.recall.needs import Need, Question, read_question
from memorist.engine.recall.packing import Packer, Packing
from memorist.engine.recall.passages import Splitter
from memorist.engine.recall.profile import find_instructions, find_profile, whole_profile
from memorist.engine.recall.selection import RecallScope, find_pinned, select
from memorist.engine.recall.updates import Updates
from memorist.engine.services import Caller, Services
from memorist.models import limits, tokens
from memorist.models.memories import Memory
from memorist.models.reads import RetrievalType
from memorist.models.recall import Excerpt, Profile, ProfileRequest, Recall, RecallRequest
from memorist.search.encoding import shortened
from memorist.search.ranking.candidates import CandidateSet
from memorist.search.ranking.recall import rank, turns_of
from memorist.storage.database.base import Transaction
from memorist.storage.queries.memory_records import StoredMemory
from memorist.text.highlighting import Highlighter
from memorist.text.terms import query_terms

_TOKENS_FOR_AN_ITEM = {"estimate": 30, "bytes": 50}
_CHARACTERS_IN_A_TOKEN = {"estimate": 2, "bytes": 1}
_LONGEST_WHOLE_MEMORY = 1000
_FEWEST_ITEMS = 12
_CHARACTERS_READ_FOR_AN_ITEM = 150


def recall(caller: Caller, services: Services, request: RecallRequest) -> Recall:
    with open_recall(services, caller, request) as (_, scope, parsed, question):
        pinned = find_pinned(scope, scope.quoter.selection)
        findings = find_passages(scope, parsed, question, request)
        packer = packer_for(scope, pinned, findings, request)
        packing = packer.pack(request.max_tokens)
        memories, excerpts = items_of(scope, pinned, packing)
        explanation = Explainer(scope, parsed, findings, packer, packing).explanation() if request.explain else None
    return Recall(
        text=packing.text, tokens=packing.tokens, memories=memories, excerpts=excerpts, explanation=explanation
    )


def profile(caller: Caller, services: Services, request: ProfileRequest) -> Profile:
    """Return a user's instructions and lasting facts. No query and no clock sways the text, so it can be cached."""
    unasked = RecallRequest.model_construct(**dict(request), query="")
    with open_recall(services, caller, unasked) as (_, scope, _, _):
        need, pool = Need({}, recollects=True), scope.memory_pool
        places = whole_profile(scope, pool)[: limits.RECALLED] if pool.size else np.empty(0, np.intp)
        facts, instructions = list(load_memories(scope, pool, places).values()), find_instructions(scope)
        updates = Updates(scope, need, [passage.item for passage in facts], facts)
        packer = packer_for(scope, [], Findings(instructions=instructions, profile=updates.applied(facts)), unasked)
        packing = packer.pack(request.max_tokens)
        memories, _ = items_of(scope, [], packing)
    return Profile(text=packing.text, tokens=packing.tokens, memories=memories)


@contextmanager
def open_recall(
    services: Services, caller: Caller, request: RecallRequest
) -> Iterator[tuple[Transaction, RecallScope, ParsedQuery, Question]]:
    """Embed the query, open a transaction, and select what the request may quote."""
    question, find = read_question(services, caller, request), partial(select, services, caller, request)
    retrieval: RetrievalType = "hybrid" if question.is_searched else "bm25"
    opened = partial(open_search, services, question.text, request.asked_at, find, retrieval, request.min_similarity)
    with opened(question.query) as (tx, scope, parsed):
        if not (scope.chunks.size and question.is_searched) or question.text == shortened(request.text):
            yield tx, scope, parsed, question
            return
    whole = services.encoder.query(request.text, "hybrid", request.min_similarity)
    with opened(question.query._replace(for_documents=whole)) as (tx, scope, parsed):
        yield tx, scope, parsed, question


def find_passages(scope: RecallScope, parsed: ParsedQuery, question: Question, request: RecallRequest) -> Findings:
    """Find the instructions, the profile, and the passages that bear on the message, each with its updates."""
    need, instructions = question.need.given(parsed.mentions), find_instructions(scope)
    found = _search(scope, parsed, need, request) if question.is_searched else Findings(is_small_talk=True)
    # A caller who gives a threshold wants what passes it, and nothing else.
    is_automatic = request.min_similarity == "auto" and not parsed.mentions.speakers
    facts = find_profile(scope, need, found.ranking and found.ranking.turns) if is_automatic else []
    ranked = {passage.memory.row: passage for passage in found.passages if passage.memory}
    # A memory that ranks as well is quoted with its message.
    facts = [_as_ranked(fact, ranked) for fact in facts]
    given = {passage.memory.row for passage in instructions if passage.memory}
    others = [passage for passage in found.passages if not (passage.memory and passage.memory.row in given)]
    updates = Updates(scope, need, [*found.weighed, *(fact.item for fact in facts)], [*facts, *others])
    given |= {passage.memory.row for passage in facts if passage.memory}
    refused = {part: why for part, why in found.refused.items() if not (part.memory and part.memory.row in given)}
    facts, others = updates.applied(facts), updates.applied(others)
    return found._replace(passages=others, instructions=instructions, profile=facts, refused=refused | updates.refused)


def _as_ranked(fact: Passage, ranked: dict[int, Passage]) -> Passage:
    other = ranked.get(fact.memory.row) if fact.memory else None
    return other if other and other.text.startswith(fact.text) else fact


def _search(scope: RecallScope, parsed: ParsedQuery, need: Need, request: RecallRequest) -> Findings:
    """Rank the turns, load the best, keep those that are relevant, and split them into passages."""
    wanted = min(_FEWEST_ITEMS + request.max_tokens // _TOKENS_FOR_AN_ITEM[request.counting], limits.RECALLED)
    longest = min(request.max_tokens * _CHARACTERS_IN_A_TOKEN[request.counting] // 2, _LONGEST_WHOLE_MEMORY)
    chunks = find_chunks(scope, parsed, request, wanted)
    if not (pool := CandidateSet(scope.segments, scope.masks)).size:
        return Findings(chunks)
    ranking = rank(turns_of(pool, *parsed), scope.fading(pool, request.half_life_days), wanted)
    items = load_turns(scope, ranking, longest)
    weighed = [items[turn] for turn in ranking.leading.tolist() if items[turn].message or items[turn].memories]
    is_relevant, floor, threshold = find_relevant(ranking, weighed, request.min_similarity)
    relevant = list(compress(weighed, is_relevant))
    admission = Admission(scope, need, relevant, is_automatic=request.min_similarity == "auto")
    unasked = {item for item in relevant if not admission.may_admit(item)}
    for item in relevant:
        item.floor = None if item in unasked else floor
    highlighter = Highlighter(ranking.turns.rarities(query_terms(parsed.mentions.without_speakers)))
    splitter = Splitter(highlighter, parsed.query, longest, need.asks_the_assistant)
    best_first = sorted(items.values(), key=lambda item: (item.score, item.order), reverse=True)
    split = splitter.split(best_first, wanted * _CHARACTERS_READ_FOR_AN_ITEM)
    refused = admission.refusals(split)
    passages = [passage for passage in split if passage not in refused]
    return Findings(chunks, passages, ranking, weighed, threshold, splitter, refused=refused, unasked=unasked)


def packer_for(scope: RecallScope, pinned: list[StoredMemory], findings: Findings, request: RecallRequest) -> Packer:
    count, labels_users = tokens.COUNTS[request.counting], len(speakers_in(scope, "user")) > 1
    parts = findings.instructions, load_pinned(scope, pinned), findings.profile, findings.passages
    instructions, pins, facts, passages = map(list, parts)
    return Packer(instructions, pins, facts, passages, findings.chunks.relevant, count, request.limit, labels_users)


def items_of(scope: RecallScope, pinned: list[StoredMemory], packing: Packing) -> tuple[list[Memory], list[Excerpt]]:
    """Return the memories and the messages that a text was made from, best first."""
    by_item = rendering.grouped(sorted(packing.passages, key=_best_first))
    used = dict.fromkeys(passage.memory.row for passages in by_item.values() for passage in passages if passage.memory)
    stored = {memory.row: memory for memory in pinned}
    stored |= scope.memories.read(scope.quoter.tx, [row for row in used if row not in stored])
    excerpts = [
        serializers.as_excerpt(item.message, *rendering.quote([passage for passage in passages if passage.whole]))
        for item, passages in by_item.items()
        if item.message and not all(passage.memory for passage in passages)
    ]
    return scope.quoter.present([stored[row] for row in used]), excerpts


def _best_first(passage: Passage) -> tuple[bool, bool, bool, bool, float]:
    """Order pins, instructions, chunks, what was ranked, and the rest. Scores compare within one of these."""
    item = passage.item
    return not item.is_pinned, not item.is_instruction, item.source is None, item.turn < 0, -passage.score
