"""Converts other frameworks' messages to the log's format, and back.

A message's words are stored once, in `content` or `tool_calls`, where masking and search find them. Its other fields
go in its `envelope`, from which the original is put together again.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from memorist.models.message_parts import Json

RESPONSES, ANTHROPIC, LANGCHAIN = "openai-responses", "anthropic", "langchain"
AI_SDK, AI_SDK_UI, PYDANTIC_AI = "ai-sdk", "ai-sdk-ui", "pydantic-ai"

_OWN_FIELDS = ("created_at", "metadata")
_RESPONSES_ITEM = re.compile(r"reasoning|compaction|item_reference|mcp_\w+|\w+_call|\w+_output")
# By the type of a Responses item: the type of the chat format's tool call, and the field with its arguments.
_RESPONSES_CALLS = {"function_call": ("function", "arguments"), "custom_tool_call": ("custom", "input")}
_RESPONSES_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_WHOLE = "whole item"
_LANGCHAIN_ROLES = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool"}
_LANGCHAIN_CLASS = re.compile(r"(human|ai|system|tool)(?:message(?:chunk)?)?")


def normalised(given: Any) -> Any:
    """Return a message in the log's format. One that is in no other known format is left as it is, for validation."""
    if not isinstance(given, dict) or "envelope" in given:
        return given
    name = _format_of(given)
    try:
        return given if name is None else _READERS[name](dict(given))
    except (LookupError, TypeError, AttributeError) as error:
        fault = f"lacks the field {error}" if isinstance(error, KeyError) else "has a field of the wrong type"
        raise ValueError(f"This looks like a message in the format {name}, but {fault}") from None


def original(message: Json, message_id: str) -> Json | None:
    """Return a stored message as its framework wrote it, or None if it is in the log's own format."""
    envelope = message.get("envelope") or {}
    # A caller can write any envelope, so it may not fit its message.
    with suppress(LookupError, TypeError, AttributeError, ValueError):
        return _WRITERS[envelope["format"]](message | {"id": message_id}, dict(envelope["fields"]))
    return None


def _format_of(given: Json) -> str | None:
    kind = given.get("type")
    if given.get("kind") in ("request", "response") and "parts" in given:
        return PYDANTIC_AI
    if kind is None:
        return AI_SDK_UI if "parts" in given else AI_SDK if "providerOptions" in given else None
    if kind == "message":
        return ANTHROPIC if "stop_reason" in given or "usage" in given else RESPONSES
    if "role" not in given and (kind == "constructor" or _LANGCHAIN_CLASS.fullmatch(str(kind).lower())):
        return LANGCHAIN
    return RESPONSES if "role" not in given and _RESPONSES_ITEM.fullmatch(str(kind)) else None


def _take(fields: Json, *names: str) -> Json:
    """Move these fields out, if they are there and not null."""
    return {name: fields.pop(name) for name in names if fields.get(name) is not None}


def _wrapped(message: Json, name: str, rest: Json) -> Json:
    return message | {"envelope": {"format": name, "fields": rest}}


def _plain_reader(name: str, *own: str) -> Callable[[Json], Json]:
    """Read a message that has a role and content already."""
    return lambda fields: _wrapped(_take(fields, "role", "content", *own, *_OWN_FIELDS), name, fields)


def _write_plain(message: Json, fields: Json) -> Json:
    return {"role": message["role"], "content": message.get("content"), **fields}


def from_responses(given: Json) -> Json:
    """Convert any item of the Responses API. Its `id` stays in its envelope, since many items may share one."""
    item, kind = dict(given), str(given.get("type"))
    if "role" in item and "content" in item:
        return _wrapped({"role": item.pop("role"), "content": item.pop("content")}, RESPONSES, item)
    if kind in _RESPONSES_CALLS and item.keys() >= {"name", "call_id", _RESPONSES_CALLS[kind][1]}:
        call_type, arguments = _RESPONSES_CALLS[kind]
        called = {"name": item.pop("name"), arguments: item.pop(arguments)}
        call = {"id": item.pop("call_id"), "type": call_type, call_type: called}
        return _wrapped({"role": "assistant", "tool_calls": [call]}, RESPONSES, item)
    if kind in _RESPONSES_OUTPUTS and item.keys() >= {"call_id", "output"}:
        message = {"role": "tool", "tool_call_id": item.pop("call_id"), "content": item.pop("output")}
        return _wrapped(message, RESPONSES, item)
    # An item that has no counterpart in the chat format, such as reasoning, is its message's one part.
    role = "tool" if kind.endswith(("_output", "_response")) else "assistant"
    return _wrapped({"role": role, "content": [item]}, RESPONSES, {"type": _WHOLE})


def _read_responses(item: Json) -> Json:
    if item["type"] == "message" and (lacking := {"role", "content"} - item.keys()):
        raise KeyError(min(lacking))
    return _take(item, *_OWN_FIELDS) | from_responses(item)


def _write_responses(message: Json, fields: Json) -> Json:
    if fields.get("type") == _WHOLE:
        return dict(message["content"][0])
    if fields.get("type") in _RESPONSES_CALLS:
        [call] = message["tool_calls"]
        return {**fields, "call_id": call["id"], **call[call["type"]]}
    if fields.get("type") in _RESPONSES_OUTPUTS:
        return fields | {"call_id": message["tool_call_id"], "output": message["content"]}
    return _write_plain(message, fields)


def _read_ui(fields: Json) -> Json:
    message = _take(fields, "role", "created_at") | {"content": fields.pop("parts")}
    fields.pop("content", None)  # Before version 5, this repeated the text of the parts.
    if fields.get("id"):  # It is "" unless the application generates ids.
        message["id"] = fields.pop("id")
    if "createdAt" in fields:
        message["created_at"] = fields["createdAt"]
    if isinstance(fields.get("metadata"), dict):
        message["metadata"] = fields.pop("metadata")
    return _wrapped(message, AI_SDK_UI, fields)


def _write_ui(message: Json, fields: Json) -> Json:
    return _take(message, "id", "role", "metadata") | {"parts": message["content"]} | fields


def _read_langchain(given: Json) -> Json:
    """It may be a message's own fields, the result of `message_to_dict`, or the JSON of a JavaScript message."""
    if given["type"] == "constructor":
        kind, fields = given["id"][-1], dict(given["kwargs"])
    else:
        kind, fields = given["type"], dict(given.get("data", given))
    if not (known := _LANGCHAIN_CLASS.fullmatch(kind.lower())):
        raise ValueError(f"LangChain's {kind[:40]} has no counterpart in a chat")
    fields["type"], content = known[1], fields.pop("content")
    if isinstance(content, list):
        content = [{"type": "text", "text": part} if isinstance(part, str) else part for part in content]
    message = {"role": _LANGCHAIN_ROLES[known[1]], "content": content}
    message |= _take(fields, "id", "name", "tool_call_id") | _take(given, *_OWN_FIELDS)
    if fields.get("tool_calls"):
        message["tool_calls"] = [
            {
                "id": call.get("id") or "",
                "type": "function",
                "function": {"name": call["name"], "arguments": json.dumps(call["args"], ensure_ascii=False)},
            }
            for call in fields.pop("tool_calls")
        ]
    return _wrapped(message, LANGCHAIN, {name: value for name, value in fields.items() if name not in _OWN_FIELDS})


def _write_langchain(message: Json, fields: Json) -> Json:
    calls = [
        {"name": call["function"]["name"], "args": json.loads(call["function"]["arguments"]), "id": call["id"]}
        for call in message.get("tool_calls") or []
    ]
    fields |= {"tool_calls": [call | {"type": "tool_call"} for call in calls]} if calls else {}
    return fields | _take(message, "content", "id", "name", "tool_call_id")


def _read_pydantic_ai(fields: Json) -> Json:
    given = fields.pop("parts")
    kinds = {part["part_kind"] for part in given}
    role = "user" if "user-prompt" in kinds else "tool" if kinds & {"tool-return", "retry-prompt"} else "system"
    message: Json = {"role": "assistant" if fields["kind"] == "response" else role}
    message["content"] = [piece for part in given for piece in _pydantic_ai_parts(dict(part))]
    prompts = [part for part in given if part["part_kind"] == "user-prompt"]
    if said_at := next((dated["timestamp"] for dated in (*prompts, fields) if dated.get("timestamp")), None):
        message["created_at"] = said_at
    return _wrapped(message, PYDANTIC_AI, fields)


def _pydantic_ai_parts(part: Json) -> Iterator[Json]:
    """A prompt of several pieces becomes a part that counts them, followed by a part for each."""
    part["type"] = kind = part.pop("part_kind")
    if kind not in ("user-prompt", "text"):
        yield part
    elif isinstance(content := part.pop("content"), str):
        yield part | {"text": content}
    else:
        yield part | {"pieces": len(content)}
        for piece in content:
            if isinstance(piece, str):
                yield {"type": "text", "text": piece}
            elif piece["kind"] == "text-content":
                yield {"type": "text", "text": piece["content"], "piece": piece | {"content": None}}
            else:
                yield {"type": "file", "piece": piece}


def _write_pydantic_ai(message: Json, fields: Json) -> Json:
    def restored_piece(stored: Json) -> Any:
        if "piece" not in stored:
            return stored["text"]
        return stored["piece"] | ({"content": stored["text"]} if "text" in stored else {})

    parts, stored = [], map(dict, message["content"])
    for part in stored:
        part["part_kind"] = kind = part.pop("type")
        if "pieces" in part:
            part["content"] = list(map(restored_piece, islice(stored, part.pop("pieces"))))
        elif kind in ("user-prompt", "text"):
            part["content"] = part.pop("text")
        parts.append(part)
    return {"parts": parts, **fields}


_READERS: dict[str, Callable[[Json], Json]] = {
    RESPONSES: _read_responses,
    ANTHROPIC: _plain_reader(ANTHROPIC),
    AI_SDK: _plain_reader(AI_SDK, "id"),
    AI_SDK_UI: _read_ui,
    LANGCHAIN: _read_langchain,
    PYDANTIC_AI: _read_pydantic_ai,
}
_WRITERS: dict[str, Callable[[Json, Json], Json]] = {
    RESPONSES: _write_responses,
    ANTHROPIC: _write_plain,
    AI_SDK: _write_plain,
    AI_SDK_UI: _write_ui,
    LANGCHAIN: _write_langchain,
    PYDANTIC_AI: _write_pydantic_ai,
}
