"""Reads the value that is assigned to a label, as in `.env` files, JSON, YAML, XML, code and command lines."""

import re

from memorist.text.secrets.labels import KEYS, PASSWORDS, Label
from memorist.text.secrets.spans import Kind, Span
from memorist.text.secrets.values import is_placeholder, is_something_else, looks_random, trimmed

QUOTED = re.compile(
    r"""(?:\\"(?P<a>[^"\n]{1,500}?)\\"|"(?P<b>(?:[^"\\\n]|\\.){1,500})"|'(?P<c>[^\n]{1,500}?)'(?!\w)|`(?P<d>[^`\n]{1,500})`"""
    r"|[“„«‘「『] ?(?P<e>[^\n“„«‘「『]{1,200}?) ?[”“»’」』])"
)
"""A value in quotation marks of any kind. The group that matched is the value."""

_OPERATOR = re.compile(
    r"""(?x) (?P<suffix>(?:[_-][A-Za-z\d]{1,12}|[A-Z][a-z]{1,11}){0,2}\d?) (?:\\?["'])? \]? [ \t]{0,40}
    (?: (?:,?\s{0,40}["']?value["']?[ ]?)? (?::[ ]?(?:str|string|String)[ ]?)? (?P<sign>:=|=>|={1,3}|:) | (?P<tag>>)
      | (?<=["']),(?=[ ]?["'][^"'\n]{1,200}["']\)) )
    [ \t]{0,40} (?:[|>]-?\n[ ]{1,40})? (?:[bf](?=["']))?"""
)
# In a connection string or a query, the value ends where the next field begins.
_BARE = re.compile(r"""(?:(?![;&,][\w ]{1,30}=|\\n|</|["'][\s,;)}\]])\S)++""")
# A field such as PASSWORD_HINT or token_type says something about the secret, and is not the secret.
ABOUT = re.compile(
    r"(?i)hint|file|path|dir|ur[il]|len|min|max|policy|type|name|id\b|count|limit|size|expir|ttl|time|date|at\b|field"
    r"|label|prompt|reset|chang|requir|enabl|rule|strength|error|message|arn|ref|version|header|prefix|alg|protect|manag"
)
_ELEMENT = re.compile(r"[^<>\n]{1,300}</")
_VARIABLE = re.compile(r"(?i)[a-z_]*(?:pass(?:word|wd)?|pwd|key|token|secret)")


def value_of(text: str, label: Label) -> Span | None:
    operator = _OPERATOR.match(text, label.end)
    if not operator or ABOUT.search(operator["suffix"]):
        return None
    if label.kind is Kind.SECRET and "key" in operator["suffix"].lower():
        return None  # The label "key" follows.
    if operator["tag"] and not _ELEMENT.match(text, operator.end()):
        return None
    if quoted := QUOTED.match(text, operator.end()):
        group = str(quoted.lastgroup)
        return Span(*quoted.span(group), label.kind) if is_literal(label, quoted[group]) else None
    is_tight = operator["tag"] or text[operator.start("sign") - 1 : operator.end()].lstrip("\"'").endswith("=")
    # After a colon or a spaced sign, a bare value may as well be prose, and is read as that.
    if not (is_tight or operator["suffix"] or "value" in operator[0] or "\n" in operator[0]):
        return None
    if not (bare := _BARE.match(text, operator.end(), operator.end() + 300)):
        return None
    start, end = trimmed(text, *bare.span())
    value = text[start:end]
    is_plain = is_tight and not (is_something_else(value) or _VARIABLE.fullmatch(value)) and is_literal(label, value)
    if not (is_plain or label.fits(value)):
        return None
    whole = _BARE.match(text, start) if bare.end() - bare.start() == 300 else None
    return Span(start, whole.end() if whole else end, label.kind)


def is_literal(label: Label, value: str) -> bool:
    """Tell whether a value is a secret, given that quotation marks or a sign show it to be the label's own."""
    if is_placeholder(value):
        return False
    if label.kind in PASSWORDS and label.is_sure:
        # A translation file gives "password" a sentence about passwords.
        return " " not in value or not re.search(r"(?i)\bpass(?:word|phrase)", value)
    if label.kind in KEYS and label.is_sure:
        return looks_random(value) or (len(value) >= 6 and " " not in value and not is_something_else(value))
    return label.fits(value)
