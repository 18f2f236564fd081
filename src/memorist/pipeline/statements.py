"""The built-in extractor: finds the statements in what a user said, without a language model.

It goes by punctuation in any language, and by English wording. When in doubt it keeps a sentence:
a needless memory does less harm than a lost one.
"""

import re

from memorist.pipeline import sentences
from memorist.pipeline.pleasantries import is_pleasantry
from memorist.pipeline.sentences import Span

_AUXILIARY = r"(?:do|does|did|is|are|am|was|were|can|could|will|would|should|shall|have|has|may)(?:n't)?"
_WH = r"(?:what(?: time)?|who|where|when|why|which|how(?: (?:much|many|long|often))?)"
_INVERTED = rf"(?!do (?:it|this|that)){_AUXILIARY} (?:i|you|we|he|she|it|they|there|that|this)\b"
_ORDERS = (
    r"(?:(?:tell|show|give|help|find|get) (?:me|us)|write|explain|summari[sz]e|translate|generate|describe"
    r"|(?:suggest|recommend|list|draft|create|make|plan|book|fix|check) (?:me|us|an?|the|some|something|it|th\w+))\b"
)
_LEAD_IN = (
    r"(?:(?:hi|hello|hey|ok|okay|yes|yeah|no|so|and|but|also|now|well|thanks|please|anyway|actually|btw)\b[,!]? ){0,4}"
)


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_QUESTION_MARK = _pattern(r"[?？؟][^\w`]*$")
_ASKS = _pattern(rf"{_LEAD_IN}(?:{_WH}(?:'s| {_AUXILIARY}| about)\b|{_INVERTED})")
_REQUESTS = _pattern(_LEAD_IN + _ORDERS)
_LASTING = _pattern(r"\b(?:i|my|mine|we|our|always|never|from now on|in future|going forward|by default)\b")
_ASKS_TO_REMEMBER = _pattern(rf"{_LEAD_IN}(?:can|could|will|would) you (?:please )?(?:remember|note) (?:that|i|my)\b")
_TELLS_OF_SELF = _pattern(
    rf"{_LEAD_IN}(?:(?:since|as|because|given that) )?(?P<subject>i|my|we|our)\b(?! (?:was |am )?wonder| question)"
)
_CLAUSE_BREAK = _pattern(
    rf"[,;:]\s+|\s[—–-]\s|—|\s(?=(?:since|because|given that)\s)|\s(?:so|but)\s(?={_WH}\b|{_INVERTED})"
    rf"|\s(?={_WH} {_INVERTED})"
)
_OPENS_QUESTION = _pattern(rf"{_LEAD_IN}(?:(?!who|which){_WH}|{_AUXILIARY}|any)\b")
_REFERS_BACK = _pattern(r"(?:he|she|it|they|his|her|its|their|that|this|these|those)\b")


def find(text: str) -> list[str]:
    """The statements in a text, in its own words."""
    plain = text.replace("’", "'")
    kept: list[Span] = []
    follows_statement = False
    for start, end in sentences.split(plain):
        part = _statement_in(plain[start:end])
        if part and part[0] == 0 and follows_statement and _REFERS_BACK.match(plain, start):
            # "She is four" means nothing without the sentence before it.
            kept[-1] = (kept[-1][0], start + part[1])
        elif part:
            kept.append((start + part[0], start + part[1]))
        follows_statement = part == (0, end - start)
    return [text[start:end].rstrip(", ") for start, end in kept]


def _statement_in(sentence: str) -> Span | None:
    if _ASKS_TO_REMEMBER.match(sentence):
        return 0, len(sentence)
    if (opening := sentence.find("¿")) > 0:
        return _statement_in(sentence[:opening].rstrip(", "))
    if _QUESTION_MARK.search(sentence[-20:]) or (_ASKS.match(sentence) and not sentence.endswith((".", "!"))):
        return _statement_in_question(sentence)
    if is_pleasantry(sentence) or (_REQUESTS.match(sentence) and not _LASTING.search(sentence)):
        return None
    return 0, len(sentence)


def _statement_in_question(question: str) -> Span | None:
    """The part of "I'm vegan, what should I cook?" that tells something."""
    breaks = list(_CLAUSE_BREAK.finditer(question))
    starts = [0, *(each.end() for each in breaks)]
    ends = [*(each.start() for each in breaks), len(question.rstrip("?!"))]
    for first, start in enumerate(starts):
        if not (telling := _TELLS_OF_SELF.match(question, start)):
            continue
        asking = (later for later in range(first + 1, len(starts)) if _OPENS_QUESTION.match(question, starts[later]))
        # If no clause plainly asks, the last one does.
        was_asked = any(_OPENS_QUESTION.match(question, earlier) for earlier in starts[:first])
        last = next(asking, len(starts) if was_asked else len(starts) - 1) - 1
        span = telling.start("subject"), ends[last]
        return span if last >= first and not is_pleasantry(question[span[0] : span[1]]) else None
    return None
