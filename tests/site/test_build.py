import filecmp
import json
import logging
import re
import subprocess
import sys
from urllib.parse import unquote, urljoin, urlsplit

import downloads
import httpx
import pytest
from mkdocs.config import load_config
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files

from docs.hooks import browser_engine, vendor
from tests.support.pages import ids, parsed
from tests.support.processes import ROOT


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
            # Scalar makes its anchors as it loads.
            if address.fragment and not address.fragment.startswith("tag/"):
                assert unquote(address.fragment) in ids(target), f"{page} links to {link}"


def test_pages_from_the_cache_are_those_of_a_fresh_build(site, tmp_path):
    (tmp_path / "mkdocs.yml").write_text((ROOT / "mkdocs.yml").read_text().replace("  - docs/hooks/api_pages.py\n", ""))
    for name in ("CHANGELOG.md", "docs", "snippets", "specs"):
        (tmp_path / name).symlink_to(ROOT / name)
    build = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir"]
    subprocess.run([*build, tmp_path / "fresh", "-f", tmp_path / "mkdocs.yml"], cwd=ROOT, check=True)
    subprocess.run([*build, tmp_path / "reused"], cwd=ROOT, check=True)
    for name in (
        "reference/python/client/index.html",
        "guides/store/index.html",
        "objects.inv",
        "assets/_mkdocstrings.css",
    ):
        assert filecmp.cmp(tmp_path / "reused" / name, tmp_path / "fresh" / name, shallow=False), name


def test_no_directive_is_left_unexpanded(site):
    for page in site.rglob("index.html"):
        assert not [text for text in parsed(page).select("article p") if text.get_text().startswith("::")], page


def test_memorist_docs_says_what_it_is_and_errors_lead_to_the_handbook(handbook):
    with httpx.Client(base_url=handbook.url) as http:
        assert http.get("/v1/auth/verify").status_code == 204
        assert "Material for MkDocs" in http.get(http.get("/v1/nowhere").json()["type"]).text
        assert http.get("/nowhere/").status_code == 404
    assert "temporary" in handbook.output
    assert f"export MEMORIST_URL={handbook.url}" in handbook.output


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("cache.user_cache_path", lambda name: tmp_path)
    downloads._tarball.cache_clear()
    yield
    downloads._tarball.cache_clear()


def test_without_npm_the_build_links_a_cdn_and_says_so(empty_cache, monkeypatch, caplog):
    config = load_config(str(ROOT / "mkdocs.yml"))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(config.plugins, "_current_plugin", "hooks", raising=False)
    with caplog.at_level(logging.INFO, "mkdocs"):
        files = browser_engine.on_files(vendor.on_files(Files([]), config), config)
    assert config.extra["vendor"]["scalar"]["src"].startswith("https://")
    engine = json.loads(files.get_file_from_path("assets/engine/manifest.json").content_string)["files"]
    assert engine["pyodide.mjs"]["src"].startswith("https://") and engine["pyodide.mjs"]["integrity"]
    assert engine["memorist.zip"]["src"].startswith("assets/") and engine["libraries.zip"]["src"].startswith("assets/")
    assert "CDN" in caplog.text


def test_a_download_with_another_hash_stops_the_build(empty_cache, monkeypatch, tmp_path):
    monkeypatch.setattr(downloads, "_from_npm", lambda file: b"tampered")
    with pytest.raises(PluginError, match="hash"):
        downloads.npm_files("pages")["mermaid"].fetch()
    (tmp_path / "wheels.txt").write_text(f"idna==3.10 --hash=sha256:{'0' * 64}")
    with pytest.raises(PluginError, match="HASHES"):
        downloads.wheels(tmp_path / "wheels.txt")


def test_the_browser_has_the_versions_that_the_tests_have():
    def pinned(path):
        return set(re.findall(r"(?m)^[\w-]+==[\w.]+", path.read_text()))

    differing = pinned(downloads.WHEEL_PINS) - pinned(ROOT / "constraints.txt")
    assert {pin.split("==")[0] for pin in differing} <= {"numpy"}


def test_the_files_that_the_contributors_page_names_exist():
    named = set(
        re.findall(
            r"`((?:engine|pipeline|search|server|storage)/[\w/]+\.py)`", (ROOT / "docs/contributing.md").read_text()
        )
    )
    assert named and {name for name in named if not (ROOT / "src/memorist" / name).exists()} == set()
