"""The extract steps: from a piece of a run's input to drafts, each in a topic."""

from datetime import datetime

import numpy as np

from memorist.models.groups import Step, Topic, is_summary
from memorist.models.traces import TraceItem
from memorist.pipeline import chunking, graph
from memorist.pipeline.chunking import EARLIER_MESSAGES, Utterance
from memorist.pipeline.context import StepContext
from memorist.pipeline.drafts import Draft, Task
from memorist.pipeline.llm.extraction import Fact, extraction_request
from memorist.pipeline.rules.classifier import DIMENSIONS, Classifier
from memorist.pipeline.rules.judge import Judge
from memorist.pipeline.rules.replies import Statement, statements_of, without_partial_answers
from memorist.pipeline.rules.wording import Wording
from memorist.pipeline.steps.base import Execution, Progress, StepHandler
from memorist.providers.embedder import Vectors
from memorist.search.encoding import unpacked
from memorist.search.index.segment import Segment
from memorist.search.ranking.scoring import rank
from memorist.storage.queries.memories import Precedence
from memorist.storage.queries.searchable import Entry
from memorist.storage.queries.sources import Origin


class Extract(StepHandler):
    def run(self, execution: Execution, step: Step, task: Task, progress: Progress) -> None:
        self.preview(execution, step, task)
        # Checkpoint after extraction by a model, so that a retry does not repeat the call.
        if execution.context.records[-1].trace.model_calls:
            with progress.transaction() as tx:
                progress.checkpoint(tx)

    def preview(self, execution: Execution, step: Step, task: Task) -> list[TraceItem]:
        context, given = execution.context, execution.input
        assert given is not None
        with context.recording(step, []) as trace:
            chunk, rest = chunking.next_chunk(given, task.position)
            earlier = chunking.messages_before(given, task.position, list(execution.preceding))
            trace.input = [TraceItem(content=utterance.text, topic=utterance.topic) for utterance in chunk]
            drafts = extract(context, chunk, earlier, execution.origin, execution.arrived_at)
            trace.output = [draft.shown() for draft in drafts]
        execution.found += len(drafts)
        if rest:
            execution.pending_tasks.append(task.model_copy(update={"position": rest}))
        execution.enqueue_next(step, drafts)
        return []


def extract(
    context: StepContext, chunk: list[Utterance], earlier: list[Utterance], origin: Origin, arrived_at: datetime
) -> list[Draft]:
    """Make a piece's drafts. `earlier` has the messages before it, and `origin` is that of the whole input."""
    # A topic that was added after the run arrived may need a scope that the run lacks.
    topics = [topic for topic in graph.extractable(context.group) if context.scope(topic.topic_name).is_complete]
    if not chunk or chunk[0].topic:
        found = [Fact(utterance.text, str(utterance.topic), [utterance], None) for utterance in chunk]
    elif context.dependencies.model:
        found = _by_model(context, chunk, earlier, topics, arrived_at)
    else:
        found = _by_rules(context, chunk, earlier, topics, arrived_at)
    return [
        Draft(
            content=fact.content,
            in_reply_to=fact.in_reply_to,
            topic=fact.topic,
            when=Precedence(_said_at(fact.utterances, arrived_at), arrived_at),
            event_time=fact.event_time or fact.utterances[-1].time,
            origins=[_origin_of(utterance, origin, arrived_at) for utterance in fact.utterances],
            is_whole=len(fact.utterances) == 1,
        )
        for fact in found
    ]


def _said_at(utterances: list[Utterance], arrived_at: datetime) -> datetime:
    """Date a memory by the latest of its messages, leaving out those that came before the run's input."""
    return max(utterance.time or arrived_at for utterance in utterances if (utterance.position or 0) >= 0)


def _origin_of(utterance: Utterance, origin: Origin, arrived_at: datetime) -> Origin:
    said_at = (utterance.time or arrived_at).isoformat()
    return origin._replace(
        message_id=utterance.message_id, speaker=utterance.name, said_at=said_at, position=utterance.position
    )


def _by_model(
    context: StepContext, chunk: list[Utterance], earlier: list[Utterance], topics: list[Topic], arrived_at: datetime
) -> list[Fact]:
    # A summary is about all that was said, so it does not compete with other topics.
    rivals = [topic for topic in topics if not is_summary(topic)]
    previous = earlier[-1] if earlier else None
    found = context.ask(*extraction_request(chunk, previous, rivals, arrived_at)) if rivals else []
    for summary in filter(is_summary, topics):
        found += [Fact(f"{turn.speaker}: {turn.text}", summary.topic_name, [turn], None) for turn in chunk]
    return found


def _by_rules(
    context: StepContext, chunk: list[Utterance], earlier: list[Utterance], topics: list[Topic], now: datetime
) -> list[Fact]:
    # Rule-based routing never picks a shared topic if a per-user one exists.
    if any(topic.scoping.user_scoped for topic in context.group.topics.values()):
        topics = [topic for topic in topics if topic.scoping.user_scoped]
    said = _statements(chunk, earlier, _judge(context, is_chat=chunk[0].position is not None))
    texts = [statement.text for statement in said]
    rivals = [topic for topic in topics if not is_summary(topic)]
    choices = [_nearest(context, texts, rivals, now)] if rivals and texts else []
    choices += [[summary] * len(texts) for summary in filter(is_summary, topics)]
    return [
        Fact(text, topic.topic_name, utterances, None, question)
        for chosen in choices
        for (text, utterances, question), topic in zip(said, chosen, strict=True)
    ]


def _statements(chunk: list[Utterance], earlier: list[Utterance], judge: Judge) -> list[Statement]:
    found, history = [], [*earlier, *chunk]
    for at, utterance in enumerate(chunk, len(earlier)):
        if utterance.role == "user":
            # Strings are each read by themselves, and only a message's start can answer another.
            may_reply = utterance.position is not None and not utterance.lead
            found += statements_of(utterance, history[max(at - EARLIER_MESSAGES, 0) : at] if may_reply else [], judge)
    return without_partial_answers(found)


def _judge(context: StepContext, *, is_chat: bool) -> Judge:
    """Choose the classifier, which reads embeddings only if they are those that it was trained on."""

    def embed(text: str) -> Vectors:
        windows = unpacked(context.encode_all([text])[0].vectors).reshape(-1, DIMENSIONS)
        return np.asarray(windows.mean(axis=0))

    encoder = context.dependencies.encoder
    return Classifier(embed if encoder.is_built_in else None, is_chat=is_chat) if encoder.embedder else Wording()


def _nearest(context: StepContext, texts: list[str], topics: list[Topic], now: datetime) -> list[Topic]:
    """Choose for each text the topic whose description is most like it."""
    if len(topics) == 1:
        return topics * len(texts)
    encoder = context.dependencies.encoder
    encoded = encoder.encode_all([topic.description for topic in topics])
    # Use negative indexes as row ids, so that the first topic wins a tie.
    descriptions = Segment.build([Entry(-place, None, None, *encoding) for place, encoding in enumerate(encoded)])
    nearest = []
    for text in texts:
        context.keep_alive(encoder.timeout)
        hits = rank([descriptions], lambda _: True, encoder.query(text, "hybrid"), now, limit=1)
        nearest.append(topics[-hits[0].row if hits else 0])
    return nearest
