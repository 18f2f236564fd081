"""The built-in extractor: finds the statements in what a user said, without a language model.

It goes by punctuation in any language, and by English wording. When in doubt it keeps a sentence:
a needless memory does less harm than a lost one.
"""

import re

from memorist.pipeline import sentences

_AUXILIARY = r"(?:do|does|did|is|are|am|was|were|can|could|will|would|should|shall|have|has|may)(?:n't)?"
_WH = r"(?:what(?: time)?|who|where|when|why|which|how(?: (?:much|many|long|often))?)"
_ASKS = rf"(?:{_WH}(?:'s| {_AUXILIARY}| about)|(?!do (?:it|this|that)){_AUXILIARY} (?:i|you|we|he|she|it|they|there))\b"
_ORDERS = (
    r"(?:(?:tell|show|give|help|find|get) (?:me|us)|(?:write|suggest|recommend|explain|summari[sz]e|translate"
    r"|describe|list|draft|generate|create|make|plan|book|fix|check) (?:me|us|a|an|the|some|something|this|that"
    r"|these|how|why|what))\b"
)
_LEAD_IN = r"(?:(?:hi|hello|hey|ok|okay|so|and|but|also|now|well|thanks|please|anyway)\b[,!]? )*"

_QUESTION_MARK = re.compile(r"""[?？؟][^\w`]*$""")
_UNMARKED_QUESTION = re.compile(rf"{_LEAD_IN}{_ASKS}", re.IGNORECASE)
_REQUEST = re.compile(rf"{_LEAD_IN}{_ORDERS}", re.IGNORECASE)
_ABOUT_SELF = re.compile(r"\b(?:i|my|mine|we|our|always|never)\b", re.IGNORECASE)
_QUESTION_CLAUSE = re.compile(
    rf"[,;:—–-] ?(?:(?:so|and|but) )?(?:{_ASKS}|{_WH}\b(?=[^,]*$)|any\b)| so (?:{_ASKS}|{_WH}\b)", re.IGNORECASE
)
_TELLS_OF_SELF = re.compile(
    rf"{_LEAD_IN}(?:(?:since|as|because) )?(?:i|my|we|our)\b(?! (?:was )?wonder)", re.IGNORECASE
)
_ASKS_TO_REMEMBER = re.compile(
    rf"{_LEAD_IN}(?:can|could|will|would) you (?:please )?(?:remember|note) that\b", re.IGNORECASE
)
_REFERS_BACK = re.compile(r"(?:he|she|it|they|his|her|its|their|that|this|these|those)\b", re.IGNORECASE)

_PLEASANTRY = re.compile(
    r"""(?:(?:hi|hello|hey|yo|greetings|howdy)(?:\ (?:there|again|all|everyone))?
    |good\ (?:morning|afternoon|evening|night|day)|morning|(?:good)?bye|see\ (?:you|ya)|talk|take\ care|cheers
    |(?:many\ )?thanks|thank\ you|thx|ty|(?:so|very)\ much|a\ lot|again|anyway|soon|later|tomorrow|for\ now
    |for\ (?:the|your|all\ the|all\ your)\ (?:help|time|tips?|advice|info|answer|suggestions?)
    |(?:i\ )?(?:really\ )?appreciate\ (?:it|that|your\ help)|(?:much\ )?appreciated
    |(?:nice|good|great)\ to\ (?:meet\ you|know|hear)|have\ a\ (?:nice|good|great)\ (?:day|one|evening|weekend)
    |(?:(?:that's|that\ is|that\ was|this\ is|sounds|looks)\ )?(?:(?:very|really|so)\ )?
     (?:good|great|fine|nice|cool|perfect|awesome|excellent|helpful|wonderful|amazing|interesting|right)
    |(?:i'm|i\ am)\ (?:doing\ )?(?:good|fine|well|ok|okay|great)|that's\ all|that\ (?:helps|works)|makes\ sense
    |got\ it|i\ see|understood|will\ do|no\ (?:problem|worries)|you're\ welcome|you\ too|never\ mind|of\ course
    |ok|okay|k|alright|all\ right|sure|yes|yeah|yep|no|nope|please|sorry|oh|ah|hmm+|wow|lol|(?:ha)+|well|and
    |hola|gracias|bonjour|salut|merci(?:\ beaucoup)?|hallo|danke|ciao|grazie|obrigad[oa]|спасибо|привет
    |你好|谢谢|こんにちは|ありがとう(?:ございます)?|안녕하세요|감사합니다)(?:\ |$)""",
    re.VERBOSE,
)


def find(text: str) -> list[str]:
    """The statements in a text, in its own words."""
    kept: list[tuple[int, int]] = []
    follows_statement = False
    for start, end in sentences.split(text):
        length = _statement_length(text[start:end].replace("’", "'"))
        if length and follows_statement and _REFERS_BACK.match(text, start):
            # "She is four" means nothing without the sentence before it.
            kept[-1] = (kept[-1][0], start + length)
        elif length:
            kept.append((start, start + length))
        follows_statement = length == end - start
    return [text[start:end] for start, end in kept]


def _statement_length(sentence: str) -> int:
    """How much of the sentence, from its start, is a statement."""
    if _ASKS_TO_REMEMBER.match(sentence):
        return len(sentence)
    if _QUESTION_MARK.search(sentence[-20:]):
        # "I'm vegan, what should I cook?" tells something before it asks.
        clause = _QUESTION_CLAUSE.search(sentence[:1000]) if _TELLS_OF_SELF.match(sentence) else None
        return _statement_length(sentence[: clause.start()].rstrip()) if clause else 0
    if _UNMARKED_QUESTION.match(sentence) and not sentence.endswith((".", "!")):
        return 0
    if _REQUEST.match(sentence) and not _ABOUT_SELF.search(sentence):
        return 0
    return 0 if _is_pleasantry(sentence) else len(sentence)


def _is_pleasantry(sentence: str) -> bool:
    words = " ".join(re.findall(r"[\w']+", sentence.casefold()))
    # Phrases overlap ("good", "good to know"), so follow every place that one of them can end at.
    reached, last = {0}, len(words)
    for start in [0, *(space.end() for space in re.finditer(" ", words))]:
        if start in reached:
            ends = (space.end() for space in re.finditer(" |$", words[start : start + 40]))
            reached |= {start + end for end in ends if _PLEASANTRY.fullmatch(words, start, start + end)}
    return last in reached
