"""Says what became of each candidate of a recall."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from memorist.engine.recall import text
from memorist.engine.recall.chunks import FoundChunks
from memorist.engine.recall.items import Item, MemoryText, Passage
from memorist.engine.recall.packing import Packed, Packer
from memorist.engine.recall.passages import Splitter
from memorist.engine.recall.ranking import Ranking
from memorist.models.documents import Citation
from memorist.models.recall import Candidate, Explanation, Verdict
from memorist.storage.database.base import Transaction
from memorist.storage.queries import bulk

_MOST_PASSAGES_LEFT_OUT = 12


@dataclass
class Explainer:
    tx: Transaction
    ranking: Ranking | None
    """None for small talk."""
    splitter: Splitter | None
    chunks: FoundChunks
    packer: Packer
    packed: Packed

    def explanation(self) -> Explanation:
        ranking, pinned = self.ranking, [each.item for each in self.packer.pinned]
        weighed = {
            item for item in (*(ranking.weighed if ranking else ()), *self._used) if not (item.is_pinned or item.source)
        }
        items = [*pinned, *sorted(weighed, key=lambda item: (item.score, item.order), reverse=True)]
        chunks = [*self.chunks.relevant, *self.chunks.others]
        listed = [*items, *(each.item for each in chunks)]
        ids = bulk.memory_ids(self.tx, [memory.row for item in listed for memory in item.memories])
        candidates = [candidate for item in items for candidate in self._candidates(item, ids)]
        return Explanation(
            candidates=candidates + [self._of_chunk(each, ids) for each in chunks],
            searched=(ranking.size if ranking else 0) + self.chunks.searched,
            weighed=len(weighed) + len(chunks),
            floor=ranking.similarity(ranking.threshold) if ranking and ranking.threshold else None,
            is_small_talk=ranking is None,
        )

    @cached_property
    def _used(self) -> dict[Item, list[Passage]]:
        return text.grouped(self.packed.passages)

    @cached_property
    def _offered(self) -> dict[Item, list[Passage]]:
        return text.grouped([*self.packer.pinned, *self.packer.passages, *self.packer.chunks])

    @cached_property
    def _pinned_rows(self) -> set[int]:
        return {memory.row for each in self.packer.pinned for memory in each.item.memories}

    def _candidates(self, item: Item, ids: dict[int, str]) -> Iterator[Candidate]:
        message = item.message
        for place, (verdict, passages) in enumerate(self._by_verdict(item).items()):
            candidate = Candidate(
                text=text.quote(passages).text,
                verdict=verdict,
                said_on=item.day,
                memory_ids=[
                    ids[memory.row] for memory in item.memories if any(_is_of(memory, each) for each in passages)
                ],
                conversation_id=message.conversation_id if message else None,
                sequence=message.sequence if message else None,
                role=message.body["role"] if message else None,
            )
            if self.ranking and not item.is_pinned:
                cosine = max(each.cosine for each in passages) if place else item.cosine
                candidate.score, candidate.score_parts = item.score, self.ranking.score_parts(item)
                candidate.similarity = self.ranking.similarity(cosine) if self.ranking.has_cosines else None
            yield candidate

    def _of_chunk(self, passage: Passage, ids: dict[int, str]) -> Candidate:
        item, source = passage.item, passage.item.source
        assert source and self.ranking
        verdict = "included" if item in self._used else self.packed.passed_over.get(passage, "over_budget")
        return Candidate(
            text=passage.text,
            verdict=verdict if item in self._offered else "below_floor",
            said_on=item.day,
            score=item.score,
            score_parts={name: part for name, part in source.score_parts.items() if part},
            similarity=self.ranking.similarity(passage.cosine) if self.ranking.has_cosines else None,
            memory_ids=[ids[memory.row] for memory in item.memories],
            document=Citation(name=source.name, section=list(source.section)),
        )

    def _by_verdict(self, item: Item) -> dict[Verdict, list[Passage]]:
        """Sort an item's passages by what became of them, so that a memory is not hidden by its included neighbour."""
        used, offered = self._used.get(item, []), self._offered.get(item, [])
        left_out = [(self.packed.passed_over.get(each, "over_budget"), each) for each in offered if each not in used]
        seen = {each.memory.row for each in (*used, *offered) if each.memory}
        if self.splitter and (not (used or offered) or any(memory.row not in seen for memory in item.memories)):
            every = self.splitter.all_passages(item)
            unoffered = [each for each in every if each.memory and each.memory.row not in seen]
            shown = unoffered if unoffered or used or offered else every[:1]
            left_out += [(self._why_not_offered(each), each) for each in shown]
        found: dict[Verdict, list[Passage]] = defaultdict(list)
        if used:
            found["pinned" if item.is_pinned else "included"] = used
        for verdict, passage in left_out:
            # A pinned memory is ranked as well, and would be listed twice.
            is_listed = not item.is_pinned and passage.memory and passage.memory.row in self._pinned_rows
            if not is_listed and len(found[verdict]) < _MOST_PASSAGES_LEFT_OUT:
                found[verdict].append(passage)
        return found

    def _why_not_offered(self, passage: Passage) -> Verdict:
        item = passage.item
        if item.floor is None or passage.cosine < min(item.floor, item.cosine):
            return "below_floor"
        return "over_budget" if self.splitter and item in self.splitter.unread else "filler"


def _is_of(memory: MemoryText, passage: Passage) -> bool:
    """A memory that is long for the budget is quoted by its message's sentences, which do not name it."""
    return passage.memory.row == memory.row if passage.memory else passage.text in memory.content
