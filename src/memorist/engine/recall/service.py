"""The recall use case: from a request to the text for a prompt, and the items that it was made from."""

from contextlib import AbstractContextManager
from functools import partial
from itertools import compress

from memorist.engine import serializers
from memorist.engine.query import ParsedQuery, open_search, speakers_in
from memorist.engine.recall import rendering
from memorist.engine.recall.chunks import find_chunks
from memorist.engine.recall.explanation import Explainer, Findings
from memorist.engine.recall.filler import is_small_talk
from memorist.engine.recall.filtering import find_relevant
from memorist.engine.recall.items import Passage
from memorist.engine.recall.loading import load_pinned, load_turns
from memorist.engine.recall.packing import Packer, Packing
from memorist.engine.recall.passages import Splitter
from memorist.engine.recall.selection import RecallScope, find_pinned, select
from memorist.engine.services import Caller, Services
from memorist.models import limits, tokens
from memorist.models.memories import Memory
from memorist.models.reads import RetrievalType
from memorist.models.recall import Excerpt, Recall, RecallRequest
from memorist.search.ranking.candidates import CandidateSet
from memorist.search.ranking.recall import rank, turns_of
from memorist.storage.database.base import Transaction
from memorist.storage.queries.memories import StoredMemory
from memorist.text.highlighting import Highlighter
from memorist.text.terms import query_terms

_TOKENS_FOR_AN_ITEM = {"estimate": 30, "bytes": 50}
_CHARACTERS_IN_A_TOKEN = {"estimate": 2, "bytes": 1}
_LONGEST_WHOLE_MEMORY = 1000
_FEWEST_ITEMS = 12
_CHARACTERS_READ_FOR_AN_ITEM = 150


def recall(caller: Caller, services: Services, request: RecallRequest) -> Recall:
    with open_recall(services, caller, request) as (_, scope, parsed):
        pinned = find_pinned(scope, scope.quoter.selection)
        findings = find_passages(scope, parsed, request)
        packer = packer_for(scope, pinned, findings, request)
        packing = packer.pack(request.max_tokens)
        memories, excerpts = items_of(scope, pinned, packing)
        explanation = Explainer(scope, parsed, findings, packer, packing).explanation() if request.explain else None
    text = packing.text
    return Recall(text=text, tokens=packer.count(text), memories=memories, excerpts=excerpts, explanation=explanation)


def open_recall(
    services: Services, caller: Caller, request: RecallRequest
) -> AbstractContextManager[tuple[Transaction, RecallScope, ParsedQuery]]:
    """Embed the query, open a transaction, and select what the request may quote."""
    retrieval: RetrievalType = "bm25" if _needs_no_search(request) else "hybrid"
    find = partial(select, services, caller, request)
    return open_search(services, request.text, request.asked_at, find, retrieval, request.min_similarity)


def find_passages(scope: RecallScope, parsed: ParsedQuery, request: RecallRequest) -> Findings:
    """Rank the turns, load the best, keep those that are relevant, and split them into passages."""
    if _needs_no_search(request):
        return Findings(is_small_talk=True)
    wanted = min(_FEWEST_ITEMS + request.max_tokens // _TOKENS_FOR_AN_ITEM[request.counting], limits.RECALLED)
    longest = min(request.max_tokens * _CHARACTERS_IN_A_TOKEN[request.counting] // 2, _LONGEST_WHOLE_MEMORY)
    chunks = find_chunks(scope, parsed, request, wanted)
    if not (pool := CandidateSet(scope.segments, scope.masks)).size:
        return Findings(chunks)
    ranking = rank(turns_of(pool, *parsed), scope.fading(pool, request.half_life_days), wanted)
    items = load_turns(scope, ranking, longest)
    weighed = [items[turn] for turn in ranking.leading.tolist() if items[turn].message or items[turn].memories]
    is_relevant, floor, threshold = find_relevant(ranking, weighed, request.min_similarity)
    for item in compress(weighed, is_relevant):
        item.floor = floor
    highlighter = Highlighter(ranking.turns.rarities(query_terms(parsed.mentions.without_speakers)))
    splitter = Splitter(highlighter, parsed.query, longest)
    best_first = sorted(items.values(), key=lambda item: (item.score, item.order), reverse=True)
    passages = splitter.split(best_first, wanted * _CHARACTERS_READ_FOR_AN_ITEM)
    return Findings(chunks, passages, ranking, weighed, threshold, splitter)


def packer_for(scope: RecallScope, pinned: list[StoredMemory], findings: Findings, request: RecallRequest) -> Packer:
    count, labels_users = tokens.COUNTS[request.counting], len(speakers_in(scope, "user")) > 1
    passages, chunks = list(findings.passages), findings.chunks.relevant
    return Packer(load_pinned(scope, pinned), passages, chunks, count, request.limit, labels_users)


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


def _needs_no_search(request: RecallRequest) -> bool:
    return not request.text.strip() or (request.min_similarity == "auto" and is_small_talk(request.text))


def _best_first(passage: Passage) -> tuple[bool, bool, float]:
    """Order pinned memories, then chunks, then the rest. A chunk's score can be compared only with other chunks'."""
    return not passage.item.is_pinned, passage.item.source is None, -passage.score
