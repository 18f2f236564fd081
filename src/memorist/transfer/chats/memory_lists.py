"""Works out an export's current memories and custom instructions, from the copies and changes that it holds."""

from collections.abc import Callable
from datetime import datetime

from memorist.models.fields import UNSTORABLE
from memorist.transfer.chats.saved_memories import after_update
from memorist.transfer.chats.trees import ForgottenMemory, MemoryList, SavedMemory

_UPDATED = "chatgpt-memory"


class MemoryLists:
    def __init__(self) -> None:
        self._of_files: dict[str, list[SavedMemory]] = {}
        self._snapshots: dict[str, MemoryList] = {}
        self._updates: list[SavedMemory] = []
        self._last_active: datetime | None = None

    def add_file(self, listed: MemoryList) -> None:
        """Take what a file of its own holds. That is as of the export, so it goes before any copy in a conversation."""
        self._of_files.setdefault(listed.source, []).extend(listed.memories)

    def add_snapshot(self, listed: MemoryList) -> None:
        """Take the copy that a conversation began with."""
        known = self._snapshots.get(listed.source)
        if not (known and known.as_of and listed.as_of and known.as_of > listed.as_of):
            self._snapshots[listed.source] = listed

    def add_update(self, update: SavedMemory) -> None:
        self._updates.append(update)

    def note_activity(self, moment: datetime) -> None:
        """An export has no date, so its latest conversation stands in for one."""
        self._last_active = max(self._last_active or moment, moment)

    def current(self, mask: Callable[[str], str]) -> list[MemoryList]:
        lists, forgotten = dict(self._snapshots), list[ForgottenMemory]()
        if self._updates:
            lists[_UPDATED], forgotten = self._updated(lists.get(_UPDATED))
        lists |= {source: MemoryList(source, found, self._last_active) for source, found in self._of_files.items()}

        def masked(memory: SavedMemory) -> SavedMemory:
            return memory._replace(text=mask(UNSTORABLE.sub("\ufffd", memory.text)))

        gone = [entry._replace(memory=masked(entry.memory)) for entry in forgotten]
        return [
            listed._replace(memories=list(map(masked, listed.memories)), forgotten=gone if source == _UPDATED else [])
            for source, listed in lists.items()
        ]

    def _updated(self, snapshot: MemoryList | None) -> tuple[MemoryList, list[ForgottenMemory]]:
        """Replay the changes. The snapshot takes the place of what those before it had saved."""
        events: list[MemoryList | SavedMemory] = [snapshot, *self._updates] if snapshot else [*self._updates]
        known, forgotten = list[SavedMemory](), list[ForgottenMemory]()
        events.sort(key=_time_of)
        for event in events:
            known, gone = (event.memories, []) if isinstance(event, MemoryList) else after_update(known, event)
            forgotten += gone
        return MemoryList(_UPDATED, known, _time_of(events[-1]), is_partial=snapshot is None), forgotten


def _time_of(event: MemoryList | SavedMemory) -> datetime:
    moment = event.as_of if isinstance(event, MemoryList) else event.said_at
    assert moment, "The reader dates whatever a conversation holds"
    return moment
