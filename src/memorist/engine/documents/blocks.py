"""Turns the parser's tokens into a document's headings, paragraphs, lists, tables and code, in order."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, Literal, NamedTuple

from markdown_it.token import Token

from memorist.engine.documents.html_tables import ROW_START, HtmlTableReader, flattened
from memorist.engine.documents.markup import MarkupReader, Tag
from memorist.engine.documents.parsers import block_parser
from memorist.engine.documents.tables import (
    Table,
    aligned_table,
    delimited_table,
    further_rows,
    markdown_table,
    with_unbroken_cells,
)
from memorist.models.documents import DocumentFormat

_MDX_IMPORTS = re.compile(r"""(?:import [\w{}, *]++['"].*['"];?(?:\n|\Z))+""")
_MDX_COMPONENT = re.compile(r"^ *<[A-Z][a-z]", re.MULTILINE)
_LIST_MARKER = re.compile(r"[^>\s]")
# What is indented after MkDocs' notes and tabs, or after the start tag of an MDX component, is not code.
_NOTE_OR_TAB = re.compile(r"""(?:!!!|\?\?\?\+?) ?\w|===\+? ["']""")
_COMPONENT_START = re.compile(r" *<[A-Z][a-z][^<>]*(?<!/)>")
_DEEPEST_INDENT = 4
_OVERLINE = re.compile(r"\A[-=]+ *\n")


class Block(NamedTuple):
    kind: Literal["prose", "list", "code", "lines"]
    pieces: list[str]
    """A list's items, or else lines."""


class Heading(NamedTuple):
    level: int
    text: str


Element = Block | Table | Heading | Tag


def elements_of(text: str, format: DocumentFormat) -> Iterator[Element]:
    return _Reader(text if format == "markdown" else with_unbroken_cells(text), format).elements()


class _Reader:
    def __init__(self, text: str, format: DocumentFormat) -> None:
        self._env: dict[str, Any] = {}
        self._tokens = block_parser(format).parse(text, self._env)
        self._lines = text.split("\n")
        self._markup = MarkupReader(text, self._env) if format == "markdown" else None
        self._is_mdx = bool(self._markup and _MDX_COMPONENT.search(text))
        self._table: Table | None = None
        """The last element if it is a table, which later rows may join."""
        self._html_tables, self._is_in_html_table = HtmlTableReader(), False

    def elements(self) -> Iterator[Element]:
        for element in self._blocks(self._tokens):
            if not isinstance(element, Block) or element.pieces:
                self._table = element if isinstance(element, Table) else None
                yield element

    def _blocks(self, tokens: list[Token], depth: int = 0) -> Iterator[Element]:
        starts = [at for at, token in enumerate(tokens) if token.level == 0 and token.nesting >= 0]
        indents_text = False
        for start, end in pairwise([*starts, len(tokens)]):
            token = tokens[start]
            if token.type == "code_block" and indents_text and depth < _DEEPEST_INDENT:
                outer, self._lines = self._lines, token.content.split("\n")
                yield from self._blocks(block_parser("markdown").parse(token.content, self._env), depth + 1)
                self._lines = outer
                continue
            yield from self._top_level(token, tokens[start + 1 : end])
            lines = self._source(token) if token.type in ("paragraph_open", "html_block") else [""]
            indents_text = bool(_NOTE_OR_TAB.match(lines[0]) or _COMPONENT_START.fullmatch(lines[-1]))

    def _top_level(self, token: Token, inner: list[Token]) -> Iterator[Element]:
        markup = self._markup
        if token.type == "heading_open" and markup:
            yield Heading(int(token.tag[1:]), markup.heading(inner[0].content))
        elif token.type == "heading_open":
            # In plain text, a line of dashes under a whole paragraph only separates it from the next.
            words = _OVERLINE.sub("", inner[0].content)
            yield from self._prose(words) if "\n" in words else [Heading(int(token.tag[1:]), " ".join(words.split()))]
        elif token.info.strip().lower() in ("csv", "tsv"):
            yield from self._prose(token.content)
        elif token.type in ("fence", "code_block"):
            yield Block("code", self._source(token))
        elif token.type == "table":
            yield markdown_table(self._rows(token))
        elif token.type == "lines":
            yield Block("lines", _filled(self._leaf(token) if markup else token.content))
        elif markup is None:
            yield from self._prose("\n".join(self._source(token)))
        elif token.type == "html_block":
            yield from self._outlined(markup.parts(token.content, is_html=True))
        elif token.type == "paragraph_open":
            if not (self._is_mdx and _MDX_IMPORTS.fullmatch(inner[0].content)):
                yield from self._outlined(markup.parts(inner[0].content))
        else:
            yield from self._container(token, inner or [token])

    def _container(self, token: Token, inner: list[Token]) -> Iterator[Element]:
        """Read a list or a quotation. A table inside it is taken out, so that its header can be repeated."""
        is_list, pieces = token.type.endswith("list_open"), [list[str]()]
        for child in (*inner, None):
            if child is None or child.type == "table":
                items = ["\n".join(_filled("\n".join(piece))) for piece in pieces]
                yield Block("list", list(filter(None, items))) if is_list else Block("prose", _filled(items[0]))
                yield from [markdown_table(self._rows(child))] if child else []
                pieces = [[]]
            elif is_list and child.type == "list_item_open" and child.level == 1:
                pieces.append([])
            elif child.map and child.nesting == 0:
                pieces[-1].append(self._leaf(child))

    def _leaf(self, token: Token) -> str:
        """Return a block's visible text, after the markers of the lists and quotations that it is in."""
        assert self._markup and token.map
        if token.type in ("fence", "code_block") or (token.type == "definition" and token.meta["id"][0] == "^"):
            return "\n".join(self._source(token))
        line, first = self._lines[token.map[0]], token.content.partition("\n")[0].strip()
        markers = line[: max(line.rfind(first), 0)]
        visible = self._markup.text(token.content).strip()
        indent = _LIST_MARKER.sub(" ", markers) if len(markers) < 40 else ""
        return visible and markers + visible.replace("\n", f"\n{indent}")

    def _rows(self, token: Token) -> list[str]:
        assert self._markup
        return [self._markup.text(row, is_row=True) for row in token.content.split("\n")]

    def _outlined(self, parts: list[str | Tag]) -> Iterator[Element]:
        for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
            if is_text:
                text = "".join(map(str, run))
                yield from self._html_table(text) if self._is_in_html_table else self._prose(text)
                continue
            for tag in run:
                assert isinstance(tag, Tag)
                if tag.name == "table":
                    self._is_in_html_table, self._table = not tag.is_end, None
                    self._html_tables.start_table()
                else:
                    yield tag

    def _html_table(self, text: str) -> Iterator[Element]:
        """Read the rows of an HTML table, which an empty line may have cut off from its header."""
        before, *others = text.split(ROW_START)
        yield from self._prose(before)
        is_new = not self._html_tables.header
        rows = self._html_tables.read(others, may_extend_header=is_new)
        header = self._html_tables.header
        if self._table and self._table.header == header:
            self._table.rows.extend(rows)
        elif header and (rows or is_new):
            yield Table(header, rows)

    def _prose(self, text: str) -> Iterator[Element]:
        if not (lines := _filled(flattened(text))):
            return
        if self._table and (rows := further_rows(self._table, lines)):
            self._table.rows.extend(rows)
        elif found := aligned_table(lines) or delimited_table(lines):
            yield from (Block("prose", found[0]), found[1])
        else:
            yield Block("prose", [line.rstrip() for line in lines])

    def _source(self, token: Token) -> list[str]:
        assert token.map
        return [line.rstrip(" ") for line in self._lines[slice(*token.map)]]


def _filled(text: str) -> list[str]:
    return [line.rstrip(" ") for line in text.split("\n") if line.strip()]
