"""Splits a sentence where it turns between telling and asking, and a list of facts into its facts."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from memorist.text.phrases import (
    AUXILIARY,
    INVERTED,
    LAST_MEETING,
    LEAD_IN,
    ORDER,
    SELF,
    WH,
    is_plain_question,
    pattern,
)
from memorist.text.sentences import Span

_PAUSE = r"(?:[,;:]\s+|\s[—–-]\s|—)"
_JOINER = r"(?:(?:so|but|and)\s)?"
_POLITE_REQUEST = r"(?:(?:can|could|would|will) (?:you|u)\b|(?:please|pls|plz) (?=\w+ \w))"
_ASKS = (
    rf"(?:{WH} (?:\w+ )?{INVERTED}|(?:what|where|how)(?:'?s| is| are) (?:the|a|my|your|some)\b"
    r"|(?:can|could|should|do|am) i\b|(?:do|did|are|have) (?:you|u)\b|is (?:it|there)\b"
    r"|any (?:ideas?|tips|advice|suggestions|recs|recommendations)\b|(?:wbu|hbu|(?:what|how) about (?:you|u))\b)"
)
_WONDERS = r"i(?: was|'m| am) wondering\b"
_BEFORE_REQUEST = pattern(rf"(?:{_PAUSE}|\s){_JOINER}(?={_POLITE_REQUEST})|{_PAUSE}{_JOINER}(?={_WONDERS})")
_BEFORE_QUESTION = pattern(
    rf"{_PAUSE}{_JOINER}(?=(?!who|which (?:is|was|i|we|has)\b)(?:{WH}|{AUXILIARY}|any)\b|{ORDER}|(?:ok|okay|right)\?)"
    rf"|\s{_JOINER}(?={_ASKS})|\s(?:so|but)\s(?={WH}\b|{INVERTED})|,?\s(?=¿)|[，、](?=[^，、]{{1,60}}$)"
)
_BEFORE_STATEMENT = pattern(
    rf"(?:{_PAUSE}|\s)(?:since(?! {LAST_MEETING})|because|cause|cuz|bc|given that|by the way,?|btw,?)"
    rf"\s(?={SELF}|s?he\b)"
    rf"|{_PAUSE}(?:as\s)?(?={SELF}|s?he\b)|\s(?:as\s)?(?=i'?m\s|i (?:am|have|got|just|live|work)\s)"
)
_COMMA = pattern(r"[,،]\s+")
_WISHES = pattern(rf"{LEAD_IN}(?:if (?:i|we) were|i wish)\b")
_BACK_TO_FACT = pattern(r",\s+(?:but\s)?(?=i (?!would|could|might))")
_OPENS_AS_REQUEST = pattern(rf"{LEAD_IN}(?:{_POLITE_REQUEST}|{ORDER})")
_WH_PHRASE = rf"{WH}(?: (?!{SELF})\w+){{0,3}}"
_LEADS_TO_VERB = pattern(rf"\b(?:{_WH_PHRASE}|so|nor|neither|to|if|will|would|should|might|{SELF})$")
_LEADS_TO_CLAUSE = pattern(
    rf"\b(?:{_WH_PHRASE}|think|that|if|whether|like|say|said|know|mean|sure|while|unless|do|can)$"
)
_BEFORE_SUBJECT = pattern(rf"{LEAD_IN}(?:(?:since|as|because|given that|now that) )?(?={SELF})")

_BETWEEN_FACTS = pattern(rf"(?:[,;] (?:and )?| and )(?={SELF})")
_AFTER_REASON = pattern(r"(?:,? so|,) ")
_BEFORE_REASON = pattern(rf"(?:,? (?:because|since|as|cause|cuz|bc)|,) (?={SELF})")
_BETWEEN_TASKS = pattern(r"[,;] (?:and |then )?| and (?=\w+ (?:the|my|an?|our|some)\b)")
OPENS_WITH_SELF = pattern(rf"{LEAD_IN}{SELF}")
_TIES_CLAUSES = pattern(
    r"\b(?:it|its|there|then|them|they|their|he|she|him|his|her|that|this|which|when|if|because|since|so|but|said"
    r"|think|thought|dreamt?|yesterday|today|last|ago)\b"
)
_AROUND_SECRET = pattern(rf"{_PAUSE}(?:(?:and|but|so)\s)?|\s(?:and|but|so)\s|(?<=\])\s(?={SELF}|it\b)")


def by_mood(sentence: str) -> list[Span]:
    """Split "I'm vegan, what should I cook?" into what it tells and what it asks."""
    is_asking = is_plain_question(sentence)
    breaks = list(_BEFORE_REQUEST.finditer(sentence))
    if is_asking or not sentence.endswith((".", "!", "。", "！")):
        breaks += _BEFORE_QUESTION.finditer(sentence)
    breaks = [gap for gap in breaks if not _follows(_LEADS_TO_VERB, gap)]
    if _WISHES.match(sentence):
        breaks += _BACK_TO_FACT.finditer(sentence)
    opens_by_asking = is_plain_question(sentence[:80].rstrip("?？؟.! ")) or _OPENS_AS_REQUEST.match(sentence)
    asks_from = 0 if opens_by_asking else min((gap.end() for gap in breaks), default=len(sentence))
    breaks += (gap for gap in _BEFORE_STATEMENT.finditer(sentence, asks_from) if not _follows(_LEADS_TO_CLAUSE, gap))
    # The patterns know only English, and in other languages too a comma often stands there.
    if is_asking and not (breaks or opens_by_asking):
        breaks += islice(_COMMA.finditer(sentence), 1)
    spans = _between(breaks, len(sentence))
    if len(spans) > 1 and (lead_in := _BEFORE_SUBJECT.match(sentence, 0, spans[0][1])):
        spans[0] = lead_in.end(), spans[0][1]
    return spans


def listed_facts(sentence: str) -> list[Span]:
    """Split a list of three or more facts about the speaker, if each makes sense alone."""
    spans = _between(_BETWEEN_FACTS.finditer(sentence), len(sentence))
    is_list = len(spans) > 2 and "\n" not in sentence and OPENS_WITH_SELF.match(sentence)
    if is_list and not _TIES_CLAUSES.search(sentence) and all(" " in sentence[start:end] for start, end in spans):
        return spans
    return [(0, len(sentence))]


def with_reasons(sentence: str) -> Iterator[tuple[Span, Span]]:
    """Yield the ways to read a sentence as a point and the speaker's reason for it, in that order."""
    if opening := _BEFORE_SUBJECT.match(sentence):
        for gap in _AFTER_REASON.finditer(sentence, opening.end()):
            yield (gap.end(), len(sentence)), (opening.end(), gap.start())
    for gap in _BEFORE_REASON.finditer(sentence):
        yield (0, gap.start()), (gap.end(), len(sentence))


def listed_tasks(sentence: str) -> list[str]:
    """Split a list of three or more things to do, so that each can be finished by itself."""
    tasks = _BETWEEN_TASKS.split(sentence)
    is_list = (
        len(tasks) > 2
        and all(len(task.split()) > 1 for task in tasks)
        and not _TIES_CLAUSES.search(" ".join(tasks[1:]))
    )
    return tasks if is_list else [sentence]


def around_secrets(sentence: str) -> list[Span]:
    """Split a sentence that has a masked secret into clauses, to see whether any says more than the secret."""
    return _between(_AROUND_SECRET.finditer(sentence), len(sentence))


def _follows(words: re.Pattern[str], gap: re.Match[str]) -> bool:
    """Tell whether the words before a gap need those after it, as in "how | do I" and "do you think | I'm old"."""
    return gap[0].isspace() and words.search(gap.string, max(gap.start() - 40, 0), gap.start()) is not None


def _between(breaks: Iterable[re.Match[str]], length: int) -> list[Span]:
    spans, start = [], 0
    for gap in sorted(breaks, key=lambda gap: (gap.start(), -gap.end())):
        if gap.start() > start:
            spans.append((start, gap.start()))
        start = max(start, gap.end())
    return [*spans, (start, length)] if start < length else spans
