"""Gives each notebook a temporary server while it executes, so that it needs no hidden set-up, and the site's look."""

import os
import threading
from contextlib import ExitStack
from importlib.metadata import distributions
from typing import Any
from unittest.mock import patch

import uvicorn
from bs4 import BeautifulSoup
from cache import package_sources, place_for
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from memorist.server import listening
from memorist.server.app import admit_by, create_app
from memorist.server.background import WorkerThreads
from memorist.server.settings import Settings

_running = ExitStack()


def on_config(config: MkDocsConfig) -> None:
    """The plugin's cache knows a notebook's text, but not the code that it imports, so each version gets its own."""
    versions = [f"{each.name}=={each.version}" for each in distributions()]
    inputs: list[bytes | str] = [*package_sources().values(), *sorted(versions), Settings.read().embedder]
    config.plugins["mkdocs-jupyter"].config["cache_dir"] = str(place_for("notebooks", inputs))


def on_pre_page(page: Page, **_: Any) -> None:
    if not page.file.src_uri.endswith(".ipynb"):
        return
    listener = _running.enter_context(listening.listen("127.0.0.1", 0, has_key=False))
    engine = Settings.read(db=":memory:").without_model_servers().open_engine()
    _running.callback(WorkerThreads(engine).stop)
    server = uvicorn.Server(uvicorn.Config(create_app(engine, admit_by(None)), log_level="warning", lifespan="off"))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    _running.callback(thread.join)
    _running.callback(setattr, server, "should_exit", True)
    _running.enter_context(patch.dict(os.environ, MEMORIST_URL=listening.url_of(listener)))


def on_page_content(html: str, page: Page, **_: Any) -> str:
    _running.close()
    return _restyled(html) if page.file.src_uri.endswith(".ipynb") else html


def on_build_error(**_: Any) -> None:
    _running.close()


def _restyled(html: str) -> str:
    """Jupyter's own styles and scripts weigh 600 KB, can call a CDN, and do not follow the site's colours."""
    soup = BeautifulSoup(html, "html.parser")
    chrome = ".zeroclipboard-container, .clipboard-copy-txt, .jp-InputPrompt, .jp-OutputPrompt, .jp-Collapser"
    for part in soup.select(f"style, script, .anchor-link, {chrome}"):
        part.extract()
    for part in soup.select("[tabindex]"):
        del part["tabindex"]
    for block in soup.select(".highlight-ipynb"):
        block["class"] = "highlight"
    for listing in soup.select(".highlight > pre"):
        listing.name = "code"
        listing.wrap(soup.new_tag("pre"))
    return str(soup)
