"""Has a language model set new facts against the stored memories that are most like them."""

from itertools import zip_longest
from typing import Literal

from pydantic import BaseModel

from memorist.models.batches import batched
from memorist.pipeline.context import StepContext
from memorist.pipeline.drafts import Draft, Plan
from memorist.pipeline.llm import prompts, replies, sizes
from memorist.pipeline.revisions import is_allergy
from memorist.providers.language_model import CompletionRequest
from memorist.search.encoding import Query
from memorist.search.index.segment import Segment
from memorist.search.ranking.candidates import CandidateSet
from memorist.search.ranking.scoring import matched
from memorist.storage.database.base import Transaction
from memorist.storage.queries import memories
from memorist.storage.queries.memory_records import Precedence, Scope, StoredMemory
from memorist.storage.queries.searchable import MemoryLabel
from memorist.storage.tables import NEVER
from memorist.text.endings import announces_ending
from memorist.text.terms import content_words

FACTS_PER_REQUEST = 10
MEMORIES_PER_FACT = 5
_FEWEST_MEMORIES_PER_FACT = 2
_LABEL_TOKENS = 8
"""A label is in the schema too."""

_INSTRUCTIONS = """You keep an assistant's long-term memory. Decide what to do with each new fact, given the \
stored memories that are most like it.

- `create`: it is new. Facts that can both be true, such as having a dog and a cat, are separate. `target` is null.
- `update`: it adds detail to the memory `target`.
- `supersede`: `target` is no longer true, and this fact replaces it.
- `leave`: `target` says it already.

For `supersede` and `leave`, `target` may also be another new fact. When unsure, create."""

_COMBINE = """You keep an assistant's long-term memory. Rewrite the memory so that it also says the new fact. Lose \
nothing of either, add nothing, and keep it short."""


class _Decision(BaseModel):
    fact: str
    action: Literal["create", "update", "supersede", "leave"]
    target: str | None = None


class _Reply(BaseModel):
    decisions: list[_Decision]


def reconcile(
    context: StepContext, scope: Scope, drafts: list[Draft], repeats: list[Draft], ended: dict[str, StoredMemory]
) -> list[Draft]:
    """Plan each draft, leaving out those that newer facts make needless.

    `repeats` are planned already. `ended` has the superseded memories that drafts say again, by fingerprint.
    """
    # A model that is shown part of a text could not judge it, and must not rewrite it.
    planned = [draft.planned(Plan("create")) for draft in drafts if not _can_be_shown(context, draft.content)]
    drafts = [draft for draft in drafts if _can_be_shown(context, draft.content)]
    newest_seen = None
    if not scope.topic.scoping.user_scoped:
        with context.dependencies.database.read() as tx:
            newest_seen = memories.newest_row(tx, scope)
    for batch in in_requests(context, drafts):
        planned += _decide(context, batch, _similar(context, scope, batch))
    return [
        _completed(context, draft, newest_seen, ended.get(draft.fingerprint))
        for draft in _newest_wins(repeats + planned)
    ]


def in_requests(context: StepContext, drafts: list[Draft]) -> list[list[Draft]]:
    """Group facts for requests, leaving most of each prompt to the memories that they are compared with."""
    room = sizes.batch_room(context, sizes.prompt_limit(context) // 3)
    return list(batched(drafts, lambda draft: _tokens_in(draft.content, draft.when), room, FACTS_PER_REQUEST))


def _can_be_shown(context: StepContext, text: str) -> bool:
    """A fact and a memory must fit one prompt together, and the text that combines them must fit the reply."""
    return len(text) <= prompts.LONGEST_TEXT and sizes.tokens_in(text) <= sizes.prompt_limit(context) // 3


def _completed(context: StepContext, draft: Draft, newest_seen: int | None, same: StoredMemory | None) -> Draft:
    plan = draft.plan
    assert plan is not None
    if plan.action == "supersede" and plan.target and not _changes_in_place(draft, plan.target):
        plan = Plan("create", revises=plan.target)
    if plan.action == "create":
        return draft.planned(
            plan._replace(action="leave", target=same) if same else plan._replace(newest_seen=newest_seen)
        )
    if plan.action == "update" and plan.target:
        # Asked apart, so that the new text can hold nothing of other memories, where erasure could not trace it.
        data = {"memory": plan.target.body.content, "fact": draft.content}
        return draft.planned(plan._replace(content=prompts.ask_for_text(context, "combine", _COMBINE, data)))
    return draft


def _changes_in_place(draft: Draft, memory: StoredMemory) -> bool:
    """Tell whether a new version replaces a memory: if its key names the current value, or if it has no kind."""
    return draft.labels is None or memory.body.kind is None or memory.key is not None


def _decide(context: StepContext, drafts: list[Draft], similar: list[list[StoredMemory]]) -> list[Draft]:
    """Plan drafts. `similar` has the memories that are like each, the nearest first. As many as fit are shown."""
    # Short labels, not ids: the model can name nothing that it was not shown.
    facts = {f"f{number}": draft for number, draft in enumerate(drafts, 1)}
    room = sizes.batch_room(context, sizes.room_beside(context, _request(facts, {})))
    chosen: dict[int, StoredMemory] = {}
    for rank, of_rank in enumerate(zip_longest(*similar)):
        for memory in (memory for memory in of_rank if memory and memory.row not in chosen):
            if (size := _tokens_in(memory.body.content, memory.when)) <= room or not chosen:
                chosen[memory.row], room = memory, room - size
            elif rank < _FEWEST_MEMORIES_PER_FACT and (half := len(drafts) // 2):
                return _decide(context, drafts[:half], similar[:half]) + _decide(context, drafts[half:], similar[half:])
    shown = {f"m{number}": chosen[row] for number, row in enumerate(sorted(chosen), 1)}
    if not shown and len({origin.run_id for draft in drafts for origin in draft.origins}) == 1:
        return [draft.planned(Plan("create")) for draft in drafts]
    for memory in shown.values():
        context.quote(memory)
    request = _request(facts, shown)
    return context.ask(request, lambda reply: _plans(replies.parse(_Reply, reply).decisions, facts, shown))


def _entry(label: str, text: str, when: Precedence) -> dict[str, str]:
    return {"id": label, "text": text, "said_at": prompts.dated(when.said_at)}


def _tokens_in(text: str, when: Precedence) -> int:
    return sizes.tokens_in(_entry("m10", text, when)) + _LABEL_TOKENS


def _request(facts: dict[str, Draft], shown: dict[str, StoredMemory]) -> CompletionRequest:
    data = {
        "memories": [_entry(label, memory.body.content, memory.when) for label, memory in shown.items()],
        "facts": [_entry(label, draft.content, draft.when) for label, draft in facts.items()],
    }
    decision = prompts.object_of(
        fact={"type": "string", "enum": list(facts)},
        action={"type": "string", "enum": ["create", "update", "supersede", "leave"]},
        target={"type": ["string", "null"], "enum": [*shown, *facts, None]},
    )
    schema = prompts.object_of(decisions=prompts.list_of(decision, len(facts)))
    return prompts.build_request("reconcile", _INSTRUCTIONS, data, schema)


def _plans(decisions: list[_Decision], facts: dict[str, Draft], shown: dict[str, StoredMemory]) -> list[Draft]:
    decided = {decision.fact: decision for decision in decisions}
    if not decided.keys() <= facts.keys():
        raise replies.unusable("it decides about a fact that it was not given")
    plans, kept = {}, dict(facts)
    for label in facts:
        # Whatever is in doubt is kept: a doubled memory does less harm than a lost one.
        decision = decided.get(label, _Decision(fact=label, action="create"))
        if decision.action == "create" or decision.target in facts:
            plans[label] = Plan("create")
            _settle_between_facts(kept, label, decision)
        elif decision.target in shown:
            plans[label] = _permitted(facts[label], Plan(decision.action, shown[decision.target]))
        else:
            raise replies.unusable("it names a memory that it was not shown")
    return [draft.planned(plans[label]) for label, draft in kept.items()]


def _permitted(draft: Draft, plan: Plan) -> Plan:
    """Return the model's plan or, if that could lose an allergy or forge or end an instruction, a safe one."""
    memory = plan.target
    assert memory is not None
    if _is_instruction(draft) != (memory.body.kind == "instruction"):
        return Plan("create")
    if plan.action == "leave":
        return Plan("create") if _adds_allergy(draft, memory.body.content) else plan
    if draft.labels and is_allergy(memory):
        is_ending = plan.action == "supersede" and announces_ending(draft.content) and draft.when >= memory.when
        return Plan("create", revises=memory if is_ending else None)
    return plan


def _is_instruction(draft: Draft) -> bool:
    return draft.labels is not None and draft.labels.kind == "instruction"


def _is_allergy(draft: Draft) -> bool:
    return draft.labels is not None and "allergy" in draft.labels.subject


def _adds_allergy(draft: Draft, known: str) -> bool:
    return _is_allergy(draft) and not content_words(draft.content) <= content_words(known)


def _settle_between_facts(kept: dict[str, Draft], label: str, decision: _Decision) -> None:
    if label not in kept or decision.target not in kept or decision.target == label:
        return
    draft, other = kept[label], kept[decision.target]
    if _is_instruction(draft) != _is_instruction(other):
        return
    if decision.action == "leave" and not _adds_allergy(draft, other.content):
        kept[decision.target] = other.with_repeat(kept.pop(label), is_verbatim=False)
    elif decision.action == "supersede" and not (_is_allergy(draft) or _is_allergy(other)):
        del kept[decision.target if draft.when >= other.when else label]


def _newest_wins(planned: list[Draft]) -> list[Draft]:
    """Resolve competing plans, so that each memory changes once, and only by a fact that is no older than it."""
    targets = [(draft, draft.plan.target if draft.plan else None) for draft in planned]
    is_one_input = len({origin.run_id for draft in planned for origin in draft.origins}) == 1

    def order(draft: Draft) -> tuple[Precedence, int]:
        """Within one input, the later message settles a tie."""
        return draft.when, max([0, *(origin.position or 0 for origin in draft.origins if is_one_input)])

    last_said = {target.row: (target.when, 0) for _, target in targets if target}
    winners: dict[int, Draft] = {}
    for draft, target in sorted(targets, key=lambda pair: (not pair[0].changes_nothing, order(pair[0]))):
        if target and order(draft) >= last_said[target.row]:
            last_said[target.row] = order(draft)
            if not draft.changes_nothing:
                winners[target.row] = draft
    kept = []
    for draft, target in targets:
        if target is None or draft.changes_nothing or winners.get(target.row) is draft:
            kept.append(draft)
            continue
        winner = winners.get(target.row)
        was_replaced = winner is None or (winner.shown().action == "supersede" and order(winner) > order(draft))
        # A detail, or a fact that lost only by being one of two, becomes a memory of its own.
        if draft.shown().action == "update" or not was_replaced or _is_allergy(draft):
            kept.append(draft.planned(Plan("create")))
    return kept


def _similar(context: StepContext, scope: Scope, drafts: list[Draft]) -> list[list[StoredMemory]]:
    """Return, for each draft, the changeable memories that are nearest to it."""
    dependencies = context.dependencies
    context.keep_alive(dependencies.encoder.timeout)
    queries = [dependencies.encoder.query(draft.content, "hybrid") for draft in drafts]
    with dependencies.database.read() as tx:
        if (partition := scope.partition(tx)) is None:
            return [[] for _ in drafts]
        newest = []
        if dependencies.encoder.embedder is None:
            # "Moved to Berlin" shares no keyword with "Lives in Paris".
            newest = memories.newest_changeable(tx, scope, prompts.LONGEST_TEXT, FACTS_PER_REQUEST)
            newest = [memory for memory in newest if _can_be_shown(context, memory.body.content)]
        return [
            _nearest(context, tx, dependencies.indexes.segments(tx, "memories", partition, query), scope, query)
            + newest
            for query in queries
        ]


def _nearest(
    context: StepContext, tx: Transaction, segments: list[Segment], scope: Scope, query: Query
) -> list[StoredMemory]:
    """Rank the memories that a model may change: current, lasting, not pinned, and short enough to be shown whole."""
    wanted = (scope.topic.topic_name, frozenset(scope.properties.items()))

    def is_changeable(label: MemoryLabel) -> bool:
        return (label.topic, label.properties) == wanted and not (label.archived or label.pinned or label.is_chunk)

    # Only what never expires is still a candidate at the end of time.
    masks = [
        segment.candidates(is_changeable, NEVER.timestamp()) & (segment.trait("superseded_at") == 0)
        for segment in segments
    ]
    pool, limit = CandidateSet(segments, masks), MEMORIES_PER_FACT
    while True:
        hits = matched(pool, query, limit) if pool.size else []
        stored = memories.by_rows(tx, [hit.row for hit in hits])
        ranked = [stored[hit.row] for hit in hits if hit.row in stored]
        short = [memory for memory in ranked if _can_be_shown(context, memory.body.content)]
        if len(short) >= MEMORIES_PER_FACT or len(hits) < limit:
            return short[:MEMORIES_PER_FACT]
        limit *= 4
