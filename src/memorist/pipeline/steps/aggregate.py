"""The steps that make one draft of many: TransformAggregate and TransformConcatenate."""

from memorist.models import limits
from memorist.models.groups import Step
from memorist.pipeline import graph
from memorist.pipeline.context import StepContext
from memorist.pipeline.drafts import Draft, Task, batched, by_topic, in_order
from memorist.pipeline.steps.base import Transformation
from memorist.pipeline.steps.summaries import SUMMARY_CHARACTERS, summarise
from memorist.pipeline.steps.transform import transform_with_context


class Aggregate(Transformation):
    config = graph.AggregateConfig

    def apply(self, context: StepContext, step: Step, drafts: list[Draft]) -> list[Draft]:
        if not drafts:
            return []
        if context.scope(name := step.config["topic"]).topic.is_bounded:
            return transform_with_context(context, [draft.model_copy(update={"topic": name}) for draft in drafts])
        return _digests(context, drafts, name)

    def topics_to_plan(self, step: Step, task: Task) -> set[str]:
        return {step.config["topic"]} if task.drafts else set()


class Concatenate(Transformation):
    def apply(self, context: StepContext, step: Step, drafts: list[Draft]) -> list[Draft]:
        return concatenate(drafts)


def _digests(context: StepContext, drafts: list[Draft], topic_name: str) -> list[Draft]:
    """Summarise drafts. Without a model nothing gets shorter, so they fill as many digests as they need."""
    topic, digests = context.scope(topic_name).topic, []
    is_one = context.dependencies.model or topic.is_bounded
    for batch in [drafts] if is_one else batched(in_order(drafts), SUMMARY_CHARACTERS):
        is_too_long = not is_one and len(batch[0].content) > SUMMARY_CHARACTERS
        text = batch[0].content if is_too_long else summarise(context, topic, batch, None)
        digests.append(Draft.drawn_from(batch, text, topic_name, "summary"))
    return digests


def concatenate(drafts: list[Draft]) -> list[Draft]:
    """Join drafts into one for each topic, or into more where one would exceed the size limit of a memory."""
    joined = []
    for topic, of_topic in by_topic(drafts).items():
        for batch in batched(in_order(of_topic), limits.TEXT_BYTES):
            joined.append(Draft.drawn_from(batch, "\n".join(draft.content for draft in batch), topic, "concatenation"))
    return joined


def materialise(context: StepContext, draft: Draft) -> list[Draft]:
    """Generate a deferred draft's text from its parts. Any other draft is returned as it is."""
    if draft.content:
        return [draft]
    parts = [whole for part in draft.parts for whole in materialise(context, part)]
    parts = [part.model_copy(update={"topic": draft.topic}) for part in parts]
    joined = concatenate(parts) if draft.recipe == "concatenation" else _digests(context, parts, draft.topic)
    return [whole.model_copy(update={"needs_plan": draft.needs_plan}) for whole in joined]
