"""The extract steps: from a run's input to drafts, each in a topic."""

from memorist.models.scopes import CONVERSATION_ID
from memorist.pipeline import statements
from memorist.pipeline.drafts import Draft, StepContext
from memorist.pipeline.pieces import Passage
from memorist.search.ranking import rank
from memorist.search.segment import Segment
from memorist.storage.searchable import Entry
from memorist.storage.sources import Origin


def extract(context: StepContext, piece: list[Passage]) -> list[Draft]:
    run, router = context.run, _Router(context)
    return [
        Draft(
            content=text,
            topic=topic,
            said_at=passage.time or run.created_at,
            event_time=passage.time,
            origins=[Origin(run.partition_row, run.id, run.conversation_id, passage.message_id)],
        )
        for passage in piece
        if passage.role == "user"
        for text in ([passage.text] if passage.topic else statements.find(passage.text))
        for topic in ([passage.topic] if passage.topic else router.topics_for(text))
    ]


class _Router:
    """Chooses a statement's topics by their descriptions."""

    def __init__(self, context: StepContext) -> None:
        self._context = context
        topics = list(context.group.topics.values())
        # A guess must never publish what a user said.
        topics = [topic for topic in topics if topic.scoping.user_scoped] or topics
        # A topic that was added after the run arrived may need a scope that the run lacks.
        topics = [topic for topic in topics if context.scope(topic.topic_name).is_complete]
        # A conversation's summary is about all that was said, so it does not compete for statements.
        self._summaries = [
            topic.topic_name
            for topic in topics
            if topic.is_bounded and CONVERSATION_ID in topic.scoping.scope_properties
        ]
        self._rivals = [topic for topic in topics if topic.topic_name not in self._summaries]
        self._descriptions: Segment | None = None

    def topics_for(self, text: str) -> list[str]:
        if len(self._rivals) < 2:
            return [topic.topic_name for topic in self._rivals] + self._summaries
        context = self._context
        context.keep_alive()
        if self._descriptions is None:
            encoded = [context.encoder.encode(topic.description) for topic in self._rivals]
            # Ties go to the highest row, so rows count down from the first topic.
            self._descriptions = Segment.build([Entry(-at, None, None, *each) for at, each in enumerate(encoded)])
        query = context.encoder.query(text, "hybrid")
        hits = rank([self._descriptions], lambda _: True, query, context.run.created_at, limit=1)
        return [self._rivals[-hits[0].row if hits else 0].topic_name, *self._summaries]
