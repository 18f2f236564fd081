"""Tells a standing instruction from a request, a resolution or someone else's rule."""

import re
from collections.abc import Callable, Mapping

from memorist.pipeline.rules.wording import is_for_good, may_be_instruction, says_it_stands
from memorist.text.endings import other_person_in
from memorist.text.phrases import LEAD_IN, pattern
from memorist.text.replies import question_in

_NAMES_SELF = re.compile(rf"(?i:{LEAD_IN}(?:just |you can )?call me)(?: [A-Z]\w+\.?){{1,3}}\W*$")
_SPEAKER_ACTS = pattern(r"\b(?:i|im|we)\b")
_REMARKS = pattern(
    rf"{LEAD_IN}(?:(?:plus|by the way|honestly|sometimes|hmm),? )?"
    r"(?:i|we|it|that|this|these|those|there|they|s?he|while|even|do \w+s)\b"
)
_WISHES = pattern(
    r"\b(?:answer|repl[iy]|respon[ds]|explanation|prefer|rather|please|pls|from now|going forward"
    r"|(?:want|like|need|ask|expect|appreciate|any|every|all|each)(?: \w+){0,3} (?:you|u)\b"
    r"|so (?:never|always|keep|leave|don'?t|no more))"
)
_ASKS_FOR_CONTENT = pattern(
    r"\b(?:can|could|would) (?:you|u) (?:\w+ ){0,2}?(?:tell me|give me|suggest|recommend|remind me wh)"
    r"|^any (?:recommendations|suggestions|tips|ideas)\b"
)
_OF_ALL_ANSWERS = pattern(
    r"\b(?:always|never|only|stop|every\w*|whenever|answers|replies|responses|default|future\W*$)"
)
_NOISE_FROM = 0.5
_FOR_GOOD_FROM, _STANDING_FROM, _BARE_FROM = 0.1, 0.45, 0.7


def is_standing_instruction(text: str, probabilities: Callable[..., Mapping[str, float]]) -> bool:
    """Spot a standing instruction. It goes into every prompt, so without a word like "always" it must be clear."""
    if not may_be_instruction(text) or question_in(text) or other_person_in(text):
        return False
    if _ASKS_FOR_CONTENT.search(text) and not (is_for_good(text) or _OF_ALL_ANSWERS.search(text)):
        return False
    if _NAMES_SELF.match(text):
        return True
    if _REMARKS.match(text) and not _WISHES.search(text):
        return False
    roles = probabilities("sentences")
    if roles["chatter"] + roles["material"] >= _NOISE_FROM:
        return False
    chance, as_sentence = probabilities("instructions")["standing"], roles["instruction"]
    if is_for_good(text) and not _SPEAKER_ACTS.search(text):
        return max(chance, as_sentence) >= _FOR_GOOD_FROM
    if says_it_stands(text):
        return (2 * chance + as_sentence) / 3 >= _STANDING_FROM
    return min(chance, as_sentence) >= _BARE_FROM
