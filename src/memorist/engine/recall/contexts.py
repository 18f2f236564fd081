"""Gathers what a model should be told: pinned memories, the summary, relevant memories and recent turns."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, Protocol

from memorist.engine import presenting
from memorist.engine.conversations.tool_call_groups import tool_call_groups
from memorist.engine.memories.reads import selection_of
from memorist.engine.recall.candidates import find_pinned
from memorist.engine.recall.items import Passage
from memorist.engine.recall.packing import Packed, Packer
from memorist.engine.recall.prompt import Prompt
from memorist.engine.recall.service import Gathered, Recalls
from memorist.engine.searching import Parsed, searching
from memorist.engine.services import Caller, Services
from memorist.models import limits, tokens
from memorist.models.context import Context, ContextRequest, LeftOut
from memorist.models.filters import Filter
from memorist.models.groups import is_summary
from memorist.models.memories import Memory
from memorist.models.recall import Excerpt, RecallRequest
from memorist.models.scopes import CONVERSATION_ID
from memorist.search.encoding import Query
from memorist.search.memories import Candidates, find_candidates, search_memories
from memorist.storage.database.base import Transaction
from memorist.storage.queries import conversations, selection
from memorist.storage.queries.conversations import StoredConversation, StoredMessage
from memorist.storage.queries.memories import StoredMemory
from memorist.storage.queries.selection import Selection

_TURNS_TO_FIND_A_QUERY = 20


class _Relevant(Protocol):
    """The part of a context that depends on the query."""

    def add_to(self, prompt: Prompt, keep_free: int) -> None: ...

    def shown(self, prompt: Prompt) -> tuple[list[Memory], list[Excerpt], int]:
        """Return what is in the prompt, and how many were left out."""


class _Searched(NamedTuple):
    found: list[StoredMemory]
    present: Callable[[list[StoredMemory]], list[Memory]]

    def add_to(self, prompt: Prompt, keep_free: int) -> None:
        prompt.add_memories("memories", self.found, keep_free=keep_free)

    def shown(self, prompt: Prompt) -> tuple[list[Memory], list[Excerpt], int]:
        added = prompt.sections["memories"]
        added.sort(key=self.found.index)
        return self.present(added), [], len(self.found) - len(added)


@dataclass
class _Recalled:
    packer: Packer
    present: Callable[[Packed], tuple[list[Memory], list[Excerpt]]]
    placed: set[int]
    """The rows of the memories that the context has in other sections."""
    conversation_id: str | None
    packed: Packed = field(default_factory=Packed)

    def add_to(self, prompt: Prompt, keep_free: int) -> None:
        def pack(room: int) -> list[str]:
            self.packed = self._packer_for(prompt).pack(room)
            return self.packed.lines

        prompt.set_recalled(pack, keep_free=keep_free)

    def shown(self, prompt: Prompt) -> tuple[list[Memory], list[Excerpt], int]:
        everything = self._packer_for(prompt).pack(sys.maxsize)
        wanted, added = ({each.item for each in one.passages} for one in (everything, self.packed))
        return *self.present(self.packed), max(len(wanted) - len(added), 0)

    def _packer_for(self, prompt: Prompt) -> Packer:
        turns = {(self.conversation_id, turn.sequence) for turn in prompt.turns}

        def is_placed(passage: Passage) -> bool:
            message = passage.item.message
            is_a_turn = message is not None and (message.conversation_id, message.sequence) in turns
            return is_a_turn or (passage.memory is not None and passage.memory.row in self.placed)

        return self.packer.without(is_placed)


class Contexts:
    def __init__(self, services: Services) -> None:
        self._services, self._recalls = services, Recalls(services)

    def build(self, caller: Caller, request: ContextRequest) -> Context:
        services, query = self._services, self._query(caller, request)
        if not (query and request.limit):
            with services.database.read() as tx:
                return self._build(tx, caller, request, selection_of(tx, services, caller, request), None)
        if request.past_conversations:
            with self._recalls.gathering(caller, _as_recall(request, query)) as gathered:
                return self._build(gathered.tx, caller, request, gathered.sources.memories.selection, gathered)

        def find(tx: Transaction, parsed: Query) -> Candidates:
            chosen = selection_of(tx, services, caller, request, has_chunks=True)
            return find_candidates(tx, services.indexes, chosen, parsed, decays=request.half_life_days is not None)

        search = searching(services, query, request.asked_at, find, min_similarity=request.min_similarity)
        with search as (tx, candidates, parsed):
            return self._build(tx, caller, request, candidates.selection, (candidates, parsed))

    def _build(
        self,
        tx: Transaction,
        caller: Caller,
        request: ContextRequest,
        chosen: Selection,
        found: Gathered | tuple[Candidates, Parsed] | None,
    ) -> Context:
        prompt = Prompt(request.max_tokens, count := tokens.COUNTS[request.counting])
        log, summary = self._log(tx, caller, request), _summary(tx, chosen)
        all_pinned = replace(chosen, where=Filter(pinned=True))
        pinned = find_pinned(tx, all_pinned)
        placed = [memory.row for memory in (*pinned, summary) if memory]
        speakers = presenting.speakers_for(caller, self._services.user(caller, request.user_id))
        present = partial(presenting.as_memories, tx, chosen.scopes[0].group, speakers=speakers)
        relevant: _Relevant
        if isinstance(found, Gathered):
            relevant = _Recalled(found.packer, found.present, set(placed), log.conversation_id if log else None)
        else:
            relevant = _Searched(_search(tx, request, placed, *found) if found else [], present)

        prompt.add_memories("pinned", (each for each in pinned if summary is None or each.row != summary.row))
        turns_left_out = _fill(tx, prompt, log, summary, relevant, request.recent_turns)

        memories, excerpts, memories_left_out = relevant.shown(prompt)
        shown_pinned, shown_summary = present(prompt.sections["pinned"]), present(prompt.sections["summary"])
        is_summary_pinned = bool(summary and summary.body.pinned)
        return Context(
            messages=(messages := prompt.messages),
            tokens=sum(tokens.in_message(message, count) for message in messages),
            pinned=shown_pinned,
            summary=next(iter(shown_summary), None),
            summarised_through=conversations.last_summarised(tx, log, summary)
            if log and summary and shown_summary
            else 0,
            memories=memories,
            excerpts=excerpts,
            turns=prompt.turns,
            left_out=LeftOut(
                pinned=selection.count(tx, all_pinned) - is_summary_pinned - len(shown_pinned),
                summary=summary is not None and not shown_summary,
                memories=memories_left_out,
                turns=turns_left_out,
            ),
        )

    def _query(self, caller: Caller, request: ContextRequest) -> str | None:
        if request.query is not None:
            return request.query
        with self._services.database.read() as tx:
            latest = map(presenting.as_message, _latest(tx, self._log(tx, caller, request), _TURNS_TO_FIND_A_QUERY))
        return next((turn.text for turn in latest if turn.role == "user" and turn.text.strip()), None)

    def _log(self, tx: Transaction, caller: Caller, request: ContextRequest) -> StoredConversation | None:
        if (conversation_id := request.all_properties.get(CONVERSATION_ID)) is None:
            return None
        return conversations.find(tx, caller.project_id, self._services.user(caller, request.user_id), conversation_id)


def _as_recall(request: ContextRequest, query: str) -> RecallRequest:
    """Convert a context request to a recall. The context's own turns are left out later, once they are known."""
    shared = {name: value for name, value in request if name in RecallRequest.model_fields}
    own: dict[str, Any] = {"query": query, "min_similarity": request.min_similarity or 0, "recent_turns": 0}
    return RecallRequest.model_construct(**shared | own)


def _search(
    tx: Transaction, request: ContextRequest, placed: list[int], candidates: Candidates, parsed: Parsed
) -> list[StoredMemory]:
    found = search_memories(
        tx,
        candidates.without(placed),
        parsed.query,
        request.limit,
        mentions=parsed.mentions,
        half_life_days=request.half_life_days,
        min_similarity=request.min_similarity,
    )
    return [memory for memory, _ in found]


def _fill(
    tx: Transaction,
    prompt: Prompt,
    log: StoredConversation | None,
    summary: StoredMemory | None,
    relevant: _Relevant,
    recent_turns: int,
) -> int:
    """Add each part in order of need. Returns how many turns are in neither the summary nor the prompt."""
    recent = _latest(tx, log, recent_turns)
    prompt.add_turns(islice(tool_call_groups(tx, log, recent), 1))
    prompt.add_memories("summary", filter(None, [summary]))
    summary = next(iter(prompt.sections["summary"]), None)
    most = min(limits.REPLAY_PAGE, len(prompt.turns) + prompt.room // tokens.PER_MESSAGE + 1)
    lacking, lacking_count = conversations.unsummarised(tx, log, summary, most) if log else ([], 0)
    if summary:
        prompt.add_turns(tool_call_groups(tx, log, lacking))
    relevant.add_to(prompt, keep_free=prompt.room // 2)
    prompt.add_turns(tool_call_groups(tx, log, recent if summary else lacking))
    relevant.add_to(prompt, keep_free=0)
    if summary is None:
        return lacking_count - len(prompt.turns)
    return lacking_count - len({turn.sequence for turn in prompt.turns} & {turn.sequence for turn in lacking})


def _latest(tx: Transaction, log: StoredConversation | None, limit: int) -> list[StoredMessage]:
    return conversations.page_from(tx, log.row, log.last_sequence + 1, limit, forwards=False) if log else []


def _summary(tx: Transaction, chosen: Selection) -> StoredMemory | None:
    """Return the conversation's summary, from the first topic that holds summaries."""
    scopes = [scope for scope in chosen.scopes if is_summary(scope.topic) and scope.is_complete]
    return next(iter(selection.page(tx, Selection(scopes[:1], chosen.now), 1)), None)
