"""Finds a secret by where it stands: in a table's column or row that a label names, or under a heading that does."""

import re
from collections.abc import Iterator

from memorist.text.secrets import replies, vocabulary
from memorist.text.secrets.assignments import ABOUT, QUOTED, is_literal
from memorist.text.secrets.labels import Label
from memorist.text.secrets.spans import Span
from memorist.text.secrets.values import is_something_else

_LONGEST_LINE = 1000
_MOST_WORDS_IN_A_HEADER = 4
_DELIMITERS = [re.compile(rf'"(?:[^"]|"")*"|(?P<delimiter>{sign})') for sign in (r"\|", r"\t", ";", ",", r"(?<=\S)  +")]
_NAME = re.compile(r"[\w '’/&.-]+(?:\([\w ]+\))?:?")
_CODE = re.compile(r"[(){}\[\]=`]")
_RULE = re.compile(r"[\s|:=+-]*")
_WRAPPING = " \t\r\"'`"
_AFTER_HEADING = re.compile(r"(?:\s|[=-]{3,}|(?:```|~~~)\w*)*(?:[-*>] )?((?:.|\n(?!\s*\n|#|```|~~~)){0,400})")

_Cell = tuple[int, int]


def find(text: str, labels: list[Label]) -> dict[int, list[Span]]:
    """Return the secrets of each label that is a table's header or a heading, by the label's start."""
    found, table = {}, range(0)
    for label in labels:
        start = text.rfind("\n", max(label.start - _LONGEST_LINE, 0), label.start) + 1
        if label.start - start >= _LONGEST_LINE or (end := _line_end(text, label.end)) - label.end >= _LONGEST_LINE:
            continue
        delimiter = next((sign for sign in _DELIMITERS if len(_cells(text, start, end, sign)) > 1), None)
        if delimiter is None:
            found[label.start] = list(_under_heading(text, label, text[start:end], end))
            continue
        # Only the labels of a table's first row head a column, so each table is read a bounded number of times.
        cells = _cells(text, start, end, delimiter)
        if is_header := start not in table and _starts_table(text, cells, delimiter):
            table = range(end, (rows := list(_rows_below(text, cells, delimiter)))[-1][-1][1])
        found[label.start] = list(_in_table(text, label, rows if is_header else [cells], is_header=is_header))
    return found


def _starts_table(text: str, cells: list[_Cell], delimiter: re.Pattern[str]) -> bool:
    start = cells[0][0]
    above = text.rfind("\n", max(start - _LONGEST_LINE, 0), max(start - 1, 0)) + 1
    follows_prose = _is_prose(text[above:start]) and not _is_prose(text[start : cells[-1][1]])
    return not start or follows_prose or len(_cells(text, above, start - 1, delimiter)) != len(cells)


def _is_prose(line: str) -> bool:
    """Tell whether a line may as well be prose or code, since its commas or semicolons have a space after them."""
    return re.search("[,;] ", line) is not None and "|" not in line


def _rows_below(text: str, row: list[_Cell], delimiter: re.Pattern[str]) -> Iterator[list[_Cell]]:
    """Yield a row, and those that follow it until the table ends."""
    while len(row) > 1 or (row[0][1] > row[0][0] and _RULE.fullmatch(text, *row[0])):
        yield row
        if (start := row[-1][1] + 1) > len(text):
            return
        row = _cells(text, start, _line_end(text, start), delimiter)


def _in_table(text: str, label: Label, rows: list[list[_Cell]], *, is_header: bool) -> Iterator[Span]:
    """Find the secret in the cell to the right of a label in the first of these rows, or else in the cells below it."""
    cells, *below = rows
    column = next((at for at, (_, end) in enumerate(cells) if label.start < end), 0)
    name, line = _words(text, cells[column]), text[cells[0][0] : cells[-1][1]]
    may_be_prose = _is_prose(line)
    if not _is_name(name) or ABOUT.search(text, label.end, cells[column][1]) or (may_be_prose and _CODE.search(line)):
        return
    for cell in cells[column + 1 : column + 2]:
        if span := _secret_in(text, label, cell, by_looks=is_header or may_be_prose or " " in _words(text, cell)):
            yield span
            return
    for row in below:
        if len(row) == len(cells) and (span := _secret_in(text, label, row[column], by_looks=may_be_prose)):
            yield span


def _secret_in(text: str, label: Label, cell: _Cell, *, by_looks: bool) -> Span | None:
    """Return a cell's value if it is a secret. With `by_looks`, a plain word is none."""
    value = _words(text, cell)
    is_plain_secret = not (by_looks or is_something_else(value) or _is_remark(value)) and is_literal(label, value)
    if not (is_plain_secret or (label.fits(value) and (" " not in value or value[0].isdigit()))):
        return None
    start = text.index(value, *cell)
    return Span(start, start + len(value), label.kind)


def _under_heading(text: str, label: Label, line: str, end: int) -> Iterator[Span]:
    """Read a heading as a request for the secret, and the paragraph under it as the reply."""
    title, rest = line.rpartition(" > ")[2].strip("#*_: \r"), text[label.end : end]
    is_title = title[:1].isupper() or line.startswith(("#", "**")) or line.rstrip().endswith(":")
    if not _is_name(title) or "_" in title or re.search(r"^[^\W_]|[.\d]", rest):
        return
    if ABOUT.search(rest) or not (is_title or label.is_sure) or not (below := _AFTER_HEADING.match(text, end)):
        return
    reply, offset = below[1].rstrip(), below.start(1)
    may_be_plain = is_title and (len(reply.split()) == 1 or (reply.islower() and "\n" not in reply))
    spans = list(replies.find(reply, title, is_answered=not may_be_plain))
    quoted = (Span(*match.span(str(match.lastgroup)), label.kind) for match in QUOTED.finditer(reply))
    spans += [span for span in quoted if label.fits(value := reply[span.start : span.end]) and " " not in value]
    yield from (Span(offset + span.start, offset + span.end, span.kind) for span in spans)


def _cells(text: str, start: int, end: int, delimiter: re.Pattern[str]) -> list[_Cell]:
    cuts = [match.span() for match in delimiter.finditer(text, start, end) if match["delimiter"]]
    return list(zip([start, *(after for _, after in cuts)], [*(before for before, _ in cuts), end], strict=True))


def _words(text: str, cell: _Cell) -> str:
    return text[slice(*cell)].strip(_WRAPPING).removeprefix("**").removesuffix("**")


def _is_name(words: str) -> bool:
    """Tell the few plain words of a header or a heading from a sentence or from code."""
    return len(words.split()) <= _MOST_WORDS_IN_A_HEADER and _NAME.fullmatch(words) is not None


def _is_remark(value: str) -> bool:
    """Tell a cell such as "yes" or "see the vault", which says something about the secret."""
    words = set(value.lower().split())
    return value.lower() == "n/a" or bool(words & (vocabulary.ANSWERS | vocabulary.FUNCTION_WORDS))


def _line_end(text: str, start: int) -> int:
    end = text.find("\n", start, start + _LONGEST_LINE)
    return min(start + _LONGEST_LINE, len(text)) if end < 0 else end
