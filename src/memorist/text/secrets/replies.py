"""Finds the secret in a short reply to a message that asked for one."""

import re
from collections.abc import Iterator

from memorist.text.secrets import labels, vocabulary
from memorist.text.secrets.labels import PASSWORDS, Label
from memorist.text.secrets.prose import as_value, phrase_at, words_from
from memorist.text.secrets.spans import MARKER, Kind, Span, lower
from memorist.text.secrets.values import is_something_else

LONGEST_QUESTION = 400
"""How many characters at the end of the message before are read."""
LONGEST_REPLY = 400

_SENTENCE = re.compile(r"(?:[^.!?。！？؟\n]|\.(?=\w))+[.!?。！？؟]?")
_ASKS_FOR_IT = re.compile(
    r"(?i)\b(?:what|which|enter|type|provide|share|send|give|tell|paste|confirm|need|choose|have|here|cuál|qual|quel"
    r"|wie|какой|введите)\b|什么|多少|输入|提供|何|教えて|入力|뭐|무엇|입력|क्या|ما "
)
_ASKS_ABOUT_IT = re.compile(r"(?i)\b(?:when|where|why|how|forg[eo]t\w*|never|don't|do not|wrong|happen\w*)\b")
_ANOTHER_THING = re.compile(
    r"(?i) (?:manager|polic|hint|reset|rule|requirement|length|strength|protect|problem|issue|error|expir|app\b|photo)"
)
_LEADS = vocabulary.COPULAS | {"try", "use", "and", "/", "sure", "ok", "okay", "yes", "yeah", ""}


def find(text: str, asked: str, *, is_answered: bool = False) -> Iterator[Span]:
    """Find a secret that is given in reply to a request for it.

    `asked` is masked already, so a marker in it shows a secret that was told and not asked for. Once a request is
    answered, a correction may follow, but plain words are no longer taken for a password.
    """
    sentences = [sentence for sentence in _SENTENCE.findall(asked) if sentence.strip()]
    requests = [sentence for sentence in sentences if sentence[-1] in "?？؟"][-1:] + sentences[-2:]
    for sentence in dict.fromkeys(requests):
        if MARKER.search(sentence) or _ASKS_ABOUT_IT.search(sentence):
            continue
        for label in labels.find(sentence, lower(sentence), of_numbers=True):
            if not _ANOTHER_THING.match(sentence, label.end):
                is_last = sentence in (requests[0], sentences[-1])
                yield from _answers(text, label, sentence, is_last=is_last, is_answered=is_answered)


def _answers(text: str, label: Label, question: str, *, is_last: bool, is_answered: bool) -> Iterator[Span]:
    is_direct = _ASKS_FOR_IT.search(question) is not None or len(question.split()) <= 4
    if not (is_direct or is_last):
        return
    said = list(words_from(text, 0))
    # A question that also asks for an order number may be answered with that.
    wants_both = vocabulary.OTHER_NUMBERS.search(question[label.end :].replace("username", "")) is not None
    for number, word in enumerate(said):
        before = said[number - 1] if number else None
        is_led = before is None or before.plain in _LEADS or before.ends_clause or len(said) <= 3
        names_another = vocabulary.OTHER_NUMBERS.search(text[max(0, word.start - 24) : word.start])
        if (
            is_led
            and not names_another
            and not (wants_both and not is_direct)
            and (span := as_value(text, label, word))
        ):
            yield span
    wants_password = label.kind in PASSWORDS and label.is_sure and is_direct and is_last
    if wants_password and not is_answered and "have" not in question.lower().split():
        yield from _in_plain_words(text, label.kind)


def _in_plain_words(text: str, kind: Kind) -> Iterator[Span]:
    lead = re.match(r"(?i)\s*(?:(?:sure|ok|okay|yes),? )?(?:it['’]?s |it is )?", text)
    span = phrase_at(text, lead.end() if lead else 0, kind)
    if span and not text[span.end :].strip(" .\n"):
        said = text[span.start : span.end].lower().replace("!", "").split()
        if vocabulary.ANSWERS.isdisjoint(said) and len(said) != 2 and not is_something_else(said[0]):
            yield span
