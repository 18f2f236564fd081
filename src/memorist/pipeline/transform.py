"""The TransformWithContext step: sets drafts against what is stored, and plans what to do with each."""

from collections import defaultdict
from datetime import datetime

from memorist.pipeline.drafts import Draft, Plan, StepContext
from memorist.pipeline.summaries import summarise
from memorist.search.encoding import fingerprint
from memorist.storage import memories
from memorist.storage.database import Transaction
from memorist.storage.memories import Scope


def transform_with_context(context: StepContext, drafts: list[Draft]) -> list[Draft]:
    by_topic = defaultdict(list)
    for draft in drafts:
        by_topic[draft.topic].append(draft)
    planned = []
    with context.database.read() as tx:
        for topic, of_topic in by_topic.items():
            scope = context.scope(topic)
            planned += (
                [_summary(tx, scope, of_topic, context.clock())]
                if scope.topic.is_bounded
                else _merged(tx, scope, of_topic)
            )
    return planned


def _merged(tx: Transaction, scope: Scope, drafts: list[Draft]) -> list[Draft]:
    """Merge repeats only. Texts that are merely alike may differ by a "not" or a number."""
    distinct: dict[str, Draft] = {}
    for draft in drafts:
        key = fingerprint(draft.content)
        if first := distinct.get(key):
            first.origins += draft.origins
            first.said_at = max(first.said_at, draft.said_at)
        else:
            known = memories.saying(tx, scope, key)
            plan = Plan(action="confirm", row=known.row, version=known.version) if known else Plan(action="create")
            distinct[key] = draft.model_copy(update={"plan": plan, "origins": list(draft.origins)})
    return list(distinct.values())


def _summary(tx: Transaction, scope: Scope, drafts: list[Draft], now: datetime) -> Draft:
    timed = [(draft.said_at, draft.content) for draft in drafts]
    plan = Plan(action="create")
    if known := memories.occupant(tx, scope, None):
        if not known.has_expired(now):
            timed[:0] = [(known.said_at, line) for line in known.body.content.splitlines()]
        plan = Plan(action="rewrite", row=known.row, version=known.version)
    timed.sort(key=lambda pair: pair[0])
    return Draft(
        content=summarise([statement for _, statement in timed]),
        topic=scope.topic.topic_name,
        said_at=timed[-1][0],
        origins=[origin for draft in drafts for origin in draft.origins],
        is_whole=False,
        plan=plan,
    )
