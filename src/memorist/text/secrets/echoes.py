"""Finds where a text repeats a secret that an earlier message told, as an assistant does to confirm it."""

from collections.abc import Iterable, Iterator

from memorist.text.secrets import labels
from memorist.text.secrets.spans import MARKER, Kind, Span, lower

Secrets = dict[str, Kind]
"""The values that earlier messages told, oldest first."""

# Each value takes one search of the text, so the bound keeps the cost linear.
_MOST_VALUES = 64
_SHORTEST_VALUE = 3


def values_at(text: str, spans: Iterable[Span]) -> Secrets:
    """Collect the secrets at these places. A "!" at the end of one may belong to its sentence."""
    return {value: kind for start, end, kind in spans for value in (text[start:end], text[start:end].rstrip("!"))}


def latest(secrets: Secrets) -> Secrets:
    """Keep the last values, without those that would match ordinary words, as the password "password" would."""
    last = list(secrets.items())[-_MOST_VALUES:]
    return {value: kind for value, kind in last if len(value) >= _SHORTEST_VALUE and not _is_label(value)}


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


def _is_alphanumeric(character: str) -> bool:
    return character.isascii() and character.isalnum()


def _is_label(value: str) -> bool:
    return value.isalpha() and any(label.end - label.start == len(value) for label in labels.find(value, lower(value)))
