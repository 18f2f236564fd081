"""Expands the line `::changelog` into CHANGELOG.md, whose links to `docs/` then lead to the site's pages."""

from pathlib import Path
from typing import Any

_CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"


def on_page_markdown(markdown: str, **_: Any) -> str:
    if markdown.strip() != "::changelog":
        return markdown
    return _CHANGELOG.read_text(encoding="utf-8").replace("](docs/", "](")
