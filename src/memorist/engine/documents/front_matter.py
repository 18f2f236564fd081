"""Tells YAML or TOML front matter from text between two rules, and reads its fields."""

import re
from typing import NamedTuple

_FENCED = re.compile(r"(---|\+\+\+)[ \t]*\n(?P<fields>(?:.*\n)*?)\1[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"""["']?(?P<key>[\w.:-]+?(?: [\w-]+){0,2})["']? *(?::(?!\S)|=)(?P<value>.*)""")
_CONTINUATION = re.compile(r"\s|- |[\[\]}]")
_QUOTED = re.compile(r"""[>|][+-]? (.*)|"(.*)"|'(.*)'""")
# These tell a site generator how to show the page. The value matters too: "weight: 20 kg" is a fact.
_SETTING = re.compile(
    r"(?:layout|template|slug|permalink|icon|image): \S*|(?:weight|order): -?\d{1,3}|draft: false"
    r"|(?:sidebar|nav|hide|toc|pagination)(?:[_A-Z]\w*)?: .*"
)
_LONGEST_KEY = 60


class FrontMatter(NamedTuple):
    title: str
    fields: list[str]
    """The others, each as "key: value"."""
    end: int
    """Where the document's text starts."""


def front_matter_of(text: str) -> FrontMatter:
    absent, fields, has_comment = FrontMatter("", [], 0), list[list[str]](), False
    if not (fenced := _FENCED.match(text)) or fenced["fields"].startswith("\n"):
        return absent
    for line in filter(str.strip, fenced["fields"].split("\n")):
        if line.startswith("#"):
            has_comment = True
        elif fields and _CONTINUATION.match(line):
            fields[-1].append(line.strip())
        elif field := _FIELD.match(line[:_LONGEST_KEY]):
            fields.append([field["key"], line[field.start("value") :].strip()])
        else:
            return absent
    # "Important: …" and "# Leave" are a sentence and a heading, although they are valid YAML.
    if not fields or (has_comment and not all(key[0].islower() for key, *_ in fields)):
        return absent
    values = [(key, _unquoted(" ".join(lines).strip())) for key, *lines in fields]
    title = next((field for field in values if field[0].lower() == "title"), ("", ""))
    others = [f"{key}: {value}" for key, value in values if value and (key, value) != title]
    return FrontMatter(title[1], [field for field in others if not _SETTING.fullmatch(field)], fenced.end())


def _unquoted(value: str) -> str:
    if not (quoted := _QUOTED.fullmatch(value)):
        return value
    block, in_double_quotes, in_single_quotes = quoted.groups("")
    return block + re.sub(r'\\(["\\])', r"\1", in_double_quotes) + in_single_quotes.replace("''", "'")
