"""Follows a conversation, since a secret may come several messages after the request for it."""

import re
from collections import deque
from typing import NamedTuple

from memorist.text.secrets import echoes
from memorist.text.secrets.replies import LONGEST_QUESTION
from memorist.text.secrets.spans import MARKER
from memorist.text.secrets.text import Context, Request, mask_and_collect, may_ask

LOOK_BACK = 20
"""How many earlier messages are read, counting those with no text."""

_QUESTION = re.compile(r"[?？؟]")
_STILL_WAITS = re.compile(r"(?i)\b(?:it|there|ready|luck)[?？؟]")
_LONGEST_ASIDE = 200


class _Message(NamedTuple):
    role: str
    name: str | None
    ending: str
    """The end of its masked text."""
    has_secret: bool
    may_ask: bool
    secrets: echoes.Secrets


class History:
    """The last messages of a conversation, as far as they bear on how the next one is masked."""

    def __init__(self) -> None:
        self._messages: deque[_Message] = deque(maxlen=LOOK_BACK)

    def copy(self) -> "History":
        copied = History()
        copied._messages.extend(self._messages)
        return copied

    def add(self, role: str, name: str | None, text: str) -> str:
        """Read the next message, and return its masked text."""
        masked, secrets = mask_and_collect(text, self.context(role, name)) if text else ("", {})
        ending = masked[-LONGEST_QUESTION:].strip()
        asks = role in ("user", "assistant") and may_ask(ending)
        has_secret = MARKER.search(masked) is not None
        self._messages.append(_Message(role, name, ending, has_secret, asks, echoes.latest(secrets)))
        return masked

    def context(self, role: str, name: str | None) -> Context:
        """Return what this speaker's next message is read with."""
        said = [each for each in self._messages if each.ending]
        requests = [
            request
            for at, each in enumerate(said[:-1])
            if each.may_ask and (each.role, each.name) != (role, name)
            if (request := _if_open(each, said[at + 1 :]))
        ]
        secrets = {value: kind for each in said for value, kind in each.secrets.items()}
        return Context(said[-1].ending if said else "", requests, echoes.latest(secrets))


def _if_open(asking: _Message, later: list[_Message]) -> Request | None:
    """Return a request unless its speaker has moved on, which "Take your time" does not do."""
    has_reply = is_answered = False
    for each in later:
        if (each.role, each.name) != (asking.role, asking.name):
            has_reply = has_reply or each.role in ("user", "assistant")
            is_answered = is_answered or (each.has_secret and each.role != "tool")
        elif is_answered or (has_reply and _changes_subject(each.ending)):
            return None
    return Request(asking.ending, is_answered)


def _changes_subject(text: str) -> bool:
    return len(text) > _LONGEST_ASIDE or bool(_QUESTION.search(_STILL_WAITS.sub("", text)))
