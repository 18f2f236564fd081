"""Groups a conversation's messages so that a tool call is never parted from its results, in any message format."""

from collections.abc import Iterable, Iterator

from memorist.engine.serializers import as_message
from memorist.models.message_formats import RESPONSES
from memorist.models.message_parts import Json, calls_in, results_in
from memorist.models.messages import Message
from memorist.storage.database.base import Transaction
from memorist.storage.queries import conversations
from memorist.storage.queries.conversations import StoredConversation, StoredMessage


def tool_call_groups(
    tx: Transaction, log: StoredConversation | None, wanted: Iterable[StoredMessage]
) -> Iterator[list[Message]]:
    """Yield each wanted message with its tool calls and results. Skip an incomplete group, which models refuse."""
    seen: set[int] = set()
    for message in wanted:
        if log is None or message.sequence in seen:
            continue
        if not (_is_result(message.body) or calls_in(message.body) or _is_model_output(message.body)):
            yield [as_message(message)]
            continue
        found = _around(tx, log, message)
        seen |= {member.sequence for member in found}
        called = {call for member in found for call in calls_in(member.body)}
        kept = [member for member in found if not _is_result(member.body) or _answers(member.body, called)]
        is_answered = called <= {call for member in kept for call in results_in(member.body)}
        # The results of the very last call may be yet to come.
        is_whole = (is_answered or found[-1].sequence == log.last_sequence) and not _is_reasoning(found[-1].body)
        if kept and is_whole:
            yield list(map(as_message, kept))


def is_users_turn(message: Message) -> bool:
    """Tell a user's message from a tool's result, which some formats give the user's role."""
    return message.role == "user" and not results_in(message.to_openai())


def is_final_answer(message: Message) -> bool:
    return message.role == "assistant" and not calls_in(message.to_openai())


def _around(tx: Transaction, log: StoredConversation, message: StoredMessage) -> list[StoredMessage]:
    def next_to(edge: StoredMessage, *, forwards: bool) -> list[StoredMessage]:
        return conversations.page_from(tx, log.row, edge.sequence, 1, forwards=forwards)

    found = [message]
    while (before := next_to(found[0], forwards=False)) and _belong_together(before[0].body, found[0].body):
        found[:0] = before
    while (after := next_to(found[-1], forwards=True)) and _belong_together(found[-1].body, after[0].body):
        found += after
    return found


def _belong_together(first: Json, second: Json) -> bool:
    if _is_result(second):
        return _is_result(first) or bool(calls_in(first)) or _is_model_output(first)
    # One response of the Responses API is several items: its reasoning, its message and each of its calls.
    return _is_model_output(first) and _is_model_output(second)


def _is_result(body: Json) -> bool:
    return body["role"] == "tool" or bool(results_in(body))


def _answers(body: Json, called: set[str]) -> bool:
    """A tool message of parts may answer no call and still be needed, such as the approval of one."""
    answered = results_in(body)
    return answered <= called if answered else bool(called) and isinstance(body.get("content"), list)


def _is_model_output(body: Json) -> bool:
    return bool(body["role"] == "assistant" and (body.get("envelope") or {}).get("format") == RESPONSES)


def _is_reasoning(body: Json) -> bool:
    """The Responses API refuses reasoning without the item that followed it."""
    content = body.get("content")
    return _is_model_output(body) and isinstance(content, list) and [part["type"] for part in content] == ["reasoning"]
