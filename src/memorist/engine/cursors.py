"""Cursors of lists. A cursor marks a row, so writes between two pages make none repeat or go missing."""

import re
from collections.abc import Sequence
from typing import Protocol

from memorist.models.problems import Cause, Problem

PAGE_SIZE = 20


class _Numbered(Protocol):
    @property
    def row(self) -> int: ...


def row_before(cursor: str | None, kind: str) -> int | None:
    if cursor is None:
        return None
    if not (match := re.fullmatch(rf"{kind}_([0-9a-f]{{12}})", cursor)):
        raise Problem(Cause.INVALID_CURSOR, f"{cursor[:80]!r} is not a cursor of this list")
    return int(match[1], 16)


def next_cursor(found: Sequence[_Numbered], limit: int, kind: str) -> str | None:
    """`found` was read with room for one more than `limit`, which shows whether there is another page."""
    return f"{kind}_{found[limit - 1].row:012x}" if len(found) > limit else None
