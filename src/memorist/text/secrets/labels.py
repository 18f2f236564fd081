"""Finds the words that name a secret, such as "password" or `API_KEY`, and knows what value each can have."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memorist.text.secrets import vocabulary
from memorist.text.secrets.spans import MARKER, Kind
from memorist.text.secrets.values import UUID, looks_like_password, looks_random

KEYS = (Kind.API_KEY, Kind.TOKEN, Kind.SECRET)
PASSWORDS = (Kind.PASSWORD, Kind.PASSPHRASE)
UNSPACED = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef"
"""The scripts that put no space between a label and its value: Thai, Chinese, Japanese and Korean."""

_DIGIT = re.compile(r"\d")
_MARKER = re.compile(MARKER.pattern.lower())
_WORD_BEFORE = re.compile(r"[A-Z]?[a-z]+\d*|[^\W_]+?(?=[A-Z][a-z]|[\W_]|$)")
_INFLECTION = re.compile(r"[^\W\d_]{0,6}")
_LETTER = re.compile(rf"[^\W\d_{UNSPACED}]")
_FIELD = re.compile(r"""\\?["']? ?[:=]""")
_BEFORE_PASS = frozenset({"the", "and", "wifi", "admin", "root", "db", "new", "user", "smtp", "mail", "with"})
_DATE = re.compile(r"\d{4}[-./]\d\d[-./]\d\d|\d\d[-./]\d\d[-./]\d{4}|(?:19|20)\d\d[- ](?:19|20)\d\d")
_NUMBERS = {
    Kind.PIN: re.compile(r"\d{4,8}|\d(?:[ -]\d){3,7}|\d{2,3}[ -]\d{2,3}"),
    Kind.CVV: re.compile(r"\d{3,8}|\d{3}[ -]\d{3}"),
    Kind.CARD: re.compile(r"(?:\d[ .-]?){12,18}\d"),
    Kind.NATIONAL_ID: re.compile(r"(?=(?:\D*\d){6}|(?=\w{8})(?:\D*\d){3})[^\W_][\w ./()-]{5,24}"),
}


class Label(NamedTuple):
    start: int
    end: int
    kind: Kind
    before: list[str]
    """The few words before it, in lower case."""
    is_sure: bool = True
    """False for a word with other meanings, such as "key" alone, whose value must be more convincing."""

    def fits(self, value: str) -> bool:
        """Tell whether a value is this kind of secret by its looks. A plain word never is."""
        if self.kind in PASSWORDS:
            return looks_like_password(value) and (self.is_sure or not value.isdigit())
        if self.kind not in KEYS:
            return _NUMBERS[self.kind].fullmatch(value) is not None and not _DATE.fullmatch(value)
        if self.is_sure:
            return looks_random(value) or (len(value) >= 8 and looks_like_password(value))
        if self.kind is Kind.API_KEY and UUID.fullmatch(value):
            return False
        return looks_random(value, 16 if self.kind is Kind.API_KEY else 12)


def _by_name(labels: dict[Kind, frozenset[str]], *, only_ascii: bool) -> dict[str, tuple[Kind, bool]]:
    """Map each name to its kind, and to whether it may be inflected."""
    return {
        name.rstrip("*"): (kind, name.endswith("*"))
        for kind, names in labels.items()
        for name in sorted(names)
        if name.isascii() or not only_ascii
    }


# Most texts are ASCII and have no number, and are searched for the fewest names.
_NAMES = {
    (is_ascii, has_digits): _by_name(
        vocabulary.WORD_LABELS | (vocabulary.NUMBER_LABELS if has_digits else {}), only_ascii=is_ascii
    )
    for is_ascii in (False, True)
    for has_digits in (False, True)
}


def spaced(text: str) -> str:
    """Spell `api_key` and `api-key` as the vocabulary does, with every character in its place."""
    return text.replace("_", " ").replace("-", " ").replace("’", "'")


def find(text: str, lowered: str, *, of_numbers: bool = False) -> list[Label]:
    """List the labels in order. Those of numbers are left out of a text with no number, unless `of_numbers`."""
    searched = spaced(_MARKER.sub(lambda marker: "#" * len(marker[0]), lowered))
    names = _NAMES[searched.isascii(), of_numbers or _DIGIT.search(text) is not None]
    present = filter(searched.__contains__, names)
    found = [label for name in present for label in _occurrences(text, searched, name, *names[name])]
    labels: list[Label] = []
    for label in sorted(found, key=lambda label: (label.start, -label.end)):
        if not labels or label.start >= labels[-1].end:
            labels.append(label)
    return labels


def _occurrences(text: str, searched: str, name: str, kind: Kind, is_inflected: bool) -> Iterator[Label]:
    # A long name may end a compound, as in PGPASSWORD and Bankpasswort.
    stands_alone = (len(name) < 6 and name.isascii()) or name in ("secret", "пин", "инн", "ключ")
    start = -1
    while (start := searched.find(name, start + 1)) >= 0:
        end = start + len(name)
        if is_inflected and (ending := _INFLECTION.match(text, end)):
            end = ending.end()
        elif searched.startswith("s", end) and _is_boundary(text, end + 1):
            end += 1
        if not _is_boundary(text, end) or (stands_alone and not _is_boundary(text, start)):
            continue
        before = [word.lower() for word in _WORD_BEFORE.findall(text[max(0, start - 40) : start])[-4:]]
        yield from _judged(text, name, Label(start, end, kind, before))


def _is_boundary(text: str, place: int) -> bool:
    if not (0 < place < len(text) and _LETTER.match(text, place) and _LETTER.match(text, place - 1)):
        return True
    return (text[place - 1].islower() and text[place].isupper()) or text[max(0, place - 2) : place] == "\\n"


def _judged(text: str, name: str, label: Label) -> Iterator[Label]:
    """Keep a label unless its surroundings give the word another meaning."""
    written, last = text[label.start : label.end], label.before[-1] if label.before else ""
    sign_before = text[max(0, label.start - 2) : label.start].rstrip(" ")[-1:]
    is_variable = written.isupper() and sign_before == "_"
    if name in vocabulary.AMBIGUOUS_LABELS:
        is_field = not sign_before.isalpha() and _FIELD.match(text, label.end)
        is_qualified = last in ("my", "mi", "мой") or (name == "pass" and (last in _BEFORE_PASS or sign_before in ",/"))
        if not (written.isupper() or is_field or is_qualified or text.startswith(" number", label.end)):
            return
    if label.kind in KEYS:
        if last in vocabulary.PUBLIC_WORDS:
            return
        is_named = last in vocabulary.CREDENTIAL_WORDS or name.startswith(("api", "secretk", "access", "autht"))
        is_named = is_named or "api" in text[label.end : label.end + 8].lower().split()
        yield label._replace(is_sure=is_named or is_variable)
    else:
        yield label._replace(is_sure=is_variable or name not in ("pass", "clave", "parola") or last in ("mi", "my"))
