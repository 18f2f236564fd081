"""The TransformWithContext step: sets drafts against what is stored, and plans what to do with each."""

from collections import defaultdict
from datetime import datetime
from operator import itemgetter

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
            plan = Plan(content=None, target=known.as_read) if known else Plan(content=draft.content)
            distinct[key] = draft.model_copy(update={"plan": plan, "needs_plan": True, "origins": list(draft.origins)})
    return list(distinct.values())


def _summary(tx: Transaction, scope: Scope, drafts: list[Draft], now: datetime) -> Draft:
    news = sorted(((draft.said_at, draft.content) for draft in drafts), key=itemgetter(0))
    known = memories.occupant(tx, scope, None)
    olds = [(known.said_at, known.body.content)] if known and not known.has_expired(now) else []
    timed = sorted(olds + news, key=itemgetter(0))
    summary = summarise([line for _, text in timed for line in text.splitlines()])
    return Draft(
        content="\n".join(text for _, text in news),
        topic=scope.topic.topic_name,
        said_at=news[-1][0],
        origins=[origin for draft in drafts for origin in draft.origins],
        is_whole=False,
        needs_plan=True,
        plan=Plan(content=summary, target=known.as_read if known else None),
    )
