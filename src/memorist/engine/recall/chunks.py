"""Ranks the chunks of documents, and turns the relevant ones into passages.

They are ranked apart from what the user said. In one ranking, a large knowledge base would raise the relevance floor
and take every place, so that a user's allergy would no longer be recalled.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from memorist.engine.recall import text
from memorist.engine.recall.filler import asks
from memorist.engine.recall.items import ChunkSource, Item, MemoryText, Passage
from memorist.models import tokens
from memorist.models.documents import SECTION_SEPARATOR
from memorist.models.recall import RecallRequest
from memorist.search.encoding import Query
from memorist.search.ranking.candidates import CandidateSet
from memorist.search.ranking.chunks import rank_chunks
from memorist.storage.database.base import Transaction
from memorist.storage.queries import documents
from memorist.storage.queries.documents import StoredChunk
from memorist.text import sentences
from memorist.text.mentions import Mentions
from memorist.text.terms import content_words

# The rest is left for the preamble, and for a little of what the user said.
_SHARE_OF_BUDGET = 0.85


class FoundChunks(NamedTuple):
    relevant: list[Passage]
    """The best first."""
    others: list[Passage]
    """The best of those below the relevance floor, if the request asks for an explanation."""
    searched: int


NO_CHUNKS = FoundChunks([], [], 0)


def find_chunks(
    tx: Transaction, pool: CandidateSet, query: Query, mentions: Mentions, request: RecallRequest, count: int
) -> FoundChunks:
    """Return up to `count` chunks, each as one passage."""
    if not pool.size:
        return NO_CHUNKS
    hits = rank_chunks(pool, query, mentions, request.min_similarity, count)
    hits = [hit for hit in hits if hit.is_relevant or request.explain]
    stored, found = documents.chunks_by_rows(tx, [hit.row for hit in hits]), FoundChunks([], [], pool.size)
    for hit in hits:
        if chunk := stored.get(hit.row):
            memory = MemoryText(chunk.row, chunk.content, hit.cosine)
            source = ChunkSource(chunk.citation["name"], tuple(chunk.citation["section"]), hit.parts)
            order = (chunk.document_row, chunk.position)
            item = Item(chunk.updated_at.date(), order, hit.score, memories=[memory], is_verbatim=True, source=source)
            passage = Passage(item, _fitted(item, chunk, request), 0, 0, memory, cosine=memory.cosine, score=hit.score)
            (found.relevant if hit.is_relevant else found.others).append(passage)
    return found


def _fitted(item: Item, chunk: StoredChunk, request: RecallRequest) -> str:
    """Return a chunk's words. If the budget can't hold them, keep its start and the sentences that match the query."""
    words = chunk.content.removeprefix(SECTION_SEPARATOR.join(chunk.citation["section"])).lstrip("\n")
    count, opening = tokens.COUNTS[request.counting], text.opening(item, labels_users=False)
    room = (request.max_tokens - count(text.PREAMBLE)) * _SHARE_OF_BUDGET

    def fits(shown: str) -> bool:
        return count(f"\n{opening}{text.indented(shown)}") <= room

    if fits(words) or not words:
        return words
    parts, asked = _parts(words), content_words(request.query)
    shared = np.array([len(asked & content_words(part)) for part in parts])
    kept: set[int] = set()
    for place in np.argsort(-shared, kind="stable").tolist():
        if fits(_joined(parts, kept | {0, place})):
            kept |= {0, place}
        elif not kept:
            # Other sentences than the best one could pass for the answer.
            return _joined(parts, {place})
    return _joined(parts, kept)


def _parts(words: str) -> list[str]:
    """Split a chunk into lines and sentences. A question stays with the sentence after it."""
    ends = {end for _, end in sentences.split(words)} | {at for at, each in enumerate(words) if each == "\n"}
    parts: list[str] = []
    for start, end in pairwise(sorted({0, *ends, len(words)})):
        if parts and (asks(parts[-1].rstrip()) or not words[start:end].strip()):
            parts[-1] += words[start:end]
        else:
            parts.append(words[start:end])
    return parts


def _joined(parts: list[str], kept: set[int]) -> str:
    shown = (each if at in kept else f" {text.CUT}" * (not at or at - 1 in kept) for at, each in enumerate(parts))
    return "".join(shown).strip()
