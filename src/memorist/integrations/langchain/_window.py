"""The latest messages that fit a budget, with every tool call beside its results."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from memorist.integrations.langchain._messages import to_log
from memorist.models import tokens

TokenCounter = Callable[[list[BaseMessage]], int]
"""A function that counts the tokens in a list of LangChain messages."""


def estimate(messages: list[BaseMessage]) -> int:
    """As the server counts a context: on the high side, for any model."""
    return sum(tokens.in_message(part, tokens.estimate) for message in messages for part in to_log(message))


def window(messages: Sequence[BaseMessage], max_tokens: int, count: TokenCounter, *, is_end: bool) -> list[BaseMessage]:
    """`is_end` says that nothing follows these, so the results of a last call may be yet to come."""
    whole = whole_exchanges(messages, is_end)

    def latest(start: int) -> list[BaseMessage]:
        return [message for exchange in whole[start:] for message in exchange]

    # By halving, since a model's own counter may make a request each time.
    return latest(bisect_left(range(len(whole)), True, key=lambda start: count(latest(start)) <= max_tokens))


def whole_exchanges(messages: Sequence[BaseMessage], is_end: bool) -> list[list[BaseMessage]]:
    """Each message alone, or a call with its results. Models refuse half an exchange, so that is left out."""
    exchanges: list[list[BaseMessage]] = []
    awaited: dict[str | None, list[BaseMessage]] = {}
    for message in messages:
        if not isinstance(message, ToolMessage):
            exchanges.append([message])
            awaited |= dict.fromkeys(_calls(message), exchanges[-1])
        elif caller := awaited.pop(message.tool_call_id, None):
            caller.append(message)
    return [group for group in exchanges if len(group) > len(_calls(group[0])) or (is_end and group is exchanges[-1])]


def _calls(message: BaseMessage) -> set[str | None]:
    return {call["id"] for call in message.tool_calls} if isinstance(message, AIMessage) else set()
