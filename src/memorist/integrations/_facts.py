"""Facts that a model saves with a tool."""

import hashlib

from memorist.integrations._sizes import Json


def as_item(content: str, topic: str | None) -> Json:
    """Keyed by its text, since models repeat their calls."""
    return {
        "content": content,
        "topic": topic,
        "key": hashlib.sha256(content.encode(errors="replace")).hexdigest()[:32],
    }
