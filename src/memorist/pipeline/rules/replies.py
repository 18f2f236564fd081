"""Finds the statements in a message, and gives a short answer or a back-reference the words that it depends on."""

from collections.abc import Iterator, Sequence
from itertools import takewhile, zip_longest
from typing import NamedTuple

from memorist.models.kinds import MemoryKind
from memorist.pipeline.chunking import Utterance
from memorist.pipeline.rules import clauses, references, statements
from memorist.pipeline.rules.judge import Judge
from memorist.text.phrases import WH, is_plain_question, pattern
from memorist.text.replies import with_question
from memorist.text.role_play import is_in_role
from memorist.text.secrets.spans import MARKER
from memorist.text.sentences import Span
from memorist.text.small_talk import is_greeting, is_pleasantry
from memorist.text.terms import content_words

_OPTION = pattern(r"[-*•]\s|\w[.)]\s")
_ASKS_FOR_DETAIL = pattern(rf"\b(?:tell me|let me know|enter|provide|confirm) (?:about )?(?:your|{WH})\b")
_LONGEST_QUOTATION = 300
# A question is looked for in this many sentences at a message's end, and an answer in this many at its start.
_LAST_SENTENCES = 3
_FIRST_SENTENCES = 2
_FEWEST_PASTED_CHARACTERS = 60
_SORTS_OF_DETAIL = [
    pattern(r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b"),
    pattern(r"(?:mon|tue|wed|thu|fri|sat|sun)\w*day"),
]


class Statement(NamedTuple):
    text: str
    utterances: list[Utterance]
    """The messages that it quotes. The speaker's own is the last."""
    in_reply_to: str | None = None
    kind: MemoryKind | None = None
    """Set if the words alone do not show it, as for one of a list of tasks."""


class _Question(NamedTuple):
    text: str
    utterance: Utterance


def statements_of(utterance: Utterance, earlier: Sequence[Utterance], judge: Judge) -> list[Statement]:
    """Return what is worth keeping in a message. `earlier` has the few messages before it, oldest first."""
    text = statements.plain_text(utterance.text)
    is_fiction = is_in_role(message.text for message in earlier if message.speaker == utterance.speaker)
    said = statements.own_sentences(text, utterance.lead, is_fiction=is_fiction)
    own_length = sum(end - start for start, end in said)
    has_paste = len(text.strip()) - own_length > _FEWEST_PASTED_CHARACTERS + len(said) * 2
    own_judge = judge.within([text[start:end] for start, end in said], has_paste=has_paste)
    kept = statements.among(text, said, own_judge)
    linked = (
        _correction(utterance, said, earlier, judge)
        or _short_answer(utterance, said, kept, earlier, judge)
        or _rest_of_answer(utterance, said, earlier, judge)
        or _back_reference(utterance, said, kept, earlier, judge)
    )
    if linked is None:
        return [part for span in kept for part in _by_task(utterance.text[slice(*span)], utterance, judge)]
    (first, last), statement = linked
    rest = [Statement(utterance.text[start:end], [utterance]) for start, end in kept if start >= last or end <= first]
    return [statement, *rest]


def without_partial_answers(found: list[Statement]) -> list[Statement]:
    """Drop each answer that the next statement repeats and goes on with."""
    return [
        one
        for one, following in zip_longest(found, found[1:])
        if not (following and following.utterances[:-1] == one.utterances and following.text.startswith(one.text))
        or len(one.utterances) == 1
    ]


def _by_task(text: str, utterance: Utterance, judge: Judge) -> list[Statement]:
    if len(tasks := clauses.listed_tasks(text)) > 1 and judge.is_task(text):
        return [Statement(task, [utterance], kind="plan") for task in tasks]
    return [Statement(text, [utterance])]


def _correction(
    utterance: Utterance, said: list[Span], earlier: Sequence[Utterance], judge: Judge
) -> tuple[Span, Statement] | None:
    """Join "sorry, I meant Tuesday" to the statement in the speaker's last message that it corrects."""
    for count, (_, end) in enumerate(said[:_FIRST_SENTENCES]):
        span = said[0][0], end
        words = utterance.text[slice(*span)]
        # "Sorry." may stand before the correction as a sentence of its own.
        if count and not is_pleasantry(utterance.text[slice(*said[0])]):
            return None
        if not is_pleasantry(words) and judge.is_correction(statements.plain_text(words)):
            break
    else:
        return None
    sorts = [sort for sort in _SORTS_OF_DETAIL if sort.search(words)]
    own = [at for at, message in enumerate(earlier) if message.speaker == utterance.speaker]
    # A weekday corrects a weekday, and a number a number, even if something else was said in between.
    for at in own[::-1] if sorts else own[-1:]:
        if not sorts or any(sort.search(earlier[at].text) for sort in sorts):
            told = statements_of(earlier[at], earlier[:at], judge)
            fitting = [one for one in told if not sorts or any(sort.search(one.text) for sort in sorts)]
            corrected = max(
                fitting[::-1], key=lambda one: len(content_words(words) & content_words(one.text)), default=None
            )
            if corrected is None:
                return None
            text = f"{corrected.text} … {words}"
            return span, Statement(text, [*corrected.utterances, utterance], corrected.in_reply_to)
    # With nothing to join it to, it must have a detail of its own.
    return (span, Statement(words, [utterance])) if sorts else None


def _short_answer(
    utterance: Utterance, said: list[Span], kept: list[Span], earlier: Sequence[Utterance], judge: Judge
) -> tuple[Span, Statement] | None:
    text = statements.plain_text(utterance.text)
    for start, end in said[:_FIRST_SENTENCES] if earlier else []:
        # In "two, what about you?" the answer is the first clause.
        last = start
        for begin, stop in clauses.by_mood(text[start:end]):
            if is_plain_question(text[start + begin : start + stop]):
                break
            last = start + stop
        reply = text[start:last]
        if is_greeting(reply):
            continue
        if not (reply and references.is_elliptical(reply)) or MARKER.search(reply):
            return None
        if not (question := _open_question(utterance, earlier, judge)):
            return None
        span = _widened((start, last), text, kept)
        if judge.is_answer(reply):
            return span, _in_reply(question.text, question.utterance, utterance, span)
        if any(begin < end for begin, _ in kept):
            return None
    return None


def _rest_of_answer(
    utterance: Utterance, said: list[Span], earlier: Sequence[Utterance], judge: Judge
) -> tuple[Span, Statement] | None:
    """Join a fragment to the answer that the speaker began in the messages before, as in "nurse", "night shifts"."""
    burst = list(takewhile(lambda message: message.speaker == utterance.speaker, reversed(earlier)))[::-1]
    begun = [message for message in burst if not _is_filler(message.text, judge)]
    if not (said and begun and all(_is_fragment(message.text) for message in [*begun, utterance])):
        return None
    question = _open_question(utterance, earlier[: -len(burst)], judge)
    reply = statements.plain_text(utterance.text)
    # A late "ok" or "yes" may be about anything, unless the answer so far was about someone else.
    is_aside = is_pleasantry(reply) and not references.opens_with_other(begun[-1].text)
    if not question or is_aside or not judge.is_answer(reply):
        return None
    parts = [message for message in begun if judge.is_answer(statements.plain_text(message.text))]
    words = " … ".join(message.text.strip() for message in [*parts, utterance])
    statement = Statement(with_question(question.text, words), [question.utterance, *parts, utterance], question.text)
    return (0, len(utterance.text)), statement


def _is_fragment(message: str) -> bool:
    text = statements.plain_text(message).strip()
    if not references.is_elliptical(text) or MARKER.search(text) or is_plain_question(text):
        return False
    return statements.own_sentences(text) == [(0, len(text))]


def _is_filler(message: str, judge: Judge) -> bool:
    start = message[:_LONGEST_QUOTATION]
    return is_greeting(start) or (is_pleasantry(start) and not judge.is_answer(start))


def _widened(answer: Span, text: str, kept: list[Span]) -> Span:
    """Take in the statements that overlap an answer, and one that completes it, as in "Yes. Since 2019."."""
    first, last = answer
    is_bare = references.only_affirms(text[first:last])
    for start, end in kept:
        following = text[start:end]
        completes = is_bare or references.needs_referent(following) or references.is_elliptical(following)
        if end > first and (start < last or (completes and last == answer[1] and not text[last:start].strip())):
            first, last = min(first, start), max(last, end)
    return first, last


def _back_reference(
    utterance: Utterance, said: list[Span], kept: list[Span], earlier: Sequence[Utterance], judge: Judge
) -> tuple[Span, Statement] | None:
    if not (kept and earlier) or kept[0][0] > said[:_FIRST_SENTENCES][-1][0]:
        return None
    span, previous = kept[0], earlier[-1]
    if not references.needs_referent(statements.plain_text(utterance.text[slice(*span)])):
        return None
    question = next(_questions_to(utterance, earlier, judge), None)
    own = [message for message in earlier if message.speaker == utterance.speaker]
    # "She" is someone in the speaker's life, whom an assistant's reply in between has at most repeated.
    is_own = own and previous.role == "assistant" and references.is_about_a_person(utterance.text[slice(*span)])
    is_own = is_own and not (question and references.may_name_person(question.text))
    if is_own and references.names_a_person(own[-1].text[-_LONGEST_QUOTATION:]):
        previous = own[-1]
    elif question:
        is_worth_quoting = judge.is_personal(question.text)
        return (span, _in_reply(question.text, question.utterance, utterance, span)) if is_worth_quoting else None
    ending = statements.own_sentences(statements.plain_text(previous.text))
    # A long message has too many things that the pronoun could stand for.
    if not 0 < len(ending) <= _LAST_SENTENCES:
        return None
    referent = _quotation(previous.text, ending, len(ending) - 1, len(ending) - 1)
    if not references.may_name_referent(referent) or MARKER.search(referent):
        return None
    if previous.speaker == utterance.speaker:
        return span, Statement(f"{referent} … {utterance.text[slice(*span)]}", [previous, utterance])
    if previous.role == "assistant" and own and not references.may_point_at(utterance.text[slice(*span)], referent):
        return None
    return span, _in_reply(referent, previous, utterance, span)


def _open_question(utterance: Utterance, earlier: Sequence[Utterance], judge: Judge) -> _Question | None:
    question = next(_questions_to(utterance, earlier, judge), None)
    return question if question and judge.is_personal(question.text) else None


def _questions_to(utterance: Utterance, earlier: Sequence[Utterance], judge: Judge) -> Iterator[_Question]:
    """Yield the unanswered questions in the other speaker's last burst of messages, latest first."""
    waiting = list(earlier)
    # The speaker may have sent "haha" or "hold on" before the answer.
    while waiting and waiting[-1].speaker == utterance.speaker:
        if not _is_filler(waiting.pop().text, judge):
            return
    for other in takewhile(lambda message: message.speaker != utterance.speaker, reversed(waiting)):
        text = statements.plain_text(other.text)
        said = statements.own_sentences(text)[-_LAST_SENTENCES - 1 :]
        asking = [at for at, span in enumerate(said) if _asks(text[slice(*span)], judge)][-_LAST_SENTENCES:]
        if asking:
            # Of two questions in a row, an answer may be to either.
            first = asking[-2] if asking[-2:-1] == [asking[-1] - 1] else asking[-1]
            has_options = asking[-1] + 1 < len(said) and _OPTION.match(text, said[asking[-1] + 1][0])
            yield _Question(_quotation(other.text, said, first, asking[-1] + bool(has_options)), other)


def _asks(sentence: str, judge: Judge) -> bool:
    if is_plain_question(sentence) or _ASKS_FOR_DETAIL.search(sentence):
        return True
    return len(sentence) < _LONGEST_QUOTATION and not sentence.endswith((".", "!")) and judge.is_question(sentence)


def _quotation(text: str, said: list[Span], first: int, last: int) -> str:
    """Quote sentences on one line, with the sentence before them if they depend on it."""
    quoted = [text[start:end] for start, end in said[first : last + 1]]
    if first and references.is_vague(quoted[0]) and references.may_name_referent(text[slice(*said[first - 1])]):
        quoted.insert(0, text[slice(*said[first - 1])])
    line = " ".join(" ".join(quoted).split())
    return line if len(line) <= _LONGEST_QUOTATION else f"…{line[-_LONGEST_QUOTATION:]}"


def _in_reply(quotation: str, quoted: Utterance, utterance: Utterance, span: Span) -> Statement:
    return Statement(with_question(quotation, utterance.text[slice(*span)]), [quoted, utterance], quotation)
