"""Splits any text that people type into keyword terms.

The terms of a text are stored with it, so a change to what `document_terms` or `inner_terms` gives needs a migration.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise
from typing import Literal

import snowballstemmer

# Scripts written without spaces, or (Hangul) with particles joined to the word.
_UNSPACED = ("HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
_IDEOGRAPHS = ("CJK", "IDEOGRAPHIC")

# Accents, Hebrew and Arabic vowel points, joiners and variation selectors: people type them or don't.
_OPTIONAL_MARKS = re.compile(
    "[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\u200c-\u200f\ufe00-\ufe0f]"
)
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "’": "'"}
)

# This matches a text's outline, in which each character stands for its kind; see _kind.
_PIECE = re.compile(
    r"(?P<plain>(?:a++|0++)(?![a0+]|-[a0]))"  # Most words have one part, and take this shorter way.
    r"|(?P<word>[a0]+(?:-[a0]+)*(?:\+{1,2}(?![a0]))?)|(?P<unspaced>[hu]+)|(?P<symbol>s)"
    r"|(?P<marks>(?<![^ ])[-+.]+(?![^ ]))"
)
_STRETCH = re.compile(r".{1,500}(?:\s|\Z)|.{1,500}", re.DOTALL)
_LETTERS = re.compile(r"[^\W\d_]{4,}")
_HUMP = re.compile(r"(?=[A-Z])(?:(?<=[a-z])|(?<=[A-Z])(?=.[a-z]{2}))")
_PART = re.compile(r"a+|0+")

_LONGEST_WORD = 32
"""A word of this length or more is neither stemmed nor cached."""
_STOP_WORDS = frozenset(
    """a about am an and any are as at be been but by can could did do does for from had has have he her
    him his how i if in is it its me my of on or our she should so that the their them then there these
    they this those to us was we were what when where which who whom why will with would you your
    """.split()  # noqa: SIM905
)
_ROUGH_WORD = re.compile(r"(?<!['’])\b[^\W\u2e80-\ud7ff]+|[\u2e80-\ud7ff]")
_IRREGULAR_ROOT = re.compile(r"\b([a-z]{5,})(?:y|ies|is|ic|ed)\b")
_CONTRACTION = re.compile(r"(?<=[a-z])'(?:s|m|d|re|ve|ll)\b")


def document_terms(text: str) -> list[str]:
    return [term for term, _ in _terms(text)]


def identifiers(text: str) -> list[str]:
    """Return a text's words in camelCase. Random letters, as in a token, change case too often to count."""
    mixed = " ".join(word for word in text.split() if not word[1:].islower())
    words = _LETTERS.findall(mixed) if _HUMP.search(mixed) else []
    return [word for word in words if 1 < len(_HUMP.split(word)) <= min(len(word) / 2.5, 8)]


def inner_terms(identifier: str) -> list[str]:
    """Return the terms inside an identifier, so that "user" and "UserName" both find getUserName."""
    parts = [fold(part) for part in _HUMP.split(identifier)]
    pairs = map("".join, pairwise(parts)) if len(parts) > 2 else ()
    return [_stem(part) for part in (*parts, *pairs) if len(part) > 1 and part not in _STOP_WORDS]


def query_terms(text: str) -> list[str]:
    """Return the terms to look up. Stop words are kept only if there is nothing else ("The Who")."""
    terms = list(_terms(text))
    telling = [term for term, is_telling in terms if is_telling]
    return list(dict.fromkeys(telling or [term for term, _ in terms]))


def stop_terms() -> list[str]:
    """Return the terms that say little."""
    return sorted(map(_stem, _STOP_WORDS))


def related_terms(text: str) -> list[str]:
    """Return the terms of word forms that the stemmer keeps apart, such as "allergic" for "allergy"."""
    return [root + ending for root in set(_IRREGULAR_ROOT.findall(text.lower())) for ending in ("", "i")]


def content_words(text: str) -> set[str]:
    """Return the beginnings of a text's telling words: a rough and quick stand-in for its terms."""
    return {word.rstrip("s")[:5] for word in _ROUGH_WORD.findall(text.lower()) if word not in _STOP_WORDS}


def _terms(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each term, and whether it tells texts apart. No term spans a space."""
    return chain.from_iterable(
        _terms_of_word(word) if len(word) < _LONGEST_WORD else _split(word) for word in text.split()
    )


@lru_cache(maxsize=16_384)
def _terms_of_word(word: str) -> tuple[tuple[str, bool], ...]:
    return tuple(_split(word))


def _split(text: str) -> Iterator[tuple[str, bool]]:
    text = _CONTRACTION.sub("", fold(text))
    outline = text.translate({ord(character): _kind(character) for character in set(text)})
    for match in _PIECE.finditer(outline):
        piece = text[match.start() : match.end()]
        if match.lastgroup == "plain":
            yield _stem(piece), piece not in _STOP_WORDS
        elif match.lastgroup == "word":
            yield from _word_terms(piece, match.group())
        elif match.lastgroup == "unspaced":
            # With no spaces to go by, pairs of characters stand in for words. One ideograph can be a word.
            yield from ((piece[at : at + 2], True) for at in range(len(piece) - 1))
            yield from ((sign, kind == "h" or len(piece) == 1) for sign, kind in zip(piece, match.group(), strict=True))
        else:
            yield piece, match.lastgroup == "symbol"


def _word_terms(word: str, outline: str) -> Iterator[tuple[str, bool]]:
    parts = [word[part.start() : part.end()] for part in _PART.finditer(outline)]
    for part in parts:
        yield _stem(part), part not in _STOP_WORDS
    if len(parts) > 1:
        # So that "AB-1234", "ab1234" and "AB 1234" find each other, and the whole code counts most.
        yield _stem("".join(parts)), True
    if outline.endswith("+"):
        yield word, True  # C++, C#


def fold(text: str) -> str:
    """Take away case and accents."""
    if text.isascii():
        return text.lower()
    # A trade mark sign would otherwise become two more letters of its word.
    bare = _OPTIONAL_MARKS.sub("", normalise("NFKD", re.sub("[™℠]", " ", text)).casefold())
    return normalise("NFC", bare).translate(_PLAIN_LETTERS)


def normalise(form: Literal["NFC", "NFKD"], text: str) -> str:
    """Normalise Unicode in stretches, because Python's time grows with the square of a run of accents."""
    return "".join(unicodedata.normalize(form, stretch) for stretch in _STRETCH.findall(text))


@lru_cache(maxsize=16_384)
def _kind(character: str) -> str:
    """a: letter, 0: digit, h: ideograph, u: other unspaced script, s: emoji or sign, -: joins a code."""
    category = unicodedata.category(character)
    if category[0] in "LM":
        name = unicodedata.name(character, "")
        return "h" if name.startswith(_IDEOGRAPHS) else "u" if name.startswith(_UNSPACED) else "a"
    if category[0] == "N":
        return "0"
    if category in ("So", "Sc"):
        return "s"
    if character in "-‐–_./:@'&,":
        return "-"
    if character in "+#":
        return "+"
    return "." if category[0] in "PS" else " "


def _stem(word: str) -> str:
    return _english_stem(word) if 2 < len(word) < _LONGEST_WORD and word.isascii() and word.isalpha() else word


@lru_cache(maxsize=65_536)
def _english_stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def forget_words() -> None:
    """Empty the caches of terms and stems, which hold words that users wrote."""
    _terms_of_word.cache_clear()
    _english_stem.cache_clear()
