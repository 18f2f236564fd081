"""Puts the measured figures of docs/figures.toml into pages, so that no page has a copy of its own.

The line `::figures speed` becomes a benchmark's output, and `::figure(search_ms)` becomes one headline number.
"""

import re
import tomllib
from pathlib import Path
from typing import Any

from mkdocs.exceptions import PluginError

SOURCE = Path(__file__).parents[1] / "figures.toml"
_SECTION = re.compile(r"(?m)^::figures (\S+)$")
_HEADLINE = re.compile(r"(?<!`)::figure\((\w+)\)")
_TABLE = re.compile(r"(?m)(?:^\|.*\n)+")

Figures = dict[str, Any]


def on_page_markdown(markdown: str, **_: Any) -> str:
    if "::figure" not in markdown:
        return markdown
    figures = load()
    markdown = _SECTION.sub(lambda found: section(figures, found[1]), markdown)
    return _HEADLINE.sub(lambda found: headline(figures, found[1]), markdown)


def load() -> Figures:
    return tomllib.loads(SOURCE.read_text(encoding="utf-8"))


def section(figures: Figures, name: str) -> str:
    """Return a benchmark's output as Markdown, with the command, date and processor of its run."""
    run = figures[name]
    output = _TABLE.sub(lambda found: f"\n{_without_targets(found[0])}\n\n", run["output"])
    # Lines of text that follow each other are separate results.
    output = re.sub(r"(?m)(?:^[^|\n].*\n){2,}", lambda found: re.sub(r"(?m)^(?=.)", "- ", found[0]), output)
    target = run.get("target", f"bench-{name}")
    return f"{output}\n*`make {target}`, {run['date']:%B %Y}, on two cores of an {run['processor']}.*"


def headline(figures: Figures, name: str) -> str:
    benchmark, start, column = figures["headlines"][name]
    for heads, *rows in map(_rows, _TABLE.findall(figures[benchmark]["output"])):
        for row in rows if column in heads else []:
            if " | ".join(row).startswith(start) and (number := re.search(r"\d[\d,.]*", row[heads.index(column)])):
                return number[0]
    raise PluginError(f"In {SOURCE.name}, [{benchmark}] has no row that starts {start!r} with a number in {column!r}")


def _rows(table: str) -> list[list[str]]:
    return [[cell.strip() for cell in line.strip()[1:-1].split("|")] for line in table.splitlines()]


def _without_targets(table: str) -> str:
    rows = _rows(table)
    kept = ([cell for head, cell in zip(rows[0], row, strict=True) if head != "Target"] for row in rows)
    text = "\n".join(f"| {' | '.join(row)} |" for row in kept)
    return re.sub(r"(?<=\d) (?=(?:m?s|[KM]B)\b)", "&nbsp;", text)
