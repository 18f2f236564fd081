"""Removes from an assistant's words the markup that its app would have drawn or hidden."""

import json
import re
from collections.abc import Callable

# Code is left as it is, since an answer may be about this very markup.
_CODE = r"(?P<code>^[ ]{0,3}(?P<fence>`{3,}|~{3,})(?s:.*?)(?:^[ ]{0,3}(?P=fence)|\Z)|(?<!`)`[^`\n]+`)"
_TITLE = re.compile(r"""\b(?:title|subject)=["“]([^"”]*)["”]""")

# The app draws citations, names and widgets from a kind and its arguments, between private-use characters.
_WIDGET = re.compile("\ue200([^\ue200\ue201]*)\ue201|[\ue200-\ue206]")
_CHATGPT = re.compile(
    rf"""{_CODE}
    |[ ]?(?:&\#8203;|\u200b)?(?:
        (?P<ticks>``)?【(?:[^【】\n†]{{0,80}}†[^【】\n]{{0,200}}|oaicite:\d+|turn\d+\w+|\{{[^【】\n]{{0,500}}\}})】(?(ticks)``)
        |:{{1,2}}contentReference\[[^\]\n]{{0,40}}\](?:\{{[^}}\n]{{0,40}}\}})?
        |\[oai_citation:[^\]\n]{{0,300}}\]\([^)\s]{{0,2000}}\)
        |(?:file)?cite(?:turn\d+[a-z]+\d+)+
        |<(?:File)?Cite\ ref[^<>\n]{{0,500}}/>
        |\{{\{{file:file[-_]\w+\}}\}}
    )(?:&\#8203;|\u200b)?
    |<Entity\ [^<>\n]{{0,200}}?\bvalue="(?P<entity>[^"\n]{{0,200}})"[^<>\n]{{0,500}}/>
    |(?P<block><WritingBlock\ [^<>\n]{{0,500}}>)\n?|</WritingBlock>
    |^[ ]*(?P<opening>:::\w+\{{.*\}}|:::(?:writing|contextList))[ \t]*(?:\n|\Z)
    |^[ ]*(?P<closing>:::)[ \t]*(?:\n|\Z)""",
    re.VERBOSE | re.MULTILINE,
)
_CLAUDE = re.compile(
    rf"""(?:```\s*)?This\ block\ is\ not\ supported\ on\ your\ current\ device\ yet\.(?:\s*```)?\s*
    |{_CODE}
    |(?!(?<=\w\ )<[\w:]+>[ .,])  # Not a tag that a sentence names.
    <(?P<hidden>ant_?[Tt]hinking|ant\w+:(?:thinking|function_calls)|search_quality_\w+)>(?s:.*?)(?:</(?P=hidden)>|\Z)\s*
    |(?P<opening><antArtifact\b(?:"[^"]*"|[^">])*>)\n?|</antArtifact>
    |[<(](?:\w+:)?cite\ index="[^"<>]*">|(?P<cite></(?:\w+:)?cite>)""",
    re.VERBOSE | re.MULTILINE,
)


def plain_chatgpt(text: str) -> str:
    open_blocks = 0

    def shown(found: re.Match[str]) -> str:
        nonlocal open_blocks
        if found["closing"] and not open_blocks:
            return found[0]
        open_blocks += bool(found["opening"]) - bool(found["closing"])
        return found["entity"] or _title_in(found["opening"] or found["block"])

    return _outside_code(_CHATGPT, shown, _WIDGET.sub(_label, text))


def plain_claude(text: str) -> str:
    cites = "cite index=" in text
    return _outside_code(
        _CLAUDE, lambda found: found[0] if found["cite"] and not cites else _title_in(found["opening"]), text
    )


def _outside_code(markup: re.Pattern[str], shown: Callable[[re.Match[str]], str], text: str) -> str:
    plain = markup.sub(lambda found: found["code"] or shown(found), text)
    return text if plain == text else plain.strip()


def _title_in(opening: str | None) -> str:
    """Return the heading that the app shows above a block, if it has one."""
    return f"{title[1]}\n" if (title := _TITLE.search(opening or "")) else ""


def _label(widget: re.Match[str]) -> str:
    """Return the words that a widget shows within the sentence, if it shows any."""
    match (widget[1] or "").split("\ue202"):
        case ["entity" | "product_entity", argument, *_]:
            try:
                return str(json.loads(argument)[1])
            except (ValueError, LookupError, TypeError, RecursionError):
                return argument
        case ["url", label, address] if address.startswith("http"):
            return f"[{label}]({address})"
        case ["url" | "link_title" | "video", label, *_]:
            return label
    return ""
