"""Finds an answer, or a quotation of a message, in recalled text.

Texts are compared word by word, whatever their case and punctuation. The words are deliberately not those of the search
index, so that a change to the search cannot change how it is measured.
"""

import re
import unicodedata
from functools import lru_cache

QUOTE_WORDS = 8
"""A text quotes a message if it has this many of the message's words in a row, or all of a shorter message."""

# Each character of these scripts counts as a word. Korean has spaces, but joins its particles to the word.
_UNSPACED = re.compile("CJK|IDEOGRAPHIC|HIRAGANA|KATAKANA|HANGUL|BOPOMOFO|THAI|LAO|KHMER|MYANMAR|TIBETAN")
# This matches a text's outline, in which each character stands for its kind. 4.5, 4:30 and C++ are one word each.
_WORD = re.compile(r"(?:[a0]m*|(?<=0)\.(?=0))+(?:(?<=a)\+{1,2}(?![a0]))?|um*|s")
_ITEM_LABEL = re.compile(r"^- (?:\d{4}-\d\d-\d\d\b)?(?: \(always keep in mind\))?", re.MULTILINE)

Words = tuple[str, ...]


def words(text: str) -> Words:
    """Split a text into case-folded words. A text that has only punctuation is split at its spaces."""
    # In stretches, because the time to normalise grows with the square of a run of accents.
    text = re.sub(r"\S{1,1000}", lambda stretch: unicodedata.normalize("NFKC", stretch[0]), text).casefold()
    outline = "".join(map(_kind, text))
    return tuple([text[word.start() : word.end()] for word in _WORD.finditer(outline)] or text.split())


def items_of(recalled: str) -> list[Words]:
    """Split recalled text into the words of each item, without the preamble, the dates or the mark of a pin."""
    return [words(item) for item in _ITEM_LABEL.split(recalled)[1:]]


def contains(items: list[Words], phrase: str) -> bool:
    """Check whether one item has all the words of a phrase, in a row."""
    wanted = f" {' '.join(words(phrase))} "
    return any(wanted in f" {' '.join(item)} " for item in items if item)


def quotes(items: list[Words], message: str) -> bool:
    """Check whether one item quotes a message."""
    said = words(message)
    length = min(QUOTE_WORDS, len(said))
    wanted = _sequences(said, length)
    return bool(said) and any(wanted & _sequences(item, length) for item in items)


def _sequences(text: Words, length: int) -> set[Words]:
    return {text[start : start + length] for start in range(len(text) - length + 1)}


@lru_cache(maxsize=16_384)
def _kind(character: str) -> str:
    """Classify a character. a: letter, u: letter of an unspaced script, m: mark, 0: digit, s: emoji or symbol."""
    category = unicodedata.category(character)
    if category[0] == "L":
        return "u" if _UNSPACED.match(unicodedata.name(character, "")) else "a"
    if character in ".,:":
        return "."
    if character in "+#":
        return "+"
    return "s" if category == "So" else {"M": "m", "N": "0"}.get(category[0], " ")
