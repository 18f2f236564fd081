"""Reads a document's structure: its sections, and their paragraphs, lists, tables and code."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from memorist.models.documents import DocumentFormat

BlockKind = Literal["prose", "list", "table", "code"]

_LONGEST_HEADING = 150
_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(("bullet_list_open", "ordered_list_open"), "list"),
    **dict.fromkeys(("fence", "code_block"), "code"),
    "table_open": "table",
}
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?P<fields>(?:#.*\n)*+[\w-]+ *[:=].*\n(?:.*\n)*?)\1[ \t]*(?:\n|\Z)")
_TITLE = re.compile(r"""^title *[:=] *["']?(\w.*?)["']?$""", re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:(?P<end>-->)|\Z)", re.DOTALL)
_ANCHOR = re.compile(r"\{:? *#[^{}]*\}$")
_PADDING = re.compile(r"([ -])\1{3,}")


class Block(NamedTuple):
    kind: BlockKind
    pieces: list[str]
    """A list's items, a table's header and then its rows, or else lines."""


class Section(NamedTuple):
    path: tuple[str, ...]
    """Its heading, after those above it. Empty for what comes before the first heading."""
    blocks: list[Block]


def sections_of(text: str, format: DocumentFormat) -> Iterator[Section]:
    """Yield the sections in order. A heading with no text is yielded only if no subsection names it."""
    # A no-break space after `#` is a common slip, which would turn a heading into text.
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).replace("\xa0", " ")
    headings: dict[int, str] = {}
    if format == "markdown" and (front_matter := _FRONT_MATTER.match(text)):
        title = _TITLE.search(front_matter["fields"])
        headings, text = {1: _shortened(title[1].rstrip("\"' \t"))} if title else {}, text[front_matter.end() :]
    blocks, lines, empty_level = list[Block](), [line.rstrip() for line in text.split("\n")], 0
    for token, *inner in _top_level(_parser(format).parse(text)):
        if token.type == "heading_open" and (heading := _plain(inner[0].content, format)):
            level = int(token.tag[1:])
            if blocks or level <= empty_level:
                yield Section(tuple(headings.values()), blocks)
            headings = {above: title for above, title in headings.items() if above < level}
            headings[level], blocks, empty_level = _shortened(heading), [], level
            if len(heading) > _LONGEST_HEADING:
                blocks.append(Block("prose", [heading]))
        elif token.type not in ("hr", "heading_open") and (block := _block(token, inner, lines)).pieces:
            blocks.append(block)
    if blocks or empty_level:
        yield Section(tuple(headings.values()), blocks)


@cache
def _parser(format: DocumentFormat) -> MarkdownIt:
    """Build a parser of blocks alone. Plain text has only paragraphs and underlined headings."""
    if format == "text":
        return MarkdownIt("zero").enable("lheading").disable("inline")
    return MarkdownIt("commonmark", {"inline_definitions": True}).enable("table").disable("inline")


@cache
def _inline_parser() -> MarkdownIt:
    return MarkdownIt("commonmark")


def _top_level(tokens: list[Token]) -> Iterator[list[Token]]:
    starts = [at for at, token in enumerate(tokens) if token.level == 0 and token.nesting >= 0]
    return (tokens[start:end] for start, end in pairwise([*starts, len(tokens)]))


def _block(token: Token, inner: list[Token], lines: list[str]) -> Block:
    assert token.map
    (start, end), kind = token.map, _KINDS.get(token.type, "prose")
    pieces = lines[start:end]
    if kind == "list":
        starts = [child.map[0] for child in inner if child.level == 1 and child.map]
        pieces = ["\n".join(lines[first:last]) for first, last in pairwise([*starts, end])]
    elif kind == "table":
        pieces = [_PADDING.sub(r"\1", piece) for piece in ("\n".join(pieces[:2]), *pieces[2:])]
    elif token.type == "html_block":
        pieces = _COMMENT.sub(lambda found: "" if found["end"] else found[0], "\n".join(pieces)).split("\n")
    return Block(kind, [piece.rstrip() for piece in pieces if kind == "code" or piece.strip()])


def _plain(heading: str, format: DocumentFormat) -> str:
    """Return a heading's words, without its markup and anchor."""
    if format == "markdown" and len(heading) <= 3 * _LONGEST_HEADING:
        [inline] = _inline_parser().parseInline(_ANCHOR.sub("", heading))
        words = (child for child in inline.children or () if child.type not in ("html_inline", "image"))
        heading = "".join(" " if word.type.endswith("break") else word.content for word in words)
    return " ".join(heading.split())


def _shortened(heading: str) -> str:
    return heading if len(heading) <= _LONGEST_HEADING else f"{heading[: _LONGEST_HEADING - 1]}…"
