"""Splits text into sentences, each an exact slice of it."""

import re

_ABBREVIATIONS = "mr|mrs|ms|dr|prof|st|mt|jr|sr|vs|approx|dept|apt|ave|inc|ltd|jan|feb|aug|sept|oct|nov|dec"
_ENDS_IN_ABBREVIATION = re.compile(rf"(?:\b(?i:{_ABBREVIATIONS})|\b(?:\w\.)+[^\W\d]|(?<![\w'’])[A-HJ-Z])\.$")
_ENDS_IN_LIST_NUMBER = re.compile(r"(?:^|\n)[ \t]*\d{1,3}\.$")
_LIST_ITEM = re.compile(r"[-*•]\s|\d{1,3}[.)]\s|```")

# A code block matches as a whole, so that nothing inside it is taken for a boundary.
_BOUNDARY = re.compile(
    r"""(?P<code>```.*?```)|(?P<stop>(?<![.!?؟।])[.!?؟।]++["'”’)\]]*+)(?=\s)|[。！？]++[」』”）]*+|(?P<line>\n\s*)""",
    re.DOTALL,
)
_NEXT_WORD = re.compile(r"\s*(\S{0,8}\s?)")


def split(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence."""
    spans = []
    start = 0
    for match in _BOUNDARY.finditer(text):
        if _ends_sentence(text, start, match):
            spans.append((start, match.end()))
            start = match.end()
    spans.append((start, len(text)))
    return [_trimmed(text, *span) for span in spans if text[span[0] : span[1]].strip()]


def _ends_sentence(text: str, start: int, boundary: re.Match[str]) -> bool:
    before = text[max(start, boundary.start() - 20) : boundary.end()].rstrip()
    after = _NEXT_WORD.match(text, boundary.end())
    following = after[1] if after else ""
    if boundary.lastgroup == "stop":
        if _ENDS_IN_ABBREVIATION.search(before) or _ENDS_IN_LIST_NUMBER.search(before):
            return False
        trails_off = before.endswith(("..", "etc.")) or not before.endswith((".", "!", "?"))
        return not (trails_off and following[:1].islower())
    if boundary.lastgroup == "line":
        if before.endswith((":", ",")) or _LIST_ITEM.match(following):
            return False
        # Lower case after a single break is a wrapped line, unless that line asks something.
        line = text[boundary.end() : boundary.end() + 200].partition("\n")[0]
        return boundary.group().count("\n") > 1 or not following[:1].islower() or line.rstrip().endswith("?")
    return boundary.lastgroup != "code"


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
