"""Tells the passages that say nothing worth quoting, and the short answers that need their question."""

import re

from memorist.engine.recall.items import Item, Passage
from memorist.pipeline.rules.features import mentions_speaker
from memorist.text.phrases import QUESTION_MARK, is_plain_question
from memorist.text.small_talk import is_pleasantry
from memorist.text.terms import content_words

_SHORT_WORDS = 6
_SHORT_CHARACTERS = 60
_MOST_WORDS_IN_A_LATE_ANSWER = 3
_LONGEST_QUESTION = 400
_ENDS_AS_QUESTION = re.compile(r"[?？؟]\W*$")


def asks(text: str) -> bool:
    return _ENDS_AS_QUESTION.search(text[-8:]) is not None


def is_small_talk(text: str) -> bool:
    return len(text) < _SHORT_CHARACTERS and is_pleasantry(text)


def is_short_answer(item: Item) -> bool:
    if not (item.message and item.question and item.question.message and _is_short(item.text)):
        return False
    # Later in a burst, a whole statement such as "I live in Oslo" is no longer an answer.
    said, is_next = item.text, item.message.sequence == item.question.message.sequence + 1
    if not is_next and mentions_speaker(said) and len(said.split()) > _MOST_WORDS_IN_A_LATE_ANSWER:
        return False
    asked = item.question.text[-_LONGEST_QUESTION:]
    return QUESTION_MARK.search(asked) is not None or is_plain_question(asked)


def is_filler(passage: Passage) -> bool:
    """Tell a question, an exclamation or a masked secret, none of which is worth quoting for its own sake."""
    item, text = passage.item, passage.text
    if "[redacted " in text and len(content_words(text)) <= _SHORT_WORDS:
        return True
    if passage.memory or is_short_answer(item):
        return False
    if asks(text) or is_small_talk(text) or (text.endswith("!") and " " not in text):
        return True
    if not (_is_short(text) and text.isascii()):
        return False
    # A message whose run is still queued looks passed over too, so what speakers say of themselves stays.
    return bool(item.memories) or (item.is_passed_over and text != passage.whole and not mentions_speaker(text))


def _is_short(text: str) -> bool:
    return len(text) < _SHORT_CHARACTERS and len(text.split()) <= _SHORT_WORDS
