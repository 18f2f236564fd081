"""Reads tables, in Markdown or as CSV, and reshapes them so that each chunk can name its columns."""

import csv
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

WIDEST_HEADER = 600
"""In bytes."""
_LONGEST_NAME = 80
_ROWS_SAMPLED, _MOST_TITLE_ROWS = 50, 5
_BORDER = re.compile(r"(?<!\\)\|")
_PADDING = re.compile(r"  +")
_RULE = re.compile(r"-{4,}")
_DIGIT = re.compile(r"\d")
_COLUMN_RULES = re.compile(r" *[-=]{2,}+(?: ++[-=]{2,}+)++")
_QUOTED_CELL = re.compile(r"""(?<=[,;\t])"(?=\S)(?:[^"]++|"")*+"(?=[,;\t\n]|\Z)""")
_EMPTY_LINES = re.compile(r"\n\s*\n")


class Table(NamedTuple):
    header: str
    rows: list[str]
    delimiter: str = "|"

    def cells(self, row: str) -> list[str]:
        if self.delimiter == "|":
            return [cell.strip() for cell in _BORDER.split(row.partition("\n")[0].strip().removeprefix("|"))]
        return [cell for cells, _ in _records(row.split("\n"), self.delimiter) for cell in cells]

    def labelled(self, row: str, names: list[str]) -> list[str]:
        """Write each cell of a row after the name of its column."""
        pairs = zip_longest(names, self.cells(row), fillvalue="")
        return [f"{shortened(name)}: {cell}" if name else cell for name, cell in pairs if cell]


def shortened(text: str, longest: int = _LONGEST_NAME) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def markdown_table(lines: list[str]) -> Table:
    """Read a table without the spaces and dashes that align its columns."""
    names, rule, *rows = (_PADDING.sub(" ", line).strip() for line in lines)
    # Markdown demands a header, so a converter adds an empty one above the real names.
    if rows and not names.strip("| "):
        names = rows.pop(0)
    return Table(f"{names}\n{_RULE.sub('-', rule)}", rows)


def further_rows(table: Table, lines: list[str]) -> list[str]:
    """Return the rows of lines that continue a table after an empty line. Another CSV would start with names."""
    if len(table.header) > 100 * len(lines[0]):
        return []
    is_as_wide = len(table.cells(lines[0])) == len(table.cells(table.header))
    if table.delimiter == "|":
        # A Markdown table of its own would have a rule.
        is_more = is_as_wide and "\n" in table.header and all(line.startswith("|") for line in lines)
        return [_PADDING.sub(" ", line) for line in lines] if is_more else []
    if not _DIGIT.search(lines[0]):
        return []
    return (
        [row for _, row in _records(lines, table.delimiter)] if is_as_wide and not _DIGIT.search(table.header) else []
    )


def with_unbroken_cells(text: str) -> str:
    """Remove the empty lines inside CSV's quoted cells, which would end the table."""
    return _QUOTED_CELL.sub(lambda cell: _EMPTY_LINES.sub("\n", cell[0]), text)


def aligned_table(lines: list[str]) -> tuple[list[str], Table] | None:
    """Return the title lines and the table of lines that are aligned by spaces, with dashes under each name."""
    for at, line in enumerate(lines[1 : _MOST_TITLE_ROWS + 2], 1):
        if _COLUMN_RULES.fullmatch(line):
            return lines[: at - 1], Table(lines[at - 1], lines[at + 1 :])
    return None


def delimited_table(lines: list[str]) -> tuple[list[str], Table] | None:
    """Return the title lines and the table of lines that are CSV."""
    # Two lines are enough if they are names and numbers, since more rows may follow an empty line.
    fewest = 2 if len(lines) == 2 and _DIGIT.search(lines[1]) and ", " not in lines[0] else 3
    for delimiter in "\t;,|" if len(lines) >= fewest else "":
        if not any(delimiter in line for line in lines[: _MOST_TITLE_ROWS + 1]):
            continue
        sample = [cells for cells, _ in _records(lines[:_ROWS_SAMPLED], delimiter)]
        [(width, count)] = Counter(map(len, sample)).most_common(1)
        # A spreadsheet pads a title with empty cells.
        named = (at for at, cells in enumerate(sample) if len(cells) == width and sum(map(bool, cells)) > 1)
        start = next(named, _ROWS_SAMPLED)
        is_regular = start <= _MOST_TITLE_ROWS and count >= max(fewest, 0.8 * (len(sample) - start))
        if is_regular and (delimiter == "\t" or not any(map(_is_clause, sample[start]))):
            start += _names_groups(*sample[start : start + 2])
            rows = lines if delimiter == "|" else [row for _, row in _records(lines, delimiter)]
            return rows[:start], Table(rows[start], rows[start + 1 :], delimiter)
    return None


def _names_groups(cells: list[str], below: list[str] | None = None) -> bool:
    """Tell a row of group names, which has gaps or repeats, from the names of the columns below it."""
    has_gaps = len(set(cells) - {""}) < len(cells)
    return bool(has_gaps and below and all(below) and not _DIGIT.search("".join(below)))


def _is_clause(cell: str) -> bool:
    """A sentence has a space after its commas, and more than a few words between them."""
    return cell.startswith(" ") and cell.count(" ") > 3


def narrowed(table: Table) -> Iterator[Table]:
    """Split a table whose header is too wide to repeat into narrower ones, which each have its first column."""
    if len(table.header.encode()) <= WIDEST_HEADER:
        yield table
        return
    names, starts, size = table.cells(table.header), [0], 0
    for column, name in enumerate(names):
        if (size := size + len(name.encode()) + 3) > WIDEST_HEADER * 0.6 and column > 1 and name:
            starts.append(column)
            size = len(name.encode())
    bands: list[list[str]] = [[] for _ in starts]
    for cells in (names, *map(table.cells, table.rows)):
        reached = starts[: bisect_left(starts, len(cells))]
        for band, (start, end) in zip(bands, pairwise([*reached, len(cells)]), strict=False):
            if any(own := cells[start:end]) or not band:
                shown = [shortened(cells[0]), *own] if start else own
                band.append(" | ".join(["", *(cell.replace("\n", " ") for cell in shown)]).strip())
    yield from (Table(header, rows) for header, *rows in bands)


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[list[str], str]]:
    """Yield each record's cells and its text, which has several lines if a quoted cell does."""
    reader, start = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter), 0
    try:
        for cells in reader:
            yield cells, "\n".join(lines[start : reader.line_num])
            start = reader.line_num
    except csv.Error:  # A cell is longer than the module allows.
        yield from (([line], line) for line in lines[start:])
