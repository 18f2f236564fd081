"""Reads the marks with which a product says that it does not use a memory any more."""

from typing import Any

_STATES = ("state", "status", "event")
_WITHDRAWN = ("delete", "deleted", "archived", "paused", "disabled")
_DELETIONS = ("is_deleted", "isDeleted", "deleted", "deleted_at", "deletedAt")


def is_withdrawn(item: Any) -> bool:
    """Tell whether a memory is marked as deleted or switched off."""
    fields = item if isinstance(item, dict) else {}
    is_off = fields.get("enabled") is False or any(str(fields.get(name)).lower() in _WITHDRAWN for name in _STATES)
    return is_off or any(map(fields.get, _DELETIONS))
