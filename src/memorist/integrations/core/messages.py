"""Prepares messages for the log, within the server's limits, and for the model."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from memorist.models import limits
from memorist.models.batches import batched
from memorist.models.fields import UNSTORABLE
from memorist.models.message_formats import normalised
from memorist.models.message_parts import Json, said_text
from memorist.models.messages import Message, MessageInput

# The rest is left for a request's other fields.
BATCH_BYTES = limits.BODY_BYTES - 2 * limits.METADATA_BYTES
_ESCAPED = "escaped-json"


def size_of(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace"))


def in_batches(items: Iterable[Json]) -> Iterator[list[Json]]:
    """Split items into lists that each fit in one request."""
    return batched(items, lambda item: size_of(item) + 2, BATCH_BYTES, limits.BATCH)


def storable(text: str, most_bytes: int = limits.TEXT_BYTES) -> str:
    """Return the nearest text that the server takes."""
    return UNSTORABLE.sub("\ufffd", text).encode()[:most_bytes].decode(errors="ignore")


def marked(message: Json, /, **metadata: Any) -> Json:
    """Add to a message's metadata, whose own keys come first."""
    return message | {"metadata": metadata | (message.get("metadata") or {}) or None}


def for_log(given: Json, convert: Callable[[Json], Json] = normalised) -> Json:
    """Convert a framework's message. One that the server would refuse is kept as escaped JSON, beside its text."""
    if _is_storable(message := convert(given)):
        return message
    text = storable(said_text(message.get("content")), limits.TEXT_BYTES - 1024)
    kept = {name: message[name] for name in ("role", "id", "tool_call_id", "created_at", "metadata") if name in message}
    altered = marked(kept | {"content": text}, altered=True)
    escaped = altered | {"envelope": {"format": _ESCAPED, "fields": {"json": json.dumps(given, default=str)}}}
    return escaped if size_of(escaped) < BATCH_BYTES - limits.METADATA_BYTES else altered


def as_given(message: Message) -> Json:
    """Return a logged message as its framework wrote it."""
    if message.envelope and message.envelope.format == _ESCAPED:
        return dict(json.loads(message.envelope.fields["json"]))
    return message.original or message.to_openai()


def _is_storable(message: Json) -> bool:
    try:
        MessageInput.model_validate(message)
    except ValueError:
        return False
    return size_of(message) <= BATCH_BYTES and _is_plain(message, limits.NESTING - 2)


def _is_plain(value: object, levels: int) -> bool:
    if isinstance(value, dict | list):
        members = [*value, *value.values()] if isinstance(value, dict) else value
        return levels > 0 and all(_is_plain(member, levels - 1) for member in members)
    if isinstance(value, str):
        return not UNSTORABLE.search(value)
    return not isinstance(value, float) or math.isfinite(value)
