"""Whose turn an agent is taking, and in which conversation."""

from collections.abc import Mapping

from langgraph.config import get_config

from memorist.integrations._checks import checked_id


def user_in(context: object, fixed: str | None) -> str:
    user_id = _field(context, "user_id")
    if user_id is None and fixed is None:
        raise ValueError('Memory needs a user_id. Pass context={"user_id": ...} when you invoke the agent.')
    if None not in (user_id, fixed) and user_id != fixed:
        raise ValueError("The context has another user_id than the one that this memory was made for.")
    return checked_id(fixed or user_id, "user_id")


def conversation_in(context: object) -> str | None:
    if (named := _field(context, "conversation_id")) is None:
        named = get_config().get("configurable", {}).get("thread_id")
    return None if named is None else checked_id(str(named), "conversation_id")


def _field(context: object, name: str) -> object:
    return context.get(name) if isinstance(context, Mapping) else getattr(context, name, None)
