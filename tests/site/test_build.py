import json
import logging
from functools import cache
from urllib.parse import unquote, urljoin, urlsplit

import httpx
import pytest
from bs4 import BeautifulSoup
from mkdocs.config import load_config
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files

import memorist
import memorist.testing
from docs.hooks import vendor
from memorist.models.problems import Cause
from memorist.server.settings import Settings
from tests.support.processes import ROOT


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(), "html.parser")


def ids(path):
    return {element["id"] for element in parsed(path).select("[id]")}


def test_no_link_is_broken(site):
    """MkDocs checks neither a notebook's links nor raw HTML."""
    links = {
        (page.relative_to(site), element.get("href") or element.get("src"))
        for page in site.rglob("*.html")
        for element in parsed(page).select("[href], [src]")
    }
    assert len(links) > 1000
    for page, link in links:
        address = urlsplit(urljoin(f"/{page}", link))
        if not address.scheme:
            target = site / unquote(address.path).lstrip("/")
            target = target / "index.html" if target.is_dir() else target
            assert target.is_file(), f"{page} links to {link}"
            assert not address.fragment or unquote(address.fragment) in ids(target), f"{page} links to {link}"


def test_no_directive_is_left_unexpanded(site):
    for page in site.rglob("index.html"):
        assert not [text for text in parsed(page).select("article p") if text.get_text().startswith("::")], page


def test_every_public_name_is_in_the_reference(site):
    documented = {name for page in site.glob("reference/python/*/index.html") for name in ids(page)}
    public = [f"{module.__name__}.{name}" for module in (memorist, memorist.testing) for name in module.__all__]
    client = memorist.Memorist()
    for part in (client.memories, client.conversations, client.runs, client.groups):
        public += [f"{type(part).__module__}.{type(part).__name__}.{name}" for name in dir(part) if name[0] != "_"]
    assert set(public) - documented == {"memorist.__version__"}


def test_every_error_and_setting_is_in_the_reference(site):
    assert ids(site / "reference/errors/index.html") >= {cause.code for cause in Cause}
    assert ids(site / "reference/settings/index.html") >= {f"memorist_{name}" for name in Settings.model_fields}


CLAIMS = {
    "chat-app": [
        "Turns not yet saved: 3",
        "To Imani: You told me: I am allergic to shellfish.",
        "To Imani: You told me: My sister lives in Accra.",
        "To Jonas: I know nothing about you yet.",
    ],
    "context-window": ["Budget in the summary: False", "Budget in the prompt: True", "one levels off"],
    "personal-retrieval": [
        "demo-alba: backup-iphone",
        "demo-boris: backup-android",
        "demo-chiyo: backup-linux",
        "['None', 'demo-alba']",
        "Articles left: 4",
    ],
}


@pytest.mark.parametrize("notebook", sorted((ROOT / "docs").rglob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_ran_and_shows_what_its_text_claims(site, notebook):
    outputs = str(parsed(site / "tutorials" / notebook.stem / "index.html").select(".jp-OutputArea"))
    assert [claim for claim in CLAIMS[notebook.stem] if claim not in outputs] == []
    cells = json.loads(notebook.read_text())["cells"]
    assert not any(cell.get("outputs") for cell in cells), "Commit notebooks without outputs"


def test_memorist_docs_says_what_it_is_and_errors_lead_to_the_handbook(handbook):
    with httpx.Client(base_url=handbook.url) as http:
        assert http.get("/v1/auth/verify").status_code == 204
        assert "Material for MkDocs" in http.get(http.get("/v1/nowhere").json()["type"]).text
        assert http.get("/nowhere/").status_code == 404
    assert "temporary" in handbook.output
    assert f"export MEMORIST_URL={handbook.url}" in handbook.output


def test_without_npm_the_build_links_a_cdn_and_says_so(tmp_path, monkeypatch, caplog):
    config = load_config(str(ROOT / "mkdocs.yml"))
    monkeypatch.setattr(vendor, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setenv("PATH", "")
    with caplog.at_level(logging.INFO, "mkdocs"):
        assert not list(vendor.on_files(Files([]), config))
    assert config.extra["vendor"]["scalar"]["src"].startswith("https://")
    assert "CDN" in caplog.text


def test_a_script_with_another_hash_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.setattr(vendor, "user_cache_path", lambda name: tmp_path)
    monkeypatch.setattr(vendor, "_from_npm", lambda script: b"tampered")
    with pytest.raises(PluginError, match="hash"):
        vendor.fetch(vendor.SCRIPTS["mermaid"])


def test_each_pattern_has_the_form_and_is_in_the_catalogue(site):
    pages = sorted(site.glob("patterns/*/index.html"))
    catalogue = parsed(site / "patterns/index.html")
    form = ["problem", "architecture", "flow", "implementation", "when-to-use-it", "key-considerations"]
    for page in pages:
        assert [heading["id"] for heading in parsed(page).select("article h2")] == form, page
        assert parsed(page).select(".mermaid") and parsed(page).select(".output"), page
    for listing in (".cards", "table"):
        assert sorted(link["href"] for link in catalogue.select(f"article {listing} a")) == sorted(
            f"{page.parent.name}/" for page in pages
        )
