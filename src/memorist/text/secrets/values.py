"""Judges whether a word could be a secret, from its characters alone."""

import re

UUID = re.compile(r"(?i)[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}")

_PLACEHOLDER = re.compile(
    r"""(?ix) \W* | [x*•.#_-]+ | \[redacted.* | <[\w\s.-]*>? | \[[a-z\s_-]*\]? | \{\{.* | \{[\w.\[\]'"]*\}? | %s | %\(.*
    | \$[{(].* | (?-i:\$[A-Z_]+\d? | \$[a-z_]+ | \$[a-z]+(?:[A-Z][a-z]+)+ | [A-Z]+(?:_[A-Z]+)+) | %\w+% | \$\d
    | .*(?:x{6}|\*{4}|\.\.\.|…).* | (?:\w+[_-])?(?:your|insert|enter|replace)[a-z\s_-]* | [a-z\s_-]*[\s_-]here
    | (?:my|the|new|old|db|user)?[\s_-]?(?:pass(?:word)?|pwd|(?:api|access|secret)?[\s_-]?(?:key|token)|secret)
    | null | none | nil | true | false | undefined | str(?:ing)? | redacted | required | optional"""
)
_CODE = re.compile(r"[A-Za-z_$][\w$]*(?:(?:\.|->|::)[A-Za-z_]+)*(?:[(\[](?:[\"')\]].*|[A-Za-z_.]*[,)\]]*))")
_ATTRIBUTE = re.compile(r"(?:[A-Za-z_$]+(?:\.|->))+[A-Za-z_]+!?")
_SOMETHING_ELSE = re.compile(
    r"""(?ix) [a-z]+://.* | www\..* | [\w.+-]+@[\w-]+(?:\.[a-z]{2,})+ | (?:~|\.{1,2})?(?:/[a-z_.-][\w.-]*){2,}/?
    | [\w.-]+\.(?:com|org|net|io|txt|json|ya?ml|env|pem|key|py|js|md|pdf|kdbx)
    | \d{4}-\d\d-\d\d(?:T.*)? | \d\d?[/.]\d\d?[/.]\d{2,4} | \d\d?:\d\d(?:[ap]m)? | v?\d+(?:\.\d+){2,3} | [$€£]\d[\d,.]*
    | \d+(?:st|nd|rd|th|[ap]m|[ck]?m|kg|ft|[gm]b|h|%|x|s|\+)
    | \d+(?:-\d+)?\+?-?(?:bit|byte|char|character|digit|letter|word|day|factor|step)s?
    | (?:sha|aes|rsa|md|wpa|utf|base|pbkdf|argon|oauth|fido|ed|hs|rs)-?\d+(?:id|-\w+)? | [2m]fa(?:-\w+)? | 1password"""
)
_WORDS = re.compile(r"[^\W\d_]+(?:[-'’/.,—–_]+[^\W\d_]+)*")
_TURNS = re.compile(r"(?=[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z])")
_CAMEL_CASE = re.compile(r"[A-Za-z][a-z]+(?:-?[A-Z][a-z]+)+")
_KEY_CHARACTERS = re.compile(r"[!-~]+")


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Narrow a word's place to leave out the punctuation of the sentence around it."""
    if not text[start:end].strip("*"):
        return start, end
    word = text[start:end].lstrip("(\"'“‘«¿¡").removeprefix("**")
    start = end - len(word)
    kept = word.rstrip(".,;:?\"'”’»`।،" + ("" if "(" in word else ")") + ("" if "{" in word else "}"))
    if kept.endswith("**") and kept.strip("*"):  # Bold, in Markdown.
        kept = kept.removesuffix("**").rstrip(":.,")
    return start, start + len(kept)


def is_placeholder(value: str) -> bool:
    """Tell whether a value only stands for a secret, as `<your key>`, `${TOKEN}` and `********` do."""
    return _PLACEHOLDER.fullmatch(value[:200]) is not None


def is_code(value: str) -> bool:
    """Tell whether a value is an expression, as `os.environ["KEY"]` and `self.password` are."""
    return bool(_CODE.fullmatch(value[:200]) or _ATTRIBUTE.fullmatch(value[:200]))


def is_something_else(value: str) -> bool:
    """Tell whether a value is a placeholder, code, or an address, path, date, measure or algorithm."""
    return is_placeholder(value) or is_code(value) or _SOMETHING_ELSE.fullmatch(value[:200]) is not None


def looks_like_password(value: str) -> bool:
    """Tell whether a value is no word of any language: it has a digit or a symbol, or keeps changing case."""
    if len(value) < 4 or is_something_else(value):
        return False
    if _WORDS.fullmatch(value):
        return len(_TURNS.findall(value)) >= 2 and not _CAMEL_CASE.fullmatch(value)
    return any(character.isdigit() or "!" <= character <= "@" or character in "^_~|" for character in value)


def looks_random(value: str, shortest: int = 16) -> bool:
    """Tell whether a value is long, and changes between digits and cases more often than a name does."""
    if len(value) < shortest or not _KEY_CHARACTERS.fullmatch(value) or is_something_else(value):
        return False
    turns = len(_TURNS.findall(value[:200]))
    return turns >= 5 or (
        turns >= 1 and any(map(str.isdigit, value)) and max(map(len, re.split("[-_./]", value))) >= 12
    )
