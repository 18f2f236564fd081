"""Keeps listings out of the search index. Every example would match "client", and every page loads the index."""

import re
from typing import Any

from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.pages import Page

_LISTING = re.compile(r'<details class="mkdocstrings-source">.*?</details>|<pre\b.*?</pre>', re.DOTALL)
_whole: list[str] = []


@event_priority(50)
def _before_indexing(context: Any, /, page: Page, **_: Any) -> None:
    _whole.append(page.content or "")
    page.content = _LISTING.sub("", _whole[-1])


@event_priority(-50)
def _after_indexing(context: Any, /, page: Page, **_: Any) -> None:
    page.content = _whole.pop()


on_page_context = CombinedEvent(_before_indexing, _after_indexing)
