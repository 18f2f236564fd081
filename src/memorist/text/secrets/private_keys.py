"""Finds private keys in the PEM, OpenSSH, PGP and PuTTY formats, whole or cut short."""

import re
from collections.abc import Iterator

from memorist.text.secrets.spans import Kind, Span

_TITLE = r"(?:[A-Z0-9]{1,12} ){0,3}(?:PRIVATE|SECRET) KEY(?: BLOCK)?"
_BEGIN = re.compile(rf"(?:[-–—]{{1,5}} ?)?BEGIN {_TITLE} ?[-–—]{{1,5}}|Private-Lines: \d+")
_END = re.compile(rf"(?:[-–—]{{1,5}} ?)?END {_TITLE}(?: ?[-–—]{{1,5}})?|Private-MAC: \w+")
# A line break may have been escaped, quoted in a reply, or turned into a space.
_BREAK = r"""(?:[\s>"'+,]|\\{1,4}[nr]){0,40}+"""
_HEADER = r"(?:Proc-Type|DEK-Info): [\w,-]+|(?:Version|Comment|Charset): [^\n\\]{0,100}"
_LINE = re.compile(rf"{_BREAK}(?:{_HEADER}|(?P<data>(?:[A-Za-z0-9+/=]|\\/)++)|\.{{3,}}|…|\[\.\.\.\])")
_LAST_LINE = re.compile(rf"{_BREAK}(?:{_END.pattern})")
_DATA = re.compile(rf"(?:(?<![\w+/=\\])|(?<=\\n))[A-Za-z0-9+/=]{{20,}}+(?:{_BREAK}[A-Za-z0-9+/=]{{20,}}+)*+")
_TAIL = re.compile(rf"(?:{_BREAK}[A-Za-z0-9+/=]{{1,19}}+){{0,2}}?{_LAST_LINE.pattern}")
# How OpenSSH, PKCS #8 and PKCS #1 keys begin in base 64, for one that was pasted without its first line.
_OPENINGS = re.compile(r"b3BlbnNzaC1rZXktdjE|MII[\w+/]{3}IBA(?:DANBg|AKC|AKB)")

CLUES = (" KEY", "Private-")


def find(text: str) -> Iterator[Span]:
    if any(clue in text for clue in CLUES):
        position = 0
        while begin := _BEGIN.search(text, position):
            if (position := _end_of_key(text, begin.end())) > begin.end():
                yield Span(begin.start(), position, Kind.PRIVATE_KEY)
    elif "MII" not in text and "b3Bl" not in text:
        return
    for data in _DATA.finditer(text):
        if (tail := _TAIL.match(text, data.end())) or _OPENINGS.match(data[0]):
            yield Span(data.start(), (tail or data).end(), Kind.PRIVATE_KEY)


def _end_of_key(text: str, start: int) -> int:
    """Read to the key's last line. Without one, stop where prose resumes."""
    position = end = start
    words = 0
    while not (last := _LAST_LINE.match(text, position)):
        if words > 2 or not (line := _LINE.match(text, position)):
            return end
        position, data = line.end(), line["data"] or ""
        if len(data) >= 20 or not (data[1:].islower() or len(data) < 4) or data.endswith("="):
            end, words = position, 0
        elif data:
            words += 1
    return last.end() if end > start else start
