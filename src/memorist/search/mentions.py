"""The speakers and the dates that a query names."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import NamedTuple

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_DAY = r"(?:\d{1,2})(?=(?:st|nd|rd|th)?\b)"
_WRITTEN = re.compile(
    rf"\b(?:(?P<before>{_DAY})\w* (?:of )?)?(?P<month>{'|'.join(_MONTHS)})\b"
    rf"(?: (?P<after>{_DAY})\w*)?(?:,? (?:of )?(?P<year>\d{{4}})\b)?",
    re.IGNORECASE,
)
_ISO = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?\b")
_WORD = re.compile(r"(\w+)(['’]s\b)?")
_MOST_DATES = 8


class NamedDate(NamedTuple):
    year: int | None
    month: int
    day: int | None

    def ordinal(self, year: int) -> int | None:
        """In that year, if it names none of its own."""
        with suppress(ValueError):
            return date(self.year or year, self.month, self.day or 0).toordinal()
        return None


class Mentions(NamedTuple):
    speakers: set[str]
    dates: list[NamedDate]
    in_first_person: str
    """The query with "I" and "my" for the speakers' names, which is how they spoke of themselves."""
    without_speakers: str


def mentions_in(query: str, speakers: Iterable[str]) -> Mentions:
    # Where a query has capitals, they tell Mark from mark.
    fold = str.lower if query.islower() else str
    words = {word for word, _ in _WORD.findall(query)}
    spellings = {
        name: [fold(part), fold(part.capitalize())] for name in speakers for part, _ in _WORD.findall(name)[:1]
    }
    named = {name for name, forms in spellings.items() if words.intersection(forms) and len(forms[0]) > 1}
    parts = {
        form for name in named for part, _ in _WORD.findall(name) for form in (fold(part), fold(part.capitalize()))
    }

    def replaced(subject: str, possessive: str) -> str:
        return _WORD.sub(
            lambda found: found[0] if found[1] not in parts else possessive if found[2] else subject, query
        )

    bare = replaced("", "")
    # A name alone is all that there is to look for.
    if not _WORD.search(bare):
        return Mentions(named, [], query, query)
    return Mentions(named, _dates_in(bare)[:_MOST_DATES], replaced("I", "my"), bare)


def _dates_in(query: str) -> list[NamedDate]:
    dates = [NamedDate(int(year), int(month), int(day) if day else None) for year, month, day in _ISO.findall(query)]
    for found in _WRITTEN.finditer(query):
        name, day, year = found["month"].casefold(), found["before"] or found["after"], found["year"]
        is_verb = name in ("may", "march") and not (day or year) and (found["month"].islower() or found.start() == 0)
        if name in _MONTHS and not is_verb:
            dates.append(NamedDate(int(year) if year else None, _MONTHS.index(name) + 1, int(day) if day else None))
    return dates
