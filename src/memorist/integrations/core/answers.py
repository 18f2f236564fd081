"""Picks the answer's text out of a stream of AG-UI events."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from memorist.models.message_parts import Json


@dataclass
class _Text:
    is_answer: bool
    pieces: list[str] = field(default_factory=list)
    said_at: datetime | None = None

    @property
    def words(self) -> str:
        # An agent in JavaScript may cut an emoji in two.
        return "".join(self.pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class Answer:
    """It goes by the names of events, so it needs no import of the protocol."""

    def __init__(self) -> None:
        self.has_ended = self.is_partial = self._has_called_tool = False
        self._texts: list[_Text] = []
        self._by_id: dict[tuple[str | None, str | None], _Text] = {}
        self._latest_id: dict[str | None, str | None] = {}

    def see(self, event: Any) -> None:
        kind = getattr(event, "type", None)
        if kind in ("TEXT_MESSAGE_START", "TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_CHUNK"):
            speaker = getattr(event, "subagent_run_id", None)
            # A chunk without an id goes on with its speaker's last message.
            message_id = event.message_id or self._latest_id.get(speaker)
            if kind != "TEXT_MESSAGE_CONTENT":
                self._latest_id[speaker] = message_id
            if kind == "TEXT_MESSAGE_START":
                self._by_id.pop(_key(message_id, speaker), None)
            self.add(getattr(event, "delta", None) or "", message_id, getattr(event, "role", None), speaker)
            text = self._by_id[_key(message_id, speaker)]
            text.said_at = text.said_at or _time_of(event)
        elif kind in ("TOOL_CALL_START", "TOOL_CALL_CHUNK"):
            self._has_called_tool = True
        elif kind in ("RUN_FINISHED", "RUN_ERROR"):
            outcome = getattr(getattr(event, "outcome", None), "type", None)
            self.has_ended, self.is_partial = True, kind == "RUN_ERROR" or outcome == "cancelled"

    def add(
        self, text: str, message_id: str | None = None, role: str | None = None, speaker: str | None = None
    ) -> None:
        key = _key(message_id, speaker)
        if key not in self._by_id:
            self._texts.append(_Text(is_answer=role in (None, "assistant") and speaker is None))
            self._by_id[key] = self._texts[-1]
        self._by_id[key].pieces.append(text)

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, (text.words for text in self._texts if text.is_answer)))

    def take(self) -> list[Json]:
        """Return the messages since the last call."""
        messages: list[Json] = [
            {"role": "assistant", "content": text.words} | ({"created_at": text.said_at} if text.said_at else {})
            for text in self._texts
            if text.is_answer and text.words.strip()
        ]
        if self._has_called_tool and not (messages or self.is_partial):
            messages = [{"role": "assistant", "content": ""}]  # It records that the question was answered.
        if messages and self.is_partial:
            messages[-1]["metadata"] = {"partial": True}
        self._texts, self._by_id, self.has_ended, self._has_called_tool = [], {}, False, False
        return messages


def _key(message_id: str | None, speaker: str | None) -> tuple[str | None, str | None]:
    return message_id, None if message_id else speaker


def _time_of(event: Any) -> datetime | None:
    """An event's timestamp is in milliseconds. One that cannot be, such as seconds or a counter, is ignored."""
    stamp = getattr(event, "timestamp", None)
    return datetime.fromtimestamp(stamp / 1000, UTC) if isinstance(stamp, int) and 10**11 < stamp < 10**13 else None
