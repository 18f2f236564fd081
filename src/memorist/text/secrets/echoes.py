"""Finds where a text repeats a secret that an earlier message told, as an assistant does to confirm it."""

import re
from collections.abc import Iterable, Iterator

from memorist.models.batches import grouped
from memorist.text.secrets import labels
from memorist.text.secrets.spans import MARKER, Kind, Span, lower, merged

Secrets = dict[str, Kind]
"""The values that earlier messages told, oldest first."""

# Each value takes one search of the text, so the bound keeps the cost linear.
_MOST_VALUES = 64
_SHORTEST_VALUE = 3
_NEXT_WORD = re.compile(r"\w \w")
_START = re.compile(r"(?<![A-Za-z0-9])\S")


def values_at(text: str, spans: Iterable[Span]) -> Secrets:
    """Collect the secrets at these places. A "!" at the end of one may belong to its sentence."""
    return {value: kind for start, end, kind in spans for value in (text[start:end], text[start:end].rstrip("!"))}


def latest(secrets: Secrets) -> Secrets:
    """Keep the last values, without those that would match ordinary words, as the password "password" would."""
    return {value: kind for value, kind in list(secrets.items())[-_MOST_VALUES:] if _is_telling(value)}


def find(text: str, secrets: Secrets) -> Iterator[Span]:
    """Find each value where it is not part of a longer word or number, or of a marker."""
    present = [value for value in secrets if value in text]
    searched = MARKER.sub(lambda marker: "\0" * len(marker[0]), text) if present else ""
    for value in present:
        end = 0
        while (start := searched.find(value, end)) >= 0:
            end = start + len(value)
            if not (_is_alphanumeric(searched[start - 1 : start]) or _is_alphanumeric(searched[end : end + 1])):
                yield Span(start, end, secrets[value])


def in_parts(whole: str, spans: Iterable[Span], parts: Iterable[str]) -> Iterator[list[Span]]:
    """Find a text's secrets in each of its parts, which may lack their label, or have only some lines of one."""
    lines = ((line.strip(), kind) for value, kind in values_at(whole, spans).items() for line in value.splitlines())
    kinds = {line: kind for line, kind in lines if _is_telling(line)}
    lengths = grouped({(value[:_SHORTEST_VALUE], len(value)) for value in kinds})
    for part in parts:
        starts = (first.start() for first in _START.finditer(part if kinds else ""))
        places = ((at, at + length) for at in starts for length in lengths.get(part[at : at + _SHORTEST_VALUE], ()))
        yield merged(
            Span(start, end, kind)
            for start, end in places
            if (kind := kinds.get(part[start:end])) and _stands_apart(part, start, end)
        )


def _stands_apart(text: str, start: int, end: int) -> bool:
    """Tell a value from the start of a longer one, and a plain word in a table's cell from one in a sentence."""
    is_in_prose = text[start:end].isalpha() and _NEXT_WORD.search(text, max(start - 2, 0), end + 2)
    return end <= len(text) and not (is_in_prose or _is_alphanumeric(text[end : end + 1]))


def _is_telling(value: str) -> bool:
    return len(value) >= _SHORTEST_VALUE and not _is_label(value)


def _is_alphanumeric(character: str) -> bool:
    return character.isascii() and character.isalnum()


def _is_label(value: str) -> bool:
    return value.isalpha() and any(label.end - label.start == len(value) for label in labels.find(value, lower(value)))
