"""The file that `memorist eval` reads: questions, and optionally the conversations that they ask about."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from memorist.evaluation.errors import EvaluationError, at_line
from memorist.models.base import Request, omitted
from memorist.models.fields import Content, Id, Time
from memorist.models.messages import MessageInput

_NOT_SPACE = re.compile(r"\S")


class MessageReference(Request):
    """Names a message. The conversation is needed only where several of the user's have a message with this id."""

    message_id: Id
    conversation_id: Id | None = omitted()


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [] if value is None else [value]


def _number_as_text(value: object) -> object:
    return str(value) if type(value) is int else value


def _id_as_reference(value: object) -> object:
    return value if isinstance(value, dict | MessageReference) else {"message_id": value}


class Question(Request):
    """A question, and what should be recalled for it."""

    user_id: Id
    question: Content
    answer: Annotated[list[Annotated[Content, BeforeValidator(_number_as_text)]], BeforeValidator(_as_list)] = Field([])
    """The wordings of the answer. Any one of them will do."""
    evidence: Annotated[
        list[Annotated[MessageReference, BeforeValidator(_id_as_reference)]], BeforeValidator(_as_list)
    ] = Field([])
    """The messages that answer the question. All are expected."""
    expects_nothing: StrictBool = False
    type: Content | None = omitted()
    asked_at: Time | None = omitted()

    @model_validator(mode="after")
    def _has_one_expectation(self) -> Self:
        if self.expects_nothing and (self.answer or self.evidence):
            raise ValueError("A question with expects_nothing cannot have an answer or evidence")
        if not (self.expects_nothing or self.answer or self.evidence):
            raise ValueError("Give the question an answer, evidence, or expects_nothing: true")
        return self


class ConversationCase(Request):
    """Messages to load before the questions are asked."""

    user_id: Id
    conversation_id: Id
    messages: Annotated[list[MessageInput], Field(min_length=1)]


class Cases(NamedTuple):
    """The conversations and questions of a file, each with the number of its line."""

    conversations: list[tuple[int, ConversationCase]]
    questions: list[tuple[int, Question]]


def read(content: bytes) -> Cases:
    """Parse and validate a file of JSON Lines, in which an object may also span several lines."""
    cases = Cases([], [])
    for line, value in _json_values(_decode(content)):
        with at_line(line):
            if not isinstance(value, dict):
                raise EvaluationError("Expected a JSON object. Write one on each line, with no list around them.")
            if "question" in value:
                cases.questions.append((line, Question.model_validate(value)))
            elif "messages" in value:
                cases.conversations.append((line, ConversationCase.model_validate(value)))
            else:
                raise EvaluationError(f"Expected a field named question or messages, and found only {list(value)}.")
    if not cases.questions:
        raise EvaluationError("The file has no questions.")
    return cases


def _decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise EvaluationError(f"Line {line}: The text is not UTF-8. Save the file as UTF-8.") from None


def _json_values(text: str) -> Iterator[tuple[int, object]]:
    """Yield each JSON value of a text, with the line that it starts on."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    line, start, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        with at_line(line):
            try:
                value, end = decoder.raw_decode(text, start)
            except (ValueError, RecursionError) as error:
                raise EvaluationError(f"This is not valid JSON. {error}") from None
        yield line, value


def _without_repeats(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(unique := dict(fields)) < len(fields):
        [(name, _)] = Counter(name for name, _ in fields).most_common(1)
        raise EvaluationError(f"The field {name!r} is given twice.")
    return unique
