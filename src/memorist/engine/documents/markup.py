"""Reduces Markdown and HTML to what a reader sees: no addresses, tags, comments or embedded data."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.common.html_blocks import block_names
from markdown_it.token import Token
from markdown_it.utils import EnvType

from memorist.engine.documents.html_tables import ROW_START, cell_start, flattened
from memorist.engine.documents.parsers import TooIntricateError, inline_parser

_BASE64 = "[A-Za-z0-9+/]"
_WRAPPED = rf"{_BASE64}{{60,}}+(?:\n *+{_BASE64}{{60,}}+)*+(?:\n *+{_BASE64}*+(?==|[)\"]))?=*+"
_ENCODED = re.compile(rf"(?P<declared>;base64,)(?:{_WRAPPED}(?![%_-])|[\w+/%=-]{{60,}}+)|(?<!{_BASE64}){_WRAPPED}")
# A `data:` address need not be base64: a picture in SVG often is not.
_UNENCODED = re.compile(r"""(?<=")(data:\w+/[\w+.;=-]++,)[^"]{60,}+|(data:\w+/[\w+.;=-]++,)[^\s"'<>()]{60,}+""")
_LONGEST_KEY = 1000
_HAS_MARKUP = re.compile(r"[\[<&\\]|\{/\*")
_HAS_CODE = re.compile(r"<(?:pre|code)\b", re.IGNORECASE)
_END_TAG = re.compile(r"</([\w.-]+)\s*>")
_CAPTION = re.compile(r"""\s(alt|title|label|caption|description|text)=\{?(?:"([^"]*)"|'([^']*)'|`([^`]*)`)""")
# An MDX component that is given a list of objects shows them, as a table or as cards.
_RECORDS = re.compile(r"=\{\s*\[\s*\{")
_ANCHOR = re.compile(r"\{:? *#[^{},]*\}$")
_LINKS = ("link", "image", "autolink")

_NEEDS_NO_END = frozenset(("br", "hr", "wbr", "p", "li", "tr", "td", "th", "dt", "dd"))
_UNSEEN = frozenset(("script", "style", "svg"))
_OUTLINE = frozenset(("details", "summary", "table", "h1", "h2", "h3", "h4", "h5", "h6"))
# What stands for a start tag and an end tag. Without these, 10<sup>6</sup> would read as 106.
_SIGNS = {
    **dict.fromkeys((*block_names, "pre"), ("\n", "\n")),
    **dict.fromkeys(("del", "s", "strike"), ("~~", "~~")),
    "tr": (ROW_START, ""),
    "li": ("\n- ", ""),
    "br": ("\n", "\n"),
    "sup": ("^", ""),
}


class Tag(NamedTuple):
    """An HTML tag that shapes the document's outline."""

    name: str
    is_end: bool


def without_data(text: str) -> str:
    """Replace embedded data with an ellipsis. Outside a `data:` address, what is short enough to be a key stays."""

    def replace(found: re.Match[str]) -> str:
        is_data = len(found[0]) > _LONGEST_KEY and all(re.search(kind, found[0]) for kind in ("[a-z]", "[A-Z]", r"\d"))
        return f"{found['declared'] or ''}…" if found["declared"] or is_data else found[0]

    return _UNENCODED.sub(r"\1\2…", _ENCODED.sub(replace, text))


class MarkupReader:
    """Reads the inline markup of one document. Emphasis and code spans stay as they are written."""

    def __init__(self, document: str, env: EnvType) -> None:
        self._env = env
        self._closed = set(_END_TAG.findall(document))
        # The parser takes a short footnote for a link's definition.
        env["references"] = {label: link for label, link in env.get("references", {}).items() if label[0] != "^"}

    def text(self, source: str, *, is_row: bool = False) -> str:
        if not _HAS_MARKUP.search(source):
            return source
        # In a row, an escaped bar must not become the border of a cell.
        parts = self.parts(source.replace("\\|", "\0") if is_row else source)
        text = flattened("".join(part if isinstance(part, str) else "\n" for part in parts))
        return text.replace("\n", " ").replace("\0", "\\|") if is_row else text

    def heading(self, source: str) -> str:
        """Return a heading's words, without its emphasis, backticks and anchor."""
        parts = self._read(_ANCHOR.sub("", source), (*_LINKS, "escape", "emphasis", "backticks"))
        return " ".join("".join(part for part in parts if isinstance(part, str)).split())

    def parts(self, source: str, *, is_html: bool = False) -> list[str | Tag]:
        """Return the visible text, between the tags of the outline. MDX has links inside its blocks of HTML."""
        if not _HAS_MARKUP.search(source):
            return [source]
        return self._read(source, (() if _HAS_CODE.search(source) else _LINKS) if is_html else (*_LINKS, "escape"))

    def _read(self, source: str, rules: tuple[str, ...]) -> list[str | Tag]:
        parser = inline_parser(*rules)
        try:
            tokens = parser.inline.parse(source, parser, self._env, [])
        except TooIntricateError:
            return [source]
        return list(self._visible(tokens, keeps_backticks="backticks" not in rules))

    def _visible(self, tokens: list[Token], *, keeps_backticks: bool) -> Iterator[str | Tag]:
        ends = {token.tag: at for at, token in enumerate(tokens) if token.type == "tag" and token.markup}
        unseen = ""
        for at, token in enumerate(tokens):
            if unseen:
                unseen = "" if token.tag == unseen and token.markup else unseen
            elif token.type == "tag":
                unseen = token.tag if token.tag in _UNSEEN and not token.markup and ends.get(token.tag, 0) > at else ""
                yield from self._for_tag(token)
            elif token.type == "image":
                yield from self._visible(token.children or [], keeps_backticks=keeps_backticks)
            elif token.type == "hardbreak":
                yield "\n"
            else:
                yield token.content.strip("`") if token.type == "code" and not keeps_backticks else token.content

    def _for_tag(self, token: Token) -> Iterator[str | Tag]:
        is_end, is_component = bool(token.markup), not (token.tag.islower() or token.tag.isupper())
        name = token.tag if is_component else token.tag.lower()
        is_markup = is_end or token.tag in self._closed or "=" in token.info or token.info.endswith("/")
        if not (is_markup or token.tag in _NEEDS_NO_END or name == "br"):
            yield token.content  # Such as List<String>, or <your name>.
        elif name in _OUTLINE:
            yield Tag(name, is_end)
        elif name in ("td", "th"):
            yield "" if is_end else cell_start(name, token.info)
        elif is_component and _RECORDS.search(token.info):
            yield " ".join(token.content.split())
        else:
            yield _SIGNS.get(name, ("", ""))[is_end]
            for attribute, *value in _CAPTION.findall(token.info):
                if is_component or attribute == "alt":
                    yield html.unescape("".join(value)) + ("\n" if is_component else " ")
