"""What ranking knows of a message besides its match. They are worked out as an index is read, and never stored."""

import re
from datetime import date
from typing import Any, NamedTuple

_FIRST_PERSON = re.compile(r"\b(?:i|me|my|mine|we|us|our)\b")
_TIME_WORD = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|last|next|weekend|(?:day|week|month|year)s?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
)
# Enough to tell what kind of message it is.
_CHARACTERS_READ = 2000


class Traits(NamedTuple):
    sequence: int
    first_person_words: int
    asks: int
    tells_a_time: int
    year: int
    month: int
    day: int
    """The date is the one in the message's own zone. Its day counts from the year 1."""


def traits_of(sequence: int, body: dict[str, Any]) -> Traits:
    content = body.get("content") or ""
    text = content if isinstance(content, str) else " ".join(str(part.get("text", "")) for part in content)
    start, said_on = text[:_CHARACTERS_READ].lower(), date.fromisoformat(body["created_at"][:10])
    return Traits(
        min(sequence, 2**31 - 1),
        len(_FIRST_PERSON.findall(start)),
        "?" in text or "？" in text,
        _TIME_WORD.search(start) is not None,
        said_on.year,
        said_on.month,
        said_on.toordinal(),
    )
