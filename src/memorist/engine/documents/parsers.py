"""Sets up markdown-it so that no document costs much more than prose of its size."""

import re
from bisect import bisect_right
from functools import cache

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.utils import EnvType

from memorist.models.documents import DocumentFormat

# A step is one try of the parser's rules. A megabyte of an ordinary handbook takes about a third of these.
_MOST_BLOCK_STEPS, _MOST_INLINE_STEPS = 120_000, 250_000
_CHARACTERS_SEARCHED_IN_A_STEP = 500
# At 20 levels, the parser would skip the rest of the document.
_DEEPEST = 16
_HEADING_OR_FENCE = re.compile(r"#{1,6} |```|~~~")
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_VALUE = rf"""(?:"[^"]*+"|'[^']*+'|{_BRACES}|[^\s"'<>`]+?(?=\s|/?>))"""
_TAG = re.compile(rf"<(?P<end>/?)(?P<name>[A-Za-z][\w.-]*+)(?P<rest>(?:\s++[\w:.@-]++(?:\s*+=\s*+{_VALUE})?)*+\s*+/?)>")
_COMMENT_ENDS = {"<!--": "-->", "{/*": "*/}"}
_UNSEEN_ENDS = {"<!--": "-->", "<svg": "</svg>", "<style": "</style>", "<script": "</script>"}
_UNSEEN_START = re.compile(r"(?:^|>) *+(<!--|<(?:svg|style|script)\b(?![^<>]*/>))", re.MULTILINE)


class TooIntricateError(Exception):
    """The document has used up the inline parser's steps."""


@cache
def block_parser(format: DocumentFormat) -> MarkdownIt:
    """Build a parser of blocks alone. Plain text has only paragraphs and underlined headings."""
    if format == "text":
        parser = MarkdownIt("zero").enable("lheading").disable("inline")
    else:
        parser = _taking_any_address(MarkdownIt("commonmark", {"inline_definitions": True})).disable("inline")
        parser.block.ruler.before("code", "rows", _rows, {"alt": ["paragraph", "reference"]})
        parser.block.ruler.at("html_block", _html, {"alt": ["paragraph", "reference", "blockquote"]})
    parser.block.ruler.before("table", "lines", _lines, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    return parser


@cache
def inline_parser(*rules: str) -> MarkdownIt:
    """Build a parser of code spans, HTML and entities, and of what these further rules read."""
    parser = _taking_any_address(MarkdownIt("zero", {"maxNesting": 8})).enable(["entity", *rules])
    parser.inline.ruler.before("text", "step", _step)
    parser.inline.ruler.after("text", "code", _code)
    parser.inline.ruler.push("markup", _markup)
    return parser


def _taking_any_address(parser: MarkdownIt) -> MarkdownIt:
    """Addresses are left out, so none needs to be checked or encoded."""
    vars(parser).update(validateLink=lambda url: True, normalizeLink=str, normalizeLinkText=str)
    return parser


def _count(env: EnvType, name: str, steps: int = 1) -> int:
    total: int = env.get(name, 0) + steps
    env[name] = total
    return total


def _rows(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a table as one token. The parser's own rule makes three for each cell."""
    if not (is_table := rules_block.table(state, start, end, True)) or silent:
        return is_table
    line, endings = start + 2, state.md.block.ruler.getRules("blockquote")
    while line < end and not state.isEmpty(line) and state.sCount[line] >= state.blkIndent:
        is_row = state.src[state.bMarks[line] + state.tShift[line]] == "|"
        if not is_row and any(ends(state, line, end, True) for ends in endings):
            break
        line += 1
    return _push(state, "table", start, line)


def _html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a block of HTML. An empty line does not end it inside a comment or a drawing, which a browser would hide."""
    if not (is_html := rules_block.html_block(state, start, end, silent)) or silent:
        return is_html
    at = state.bMarks[start]
    # Inside a list or a quotation, the end that is found could be another block's.
    while not state.level and (opening := _UNSEEN_START.search(state.src, at, state.eMarks[state.line - 1])):
        at = state.src.find(_UNSEEN_ENDS[opening[1]], opening.end())
        if at < 0 or (line := bisect_right(state.bMarks, at)) > end:
            _count(state.env, "block_steps", len(state.src) // _CHARACTERS_SEARCHED_IN_A_STEP)
            break
        state.line = max(state.line, line)
    state.tokens[-1].map = [start, state.line]
    state.tokens[-1].content = state.getLines(start, state.line, state.blkIndent, True)
    return True


def _lines(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Take lines as they are, where they are nested too deeply or the document has used up its steps."""
    steps = _count(state.env, "block_steps")
    if steps <= _MOST_BLOCK_STEPS:
        return state.level >= _DEEPEST and not silent and _push(state, "lines", start, start + 1)
    if silent:
        return True
    line, finds_headings = start, steps < 1.25 * _MOST_BLOCK_STEPS
    while line < end and (state.sCount[line] >= state.blkIndent or state.isEmpty(line)):
        if finds_headings and _HEADING_OR_FENCE.match(state.src, state.bMarks[line]):
            break
        line += 1
    return line > start and _push(state, "lines", start, line)


def _push(state: StateBlock, kind: str, start: int, end: int) -> bool:
    token = state.push(kind, "", 0)
    token.map, token.content, state.line = [start, end], state.getLines(start, end, state.blkIndent, False), end
    return True


def _step(state: StateInline, silent: bool) -> bool:
    if _count(state.env, "inline_steps") > _MOST_INLINE_STEPS:
        raise TooIntricateError
    return False


def _code(state: StateInline, silent: bool) -> bool:
    """Read a code span as it is written, with its backticks and line breaks."""
    start = state.pos
    if (is_code := rules_inline.backtick(state, True)) and not silent:
        state.push("code", "", 0).content = state.src[start : state.pos]
    return is_code


def _markup(state: StateInline, silent: bool) -> bool:
    """Read a comment or a tag, of HTML or of MDX."""
    for opening, closing in _COMMENT_ENDS.items():
        if state.src.startswith(opening, state.pos):
            if (end := state.src.find(closing, state.pos + 2, state.posMax)) < 0:
                _count(state.env, "inline_steps", (state.posMax - state.pos) // _CHARACTERS_SEARCHED_IN_A_STEP)
                return False
            state.pos = end + len(closing)
            return True
    if not (tag := _TAG.match(state.src, state.pos, min(state.posMax, state.pos + 10_000))):
        return False
    if not silent:
        token = state.push("tag", tag["name"], 0)
        token.content, token.markup, token.info = tag[0], tag["end"], tag["rest"]
    state.pos = tag.end()
    return True
