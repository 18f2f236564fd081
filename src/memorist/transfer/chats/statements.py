"""Splits notes in Markdown into statements that each stand alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memorist.text import sentences
from memorist.text.subjects import relatives_in

_LINE_OR_CODE = re.compile(r"^(?P<indent>[ \t]*)(?:(?P<code>```(?s:.{0,4000}?)\n[ \t]*```)|.*)", re.MULTILINE)
_UNDER_COLUMNS = re.compile(r"\n[ \t]*\| *:?-")
_HEADING = re.compile(r"#{1,6} .*|(\*{1,2}|_{1,2})[^*_]{1,60}\1:?")
_RULE = re.compile(r"[-*_=|: ]+|```\w*")
_LIST_MARK = re.compile(r"(?:[-*•+]|\d{1,3}[.)]) +(?:\[(?:stated|observed|inferred)\] *)?")
_REFERS_TO_A_THING = re.compile(r"(?:It|Its|This|That|These|Those|Both)\b")
_REFERS_TO_A_PERSON = re.compile(r"(?:He|His|She|Her|They|Their)\b")
_STOPS, _COLONS = tuple(".!?。！？"), (":", "：")


class Statement(NamedTuple):
    heading: str
    text: str


class _Line(NamedTuple):
    heading: str
    depth: int
    """A line belongs to the nearest one before it that is less deep. Prose has depth 0."""
    text: str


def statements_in(markdown: str) -> Iterator[Statement]:
    """Split prose into sentences. Put before a list's item what it stands under, as in "Never: use emojis"."""
    lines, parents = [line for line in _lines(markdown) if line.text.strip()], list[_Line]()
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        parents = [parent for parent in parents if parent.depth < line.depth and parent.heading == line.heading]
        has_title = line.heading and (line.depth or not _is_sentence(line.text))
        titles = [line.heading] * bool(has_title) + [parent.text for parent in parents]
        texts = [line.text] if (line.depth and titles) or line.text.startswith("```") else _sentences(line.text)
        introduces = texts[-1].endswith(_COLONS)
        if following and following.depth > line.depth and (introduces or line.depth or not _is_sentence(texts[-1])):
            parents.append(line._replace(text=texts.pop() if introduces else texts[-1]))
        lead = "".join(f"{title.rstrip('.:： ')}: " for title in titles)
        yield from (Statement(line.heading, lead + text) for text in texts)


def _lines(markdown: str) -> Iterator[_Line]:
    heading, columns, is_introduced = "", list[str](), False
    for found in _LINE_OR_CODE.finditer("\n".join(markdown.splitlines())):
        text, depth = found[0].strip(), 1 + len(found["indent"])
        columns = columns if text.startswith("|") else []
        if not text or _RULE.fullmatch(text):
            is_introduced = False
        elif found["code"]:
            yield _Line(heading, depth, text)
        elif _HEADING.fullmatch(text) and not text.rstrip("*_").endswith((".", "!")):
            heading, is_introduced = text.strip("#*_: "), False
        elif text.startswith("|") and (columns or _UNDER_COLUMNS.match(found.string, found.end())):
            cells = [cell.strip() for cell in text.replace("**", "").strip("|").split("|")]
            if columns:
                named = zip(columns + [""] * len(cells), cells, strict=False)
                yield _Line(heading, depth, "; ".join(": ".join(filter(None, pair)) for pair in named))
            columns = columns or cells
        elif mark := _LIST_MARK.match(text):
            yield _Line(heading, depth, text[mark.end() :].replace("**", ""))
        else:
            # The lines right after a colon are a list, even without marks.
            introduces = (text := text.replace("**", "")).endswith(_COLONS)
            yield _Line(heading, depth if (is_introduced and not introduces) or found["indent"] else 0, text)
            is_introduced |= introduces


def _sentences(line: str) -> list[str]:
    joined: list[str] = []
    for sentence in (line[start:end] for start, end in sentences.split(line)):
        if joined and _refers_back(sentence, joined[-1]):
            joined[-1] += f" {sentence}"
        else:
            joined.append(sentence)
    return joined or [line]


def _is_sentence(text: str) -> bool:
    return text.rstrip('"”)*').endswith(_STOPS)


def _refers_back(sentence: str, before: str) -> bool:
    """A "she" is the user, unless a relative has just been named."""
    return bool(_REFERS_TO_A_THING.match(sentence) or (_REFERS_TO_A_PERSON.match(sentence) and relatives_in(before)))
