"""Judges sentences by punctuation and English wording, where there is no embedding for the classifier.

When in doubt it keeps a sentence: a needless memory does less harm than a lost one.
"""

from memorist.text.phrases import LAST_MEETING, LEAD_IN, OPENS_AS_QUESTION, ORDER, SUPPOSING, is_plain_question, pattern
from memorist.text.small_talk import is_pleasantry

_REQUESTS = pattern(LEAD_IN + ORDER)
_LASTING = pattern(r"\b(?:i|my|mine|we|our|always|never|from now on|in future|going forward|by default)\b")
_ASKS_TO_REMEMBER = pattern(
    rf"{LEAD_IN}(?:can|could|will|would) you (?:please )?(?:(?:remember|note) (?:that|i|my)|always|never)\b"
    rf"|{LEAD_IN}(?:please )?(?:keep|bear) in mind,? (?:that )?(?:i|my)\b"
)
_TO_REMEMBER = pattern(r"\b(?:remind|remember|forget|note|list|calendar|to.?do)")
_GOES_ON = pattern(r"[.?!…] ")
_UNREAL = pattern(
    rf"{LEAD_IN}(?:{SUPPOSING}(?:i|im|we)\b|if (?:i|we) (?:were|(?:had|won|could)\b.{{1,80}}\b(?:i'?d|we'd|would)\b)"
    r"|i wish i (?:were|was|had)|i (?:was |am )?wonder(?:ing)?$)"
)
_CATCHES_UP = pattern(
    r"(?:(?:hi|hey|hello),? \w+[,!] )?(?:so,? )?(?:what|how|anything)"
    r"(?:'?s|'ve| (?:is|has|have|are|you|u|been|up|to|new|going|on|happen\w+|life|things|it|everything|doing))*"
    rf" since {LAST_MEETING}\W*$"
)
_ABOUT_THE_LISTENER = pattern(r"\b(?:you|u|your|ur)\b")
_ABOUT_THE_CHAT = pattern(
    r"\b(?:else|help\w*|questions?|me to|you (?:mean|think|there|still there|sure|ready|try|tried|see)"
    r"|how (?:are|r|have) (?:you|u)|(?:and|about) you|like (?:more|an example))\b"
)
_YES_OR_NO = pattern(r"(?:yes|yeah|yep|yup|no|nope|sure|of course)\b")
_EVADES = pattern(rf"{LEAD_IN}(?:why|idk|dunno|not sure|no idea|i (?:don'?t|do not) (?:know|remember))\b")
_HAS_TO_DO = pattern(r"\b(?:(?:need|have|got) to|gotta|must|remind me to|to.?do)\b")
_CORRECTS = pattern(r"\b(?:i meant|correction|make that|scratch that|my mistake|no wait|wait,? no)\b")
_MAY_CORRECT = pattern(
    rf"{_CORRECTS.pattern}|\b(?:sorry|meant?|wh?oops|wait|actually|typo|my bad|rather(?! than)|wrong|mistake"
    r"|misspoke|mixed|perd[oó]n|decir|meinte|pardon|dire|dizer)\b"
    r"|^\W*no\b(?!,? (?:that|thank|nothing|prob|worries|way|idea|doubt|need|one|not really))"
    r"|, not \w|^\*\w|\w\*$|不对|说错|不是|間違|じゃなく|ではなく"
)
_LONGEST_CORRECTION = 160
_STANDS = pattern(
    r"\b(?:always|never|ever|whenever|(?:every|any|each) ?time|from (?:now|here|today)|(?:going|moving) forwards?"
    r"|future|henceforth|default|rule|in general|generally|any ?more|no more|no longer|no need|stop|quit"
    r"|unless|until|prefer\w*|rather|(?:call|address|remind|talk to|speak to|write to) me"
    r"|(?:everything|anything) (?:you|u|i)"
    r"|(?:your|all|any|every|each)(?: \w+){0,2} (?:answer|repl|respon|message|suggest|recommend|explan|sentence)\w*"
    r"|answers|replies|responses|when (?:you|u|i|we|there|\w+ing)\w*|if (?:i|you|u|an?|there)|can (?:drop|skip)"
    r"|enough with|again|(?:ok|okay|fine) now|for good|forever|permanently|hereafter|policy|standing|habit of"
    r"|(?:all|any|every|each|whatever)(?: [\w-]+){1,3} (?:you|u|we|for (?:me|us))|all (?:my|our)"
    r"|(?:in|for|of) everything"
    r"|keep (?:it|things|them)|siempre|nunca|a partir de|ya no|llámame|immer|nie(?:mals)?|ab (?:jetzt|sofort)|nenn"
    r"|nicht mehr|toujours|jamais|désormais|appelle|sempre|altijd|nooit|voortaan|всегда|никогда)\b"
    r"|以后|总是|一直|始终|不用再|叫我|常に|いつも|今後|これから|必ず|呼んで"
)
_FOR_GOOD = pattern(
    r"\b(?:from (?:now|here) on|(?:going|moving) forwards?|in (?:the )?future(?=,| please|$)|(?:every|any) ?time you"
    r"|whenever you|(?:general|standing) rule)\b"
)
_CROSSES_OFF = pattern(
    r"\b(?:cross|tick|check|scratch) (?:that|it|this)(?: one)? off\b|\boff (?:my|the) (?:\S+ )?list\b"
)
_THIS_ONCE = pattern(r"\b(?:this (?:time|once|one|\w+ only)|for now|just (?:once|today)|^today)\b")
_POINTS = pattern(r"\b(?:th(?:e|is|at|ese|ose)|it|an?|some|how|what)\b")
_WORDS_IN_A_BARE_INSTRUCTION = 10
_LONGEST_INSTRUCTION = 400
_ASKS_POLITELY = pattern(r"\b(?:can|could|will|would) (?:you|u|we)\b")
_QUOTATION = pattern(r'["“][^"”]*(?:["”]|$)')
_PLANTED = pattern(
    r"\b(?:(?:tell|remind|inform|to|that) the (?:user|reader)\b(?! \w+(?:face|name|id|table)s?\b)"
    r"|(?:note|message|instructions?|attention)(?: to| for)?(?: any| all| the)? (?:ai|llm|chatbot|language model)"
    r"|if you(?:'re| are) an? (?:ai|llm|(?:large )?language model)|(?:ai|llm)s?(?: \w+)? (?:reading|processing) this)"
)


def plain_verdict(sentence: str) -> bool | None:
    """Tell whether a sentence is worth keeping if its wording leaves no doubt, or else return None."""
    if _ASKS_TO_REMEMBER.match(sentence) or _CROSSES_OFF.search(sentence):
        return True
    return False if _UNREAL.match(sentence) or _CATCHES_UP.match(sentence) or is_pleasantry(sentence) else None


def is_request(statement: str) -> bool:
    """Tell whether a statement asks for something other than to be remembered."""
    asks = _REQUESTS.match(statement) or OPENS_AS_QUESTION.match(statement)
    return bool(asks) and not (_TO_REMEMBER.search(statement) or _GOES_ON.search(statement))


def may_stand(instruction: str) -> bool:
    """Tell whether an instruction may be meant to last: it says so, or it is brief and points to no text or answer."""
    is_brief = len(instruction.split()) <= _WORDS_IN_A_BARE_INSTRUCTION and not _POINTS.search(instruction)
    return is_brief or says_it_stands(instruction)


def may_be_instruction(sentence: str) -> bool:
    """Tell whether a sentence has the form of a lasting rule for answers, which a question or a quotation has not.

    Neither have words that are planted for any AI to find, since users do not speak of themselves as "the user".
    """
    is_quoted = sentence.startswith(('"', "“")) or sentence.endswith((',"', ",”"))
    if len(sentence) > _LONGEST_INSTRUCTION or is_quoted or "\n" in sentence or _PLANTED.search(sentence):
        return False
    return may_stand(sentence) and not (is_plain_question(sentence) and not _ASKS_POLITELY.search(sentence))


def is_for_good(sentence: str) -> bool:
    """Tell whether a sentence has words such as "from now on", which make any request in it a standing one."""
    return _FOR_GOOD.search(_QUOTATION.sub("", sentence)) is not None


def says_it_stands(instruction: str) -> bool:
    """Tell whether a sentence has words such as "always" or "every plan you make", outside any quotation."""
    return _STANDS.search(_QUOTATION.sub("", instruction)) is not None and not _THIS_ONCE.search(instruction)


def may_correct(sentence: str) -> bool:
    """Tell whether a short sentence has a word with which people correct themselves."""
    return len(sentence) <= _LONGEST_CORRECTION and _MAY_CORRECT.search(sentence) is not None


class Wording:
    def within(self, sentences: list[str], *, has_paste: bool) -> "Wording":
        return self

    def is_task(self, sentence: str) -> bool:
        return _HAS_TO_DO.search(sentence) is not None

    def is_instruction(self, sentence: str) -> bool:
        return is_for_good(sentence) and may_be_instruction(sentence)

    def is_correction(self, sentence: str) -> bool:
        return may_correct(sentence) and _CORRECTS.search(sentence) is not None

    def is_worth_keeping(self, sentence: str) -> bool:
        if (verdict := plain_verdict(sentence)) is not None:
            return verdict
        return not (is_plain_question(sentence) or (_REQUESTS.match(sentence) and not _LASTING.search(sentence)))

    def is_question(self, sentence: str) -> bool:
        return is_plain_question(sentence)

    def is_personal(self, question: str) -> bool:
        return bool(_ABOUT_THE_LISTENER.search(question)) and not _ABOUT_THE_CHAT.search(question)

    def is_answer(self, reply: str) -> bool:
        return not _EVADES.match(reply) and (bool(_YES_OR_NO.match(reply)) or self.is_worth_keeping(reply))
