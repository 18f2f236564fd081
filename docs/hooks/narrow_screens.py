"""Marks what a phone must lay out differently: the words of commands, and tables that are too wide for it."""

import re
from html import escape, unescape
from itertools import cycle

# Shell and text listings, any other listing (which is left alone), and code within a sentence.
_CODE = re.compile(r"(?s)(?P<commands>language-(?:bash|text)[^<]*<pre.*?</pre>)|<pre.*?</pre>|(?P<inline><code>[^<]*)")
_TAG_OR_HYPHENATED = re.compile(r"^[^<>]*>|<[^>]*>|(?P<word>(?<![\w-])(?=[\w-]{2,28}(?![\w-]))\w*-[\w-]*)")
_TABLE = re.compile(r"(?s)<table>\s*<thead>.*?</table>")
# How many characters fit across a phone, and how many of those a column's padding and the first column take.
_WIDTH, _PADDING, _FIRST_COLUMN = 38, 2, 11


def adapted(html: str) -> str:
    return _TABLE.sub(lambda table: _stacked_if_wide(table[0]), _CODE.sub(_with_whole_words, html))


def _with_whole_words(code: re.Match[str]) -> str:
    """A browser would break a line at any hyphen, and so inside `--port`. No style alone prevents that."""
    if not (code["commands"] or re.search(r"[> ]-", code["inline"] or "")):
        return code[0]
    return _TAG_OR_HYPHENATED.sub(
        lambda found: f'<span class="whole">{found[0]}</span>' if found["word"] else found[0], code[0]
    )


def _stacked_if_wide(table: str) -> str:
    """If the columns cannot stand side by side, give each cell its column's name, to show above it."""
    rows = [re.findall(r"(?s)<t[hd]\b[^>]*>(.*?)</t[hd]>", row) for row in table.split("</tr>")[:-1]]
    first, *others = (max(map(_least_width, column)) for column in zip(*rows, strict=False))
    if max(first, _FIRST_COLUMN) + sum(others) + _PADDING * len(rows[0]) <= _WIDTH:
        return table
    names = cycle(escape(_text(heading)) for heading in rows[0])
    labelled = re.sub(r"<td\b", lambda _: f'<td data-column="{next(names)}"', table)
    # A path that is wider than the screen should wrap after a slash.
    labelled = re.sub(rf"<code>[^<]{{{_WIDTH},}}", lambda code: code[0].replace("/", "/<wbr>"), labelled)
    return labelled.replace("<table>", "<table data-stacked>", 1)


def _least_width(cell: str) -> int:
    """Return the length of what cannot wrap: a cell that is all code, or else its longest run between spaces."""
    text = _text(cell)
    is_code = cell.startswith("<code>") and cell.endswith("</code>") and cell.count("<code>") == 1
    # Not `text.split()`, which would also part a number from its unit at a no-break space.
    return max(map(len, [text] if is_code else re.split("[ \n]", text))) + 2 * ("<code>" in cell)


def _text(html: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", html))
