"""Gathers what a model should be told: pinned memories, the summary, relevant memories and recent turns."""

from dataclasses import replace
from itertools import islice

from memorist.engine import presenting
from memorist.engine.exchanges import exchanges
from memorist.engine.packing import Prompt
from memorist.engine.retrieval import selection_of
from memorist.engine.services import Caller, Services
from memorist.models import limits, tokens
from memorist.models.context import Context, ContextRequest, LeftOut
from memorist.models.filters import Filter
from memorist.models.groups import is_summary
from memorist.models.scopes import CONVERSATION_ID
from memorist.search.encoding import Query
from memorist.search.recall import recall
from memorist.storage import conversations, selection
from memorist.storage.conversations import StoredConversation, StoredMessage
from memorist.storage.database import Transaction
from memorist.storage.memories import StoredMemory
from memorist.storage.selection import Selection

_TURNS_TO_FIND_A_QUERY = 20


class Contexts:
    def __init__(self, services: Services) -> None:
        self._services = services

    def build(self, caller: Caller, request: ContextRequest) -> Context:
        services, query = self._services, self._query(caller, request)
        count = tokens.in_bytes if request.counting == "bytes" else tokens.estimate
        prompt = Prompt(request.max_tokens, count)
        with services.database.read() as tx:
            chosen, log = selection_of(tx, services, caller, request), self._log(tx, caller, request)
            summary = _summary(tx, chosen)
            all_pinned = replace(chosen, where=Filter(pinned=True))
            pinned = selection.page(tx, all_pinned, limits.BATCH)
            pinned.sort(key=lambda memory: (-memory.body.importance, memory.row))
            placed = [memory.row for memory in (*pinned, summary) if memory]
            ranked = query and recall(
                tx, services.indexes, chosen, query, request.limit, request.half_life_days, except_rows=placed
            )
            relevant = [memory for memory, _ in ranked or []]
            is_summary_pinned = bool(summary and summary.body.pinned)

            prompt.add_memories("pinned", (each for each in pinned if summary is None or each.row != summary.row))
            turns_left_out = _fill(tx, prompt, log, summary, relevant, request.recent_turns)

            group, speakers = chosen.scopes[0].group, presenting.speakers_for(caller, services.user(request.user_id))
            prompt.sections["memories"].sort(key=relevant.index)
            shown = {name: presenting.as_memories(tx, group, each, speakers) for name, each in prompt.sections.items()}
            through = conversations.last_summarised(tx, log, summary) if log and summary and shown["summary"] else 0
            pinned_left_out = selection.count(tx, all_pinned) - is_summary_pinned - len(shown["pinned"])
        return Context(
            messages=(messages := prompt.messages),
            tokens=sum(tokens.in_message(message, count) for message in messages),
            pinned=shown["pinned"],
            summary=next(iter(shown["summary"]), None),
            summarised_through=through,
            memories=shown["memories"],
            turns=prompt.turns,
            left_out=LeftOut(
                pinned=pinned_left_out,
                summary=summary is not None and not shown["summary"],
                memories=len(relevant) - len(shown["memories"]),
                turns=turns_left_out,
            ),
        )

    def _query(self, caller: Caller, request: ContextRequest) -> Query | None:
        text = request.query
        if text is None:
            with self._services.database.read() as tx:
                latest = map(presenting.as_message, _latest(tx, self._log(tx, caller, request), _TURNS_TO_FIND_A_QUERY))
            text = next((turn.text for turn in latest if turn.role == "user" and turn.text.strip()), None)
        return self._services.encoder.query(text, "hybrid") if text and request.limit else None

    def _log(self, tx: Transaction, caller: Caller, request: ContextRequest) -> StoredConversation | None:
        if (conversation_id := request.all_properties.get(CONVERSATION_ID)) is None:
            return None
        return conversations.find(tx, caller.project_id, self._services.user(request.user_id), conversation_id)


def _fill(
    tx: Transaction,
    prompt: Prompt,
    log: StoredConversation | None,
    summary: StoredMemory | None,
    relevant: list[StoredMemory],
    recent_turns: int,
) -> int:
    """Add each part in order of need. Returns how many turns are in neither the summary nor the prompt."""
    recent = _latest(tx, log, recent_turns)
    prompt.add_turns(islice(exchanges(tx, log, recent), 1))
    prompt.add_memories("summary", filter(None, [summary]))
    summary = next(iter(prompt.sections["summary"]), None)
    most = min(limits.REPLAY_PAGE, len(prompt.turns) + prompt.room // tokens.PER_MESSAGE + 1)
    lacking, lacking_count = conversations.unsummarised(tx, log, summary, most) if log else ([], 0)
    if summary:
        prompt.add_turns(exchanges(tx, log, lacking))
    prompt.add_memories("memories", relevant, keep_free=prompt.room // 2)
    prompt.add_turns(exchanges(tx, log, recent if summary else lacking))
    prompt.add_memories("memories", relevant)
    if summary is None:
        return lacking_count - len(prompt.turns)
    return lacking_count - len({turn.sequence for turn in prompt.turns} & {turn.sequence for turn in lacking})


def _latest(tx: Transaction, log: StoredConversation | None, limit: int) -> list[StoredMessage]:
    return conversations.walk(tx, log.row, log.last_sequence + 1, limit, forwards=False) if log else []


def _summary(tx: Transaction, chosen: Selection) -> StoredMemory | None:
    """That of the first topic which holds conversations' summaries."""
    scopes = [scope for scope in chosen.scopes if is_summary(scope.topic) and scope.is_complete]
    return next(iter(selection.page(tx, Selection(scopes[:1], chosen.now), 1)), None)
