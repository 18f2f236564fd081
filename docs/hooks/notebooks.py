"""Gives each notebook a temporary server while it executes, so that it needs no hidden set-up, and the site's look."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from inspect import unwrap
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bs4 import BeautifulSoup
from cache import EMBEDDER, cached_text, code_version, place_for
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page
from mkdocs_jupyter import convert


def on_config(config: MkDocsConfig) -> None:
    """The plugin's cache knows a notebook's text, but not the code that it imports, so each version gets its own."""
    config.plugins["mkdocs-jupyter"].config["cache_dir"] = str(place_for("notebooks", [code_version(), EMBEDDER]))
    # The plugin calls this only for a notebook that is not in its cache.
    convert.nb2html = _temporary_server()(unwrap(convert.nb2html))


@contextmanager
def _temporary_server() -> Iterator[None]:
    import uvicorn

    from memorist.server import listening
    from memorist.server.app import admit_by, create_app
    from memorist.server.background import WorkerThreads
    from memorist.server.settings import Settings

    with ExitStack() as running:
        listener = running.enter_context(listening.listen("127.0.0.1", 0, has_key=False))
        engine = Settings.read(db=":memory:").without_model_servers().open_engine()
        running.callback(WorkerThreads(engine).stop)
        app = create_app(engine, admit_by(None))
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        running.callback(thread.join)
        running.callback(setattr, server, "should_exit", True)
        running.enter_context(patch.dict(os.environ, MEMORIST_URL=listening.url_of(listener)))
        yield


def on_page_content(html: str, page: Page, **_: Any) -> str:
    if not page.file.src_uri.endswith(".ipynb"):
        return html
    return cached_text("notebook.html", [html, Path(__file__).read_bytes()], lambda: _restyled(html))


def _restyled(html: str) -> str:
    """Jupyter's own styles and scripts weigh 600 KB, can call a CDN, and do not follow the site's colours."""
    soup = BeautifulSoup(html, "html.parser")
    chrome = ".zeroclipboard-container, .clipboard-copy-txt, .jp-InputPrompt, .jp-OutputPrompt, .jp-Collapser"
    for part in soup.select(f"style, script, .anchor-link, {chrome}"):
        part.extract()
    for part in soup.select("[tabindex]"):
        del part["tabindex"]
    for block in soup.select(".highlight-ipynb"):
        block["class"] = "language-python highlight"
    for listing in soup.select(".highlight > pre"):
        listing.name = "code"
        listing.wrap(soup.new_tag("pre"))
    return str(soup)
