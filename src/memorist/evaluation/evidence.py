"""Looks up the messages that questions give as evidence, in the file or on a server."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from memorist import Memorist
from memorist.evaluation.cases import Cases, MessageReference, Question
from memorist.evaluation.errors import EvaluationError, at_line
from memorist.evaluation.loader import wait_for_runs


class Evidence(NamedTuple):
    conversation_id: str
    message_id: str
    text: str


class ResolvedQuestion(NamedTuple):
    """A question whose user and evidence are known to exist."""

    line: int
    question: Question
    evidence: list[Evidence]


# A user's messages, by message id and then by conversation id.
_Index = dict[str, dict[str, Evidence]]


def resolve_in_file(cases: Cases) -> list[ResolvedQuestion]:
    """Find each question's user and evidence among the file's own conversations."""
    messages: dict[str, list[Evidence]] = defaultdict(list)
    for _, log in cases.conversations:
        messages[log.user_id] += [
            Evidence(log.conversation_id, message.id, message.text) for message in log.messages if message.id
        ]
    indexes, resolved = {user_id: _index(found) for user_id, found in messages.items()}, []
    for line, question in cases.questions:
        with at_line(line):
            if question.user_id not in indexes:
                raise EvaluationError(f"The file has conversations, but none of the user {question.user_id!r}.")
            resolved.append(_resolve(line, question, indexes[question.user_id]))
    return resolved


def resolve_on_server(client: Memorist, cases: Cases, group: str | None) -> list[ResolvedQuestion]:
    """Find each question's user and evidence on a server. A user's log is read once, and only if evidence is given."""
    wanted: dict[str, set[str]] = defaultdict(set)
    for _, question in cases.questions:
        wanted[question.user_id] |= {reference.message_id for reference in question.evidence}
    indexes: dict[str, _Index] = {}
    resolved = []
    for line, question in cases.questions:
        with at_line(line):
            if (user_id := question.user_id) not in indexes:
                wait_for_runs(client, user_id, group)
                indexes[user_id] = _read_user(client, user_id, group, wanted[user_id])
            resolved.append(_resolve(line, question, indexes[user_id]))
    return resolved


def _read_user(client: Memorist, user_id: str, group: str | None, message_ids: set[str]) -> _Index:
    logs = [log.conversation_id for log in client.conversations.iterate(user_id=user_id)]
    # Memories of shared topics are listed for any user id, so they do not show that this user exists.
    if not logs and not any(memory.user_id for memory in client.memories.iterate(user_id=user_id, group=group)):
        raise EvaluationError(f"The server has no conversation or memory of the user {user_id!r}.")
    return _index(
        Evidence(conversation_id, message.id, message.text)
        for conversation_id in (logs if message_ids else [])
        for message in client.conversations.messages(conversation_id, user_id=user_id)
        if message.id in message_ids
    )


def _index(messages: Iterable[Evidence]) -> _Index:
    index: _Index = {}
    for message in messages:
        index.setdefault(message.message_id, {})[message.conversation_id] = message
    return index


def _resolve(line: int, question: Question, index: _Index) -> ResolvedQuestion:
    found = [_find(reference, index, question.user_id) for reference in question.evidence]
    return ResolvedQuestion(line, question, list(dict.fromkeys(found)))


def _find(reference: MessageReference, index: _Index, user_id: str) -> Evidence:
    name, conversation_id = f"The evidence {reference.message_id!r}", reference.conversation_id
    found = index.get(reference.message_id, {})
    if conversation_id is None and len(found) > 1:
        advice = 'Name one, as {"conversation_id": ..., "message_id": ...}.'
        raise EvaluationError(f"{name} is the id of a message in {len(found)} conversations. {advice}")
    if (message := found.get(conversation_id or next(iter(found), ""))) is None:
        place = f"the conversation {conversation_id!r}" if conversation_id else "the conversations"
        raise EvaluationError(f"{name} names no message in {place} of the user {user_id!r}.")
    if not message.text.strip():
        raise EvaluationError(f"{name} is a message without text, so it cannot be quoted.")
    return message
