"""What the writers of all types of record share."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from memorist.engine import scoping
from memorist.engine.exports.records import FORMAT, DocumentRecord, MemoryRecord, Speaker
from memorist.engine.services import Services
from memorist.storage.database.base import Transaction
from memorist.storage.queries import conversations, partitions
from memorist.storage.queries.bulk import Row
from memorist.storage.queries.conversations import StoredConversation
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import Scope
from memorist.text.secrets.scanner import Scanner

ImportOutcome = Literal["added", "kept", "differs", "passed", "skipped"]
"""It is new; or is there already, the same or not; or is a message whose place in its log has been passed; or is only
for a user to read."""


@dataclass
class ImportState:
    """What an import carries from one transaction to the next."""

    counts: Counter[str] = field(default_factory=Counter)
    spellings: dict[str | None, str | None] = field(default_factory=dict)
    format: int = FORMAT


class Batch:
    """One transaction of an import, and the rows that it has looked up."""

    def __init__(self, tx: Transaction, services: Services, project_id: str, state: ImportState) -> None:
        self.tx, self.services, self.project_id, self.state = tx, services, project_id, state
        self._partitions: dict[tuple[str, str | None], int] = {}
        self.logs: dict[tuple[str | None, str], StoredConversation | None] = {}
        self.scanners: dict[int, Scanner] = {}
        self.scoped: set[tuple[int, str]] = set()

    def log(self, given_user: str | None, conversation_id: str) -> StoredConversation | None:
        if (key := (self.user(given_user), conversation_id)) not in self.logs:
            self.logs[key] = conversations.find(self.tx, self.project_id, *key)
        return self.logs[key]

    def scope(self, group: StoredGroup, record: MemoryRecord | DocumentRecord) -> Scope:
        user_id = self.user(record.user_id)
        [scope] = scoping.for_writing(group, [scoping.find_topic(group, record.topic)], user_id, record.properties)
        if scope.topic.is_bounded and isinstance(record, DocumentRecord):
            raise ValueError(f"Topic {record.topic!r} holds one memory, and no document")
        if (scope.user_id, scope.properties) != (user_id, record.properties):
            raise ValueError(
                f"Topic {scope.topic.topic_name!r} is not scoped as this {record.type} is, so others could read it"
            )
        return scope

    def user(self, given: str | None) -> str | None:
        user_id = self.services.fold(given)
        if self.services.folds_user_ids and (other := self.state.spellings.setdefault(user_id, given)) != given:
            raise ValueError(f"This database's user ids ignore case, so {other!r} and {given!r} would be one user")
        return user_id

    def speaker(self, group: StoredGroup, speaker: Speaker) -> Row:
        speaker_row = self.partition_row(group.id, self.user(speaker.user_id))
        return speaker.model_dump(exclude={"user_id"}) | {"speaker_row": speaker_row}

    def partition_row(self, group_id: str, user_id: str | None) -> int:
        if (group_id, user_id) not in self._partitions:
            self._partitions[group_id, user_id] = partitions.ensure(self.tx, self.project_id, group_id, user_id)
        return self._partitions[group_id, user_id]
