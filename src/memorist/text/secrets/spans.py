"""Where a secret stands in a text, and the marker that replaces it."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    PRIVATE_KEY = "private key"
    API_KEY = "API key"
    TOKEN = "token"
    SECRET = "secret"
    PASSWORD = "password"
    PASSPHRASE = "passphrase"
    PIN = "PIN"
    CARD = "card number"
    CVV = "security code"
    NATIONAL_ID = "ID number"

    @property
    def marker(self) -> str:
        return f"[redacted {self}]"


MARKER = re.compile(rf"\[redacted (?:{'|'.join(Kind)})\]")


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


def from_stored(spans: Iterable[tuple[int, int, str]] | None) -> list[Span]:
    return [Span(start, end, Kind(kind)) for start, end, kind in spans or ()]


def lower(text: str) -> str:
    """Put a text in lower case, with every character in its place. Only the Turkish İ would become two."""
    return text.replace("İ", "i").lower()


def merged(spans: Iterable[Span]) -> list[Span]:
    """Sort spans and join those that overlap. Of two that start together, the one found first gives the kind."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if joined and span.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined


def replaced(text: str, spans: Iterable[Span], marker: str | None = None) -> str:
    """Put a marker in the place of each span. The spans are in order and do not overlap."""
    pieces, done = [], 0
    for span in spans:
        pieces += [text[done : span.start], marker or span.kind.marker]
        done = span.end
    return "".join([*pieces, text[done:]])
