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
    """Templates find each script under config.extra.vendor, and scripts in assets/vendor/index.json."""

    def publish(name: str, script: NpmFile) -> dict[str, str]:
        address = f"assets/vendor/{script.package.lstrip('@').replace('/', '-').replace('@', '-')}.js"
        try:
            files.append(File.generated(config, address, abs_src_path=str(script.fetch())))
        except Unavailable as error:
            log.info(f"{error}, so pages will load {name} from a public CDN.")
            return script.on_cdn()
        return script.on_cdn() | {"src": address}

    def publish_all(purpose: str) -> dict[str, dict[str, str]]:
        scripts = npm_files(purpose)
        with ThreadPoolExecutor(4) as pool:
            return dict(zip(scripts, pool.map(publish, scripts, scripts.values()), strict=True))

    config.extra["vendor"] = publish_all("pages")
    index = {**config.extra["vendor"], "editor": publish_all("editor")}
    files.append(File.generated(config, "assets/vendor/index.json", content=json.dumps(index)))
    return files
