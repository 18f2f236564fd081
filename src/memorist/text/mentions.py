"""Finds the speakers and the periods that a query names."""

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from memorist.text import languages
from memorist.text.dates import Period, looks_back, periods_in

_WORD = re.compile(r"(\w+)(['’]s\b)?")
# "How do I sort a list?" and "Tell me a joke" are not about the one who asks.
_PERSONAL = re.compile(r"\b(?:(?<!how do )(?<!how can )(?:i|we)|my|our|mine|(?:about|for|to|of) (?:me|us))\b", re.I)
_ADVICE = re.compile(
    r"\b(?:suggest(?:ions?)?|recommend(?:ations?)?|ideas|tips|advice|recipes?|(?:a|any|some) good"
    r"|(?<!how )(?:can|could) (?:i|we)|(?:should|shall) (?:i|we)|(?:is|are) .{1,30} (?:safe|ok|okay))\b"
    r"|^\W*(?:please )?(?:plan|pick|choose|book|order|buy|find (?:me|us|an?)|make (?:me|us))\b",
    re.IGNORECASE,
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")
_STATEMENT = re.compile(r"(?:i|we|my|our|it|he|she|they|yesterday|last)\b\S* \S+ ", re.I)
_WORDS_IN_A_BARE_TIME = 4
_ASKS_WHEN = re.compile(
    r"\b(?:when|how long|how many (?:day|week|month|year)s|(?:what|which) (?:day|date|month|year))\b", re.I
)
_REPLY = r"(?:answer|advice|idea|tip|list|suggestion|recommendation)s?"
# "You need" is no past tense, and "explain your answer" is about the answer to come.
_ABOUT_THE_ASSISTANT = re.compile(
    r"\b(?:you (?:\w+(?<!e)ed|agreed|said|told|gave|wrote|made|sent)|did you"
    rf"|(?:was|were|of|about|from|repeat|remember|took|\w+(?<!e)ed) your {_REPLY}"
    rf"|your (?:earlier|previous|last) {_REPLY}|your {_REPLY} (?:was|were|from|again|earlier)"
    r"|(?:our|previous|earlier|last) (?:chat|conversation|discussion)|we (?:talked|discussed))\b",
    re.I,
)
_LAST_TIME = re.compile(r"(?<!the )\blast time\b|\b(?:last|previous) (?:chat|conversation|session)\b", re.IGNORECASE)
_ALL_ABOUT_ME = re.compile(
    r"\b(?:know|remember|learn(?:t|ed)|tell me) about (?:me|myself|us)\b|\bwho am i\b", re.IGNORECASE
)


class Mentions(NamedTuple):
    speakers: set[str]
    periods: list[Period]
    in_first_person: str
    """The query with "I" and "my" for the speakers' names, which is how they spoke of themselves."""
    without_speakers: str
    reads_other_languages: bool = False
    """Off for the built-in embedder, which knows only English: a lower floor would let in nothing but noise."""

    def _says(self, pattern: re.Pattern[str]) -> bool:
        """Look for a pattern of the other languages."""
        query = self.in_first_person
        return self.reads_other_languages and not languages.is_english(query) and pattern.search(query) is not None

    @property
    def is_personal(self) -> bool:
        """Whether the query is about the people in the chats, and not about the world."""
        is_about_them = bool(self.speakers or self.asks_the_assistant or _PERSONAL.search(self.in_first_person))
        return is_about_them or self._says(languages.PERSONAL)

    @property
    def asks_for_advice(self) -> bool:
        """Whether the query asks what to do, so that who the user is matters more than what was said on the subject."""
        if self.speakers or self.asks_the_assistant:
            return False
        asks = any(_ADVICE.search(sentence) and not looks_back(sentence) for sentence in self._sentences)
        return asks or self._says(languages.ADVICE)

    @property
    def _sentences(self) -> list[str]:
        return _SENTENCE_BREAK.split(self.in_first_person)

    @property
    def asks_the_assistant(self) -> bool:
        """Whether the query asks what the assistant said before."""
        return _ABOUT_THE_ASSISTANT.search(self.in_first_person) is not None

    @property
    def asks_for_everything(self) -> bool:
        """Whether the query is like "What do you know about me?", to which any fact is relevant."""
        return _ALL_ABOUT_ME.search(self.in_first_person) is not None or self._says(languages.ALL_ABOUT_ME)

    def with_last_time(self, day: date) -> "Mentions":
        """Read "last time" as this day, on which the latest conversation took place."""
        return (
            self._replace(periods=[Period(day, day)])
            if _LAST_TIME.search(self.in_first_person) and not self.periods
            else self
        )

    @property
    def asks_when(self) -> bool:
        return _ASKS_WHEN.search(self.in_first_person) is not None

    @property
    def asks_for_period(self) -> bool:
        """Whether the query asks what happened at some time, as "What did I do last month?" does."""
        if not self.periods or self.asks_for_advice:
            return False
        asking = [sentence for sentence in self._sentences if not _STATEMENT.match(sentence) or sentence.endswith("?")]
        is_bare = len(self.in_first_person.split()) <= _WORDS_IN_A_BARE_TIME
        return any(is_bare or looks_back(sentence) for sentence in asking)


def mentions_in(query: str, speakers: Iterable[str], today: date) -> Mentions:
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

    bare = replaced("", "") if named else query
    # A name alone is all that there is to look for.
    if not _WORD.search(bare):
        return Mentions(named, [], query, query)
    return Mentions(named, periods_in(bare, today), replaced("I", "my") if named else query, bare)
