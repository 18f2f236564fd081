"""The extract steps: from a piece of a run's input to drafts, each in a topic."""

from datetime import datetime
from functools import partial
from itertools import dropwhile

from memorist.models.groups import Step, Topic, is_summary
from memorist.models.runs import CommittedOperation, CommittedOperations
from memorist.models.traces import TraceItem
from memorist.pipeline import chunking, forgetting, graph, merged_requests
from memorist.pipeline.backfill.labelling import label_next
from memorist.pipeline.chunking import EARLIER_MESSAGES, Utterance
from memorist.pipeline.context import StepContext
from memorist.pipeline.drafts import Draft, Task
from memorist.pipeline.llm.extraction import Fact, extract_facts, one_request
from memorist.pipeline.llm.redaction import PASTED, redacted
from memorist.pipeline.rules.classifier import Classifier, Sample, mean_vector
from memorist.pipeline.rules.judge import Judge
from memorist.pipeline.rules.labels import Labels, labels_of
from memorist.pipeline.rules.off_record import Withholding, on_the_record, withholding_in
from memorist.pipeline.rules.replies import Statement, statements_of, without_partial_answers
from memorist.pipeline.rules.wording import Wording
from memorist.pipeline.steps.base import Execution, Progress, StepHandler
from memorist.providers.embedder import Vectors
from memorist.search.index.segment import Segment
from memorist.search.ranking.scoring import rank
from memorist.storage.queries.housekeeping import Owner
from memorist.storage.queries.memory_records import Precedence
from memorist.storage.queries.searchable import Entry
from memorist.storage.queries.sources import Origin
from memorist.text.forgetting import request_in
from memorist.text.phrases import without_lead_in

_LONGEST_REQUEST = 300


class Extract(StepHandler):
    def run(self, execution: Execution, step: Step, task: Task, progress: Progress) -> None:
        context, withholding = execution.context, self._extract(execution, step, task)
        # A request to forget takes effect here, so that no buffer can delay it.
        planned = _plan_forgetting(execution, withholding) if withholding else None
        if planned and task.visitors and merged_requests.asks_for_all(withholding):
            planned = merged_requests.narrowed(context.dependencies, planned, task.visitors)
        # Checkpoint after extraction by a model, so that a retry does not repeat the call.
        if planned or context.records[-1].trace.model_calls:
            with progress.transaction() as tx:
                now, operations = context.dependencies.clock(), CommittedOperations()
                for memory in forgetting.forget(tx, planned, now) if planned else ():
                    operations.forgotten.append(CommittedOperation(memory_id=memory.id, committed_at=now))
                    context.quote(memory)
                    execution.found += 1
                progress.checkpoint(tx, operations)

    def preview(self, execution: Execution, step: Step, task: Task) -> list[TraceItem]:
        self._extract(execution, step, task)
        return []

    def _extract(self, execution: Execution, step: Step, task: Task) -> Withholding | None:
        """Pass on the drafts of the next piece of input, and return any request to forget that the piece opens with."""
        context, given = execution.context, execution.input
        assert given is not None
        with context.recording(step, []) as trace:
            topics = [topic for topic in graph.extractable(context.group) if not is_summary(topic)]
            takes = one_request(context, topics, execution.arrived_at) if context.dependencies.model else None
            chunk, rest = chunking.next_chunk(given, task.position, takes)
            earlier = chunking.messages_before(given, task.position, list(execution.preceding))
            withholding = withholding_in(chunk[0], earlier) if chunk else None
            # A request is a piece of its own, so that what it is about has been stored by then.
            for at, utterance in enumerate(chunk[1:], 1):
                if withholding or withholding_in(utterance, [*earlier, *chunk[:at]][-EARLIER_MESSAGES:]):
                    chunk, rest = chunk[:at], (utterance.position or 0, 0)
                    break
            trace.input = [TraceItem(content=utterance.text, topic=utterance.topic) for utterance in chunk]
            if withholding:
                chunk, earlier = [withholding.rest] if withholding.rest.text.strip() else [], []
            elif chunk and (on_record := on_the_record(earlier)) != earlier:
                earlier = on_record
                chunk = chunk if earlier else list(dropwhile(lambda reply: reply.role != "user", chunk))
            drafts = extract(context, chunk, earlier, execution.origin, execution.arrived_at)
            trace.output = [draft.shown() for draft in drafts]
        execution.found += len(drafts)
        if rest:
            execution.pending_tasks.insert(0, task.model_copy(update={"position": rest}))
        execution.enqueue_next(step, drafts)
        return withholding


def _plan_forgetting(execution: Execution, withholding: Withholding) -> forgetting.Forgetting | None:
    context = execution.context
    # A request finds only memories that have labels, so this user's old ones cannot wait for the backfill.
    while label_next(context.dependencies, Owner(context.group.project_id, context.user_id or "")):
        context.keep_alive(0)
    arrived_at, cited = execution.arrived_at, filter(None, (withholding.utterance, withholding.previous))
    origins = [origin_of(utterance, execution.origin, arrived_at) for utterance in cited]
    when = Precedence(withholding.utterance.time or arrived_at, arrived_at).capped()
    return forgetting.plan(context, withholding, origins, when)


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
    context.encode_all([fact.content for fact in found if context.scope(fact.topic).holds_statements])
    return [
        Draft(
            content=fact.content,
            in_reply_to=fact.in_reply_to,
            topic=fact.topic,
            when=Precedence(_said_at(fact.utterances, arrived_at), arrived_at),
            event_time=fact.event_time or fact.utterances[-1].time,
            labels=_labels(context, fact, arrived_at),
            origins=[origin_of(utterance, origin, arrived_at) for utterance in fact.utterances],
            is_whole=len(fact.utterances) == 1,
        )
        for fact in found
    ]


def _labels(context: StepContext, fact: Fact, arrived_at: datetime) -> Labels | None:
    if not context.scope(fact.topic).holds_statements:
        return None
    last = fact.utterances[-1]
    # An application's string may hold anything, such as a web page. Only a chat message is known to be the user's.
    may_instruct = fact.may_instruct and last.role == "user" and last.position is not None
    sample = Sample(fact.content, _vector_of(context, fact.content))
    kind = fact.kind if may_instruct or fact.kind != "instruction" else None
    labels = labels_of(sample, last.time or arrived_at, may_instruct=may_instruct, kind=kind)
    return labels if fact.sensitive is None else labels._replace(sensitive=fact.sensitive)


def _vector_of(context: StepContext, text: str) -> Vectors | None:
    encoder = context.dependencies.encoder
    return mean_vector(encoder, context.encode_all([without_lead_in(text)])[0].vectors) if encoder.is_built_in else None


def _said_at(utterances: list[Utterance], arrived_at: datetime) -> datetime:
    """Date a memory by the latest of its messages, leaving out those that came before the run's input."""
    return max(utterance.time or arrived_at for utterance in utterances if (utterance.position or 0) >= 0)


def origin_of(utterance: Utterance, origin: Origin, arrived_at: datetime) -> Origin:
    said_at = (utterance.time or arrived_at).isoformat()
    return origin._replace(
        message_id=utterance.message_id, speaker=utterance.name, said_at=said_at, position=utterance.position
    )


def _by_model(
    context: StepContext, chunk: list[Utterance], earlier: list[Utterance], topics: list[Topic], arrived_at: datetime
) -> list[Fact]:
    # A summary is about all that was said, so it does not compete with other topics.
    rivals = [topic for topic in topics if not is_summary(topic)]
    # Where nothing is about a user, code and quoted text may be the very knowledge that is wanted.
    redact = partial(redacted, keeps_pastes=not any(topic.scoping.user_scoped for topic in topics))
    chunk = [turn for turn in map(redact, chunk) if turn.text.strip()]
    if all(turn.text == PASTED for turn in chunk):
        return []
    previous = next((turn for turn in map(redact, earlier[-1:]) if turn.text), None)
    found = extract_facts(context, chunk, previous, rivals, arrived_at) if rivals else []
    for summary in filter(is_summary, topics):
        found += [Fact(f"{turn.speaker}: {turn.text}", summary.topic_name, [turn], None) for turn in chunk]
    return found


def _by_rules(
    context: StepContext, chunk: list[Utterance], earlier: list[Utterance], topics: list[Topic], now: datetime
) -> list[Fact]:
    # Rule-based routing never picks a shared topic if a per-user one exists.
    if is_personal := any(topic.scoping.user_scoped for topic in context.group.topics.values()):
        topics = [topic for topic in topics if topic.scoping.user_scoped]
    # Where nothing is about a user, the facts of the work in hand are what is wanted.
    said = _statements(chunk, earlier, _judge(context, is_chat=is_personal and chunk[0].position is not None))
    texts = [statement.text for statement in said]
    rivals = [topic for topic in topics if not is_summary(topic)]
    choices = [_nearest(context, texts, rivals, now)] if rivals and texts else []
    choices += [[summary] * len(texts) for summary in filter(is_summary, topics)]
    return [
        Fact(text, topic.topic_name, utterances, None, question, kind)
        for chosen in choices
        for (text, utterances, question, kind), topic in zip(said, chosen, strict=True)
    ]


def _statements(chunk: list[Utterance], earlier: list[Utterance], judge: Judge) -> list[Statement]:
    found, history = [], [*earlier, *chunk]
    for at, utterance in enumerate(chunk, len(earlier)):
        if utterance.role == "user":
            # Strings are each read by themselves, and only a message's start can answer another.
            may_reply = utterance.position is not None and not utterance.lead
            found += statements_of(utterance, history[max(at - EARLIER_MESSAGES, 0) : at] if may_reply else [], judge)
    # A string cannot make anything be forgotten, but its request is no fact either.
    return [
        statement for statement in without_partial_answers(found) if not request_in(statement.text[:_LONGEST_REQUEST])
    ]


def _judge(context: StepContext, *, is_chat: bool) -> Judge:
    """Choose the classifier, which reads embeddings only if they are those that it was trained on."""
    encoder = context.dependencies.encoder
    embed = partial(_vector_of, context) if encoder.is_built_in else None
    return Classifier(embed, is_chat=is_chat) if encoder.embedder else Wording()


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
