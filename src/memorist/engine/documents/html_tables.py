"""Lays out the cells of an HTML table, so that a merged cell does not move the others into wrong columns."""

import re

from memorist.engine.documents.tables import shortened

ROW_START = "\x1e"
"""Stands for `<tr>`, since a cell may have line breaks."""

_CELL_START = re.compile(r"\x1f(t[dh]) ([0-9]{1,3}) ([0-9]{1,3})\x1f")
_SPAN = re.compile(r"""\s(colspan|rowspan)\s*=\s*["'{]?([1-9][0-9]{0,2})""", re.IGNORECASE)
_MOST_COPIES = 20_000
"""Bounds what merged cells can add to a document."""


def cell_start(tag: str, attributes: str) -> str:
    """Return what stands for `<td>` or `<th>`, with the columns and rows that it spans."""
    spans = {name.lower(): size for name, size in _SPAN.findall(attributes)}
    return f"\x1f{tag} {spans.get('colspan', 1)} {spans.get('rowspan', 1)}\x1f"


def flattened(text: str) -> str:
    """Write rows and cells as lines and bars, where no table can be made of them."""
    return _CELL_START.sub(" | ", text).replace(ROW_START, "\n")


class HtmlTableReader:
    """Reads a document's tables in turn. Empty lines may cut a table into several pieces."""

    def __init__(self) -> None:
        self._copies = 0
        self._names: list[str] = []
        self._from_above: dict[int, tuple[str, int]] = {}
        """By column, a merged cell's text and the number of rows that it has yet to fill."""

    def start_table(self) -> None:
        self._names, self._from_above = [], {}

    @property
    def header(self) -> str:
        return _line(self._names) if any(self._names) else ""

    def read(self, rows: list[str], *, may_extend_header: bool) -> list[str]:
        """Return the rows of data. The first row, and rows of `<th>` directly below it, become the header."""
        lines: list[str] = []
        for row in rows:
            cells = self._cells(row)
            is_subheader = may_extend_header and not lines and "\x1ftd " not in row and len(cells) == len(self._names)
            if not any(self._names):
                self._names = cells
            elif is_subheader:
                pairs = zip(self._names, cells, strict=True)
                self._names = [" / ".join(filter(None, dict.fromkeys(pair))) for pair in pairs]
            elif any(cells):
                lines.append(_line(cells))
        return lines

    def _cells(self, row: str) -> list[str]:
        """Return a row's cells, with a copy of a merged cell in each place that it covers."""
        before, *fields = _CELL_START.split(row)
        above, self._from_above = self._from_above, {}
        cells: list[str] = []

        def add(text: str, rows: int) -> None:
            if rows > 1:
                self._from_above[len(cells)] = shortened(text), rows - 1
            cells.append(text)

        def add_from_above() -> None:
            while len(cells) in above:
                add(*above[len(cells)])

        for at in range(0, len(fields), 4):
            columns, rows, text = int(fields[at + 1]), int(fields[at + 2]), _cell(fields[at + 3])
            self._copies += columns * rows - 1
            if self._copies > _MOST_COPIES:
                columns = rows = 1
            add_from_above()
            for column in range(columns):
                add(shortened(text) if column else text, rows)
        add_from_above()
        return [*cells, _cell(before)] if before.strip() else cells


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _line(cells: list[str]) -> str:
    return " | ".join(["", *cells]).strip()
