"""Gets pinned third-party scripts with npm and serves them with the site, so that it calls no other host."""

import base64
import hashlib
import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import File, Files
from platformdirs import user_cache_path

log = get_plugin_logger("vendor")


class Script(NamedTuple):
    package: str
    path: str
    sha384: str


SCRIPTS = {
    "mermaid": Script(
        "@mermaid-js/tiny@11.17.2",
        "dist/mermaid.tiny.js",
        "10s6o+N3M2s7dB3bn+t7QT0KKY4aJUPH3JgMK/M0DCc/C23fI5mm0h2dPQcRtVdd",
    ),
    "scalar": Script(
        "@scalar/api-reference@1.82.1",
        "dist/browser/standalone.js",
        "3llXraiLKrfG/eL4517CCzYH4wdaQ+bXhZeTcZKnEyJUu2vwIdsFBOVMa3m5lD4h",
    ),
}


def on_files(files: Files, config: MkDocsConfig, **_: Any) -> Files:
    """Templates find each script under config.extra.vendor."""
    config.extra["vendor"] = {}
    for name, script in SCRIPTS.items():
        if cached := fetch(script):
            address = f"assets/vendor/{name}.js"
            files.append(File.generated(config, address, abs_src_path=str(cached)))
        else:
            address = f"https://cdn.jsdelivr.net/npm/{script.package}/{script.path}"
            log.info(f"npm is missing or failed, so pages will load {script.package} from a public CDN.")
        config.extra["vendor"][name] = {"src": address, "integrity": f"sha384-{script.sha384}"}
    return files


def fetch(script: Script) -> Path | None:
    """The script's file in the user's cache, or None if npm cannot get it."""
    cached = user_cache_path("memorist") / "vendor" / f"{script.package.replace('/', '-')}.js"
    if cached.is_file() and _digest(cached.read_bytes()) == script.sha384:
        return cached
    if (content := _from_npm(script)) is None:
        return None
    if _digest(content) != script.sha384:
        raise PluginError(f"{script.path} of {script.package} does not have the hash that is pinned for it")
    cached.parent.mkdir(parents=True, exist_ok=True)
    # Another build may be reading the cache.
    unfinished = cached.with_suffix(f".{os.getpid()}")
    unfinished.write_bytes(content)
    return unfinished.replace(cached)


def _from_npm(script: Script) -> bytes | None:
    if (npm := shutil.which("npm")) is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        command = [npm, "pack", script.package, "--ignore-scripts", "--fetch-retries=1"]
        if subprocess.run(command, cwd=folder, capture_output=True).returncode:
            return None
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            member = archive.extractfile(f"package/{script.path}")
            return member.read() if member else None


def _digest(content: bytes) -> str:
    return base64.b64encode(hashlib.sha384(content).digest()).decode()
