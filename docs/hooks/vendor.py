"""Serves pinned third-party scripts with the site, so that it calls no other host, and lists them for its scripts."""

import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from downloads import NpmFile, Unavailable, npm_files
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import File, Files

log = get_plugin_logger("vendor")


def on_files(files: Files, config: MkDocsConfig, **_: Any) -> Files:
    """Templates find each script under config.extra.vendor. The editor's modules are listed in editor.json."""
    unavailable: list[NpmFile] = []

    def publish(script: NpmFile) -> dict[str, str]:
        address = f"assets/vendor/{script.package.lstrip('@').replace('/', '-').replace('@', '-')}.js"
        try:
            files.append(File.generated(config, address, abs_src_path=str(script.fetch())))
        except Unavailable:
            unavailable.append(script)
            return script.on_cdn()
        return script.on_cdn() | {"src": address}

    def publish_all(purpose: str) -> dict[str, dict[str, str]]:
        scripts = npm_files(purpose)
        with ThreadPoolExecutor(4) as pool:
            return dict(zip(scripts, pool.map(publish, scripts.values()), strict=True))

    config.extra["vendor"] = publish_all("pages")
    files.append(File.generated(config, "assets/vendor/editor.json", content=json.dumps(publish_all("editor"))))
    if unavailable:
        log.info(f"npm is missing or failed, so pages will load {len(unavailable)} scripts from a public CDN.")
    return files
