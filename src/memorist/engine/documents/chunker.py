"""Cuts a document into chunks that make sense alone. docs/guides/documents.md gives the rules."""

import re
import zlib
from collections.abc import Iterator
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from memorist.engine.documents import tables
from memorist.engine.documents.blocks import Block
from memorist.engine.documents.sections import Section, sections_of
from memorist.engine.documents.tables import Table
from memorist.models import limits
from memorist.models.documents import SECTION_SEPARATOR, DocumentFormat
from memorist.models.problems import Cause, Problem
from memorist.text import sentences
from memorist.text.secrets import detection, echoes
from memorist.text.secrets.spans import Span

# In bytes, which follow a model's tokens better than characters do in Chinese or Japanese.
_LARGEST = 700
_SMALLEST = 150
_LONGEST_CONTEXT = 300
_LONGEST_ANSWER = 4 * _LARGEST
_LONGEST_TITLE = 60
_MOST_PARENTS, _LONGEST_PARENT = 3, 200

# A word is cut only if it is longer than an address can be expected to be, or is in a script without spaces.
_STRETCH = re.compile(r"\s*(?:\S.{0,100}(?=\s|\Z)|[!-~]{1,600}(?=\s|\Z)|\S{1,100})", re.DOTALL)
_SUB_ITEM = re.compile(r"(?=\n +(?:[-*+]|\d{1,9}[.)]) )")
_RESPELLING = re.compile(r"\\[^\w\s]|\\_|&#?\w+;|</")
_CLOSING = r"(?:[^\w.!?]|_|</\w+>)*$"
_ENDS_IN_QUESTION = re.compile(rf"[?？؟]{_CLOSING}")
_ENDS_IN_COLON = re.compile(r"[:：][*_]*$")
_ENDS_SENTENCE = re.compile(rf"[.!?。！？؟।:]{_CLOSING}")
_FIRST_STOP = re.compile(r"[^\W\d]{2}[.!](?:\s|$)|[。！]|(?P<question>[?؟][*_\"”)]*(?:\s|<|$)|？)")
_QUESTION_LABEL = re.compile(r"[\W_]{0,6}(?:Q\d*|Question|问|問)[*_]*[:.：]")
_ANSWER_LABEL = re.compile(r"[\W_]{0,6}(?:A\d*|Answer|答)[*_]*[:.：]")


class Chunk(NamedTuple):
    section: tuple[str, ...]
    text: str
    secrets: tuple[Span, ...] = ()
    """Their places in its content. They are found in the whole document."""

    @property
    def content(self) -> str:
        """The text that is stored and searched: the heading path, and then the chunk's own words."""
        return f"{SECTION_SEPARATOR.join(self.section)}\n{self.text}".strip("\n")


class _Boundary(IntEnum):
    """What comes before a part. The lower it is, the better a place it is to cut."""

    NEW_SUBJECT = 0
    BLOCK = 1
    LINE = 2
    SUB_ITEM = 3
    SENTENCE = 4
    WORD = 5
    AFTER_LEAD = 6
    """It follows a question, a title or a table's header, which says nothing without it."""


class _Part(NamedTuple):
    text: str
    """With the white space before it."""
    boundary: _Boundary
    context: str
    """The question, lead-in and table header that a chunk repeats if it starts here."""


def chunks_of(text: str, format: DocumentFormat) -> list[Chunk]:
    """Cut a document into chunks, in order, or refuse one that gives none or too many."""
    chunks: list[Chunk] = []
    sections = list(sections_of(text, format))
    for path, blocks in sections:
        for piece in _cut(list(_parts(blocks))) if blocks else [""]:
            chunks.append(Chunk(path, piece))
            if len(chunks) > limits.DOCUMENT_CHUNKS:
                raise Problem(Cause.TOO_LARGE, f"The document has more than {limits.DOCUMENT_CHUNKS:,} chunks")
    if not chunks:
        raise Problem(Cause.EMPTY_CONTENT, "The document has only front matter, comments or rules, and no text")
    # A secret with an escape or an entity in it is not spelt in the source as it is in a chunk.
    whole = f"{text}\n\n{_visible(sections)}" if format == "markdown" and _RESPELLING.search(text) else text
    secrets = echoes.in_parts(whole, detection.find(whole), (chunk.content for chunk in chunks))
    return [chunk._replace(secrets=tuple(spans)) for chunk, spans in zip(chunks, secrets, strict=True)]


def _asks(text: str) -> bool:
    """Tell whether a text ends in a question."""
    return _ENDS_IN_QUESTION.search(text[-40:]) is not None


def _visible(sections: list[Section]) -> str:
    return "\n\n".join(
        "\n".join([block.header, *block.rows] if isinstance(block, Table) else block.pieces)
        for path, blocks in sections
        for block in (Block("prose", list(path[-1:])), *blocks)
    )


def _parts(blocks: list[Block | Table]) -> Iterator[_Part]:
    subject = lead_in = ""
    size_of_subject, follows_lead, follows_question = 0, False, False
    for block in blocks:
        if isinstance(block, Table) or block.kind in ("code", "lines"):
            context = _context(subject if size_of_subject < _LONGEST_ANSWER else "", lead_in)
            boundary = _Boundary.AFTER_LEAD if follows_lead else _Boundary.BLOCK
            for part in (
                _rows(block, boundary, context) if isinstance(block, Table) else _lines(block, boundary, context)
            ):
                size_of_subject += len(part.text)
                yield part
            lead_in, follows_lead, follows_question = "", False, False
            continue
        kind, pieces = block
        units = _unwrapped(pieces) if kind == "prose" else pieces
        for place, unit in enumerate(units):
            is_question = _opens_with_question(unit)
            is_title = kind == "prose" and len(units) == 1 and not (is_question or follows_question) and _is_title(unit)
            if follows_lead or _ANSWER_LABEL.match(unit):
                boundary = _Boundary.AFTER_LEAD
            elif is_question or is_title:
                boundary, subject = _Boundary.NEW_SUBJECT, ""
            else:
                boundary = _Boundary.LINE if place else _Boundary.BLOCK
            gap = "\n" if place else "\n\n"
            for text, inside, parents in _nested(gap + unit):
                context = _context(subject if size_of_subject < _LONGEST_ANSWER else "", lead_in, *parents)
                yield _Part(text, inside or boundary, context)
                size_of_subject += len(text)
                if (is_question or is_title) and not (inside or follows_question):
                    subject, size_of_subject = _repeatable(_question_of(unit) if is_question else unit), 0
            introduces = _ENDS_IN_COLON.search(unit[-5:]) is not None
            follows_question = is_question and (_asks(unit) or not _FIRST_STOP.search(unit, 3))
            follows_lead = follows_question or is_title or introduces
        lead_in = _repeatable(_last_sentence(units[-1])) if introduces else ""


def _context(*lines: str) -> str:
    return "\n".join(filter(None, dict.fromkeys(lines)))


def _rows(whole: Table, boundary: _Boundary, context: str) -> Iterator[_Part]:
    """Yield a table's rows whole. A row that is too long for a chunk is written as its cells, each with its name."""
    for table in tables.narrowed(whole):
        yield from _unit(f"\n\n{table.header}", boundary, context)
        names, boundary = table.cells(table.header), _Boundary.AFTER_LEAD
        is_repeatable = len(table.header.encode()) <= tables.WIDEST_HEADER
        header = _context(context, table.header if is_repeatable else " | ".join(map(tables.shortened, names[:4])))
        for row in table.rows:
            if len(row.encode()) < _LARGEST:
                yield _Part(f"\n{row}", boundary, header)
            else:
                cells = table.labelled(row, names)
                for place, cell in enumerate(cells):
                    key = _context(context, tables.shortened(cells[0]) if place else "")
                    inside = _context(key, tables.shortened(cell.partition(": ")[0]) + ": …")
                    for text, after in _sentences(f"\n{cell}"):
                        yield _Part(
                            text, after or (_Boundary.SENTENCE if place else boundary), inside if after else key
                        )
            boundary = _Boundary.LINE
        boundary = _Boundary.NEW_SUBJECT


def _lines(block: Block, boundary: _Boundary, context: str) -> Iterator[_Part]:
    """Yield code, whose later chunks repeat its fence, or lines with no structure."""
    is_fenced = block.kind == "code" and block.pieces[0].lstrip().startswith(("```", "~~~"))
    header = _context(context, _repeatable(block.pieces[0]) if is_fenced else "")
    for place, line in enumerate(block.pieces):
        yield from _unit(f"\n{line}" if place else f"\n\n{line}", boundary, header if place else context)
        boundary = _Boundary.AFTER_LEAD if is_fenced and not place else _Boundary.LINE


def _unit(unit: str, boundary: _Boundary, context: str) -> Iterator[_Part]:
    for text, inside in _sentences(unit):
        yield _Part(text, inside or boundary, context)


def _unwrapped(lines: list[str]) -> list[str]:
    """Join each line to the one before, if that was only broken because it was full."""
    starts = [
        at
        for at, (before, line) in enumerate(pairwise(["", *lines]))
        if _QUESTION_LABEL.match(line)
        or _ANSWER_LABEL.match(line)
        or _ENDS_SENTENCE.search(before[-40:])
        or not before
        or (len(before) < _LONGEST_TITLE and not line.lstrip()[:1].islower())
    ]
    return ["\n".join(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]


def _nested(unit: str) -> Iterator[tuple[str, _Boundary | None, list[str]]]:
    """Yield the parts of a paragraph or list item, each with the first lines of the items that it is nested in."""
    items = _SUB_ITEM.split(unit) if len(unit.encode()) > _LARGEST // 2 else [unit]
    parents: list[str] = []
    for before, item in pairwise(["", *filter(str.strip, items)]):
        line = item.lstrip("\n").partition("\n")[0]
        above = [parent for parent in parents if _indent(parent) < _indent(line)]
        follows_lead = above == parents and len(before) < _SMALLEST
        boundary = (_Boundary.AFTER_LEAD if follows_lead else _Boundary.SUB_ITEM) if before else None
        yield from ((text, inside or boundary, above[-_MOST_PARENTS:]) for text, inside in _sentences(item))
        parents = [*above, tables.shortened(line, _LONGEST_PARENT)]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _sentences(unit: str) -> Iterator[tuple[str, _Boundary | None]]:
    """Yield a paragraph, item or row whole if it is small, and else its sentences, with what is before each."""
    if len(unit.encode()) <= _LARGEST // 2:
        yield unit, None
        return
    boundary = None
    for start, end in pairwise([0, *(end for _, end in sentences.split(unit))]):
        sentence = unit[start:end]
        for text in _STRETCH.findall(sentence) if len(sentence.encode()) > _LARGEST // 2 else [sentence]:
            yield text, boundary
            boundary = _Boundary.WORD
        boundary = _Boundary.AFTER_LEAD if _asks(sentence) else _Boundary.SENTENCE


def _opens_with_question(unit: str) -> bool:
    stop = _FIRST_STOP.search(unit[:_LONGEST_CONTEXT])
    return bool((stop and stop["question"]) or _QUESTION_LABEL.match(unit))


def _question_of(unit: str) -> str:
    stop = _FIRST_STOP.search(unit[:_LONGEST_CONTEXT], 3)
    return unit[: stop.end()].rstrip("< \n") if stop else unit


def _is_title(unit: str) -> bool:
    """Tell a line that stands in for a heading, as in plain text or in bold."""
    first = unit.strip("*_ ")[:1]
    return len(unit) < _LONGEST_TITLE and not _ENDS_SENTENCE.search(unit) and first.isalnum() and not first.islower()


def _last_sentence(unit: str) -> str:
    start, end = sentences.split(ending := unit[-2 * _LONGEST_CONTEXT :])[-1]
    return ending[start:end]


def _repeatable(text: str) -> str:
    return text.strip() if len(text) <= _LONGEST_CONTEXT else ""


def _cut(parts: list[_Part]) -> Iterator[str]:
    """Cut at the best boundary until each chunk is small enough.

    A hash of the text chooses among equal boundaries. So an edit changes the chunks near it, whereas filling each chunk
    in turn would move every later cut.
    """
    encoded = [part.text.encode() for part in parts]
    offsets = np.cumsum([0, *map(len, encoded)])
    ranks = np.array([part.boundary << 33 | zlib.crc32(text) for part, text in zip(parts, encoded, strict=True)])
    starts = [at for at, part in enumerate(parts) if not at or part.boundary == _Boundary.NEW_SUBJECT]
    pending = list(pairwise([*starts, len(parts)]))[::-1]
    while pending:
        start, end = pending.pop()
        if end - start == 1 or offsets[end] - offsets[start] <= _LARGEST:
            keeps_indent = start == 0 or _SUB_ITEM.match(parts[start].text)
            text = "".join(part.text for part in parts[start:end]).lstrip("\n" if keeps_indent else None).rstrip()
            yield f"{parts[start].context}\n{text}".strip("\n")
            continue
        inside = offsets[start + 1 : end]
        is_near_an_end = np.minimum(inside - offsets[start], offsets[end] - inside) < _SMALLEST
        costs = ranks[start + 1 : end] | is_near_an_end.astype(np.int64) << 32
        # Among repeated lines, always taking the first would take quadratic time.
        best = np.flatnonzero(costs == costs.min())
        cut = start + 1 + int(best[len(best) // 2])
        pending += [(cut, end), (start, cut)]
