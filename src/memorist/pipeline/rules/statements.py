"""Finds the statements that are worth keeping in one message, each as an exact slice of it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from memorist.pipeline.rules import clauses, references
from memorist.pipeline.rules.judge import Judge
from memorist.pipeline.rules.wording import plain_verdict
from memorist.text import sentences
from memorist.text.authorship import own_prose, requests
from memorist.text.phrases import LEAD_IN, SELF, is_plain_question, pattern
from memorist.text.role_play import ENDS_FICTION, OPENS_FICTION
from memorist.text.secrets.spans import MARKER
from memorist.text.sentences import Span
from memorist.text.small_talk import is_pleasantry

_CONDITION = pattern(rf"{LEAD_IN}(?:what )?if\b")
_OPENS_AS_PHRASE = pattern(rf"{LEAD_IN}(?:in|for|on|at|by|with|speaking|out|based)\b")
_OPENS_WITH_SCOPE = pattern(rf"{LEAD_IN}(?:when|whenever|if|(?:any|every|each) ?time|from|going|in|for|as a)\b")
_ABOUT_IT = pattern(r"its?\b")
_LIST_NUMBER = re.compile(r"\d+[.)]")
_ABOUT_SOMEONE = pattern(rf"\b(?:{SELF}|me\b|s?he\b)")
_ABOUT_THE_ANSWERS = pattern(r"\b(?:your?|u|it|them|that|this|those|i (?:want|like|prefer|mean|ask|say))\b")
_LABELS_SECRET = pattern(
    r"\b(?:\w{1,3}|here|heres|this|that|with|your|password|passwd|passcode|passphrase|login|username|token|secret"
    r"|access|private|card|credit|debit|visa|number|code|social|security|account|wifi|expires?|expiry|\d+)\b"
)
_MOST_CLAUSES = 8
_LONGEST_JOINED = 1000
_WORDS_IN_A_LEAD_IN = 6


def plain_text(text: str) -> str:
    """Straighten apostrophes for the patterns. Every character keeps its place."""
    return text.replace("’", "'")


def own_sentences(text: str, lead: str = "", *, is_fiction: bool = False) -> list[Span]:
    """Return the sentences that the speaker says as themselves: not pasted, quoted or in a role.

    `lead` is what comes before `text` in a long message. It may have opened a block of code or a forward.
    `is_fiction` says that an earlier message opened a role-play.
    """
    found, prose = [], own_prose(lead + text)
    has_paste = prose != [(0, len(lead + text))]
    for begin, stop in _shifted(prose, -len(lead)):
        offset, stop = max(begin, 0), max(stop, 0)
        for start, end in _shifted(sentences.split(text[offset:stop]), offset):
            sentence = text[start:end]
            is_fiction = bool(OPENS_FICTION.match(sentence)) or (is_fiction and not ENDS_FICTION.match(sentence))
            # "My config is:" says nothing once the config is gone.
            only_introduces = sentence.endswith(":") and len(sentence.split()) <= _WORDS_IN_A_LEAD_IN
            only_introduces = only_introduces or (has_paste and requests.passes_on(sentence))
            if not (is_fiction or only_introduces):
                found.append((start, end))
    return found


def among(text: str, said: list[Span], judge: Judge) -> list[Span]:
    """Pick the statements out of sentences, and join each that refers back to the sentence before it."""
    kept: list[Span] = []
    before: Span | None = None
    for start, end in said:
        sentence = text[start:end]
        if before and text[before[1] : start].strip():
            before = None
        follows_statement = bool(before and kept and kept[-1][1] == before[1] and end - kept[-1][0] <= _LONGEST_JOINED)
        corrects = follows_statement and judge.is_correction(sentence)
        if corrects or (follows_statement and _goes_on(sentence)):
            parts = [(start, end)]
        else:
            parts = _shifted(_statements_in(sentence, judge), start)
        if parts and parts[0][0] == start and before:
            statement, last = text[slice(*parts[0])], parts[0][1]
            # "She is four" means nothing without the sentence before it.
            if corrects or (follows_statement and references.refers_back(statement)):
                parts[0] = kept.pop()[0], last
            elif references.needs_referent(statement) and references.may_name_referent(text[slice(*before)]):
                parts[0] = start if kept and kept[-1][1] > before[0] else before[0], last
        kept += parts
        before = None if MARKER.search(sentence) else (start, end)
    return [(start, start + len(text[start:end].rstrip(", "))) for start, end in kept if text[start:end].strip(", ")]


def _goes_on(sentence: str) -> bool:
    """Tell whether a sentence only adds to the statement before it, and so is kept with it whatever it says."""
    is_plain = not (MARKER.search(sentence) or is_plain_question(sentence) or is_pleasantry(sentence))
    return is_plain and references.needs_referent(sentence) and len(clauses.by_mood(sentence)) == 1


def _statements_in(sentence: str, judge: Judge) -> Iterator[Span]:
    if not MARKER.search(sentence):
        for start, end in _told_in(sentence, judge):
            told = sentence[start:end]
            yield from _shifted(_instruction_and_reason(told, judge) or clauses.listed_facts(told), start)
    elif any(_says_more_than_secret(sentence[slice(*span)], judge) for span in clauses.around_secrets(sentence)):
        yield 0, len(sentence)


def _instruction_and_reason(sentence: str, judge: Judge) -> list[Span]:
    """Split a standing instruction from its reason, which may be too private for every prompt."""
    for spans in islice(clauses.with_reasons(sentence), _MOST_CLAUSES):
        point, reason = (sentence[slice(*span)] for span in spans)
        stands_alone = not (_ABOUT_THE_ANSWERS.search(reason) or references.needs_referent(reason))
        if stands_alone and not clauses.OPENS_WITH_SELF.match(point) and judge.is_instruction(point):
            return sorted(spans)
    return []


def _says_more_than_secret(clause: str, judge: Judge) -> bool:
    """Tell whether a clause holds a fact, which "my password is [redacted password]" does not."""
    rest = MARKER.sub("", clause)
    if rest != clause and len(re.findall(r"\w+", _LABELS_SECRET.sub("", rest))) <= 2:
        return False
    # In "it gives a 401", the subject is the secret.
    return not _ABOUT_IT.match(clause) and bool(_told_in(rest.strip(), judge))


def _told_in(sentence: str, judge: Judge) -> list[Span]:
    """Return the clauses that tell a fact. Failing that, a question that holds a fact in passing is kept whole."""
    spans = clauses.by_mood(sentence)
    # In "Whenever I ask for a recipe, please use grams", each half needs the other.
    if len(spans) > 1 and _OPENS_WITH_SCOPE.match(sentence) and judge.is_instruction(sentence):
        return [(0, len(sentence))]
    if 1 < len(spans) <= _MOST_CLAUSES and not plain_verdict(sentence):
        if not is_plain_question(last := sentence[slice(*spans[-1])].rstrip("?")) and _ABOUT_SOMEONE.match(last):
            spans[-1] = spans[-1][0], spans[-1][0] + len(last)  # The mark belongs to the question before it.
        are_kept = [_tells(sentence[start:end], judge) for start, end in spans]
        # In "is this safe for Bo, he has asthma", the question names who "he" is.
        for at, (one, other) in enumerate(pairwise(sentence[slice(*span)] for span in spans)):
            are_kept[at] |= are_kept[at + 1] and references.needs_referent(other) and not _CONDITION.match(one)
        # An instruction stays apart from its reason, which may be too private for every prompt.
        instructs = [
            is_kept and judge.is_instruction(sentence[slice(*span)])
            for span, is_kept in zip(spans, are_kept, strict=True)
        ]
        if told := _joined(spans, are_kept, instructs):
            return told
    return [(0, len(sentence))] if judge.is_worth_keeping(sentence) else []


def _tells(clause: str, judge: Judge) -> bool:
    only_sets_scene = _OPENS_AS_PHRASE.match(clause) and not _ABOUT_SOMEONE.search(clause)
    is_empty = only_sets_scene or _CONDITION.match(clause) or _LIST_NUMBER.fullmatch(clause)
    return not is_empty and judge.is_worth_keeping(clause)


def _joined(spans: list[Span], are_kept: list[bool], instructs: list[bool]) -> list[Span]:
    """Return the kept spans, with neighbours made one unless just one of them is an instruction."""
    joined: list[Span] = []
    for at, (start, end) in enumerate(spans):
        if are_kept[at]:
            goes_on = at and are_kept[at - 1] and instructs[at - 1] == instructs[at]
            joined.append((joined.pop()[0] if goes_on else start, end))
    return joined


def _shifted(spans: Iterable[Span], offset: int) -> list[Span]:
    return [(start + offset, end + offset) for start, end in spans]
