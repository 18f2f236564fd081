"""Fits a context to a budget by the caller's own tokenizer, which the server cannot run."""

from collections.abc import Callable

from memorist.client.calls import Call
from memorist.models.context import Context
from memorist.models.tokens import Count, in_message


def fitted(ask: Callable[[int], Call[Context]], max_tokens: int, count: Count) -> Call[Context]:
    """Scale the server's budget by how far its count is off: up at most once, and down until the prompt fits."""
    context, may_grow = (yield from ask(max_tokens)), True
    while True:
        counted = sum(in_message(message, count) for message in context.messages)
        budget = max_tokens * context.tokens // counted if counted else max_tokens * 2
        is_worth_more = may_grow and budget > max_tokens and any(value for _, value in context.left_out)
        if counted <= max_tokens and not is_worth_more:
            return context.model_copy(update={"tokens": counted})
        context, may_grow = (yield from ask(budget)), False
