"""Groups a document's blocks under their headings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memorist.engine.documents.blocks import Block, Element, Heading, elements_of
from memorist.engine.documents.front_matter import front_matter_of
from memorist.engine.documents.markup import Tag, without_data
from memorist.engine.documents.tables import Table, shortened
from memorist.models.documents import DocumentFormat

_LONGEST_HEADING = 150
_DEEPEST_PATH = 10
_TITLE, _SUMMARY = 0, 7
"""The levels of the front matter's title, and of a `<summary>`."""


class Section(NamedTuple):
    path: tuple[str, ...]
    """Its heading, after those above it. Empty for what comes before the first heading."""
    blocks: list[Block | Table]


def sections_of(text: str, format: DocumentFormat) -> Iterator[Section]:
    """Yield the sections in order. A heading with no text is yielded only if no subsection names it."""
    # A no-break space after `#` is a common slip, which would turn a heading into text.
    text = without_data(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).replace("\xa0", " "))
    outline, blocks = _Outline(), list[Block | Table]()
    last: Heading | Tag | None = None
    for element in _with_html_headings(_elements(text, format)):
        if isinstance(element, Block | Table):
            blocks.append(element)
            continue
        before = outline.path
        outline.follow(element)
        if isinstance(element, Tag) and outline.path == before:
            continue
        is_named = outline.path[: len(before)] == before != outline.path
        if blocks or (isinstance(last, Heading) and last.level != _TITLE and not is_named):
            yield Section(before, blocks)
        blocks, last = [], element
        if isinstance(element, Heading) and len(element.text) > _LONGEST_HEADING:
            blocks.append(Block("prose", [element.text]))
    if blocks or isinstance(last, Heading):
        yield Section(outline.path, blocks)


class _Outline:
    """The headings in force. Those inside a `<details>` come under its summary, and end with it."""

    def __init__(self) -> None:
        self._headings: list[Heading] = []
        self._folds: list[int] = []
        """How many headings were in force at each open `<details>`."""

    @property
    def path(self) -> tuple[str, ...]:
        # A first heading often repeats the front matter's title.
        titles = [heading.text for heading in self._headings]
        is_repeated = len(titles) > 1 and self._headings[0].level == _TITLE and titles[0].lower() == titles[1].lower()
        return tuple(titles[is_repeated:])

    def follow(self, element: Heading | Tag) -> None:
        headings, start = self._headings, self._folds[-1] if self._folds else 0
        if isinstance(element, Heading):
            is_summary = element.level == _SUMMARY
            while len(headings) > start and (is_summary or _SUMMARY > headings[-1].level >= element.level):
                headings.pop()
            headings[_DEEPEST_PATH:] = []
            headings.append(element._replace(text=shortened(element.text, _LONGEST_HEADING)))
        elif not element.is_end:
            self._folds.append(len(headings))
        elif self._folds:
            headings[self._folds.pop() :] = []


def _elements(text: str, format: DocumentFormat) -> Iterator[Element]:
    if format == "markdown":
        title, fields, end = front_matter_of(text)
        yield Heading(_TITLE, title)
        if fields:
            yield Block("lines", fields)
        text = text[end:]
    yield from elements_of(text, format)


def _with_html_headings(elements: Iterator[Element]) -> Iterator[Element]:
    """Make a heading of the text after `<h2>` or `<summary>`. The only tags that remain are those of `<details>`."""
    level, open_folds = None, 0
    for element in elements:
        if isinstance(element, Tag):
            if element.name == "details":
                level, open_folds = None, max(open_folds + (-1 if element.is_end else 1), 0)
                yield element
            elif element.is_end or (element.name == "summary" and not open_folds):
                level = None
            else:
                level = level or (_SUMMARY if element.name == "summary" else int(element.name[1]))
        elif level and isinstance(element, Block | Heading):
            words = element.text if isinstance(element, Heading) else " ".join(element.pieces)
            yield Heading(level, " ".join(words.split()))
            level = None
        elif not isinstance(element, Heading) or element.text:
            yield element
