"""Masks the text inside JSON, requests and export records, and leaves their structure and ids as they are."""

import json
import re
from itertools import pairwise
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from memorist.models.fields import UNSTORABLE
from memorist.text.secrets.history import History
from memorist.text.secrets.text import Context, mask_in_context

Model = TypeVar("Model", bound=BaseModel)

SHORT_MARKER = "*"
"""It takes the usual markers' place where those would push a text past its size limit."""

_NESTED = {
    "input",
    "string",
    "conversation",
    "pre_extracted",
    "items",
    "memories",
    "message",
    "versions",
    "ingredients",
    "edit",
}
_FREE = {
    "summary",
    "metadata",
    "author",
    "reason",
    "envelope",
    "refusal",
    "reasoning",
    "reasoning_content",
    "annotations",
    "audio",
}
_CALLS = {"tool_calls", "function_call"}

_JSON_VALUE = re.compile(r'(?P<literal>"(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*)(?P<is_key>\s*:)?')
# Images, audio and providers' signatures, which a chance match would corrupt.
_ENCODED = re.compile(r"(?:data:[\w/+.;=-]{1,100},)?[\w+/=-]{100,}", re.ASCII)
_HOLDS_ENCODED = re.compile(r"(?i)data$|url$|signature$|encrypted|base64|b64")


def mask_model(model: Model, *, asked: str | History = "") -> Model:
    """Mask the texts and metadata of a request, input, message or record. Return it as it is if it has no secret.

    `asked` is the text of the message before, or the history of the conversation, which is left unchanged.
    """
    given = model.model_dump(exclude_unset=True)
    if (masked := _Masker(None).fields(given, asked)) == given:
        return model
    try:
        return model.model_validate(masked)
    except ValidationError:
        return model.model_validate(_Masker(SHORT_MARKER).fields(given, asked))


def mask_json(text: str, marker: str | None = None) -> str:
    """Mask each string and number of a JSON text, with its key as its label. Other text is masked as prose."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return mask_in_context(text, marker=marker)
    key = named = ""

    def masked(match: re.Match[str]) -> str:
        nonlocal key, named
        value = json.loads(match["literal"]) if match["literal"][0] == '"' else match["literal"]
        if match["is_key"]:
            key = value
            return match[0]
        if key in ("name", "key"):
            named = value  # As in {"name": "DB_PASSWORD", "value": "…"}.
        if _HOLDS_ENCODED.search(key[-30:]) and _ENCODED.fullmatch(value):
            return match[0]
        new = mask_in_context(value, field=named if key == "value" else key, marker=marker)
        return match[0] if new == value else _as_json(new)

    return _JSON_VALUE.sub(masked, text)


def _as_json(text: str) -> str:
    return UNSTORABLE.sub(lambda half: f"\\u{ord(half[0]):04x}", json.dumps(text, ensure_ascii=False))


class _Masker:
    def __init__(self, marker: str | None) -> None:
        self._marker = marker

    def fields(self, data: Any, asked: str | History) -> Any:
        if isinstance(data, list):
            return [self.fields(each, asked) for each in data]
        if not isinstance(data, dict):
            return data
        return {name: value and self._field(name, value, data, asked) for name, value in data.items()}

    def _field(self, name: str, value: Any, owner: dict[str, Any], asked: str | History) -> Any:
        if name == "content":
            if owner.get("role") == "tool" and isinstance(value, str):
                return mask_json(value, self._marker)
            return self._content(value, asked if isinstance(asked, str) else asked.context(*_speaker(owner)))
        if name == "messages" and isinstance(value, list):
            return self._messages(value, asked)
        if name in _CALLS:
            return [self._call(each) for each in value] if isinstance(value, list) else self._call(value)
        if name in _FREE:
            return self._free(value)
        return self.fields(value, asked) if name in _NESTED else value

    def _messages(self, messages: list[Any], asked: str | History) -> list[Any]:
        history = History() if isinstance(asked, str) else asked.copy()
        if asked and isinstance(asked, str):
            history.add("assistant", None, asked)
        masked = [self.fields(message, history) for message in messages[:1]]
        for before, message in pairwise(messages):
            history.add(*_speaker(before), "\n".join(_texts(before.get("content"))))
            masked.append(self.fields(message, history))
        return masked

    def _content(self, content: Any, asked: str | Context) -> Any:
        if isinstance(content, str):
            return mask_in_context(content, asked=asked, marker=self._marker)
        if not isinstance(content, list):
            return content
        parts = []
        for part in content:
            if isinstance(part, dict) and isinstance(text := part.get("text"), str):
                parts.append(self._free(part | {"text": ""}) | {"text": self._content(text, asked)})
            else:
                parts.append(self._content(part, asked) if isinstance(part, str) else self._free(part))
            for text in _texts(parts[-1:]):
                asked = text if isinstance(asked, str) else asked.followed_by(text)
        return parts

    def _call(self, call: Any) -> Any:
        """Mask a tool call, or the function in it."""
        if not isinstance(call, dict):
            return call
        masked = dict(call)
        for name in call.keys() - {"id", "type", "name"}:
            if name in ("function", "custom"):
                masked[name] = self._call(call[name])
            elif name in ("arguments", "input") and isinstance(call[name], str):
                masked[name] = mask_json(call[name], self._marker)
            else:
                masked |= self._free({name: call[name]})
        return masked

    def _free(self, value: Any) -> Any:
        text = json.dumps(value, ensure_ascii=False)
        return value if (masked := mask_json(text, self._marker)) == text else json.loads(masked)


def _speaker(message: dict[str, Any]) -> tuple[str, str | None]:
    return message.get("role", ""), message.get("name")


def _texts(content: Any) -> list[str]:
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return [text for text in texts if text and isinstance(text, str)]
