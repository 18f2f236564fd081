"""How a store's item lies in a memory."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from langgraph.store.base import PutOp, SearchItem, get_text_at_path

from memorist.integrations.core.messages import size_of, storable
from memorist.models import limits
from memorist.models.memories import Memory
from memorist.models.message_parts import Json

INDEXED, UNINDEXED = "indexed", "unindexed"


def key_of(namespace: tuple[str, ...], key: str) -> str:
    return _digest([namespace, key])


def tag_of(prefix: tuple[str, ...]) -> str:
    """A memory has one for each prefix of its namespace."""
    return _digest(prefix)


def as_memory(op: PutOp, topic: str) -> Json:
    value = dict(op.value or {})
    # As text, JSON can also hold NUL, NaN and any depth.
    serialised = json.dumps(value, ensure_ascii=False)
    lines = (
        _lines(value, "")
        if op.index is None
        else (text for path in op.index or () for text in get_text_at_path(value, path))
    )
    text = storable("\n".join(lines)).strip()
    metadata: Json = {"namespace": op.namespace, "key": op.key, "ttl": op.ttl}
    if text and size_of(metadata | {"value": serialised}) <= limits.METADATA_BYTES:
        metadata["value"] = serialised
    prefixes = [tag_of(op.namespace[:depth]) for depth in range(len(op.namespace) + 1)]
    return {
        "topic": topic,
        "key": key_of(op.namespace, op.key),
        "content": text if "value" in metadata else serialised,
        "metadata": metadata,
        "tags": [INDEXED if text else UNINDEXED, *prefixes],
        "ttl_seconds": None if op.ttl is None else op.ttl * 60,
    }


def as_item(memory: Memory) -> SearchItem:
    metadata = memory.metadata
    value = json.loads(metadata.get("value", memory.content))
    return SearchItem(
        tuple(metadata["namespace"]), metadata["key"], value, memory.created_at, memory.updated_at, memory.score
    )


def _lines(value: Any, name: str) -> Iterator[str]:
    """Without JSON's punctuation and escapes, which would only blur a search."""
    if isinstance(value, dict):
        for inner_name, inner in value.items():
            yield from _lines(inner, f"{name}{inner_name}: ")
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _lines(inner, name)
    else:
        yield f"{name}{value}"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
