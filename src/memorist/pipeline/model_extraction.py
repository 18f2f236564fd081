"""Extraction by a language model."""

from datetime import datetime
from typing import NamedTuple

from pydantic import BaseModel

from memorist.models.groups import Topic
from memorist.pipeline import questions
from memorist.pipeline.context import StepContext
from memorist.pipeline.pieces import Passage

_FEWEST_BYTES_IN_A_FACT = 6

_INSTRUCTIONS = """You keep an assistant's long-term memory. From the messages, pick out what will be worth \
knowing in a later conversation and fits the description of one of the topics.

- Write each memory as one short sentence that stands alone, in the language of the messages.
- Keep names, numbers and negations exactly. Add nothing that was not said.
- Take facts about the user only from what the user says. The assistant may be repeating what it recalled.
- Leave out greetings, questions and whatever fits no topic. If a message corrects an earlier one, keep the correction.
- Turn relative dates such as "tomorrow" into calendar dates, going by that message's own `said_at`, in its time zone.
- `event_time` is when the thing happened or will happen, as an ISO 8601 date or time; null if none is given.
- `messages` has the `number` of each message that the memory draws on.
- If nothing is worth keeping, give an empty list."""


class Found(NamedTuple):
    content: str
    topic: str
    passages: list[Passage]
    event_time: datetime | None


class _Memory(BaseModel):
    content: questions.Written
    topic: str
    messages: list[int] = []
    event_time: str | None = None


class _Reply(BaseModel):
    memories: list[_Memory]


def extract_by_model(
    context: StepContext, piece: list[Passage], topics: list[Topic], arrived_at: datetime
) -> list[Found]:
    names = [topic.topic_name for topic in topics]
    data = {
        "topics": [{"name": topic.topic_name, "description": topic.description} for topic in topics],
        "messages": [
            {
                "number": number,
                "from": each.speaker,
                "said_at": questions.dated(each.time or arrived_at),
                "text": each.text,
            }
            for number, each in enumerate(piece, 1)
        ],
    }
    memory = questions.object_of(
        content={"type": "string"},
        topic={"type": "string", "enum": names},
        messages=questions.list_of({"type": "integer", "enum": list(range(1, len(piece) + 1))}, len(piece)),
        event_time={"type": ["string", "null"]},
    )
    most = sum(1 + len(each.text.encode()) // _FEWEST_BYTES_IN_A_FACT for each in piece)
    schema = questions.object_of(memories=questions.list_of(memory, most))

    def checked(found: _Memory) -> Found:
        if found.topic not in names:
            raise questions.unusable("it names a topic that it was not given")
        if not all(1 <= number <= len(piece) for number in found.messages):
            raise questions.unusable("it cites a message that it was not given")
        # Without a citation, any of the messages may be behind it, and erasing any must remove it.
        cited = [piece[number - 1] for number in sorted(set(found.messages))] or piece
        return Found(found.content, found.topic, cited, _event_time(found.event_time, cited[-1].time or arrived_at))

    def read(reply: str) -> list[Found]:
        return [checked(found) for found in questions.parse(_Reply, reply).memories]

    return context.ask(questions.question("extract", _INSTRUCTIONS, data, schema), read)


def _event_time(text: str | None, said_at: datetime) -> datetime | None:
    """A time without a zone is in the speaker's. One that makes no sense is not worth losing the fact for."""
    try:
        moment = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or said_at.tzinfo) if 1 < moment.year < 9999 else None
