"""Applies the `filter` of a LangGraph store's search to an item's value."""

import operator
from collections.abc import Callable
from typing import Any

_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}


def matches(value: Any, wanted: Any) -> bool:
    """Match as LangGraph's database stores do. Its in-memory store raises on a missing field, and on a date."""
    if isinstance(wanted, dict):
        if any(name.startswith("$") for name in wanted):
            return all(_compares(value, name, operand) for name, operand in wanted.items())
        return isinstance(value, dict) and all(matches(_field(value, name), inner) for name, inner in wanted.items())
    if isinstance(wanted, list | tuple):
        return isinstance(value, list) and len(value) == len(wanted) and all(map(matches, value, wanted))
    return bool(value == wanted)


def _field(value: dict[str, Any], name: str) -> Any:
    if name in value:
        return value[name]
    first, _, rest = name.partition(".")
    return _field(inner, rest) if isinstance(inner := value.get(first), dict) else None


def _compares(value: Any, name: str, operand: Any) -> bool:
    if name in ("$eq", "$ne"):
        return bool(value == operand) == (name == "$eq")
    if name not in _ORDERINGS:
        raise ValueError(f"Unsupported operator: {name}")
    try:
        return _ORDERINGS[name](float(value), float(operand))
    except (TypeError, ValueError):
        return isinstance(value, str) and isinstance(operand, str) and _ORDERINGS[name](value, operand)
