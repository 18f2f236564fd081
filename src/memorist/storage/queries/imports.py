"""What imports record about themselves, so that one can be interrupted or repeated. It holds no text."""

import json
from typing import Literal

from memorist.storage.database.base import Transaction
from memorist.storage.queries import settings

Unfinished = Literal["messages", "ingredients"]
"""What an import has yet to write for a row: a conversation's messages, or a memory's ingredients."""


def mark_unfinished(tx: Transaction, kind: Unfinished, row: int, numbers: list[int]) -> None:
    settings.put(tx, _name(kind, row), json.dumps(numbers))


def unfinished(tx: Transaction, kind: Unfinished, row: int) -> list[int] | None:
    """Return the numbers that a row was marked with, or None if it is complete."""
    numbers: list[int] | None = json.loads(settings.get(tx, _name(kind, row)) or "null")
    return numbers


def mark_finished(tx: Transaction, kind: Unfinished, row: int) -> None:
    settings.clear(tx, _name(kind, row))


def _name(kind: Unfinished, row: int) -> str:
    return f"importing_{kind}_{row}"
