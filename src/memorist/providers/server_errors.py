"""Reads a model server's error: its reason, and whether and when to try again."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from memorist.providers.language_model import ModelError

_LONGEST_REASON = 300
_LONGEST_PAUSE = 300
# These say nothing about a user, and a reason is hard to read without them.
_FUNCTION_WORDS = {"a", "an", "and", "be", "for", "in", "is", "it", "not", "of", "or", "the", "to", "with"}


def error_of(status: int | None, headers: Mapping[str, str], body: str, private: str) -> ModelError:
    """Describe a failed response. `status` is None for an error in the body of a 200."""
    reason = _without(private, _reason_in(body))
    if "insufficient_quota" in body:
        detail = "The account at the model server has run out of credit (insufficient_quota)"
        return ModelError(detail, is_transient=False, reply=body, kind="no credit")
    if status is None:
        return ModelError("The model server reported an error" + (f": {reason}" if reason else ""), reply=body)
    return ModelError.of_status(status, _pause_in(headers), body, reason)


def _reason_in(body: str) -> str:
    try:
        found: Any = json.loads(body)
    except ValueError:
        return "" if body.lstrip().startswith("<") else body
    while isinstance(found, dict | list) and found:
        if isinstance(found, list):
            found = found[0]
        else:
            found = next(filter(None, map(found.get, ("error", "message", "detail", "msg"))), "")
    return found if isinstance(found, str) else ""


def _without(private: str, reason: str) -> str:
    """Blank each word that occurs in `private`, as written or escaped, because a reason is logged and may quote it."""
    secret = f"{private} {json.dumps(private)}".casefold()

    def shown(word: re.Match[str]) -> str:
        folded = word[0].casefold()
        return word[0] if folded in _FUNCTION_WORDS or (folded.isascii() and folded not in secret) else "…"

    line = " ".join(
        "".join(character if character.isprintable() else " " for character in reason[:_LONGEST_REASON]).split()
    )
    return re.sub(r"…(?:\W*…)+", "…", re.sub(r"\w+|[^\x00-\x7f]", shown, line)).rstrip(".")


def _pause_in(headers: Mapping[str, str]) -> float:
    for name, in_a_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(ValueError):
            if (seconds := float(headers.get(name, "")) / in_a_second) >= 0:
                return min(seconds, _LONGEST_PAUSE)
    return 0
