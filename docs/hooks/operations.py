"""Ties each HTTP operation to its Python sample and its guide, and publishes the spec with both.

A line such as `::operation put_memories guides/store.md` on the operations page makes the tie. The sample is the
snippet `reference/operations/put_memories`, and the guide gets a link back.
"""

import json
import posixpath
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "snippets" / "reference" / "operations"
PAGE = "reference/operations.md"
DIRECTIVE = re.compile(r"^::operation (\w+) (\S+)$", re.MULTILINE)


class _Operation(NamedTuple):
    route: str
    definition: dict[str, Any]
    guide: str

    @property
    def guide_title(self) -> str:
        return str(re.findall(r"(?m)^# (.+)", (ROOT / "docs" / self.guide).read_text(encoding="utf-8"))[0])

    @property
    def anchor(self) -> str:
        """Its place in Scalar."""
        return f"tag/{self.definition['tags'][0].lower()}/{self.route.replace(' ', '')}"


def on_files(files: Files, config: MkDocsConfig) -> Files:
    _read.cache_clear()
    spec, operations = _read()
    for name, operation in operations.items():
        source = (SAMPLES / f"{name}.py").read_text(encoding="utf-8")
        operation.definition["x-codeSamples"] = [{"lang": "python", "label": "Python client", "source": source}]
        guide = f"../{operation.guide.removesuffix('.md')}/"
        links = f"Guide: [{operation.guide_title}]({guide}) · [Run the Python sample](operations/#{name})"
        operation.definition["description"] += f"\n\n{links}"
    files.append(File.generated(config, "reference/openapi.json", content=json.dumps(spec)))
    files.append(File.generated(config, "reference/dakera.json", abs_src_path=str(ROOT / "specs" / "dakera.json")))
    return files


def on_page_markdown(markdown: str, page: Page, **_: Any) -> str:
    operations = _read()[1]
    here = page.file.src_uri
    if here == PAGE:
        return DIRECTIVE.sub(lambda match: _section(match[1], operations[match[1]]), markdown)
    reference = posixpath.relpath(PAGE, posixpath.dirname(here))
    links = [f"[`{each.route}`]({reference}#{name})" for name, each in operations.items() if each.guide == here]
    return f"{markdown}\n\nIn the API: {', '.join(links)}.\n{{ .operations }}\n" if links else markdown


def _section(name: str, operation: _Operation) -> str:
    heading = f"### {operation.definition['summary']} {{ #{name} }}"
    gist = operation.definition["description"].split("\n\n")[0]
    links = f'<a href="../http/#{operation.anchor}"><code>{operation.route}</code></a>'
    links += f" · Guide: [{operation.guide_title}](../{operation.guide})"
    return f"{heading}\n\n{links}\n\n{gist}\n\n::snippet reference/operations/{name}"


@cache
def _read() -> tuple[dict[str, Any], dict[str, _Operation]]:
    spec = json.loads((ROOT / "specs" / "openapi.json").read_text(encoding="utf-8"))
    guides = dict(DIRECTIVE.findall((ROOT / "docs" / PAGE).read_text(encoding="utf-8")))
    operations = {}
    for path, methods in spec["paths"].items():
        for method, definition in methods.items():
            if (name := definition["operationId"]) not in guides or not (SAMPLES / f"{name}.py").is_file():
                raise PluginError(f"The operation {name} needs a line in {PAGE}, and a sample in {SAMPLES}")
            operations[name] = _Operation(f"{method.upper()} {path}", definition, guides[name])
    return spec, operations
