"""Tells, by English pronouns, whether a sentence depends on what was said before it."""

import re

from memorist.text.endings import names_in
from memorist.text.phrases import LEAD_IN, SELF, pattern
from memorist.text.small_talk import is_pleasantry

_PRONOUN = r"(?:he|hes|she|shes|it|its|they|theyre|his|her|their|mine|ours)\b"
_OPENS_WITH_REFERENCE = pattern(rf"{LEAD_IN}(?:{_PRONOUN}|(?:that|this|these|those)\b)")
_OPENS_WITH_PRONOUN = pattern(LEAD_IN + _PRONOUN)
# "I bought it in May", where no noun comes before the pronoun.
_OBJECT_IS_PRONOUN = pattern(
    rf"{LEAD_IN}(?:i|im|ive|we)\b(?:'\w+)?(?: (?!my\b|an?\b|the\b|our\b)[\w']+,?){{1,5}}? (?:it|them|him|her|there)\b"
)
_LEAVES_OUT_ALLERGEN = pattern(r"\b(?:allergic|intolerant)(?: to (?:it|them|th(?:at|is|ose|ese)))?\W*$")
_REFERS_TO_NOTHING = pattern(
    rf"{LEAD_IN}it(?:'?s| is| was| has)? (?:been|rain\w*|snow\w*|time|my birthday|seems|turns out|\d"
    r"|(?:\w+ ){1,2}(?:to|that|how|when)\b)"
)
_OPENS_WITH_SELF = pattern(rf"(?:[\w']+[,!]? ){{0,3}}?{SELF}")
_OPENS_WITH_OTHER = pattern(rf"{LEAD_IN}(?:my|our)\b")
_HAS_PRONOUN = pattern(rf"\b(?:{_PRONOUN}|(?:them|him|that|this|one|ones|those)\b)")
_YES_OR_NO = pattern(r"(?:(?:oh|um|lol|haha|well),? )?(?:yes|yeah|yea|ya|yep|yup|no|nope|nah)\b")
_AFFIRMS = pattern(
    r"(?:(?:oh|ah|well|haha|yes|yeah|yea|yep|yup|sure|for sure|sure thing|definitely|absolutely|totally|of course"
    r"|certainly|indeed|you bet|i (?:sure )?(?:do|did|have|am))\b[,!. ]*){1,4}"
)
_HE_OR_SHE = pattern(r"\b(?:s?hes?|his|him|her)\b")
_PERSON = re.compile(r"\b(?i:my|our|m[ou]m|dad)\b|[a-z] [A-Z][a-z]")
_YOUR = pattern(r"\byour\b")
_BRINGS_UP = pattern(r"\b(?:your|you(?:'ve| have| had| \w+ed)|try|recommend|suggest|how about|go for)\b")
_LONGEST_REFERENT = 200


def refers_back(sentence: str) -> bool:
    """Tell whether a sentence goes on about the subject of the one before it."""
    return needs_referent(sentence) or _OPENS_WITH_REFERENCE.match(sentence) is not None


def needs_referent(sentence: str) -> bool:
    """Tell whether a sentence is about someone or something that it names only by a pronoun."""
    if _OPENS_WITH_PRONOUN.match(sentence):
        return not _REFERS_TO_NOTHING.match(sentence)
    return bool(_OBJECT_IS_PRONOUN.match(sentence) or _LEAVES_OUT_ALLERGEN.search(sentence))


def is_about_a_person(sentence: str) -> bool:
    return _HE_OR_SHE.search(sentence) is not None


def names_a_person(text: str) -> bool:
    """Tell whether a text may name whom a later "he" or "she" stands for."""
    return _PERSON.search(text) is not None


def may_name_person(question: str) -> bool:
    """Tell whether the assistant's question may say whom the answer's "he" or "she" stands for."""
    return names_a_person(question) or _YOUR.search(question) is not None


def opens_with_other(reply: str) -> bool:
    """Tell whether a reply is about someone or something of the speaker's, as "my brother is" is."""
    return _OPENS_WITH_OTHER.match(reply) is not None


def may_name_referent(sentence: str) -> bool:
    """Tell whether a sentence is worth quoting for what a later pronoun stands for."""
    return len(sentence.split()) > 1 and len(sentence) <= _LONGEST_REFERENT and not is_pleasantry(sentence)


def may_point_at(sentence: str, remark: str) -> bool:
    """Tell whether a sentence's pronoun may stand for something that an assistant's remark brought up.

    Most remarks only go on about what the user brought up. An allergen is never left out on that guess.
    """
    return bool(names_in(remark) or _BRINGS_UP.search(remark) or _LEAVES_OUT_ALLERGEN.search(sentence))


def is_vague(question: str) -> bool:
    """Tell whether a question, such as "How is he?", needs the sentence before it."""
    return _HAS_PRONOUN.search(question) is not None or len(question.split()) == 1


def only_affirms(reply: str) -> bool:
    """Tell whether a reply is a bare yes, such as "For sure!", which leaves the details to the next sentence."""
    return _AFFIRMS.fullmatch(reply) is not None


def is_elliptical(reply: str) -> bool:
    """Tell whether a reply leaves out what its question said, as "yes, Tuesdays" and "I do" do."""
    words = len(re.findall(r"[\w']+", reply))
    if len(reply) > _LONGEST_REFERENT:
        return False
    if _YES_OR_NO.match(reply):
        return words <= 12
    return words <= (3 if _OPENS_WITH_SELF.match(reply) and not reply.lower().startswith(("since", "when")) else 12)
