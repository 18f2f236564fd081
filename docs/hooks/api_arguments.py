"""A griffe extension that completes each docstring's arguments from api_arguments.toml, in the signature's order."""

import tomllib
from pathlib import Path
from typing import Any

import griffe

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_PUBLIC_PACKAGES = ("memorist.client.", "memorist.testing.", "memorist.integrations.")


class SharedArguments(griffe.Extension):
    def on_function(self, *, func: griffe.Function, **_: Any) -> None:
        _complete(func)

    def on_class(self, *, cls: griffe.Class, **_: Any) -> None:
        _complete(cls)


def _complete(entry: griffe.Function | griffe.Class) -> None:
    if not (entry.docstring and entry.parent and entry.path.startswith(_PUBLIC_PACKAGES)):
        return
    own, borrowed = _sections(entry), []
    described = _TABLE["shared"] | (_TABLE["adapters"] if ".integrations." in entry.path else {})
    described |= _TABLE["by_class"].get(entry.parent.name, {})
    if twin_path := _TABLE["same_as"].get(entry.path.removeprefix(f"{entry.module.path}.")):
        twin = entry.modules_collection[twin_path]
        borrowed = _sections(twin)
        described |= {name: field.docstring.value for name, field in twin.attributes.items() if field.docstring}
    listed = {each.name.lstrip("*"): each.description for each in _items([*borrowed, *own], "parameters")}
    described |= listed
    arguments = [
        griffe.DocstringParameter(shown, description=described.get(name, ""), annotation=annotation, value=default)
        for name, shown, annotation, default in _arguments(entry, list(listed))
    ]
    raised = _items(own, "raises") or _items(borrowed, "raises")
    entry.docstring.parsed = [
        *(section for section in own if section.kind.value in ("text", "admonition")),
        *([griffe.DocstringSectionParameters(arguments)] if arguments else []),
        *(section for section in own if section.kind.value == "returns"),
        *([griffe.DocstringSectionRaises(raised)] if raised else []),
    ]


def _arguments(entry: griffe.Function | griffe.Class, listed: list[str]) -> list[tuple[str, str, Any, Any]]:
    """Return each argument's name, its name as shown, its type and its default."""
    function = entry if isinstance(entry, griffe.Function) else entry.members.get("__init__")
    if not isinstance(function, griffe.Function):
        # An attrs class has no `__init__` in its source. Its fields are its arguments.
        return [(name, name, entry.attributes[name].annotation, entry.attributes[name].value) for name in listed]
    if isinstance(entry, griffe.Class) and not listed:
        return []
    stars = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**", None: ""}
    return [
        (each.name, stars.get(each.kind, "") + each.name, each.annotation, None if each.kind in stars else each.default)
        for each in function.parameters
        if each.name not in ("self", "cls")
    ]


def _sections(entry: Any) -> list[griffe.DocstringSection]:
    # An attrs class has no signature for the parser to check its arguments against.
    sections: list[griffe.DocstringSection] = entry.docstring.parse("google", warnings=entry.is_function)
    return sections


def _items(sections: list[griffe.DocstringSection], kind: str) -> list[Any]:
    return [item for section in sections if section.kind.value == kind for item in section.value]
