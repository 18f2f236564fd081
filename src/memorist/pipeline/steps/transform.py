"""The TransformWithContext step: sets drafts against what is stored, and plans what to do with each."""

from memorist.models.groups import Step
from memorist.models.traces import TraceItem
from memorist.pipeline import graph
from memorist.pipeline.context import StepContext
from memorist.pipeline.drafts import Draft, Plan, Task, by_topic, in_order
from memorist.pipeline.llm.reconcile import in_requests, reconcile
from memorist.pipeline.steps.base import Execution, Transformation
from memorist.pipeline.steps.summaries import summarise
from memorist.storage.queries import memories
from memorist.storage.queries.memory_records import Scope


class TransformWithContext(Transformation):
    def apply(self, context: StepContext, step: Step, drafts: list[Draft]) -> list[Draft]:
        return transform_with_context(context, drafts)

    def topics_to_plan(self, step: Step, task: Task) -> set[str]:
        return {draft.topic for draft in task.drafts}

    def preview(self, execution: Execution, step: Step, task: Task) -> list[TraceItem]:
        context = execution.context
        if context.dependencies.model and not graph.joins(context.group.pipeline, step):
            task = _limit_to_one_batch(execution, task)
        return super().preview(execution, step, task)


def _limit_to_one_batch(execution: Execution, task: Task) -> Task:
    """Postpone the facts that do not fit one request, so that the model compares them with what the first became."""
    bounded = {name for name, topic in execution.context.group.topics.items() if topic.is_bounded}
    facts = in_order([draft for draft in task.drafts if draft.topic not in bounded])
    first = next(iter(in_requests(execution.context, facts)), [])
    if later := facts[len(first) :]:
        execution.pending_tasks.insert(0, Task(step=task.step, drafts=later))
    rest = [draft for draft in task.drafts if draft.topic in bounded]
    return Task(step=task.step, drafts=first + rest)


def transform_with_context(context: StepContext, drafts: list[Draft]) -> list[Draft]:
    planned = []
    for topic, of_topic in by_topic(drafts).items():
        scope = context.scope(topic)
        planned += (
            [_rewritten(context, scope, of_topic)] if scope.topic.is_bounded else _merged(context, scope, of_topic)
        )
    return planned


def _merged(context: StepContext, scope: Scope, drafts: list[Draft]) -> list[Draft]:
    """Plan drafts in an unbounded topic.

    Without a model only exact repeats merge: similar texts may differ by a "not".
    """
    distinct: dict[str, Draft] = {}
    for draft in drafts:
        key = draft.fingerprint
        # A repeat takes the later place, since the order decides which statement revises which.
        distinct[key] = distinct.pop(key).with_repeat(draft, is_verbatim=True) if key in distinct else draft
    with context.dependencies.database.read_latest() as tx:
        known = memories.find_by_fingerprints(tx, scope, list(distinct))
    # What is said again after it was superseded is news: it may end the memory that ended it.
    ended = {key: memory for key, memory in known.items() if memory.status.superseded_at}
    current = known.keys() - ended.keys()
    repeats = [draft.planned(Plan("leave", known[key])) for key, draft in distinct.items() if key in current]
    new = [draft for key, draft in distinct.items() if key not in current]
    if context.dependencies.model and new:
        return reconcile(context, scope, new, repeats, ended)
    return [
        draft.planned(Plan("leave", known[key]) if key in known else Plan("create")) for key, draft in distinct.items()
    ]


def _rewritten(context: StepContext, scope: Scope, drafts: list[Draft]) -> Draft:
    """Plan the new text of a bounded topic's one memory."""
    with context.dependencies.database.read() as tx:
        known = memories.find_by_key_or_singleton(tx, scope, None)
    current = known if known and not known.has_expired(context.dependencies.clock()) else None
    if current:
        context.quote(current)
    summary = summarise(context, scope.topic, drafts, current)
    joined = "\n".join(draft.content for draft in in_order(drafts))
    news = Draft.drawn_from(drafts, joined, scope.topic.topic_name, None)
    return news.planned(Plan("update" if current else "create", known, summary))
