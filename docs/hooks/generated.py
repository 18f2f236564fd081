"""Expands a line such as `::generated errors 404` into reference text made from the code."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from textwrap import fill
from typing import Any

import griffe
from cache import cached_text, code_version

from memorist.client.errors import for_status
from memorist.models import limits
from memorist.models.problems import Cause

_DIRECTIVE = re.compile(r"(?m)^::generated (.+)$")
_UNITS = {"MB": 1024 * 1024, "KB": 1024, "bytes": 1}
_BOUNDS = {"gt": "above", "ge": "at least", "le": "at most"}
_USAGE_COLUMNS = 80


def on_page_markdown(markdown: str, **_: Any) -> str:
    if not _DIRECTIVE.search(markdown):
        return markdown
    inputs: list[bytes | str] = [code_version(), Path(__file__).read_bytes()]

    def text(match: re.Match[str]) -> str:
        """From the cache, since importing the server would slow every build."""
        kind, *names = match[1].split()
        return cached_text(f"{kind}.md", [*inputs, *names], lambda: "\n\n".join(_WRITERS[kind](*names)))

    return _DIRECTIVE.sub(text, markdown)


def _errors(*statuses: str) -> Iterator[str]:
    for cause in Cause:
        if str(cause.status) in statuses:
            exception = for_status(cause.status).__name__
            yield f"### `{cause.code}`"
            yield f"**{cause.title}.** {cause.reason}"
            yield f"**What to do:** {cause.action}"
            yield f'<span class="badge">HTTP {cause.status}</span> Python raises [`{exception}`][memorist.{exception}].'


def _limits() -> Iterator[str]:
    path = Path(limits.__file__)
    module = griffe.visit("limits", path, path.read_text(encoding="utf-8"))
    described = {name: member.docstring.value for name, member in module.members.items() if member.docstring}
    rows = ([f"{text} {{ #{name.lower()} }}", _amount(name)] for name, text in described.items())
    yield _table(["Limit", "Maximum"], rows)


def _amount(limit: str) -> str:
    value = getattr(limits, limit)
    if not limit.endswith("_BYTES"):
        return f"{value:,}"
    return next(f"{value // size:,} {unit}" for unit, size in _UNITS.items() if value % size == 0)


def _ranking() -> Iterator[str]:
    from memorist.search.ranking.weights import SIGNALS

    rows = (
        [f"`{name}`", description, *("" if each is None else f"{each:g}" for each in weights)]
        for name, (*weights, description) in SIGNALS.items()
    )
    yield _table(["Part", "Signal", "Log search", "Memory search", "Recall"], rows)


def _settings(*names: str) -> Iterator[str]:
    from memorist.server.settings import Settings

    for name in names:
        field = Settings.model_fields[name]
        bounds = [
            f"{words} {getattr(bound, key):,}"
            for bound in field.metadata
            for key, words in _BOUNDS.items()
            if hasattr(bound, key)
        ]
        allowed = f" The value must be {' and '.join(bounds)}." if bounds else ""
        default = "" if field.default is None else f" Default: `{str(field.default).lower()}`."
        yield f"### `MEMORIST_{name.upper()}`"
        yield f"{field.description}{allowed}{default}"


def _commands(*names: str) -> Iterator[str]:
    """Each name is a command, or a group of commands such as `keys`."""
    import typer.main

    from memorist import cli

    root: Any = typer.main.get_command(cli.app)
    for name in names:
        command = root.commands[name]
        for subcommand, each in getattr(command, "commands", {"": command}).items():
            yield from _command(f"{name} {subcommand}".strip(), each)


def _command(name: str, command: Any) -> Iterator[str]:
    from memorist.cli.examples import as_script

    # Arguments come first, and a placeholder stays on the same line as its option.
    parameters = sorted(command.params, key=_is_option)
    pieces = [_spelling(each) if each.required else f"[{_spelling(each)}]" for each in parameters]
    usage = " ".join([f"memorist {name}", *(piece.replace(" ", "\0") for piece in pieces)])
    usage = fill(usage, _USAGE_COLUMNS, subsequent_indent="    ", break_on_hyphens=False).replace("\0", " ")
    yield f"### `memorist {name}`"
    yield _with_settings_as_code(command.help)
    yield f"Usage\n{{ .doc-section-title }}\n\n``` {{ .text .no-copy }}\n{usage}\n```"
    if parameters:
        yield '<div class="doc-arguments" markdown>'
        yield from (_parameter(f"memorist-{name.replace(' ', '-')}", each) for each in parameters)
        yield "</div>"
    yield f"Example\n{{ .doc-section-title }}\n\n```bash\n{as_script(name)}\n```"


def _parameter(command_id: str, parameter: Any) -> str:
    default = f" Default: `{parameter.default}`." if parameter.default else ""
    meaning = _with_settings_as_code(parameter.help) + (" Required." if parameter.required else default)
    return f"`{_spelling(parameter)}` {{ #{command_id}--{parameter.opts[0].lstrip('-')} }}\n: {meaning}"


def _is_option(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "option")


def _spelling(parameter: Any) -> str:
    """Return a parameter as a usage line shows it: `QUERY`, `--json` or `--user ID`."""
    if not _is_option(parameter):
        return str(parameter.metavar or parameter.name.upper())
    if parameter.is_flag:
        return str(parameter.opts[0])
    return f"{parameter.opts[0]} {parameter.metavar or parameter.name.upper()}"


def _with_settings_as_code(text: str) -> str:
    return re.sub(r"MEMORIST_\w+", r"`\g<0>`", text)


def _table(heads: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows])


_WRITERS: dict[str, Callable[..., Iterator[str]]] = {
    "errors": _errors,
    "limits": _limits,
    "settings": _settings,
    "commands": _commands,
    "ranking": _ranking,
}
