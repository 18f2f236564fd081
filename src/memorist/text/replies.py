"""The text of a memory that is a short answer, which makes sense only with its question."""

import re

_REPLY = re.compile(r'In reply to "(.{1,400}?)": ')


def with_question(question: str, answer: str) -> str:
    return f'In reply to "{question}": {answer}'


def answer_in(content: str, question: str | None) -> str:
    """Return a memory's content without the question that it quotes, if it has one."""
    return content.removeprefix(with_question(question, "")) if question else content


def question_in(content: str) -> str | None:
    """Find the question in a memory of a stored format that had no field for it."""
    return match[1] if (match := _REPLY.match(content)) else None
