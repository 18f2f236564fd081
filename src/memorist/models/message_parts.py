"""Reads the parts of a stored message, whichever framework wrote them: its text, its tool calls and their results."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

Json = dict[str, Any]

# These parts have a `text` too, but it is not what the speaker said.
_THOUGHTS = ("reasoning", "reasoning_text", "summary_text", "thinking")
# By the type of a part, the fields that may hold the id of the call that it makes or answers.
_CALLS = {"tool_use": ("id",), "tool_call": ("id",), "tool-call": ("toolCallId", "tool_call_id")}
_RESULTS = {
    "tool_result": ("tool_use_id",),
    "tool-result": ("toolCallId",),
    "tool-return": ("tool_call_id",),
    "retry-prompt": ("tool_call_id",),
}
_TOOL_DATA = ("name", "toolName", "tool_name", "input", "args", "arguments", "output", "content")
_NOT_WORDS = ("type", "data", "source", "signature")


def said_text(content: object) -> str:
    """Return a message's content as plain text, without its reasoning, its tool calls or its attachments."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    return "\n".join(
        part["text"] for part in content if isinstance(part.get("text"), str) and part.get("type") not in _THOUGHTS
    )


def with_notes(content: Any, notes: str, text_type: str = "text") -> Any:
    """Put recalled text in front of a message's content, which is a string or a list of parts."""
    return f"{notes}\n\n{content}" if isinstance(content, str) else [{"type": text_type, "text": notes}, *content]


def calls_in(body: Json) -> set[str]:
    """Return the ids of a message's tool calls that a later message must answer."""
    made = {call["id"] for call in body.get("tool_calls") or []} | _ids(body, _CALLS, "_call")
    return made - _answers(body)


def results_in(body: Json) -> set[str]:
    """Return the ids of the earlier tool calls that a message answers."""
    return set() if body["role"] == "assistant" else _answers(body)


def tool_text(content: object) -> str:
    """Return the words in the parts that are tool calls or results, for the search index."""
    parts = [part for part in content if "tool" in part["type"]] if isinstance(content, list) else []
    return "\n".join(" ".join(_words([part.get(name) for name in _TOOL_DATA])) for part in parts)


def _answers(body: Json) -> set[str]:
    return _ids(body, _RESULTS, "_output") | ({body["tool_call_id"]} if body.get("tool_call_id") else set())


def _ids(body: Json, fields: Mapping[str, tuple[str, ...]], item_ending: str) -> set[str]:
    """Collect call ids from the parts. Those of the Responses API's own tools go by the ending of their type."""
    found = set()
    for part in body["content"] if isinstance(body.get("content"), list) else []:
        kind = part["type"]
        # A provider answers its own calls, and a retry that names no tool is not a tool's result.
        if part.get("providerExecuted") or (kind == "retry-prompt" and not part.get("tool_name")):
            continue
        names = fields.get(kind) or (("call_id",) if kind.endswith(item_ending) else ())
        found |= {part[name] for name in names if isinstance(part.get(name), str)}
    return found


def _words(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _words([member for name, member in value.items() if name not in _NOT_WORDS])
    elif isinstance(value, list):
        for item in value:
            yield from _words(item)
    elif value is not None:
        yield value if isinstance(value, str) else json.dumps(value)
