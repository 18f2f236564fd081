"""Finds and writes an agent's memories or sessions, within one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal
from uuid import UUID

from memorist.engine import scoping
from memorist.engine.groups.templates import DEFAULT_PIPELINE
from memorist.engine.memories.direct_writes import direct_origin
from memorist.engine.memories.puts import write_items
from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork
from memorist.models.filters import Filter
from memorist.models.groups import Topic
from memorist.models.memories import PutItem
from memorist.models.problems import Cause, Problem
from memorist.storage.database.base import Transaction
from memorist.storage.queries import groups, memories, partitions
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import IndexedText, Scope, StoredMemory
from memorist.storage.queries.selection import Selection

GROUP = "dakera"
TopicName = Literal["Memories", "Sessions"]

_TOPICS = [
    Topic(topic_name="Memories", description="What an agent knows, has seen or has done."),
    Topic(topic_name="Sessions", description="Records of sessions, which Dakera's calls write. Nothing else."),
]
_ID_PREFIXES = {"Memories": "mem_", "Sessions": "sess_"}


def id_of(memory: StoredMemory) -> str:
    return memory.key or _ID_PREFIXES[memory.topic] + UUID(memory.id).hex


def key_to_keep_id(scope: Scope, old_id: UUID) -> str | None:
    """Return the key that lets Dakera's callers find a memory by its old id, when an import gives it a new one."""
    prefix = _ID_PREFIXES.get(scope.topic.topic_name)
    return prefix + old_id.hex if prefix and scope.group.name == GROUP and not scope.topic.is_bounded else None


@dataclass
class AgentRepository:
    tx: Transaction
    services: Services
    caller: Caller
    kind: TopicName

    @cached_property
    def now(self) -> datetime:
        return self.services.clock()

    @cached_property
    def group(self) -> StoredGroup | None:
        """None until the project's first write."""
        return groups.by_name(self.tx, self.caller.project_id, GROUP)

    def scope(self, agent_id: str | None) -> Scope:
        assert self.group
        topic = scoping.find_topic(self.group, self.kind)
        if topic.is_bounded or not topic.scoping.user_scoped or topic.scoping.scope_properties:
            raise Problem(Cause.INVALID_GROUP, f"Topic {self.kind!r} of group {GROUP!r} must be scoped by user alone")
        return Scope(self.group, topic, self._own(agent_id), {})

    def agents(self) -> list[str]:
        if self.caller.user_id is not None:
            return [self.caller.user_id]
        return list(filter(None, partitions.users_of(self.tx, self.group.id))) if self.group else []

    def selection(self, agent_id: str | None, where: Filter) -> Selection:
        self._own(agent_id)
        return Selection([self.scope(agent_id)] if self.group else [], self.now, where)

    def may_be_generated(self, given_id: str) -> bool:
        return given_id.startswith(_ID_PREFIXES[self.kind])

    def find(self, agent_id: str | None, wanted: str) -> StoredMemory | None:
        """Find a memory or a session by its Dakera id: the agent's or, without an agent, anyone's."""
        agent_id = self._own(agent_id)
        if self.group is None:
            return None
        scope, found = self.scope(agent_id), list[StoredMemory | None]()
        with suppress(ValueError):
            found.append(memories.by_id(self.tx, self.group, str(UUID(wanted.removeprefix(_ID_PREFIXES[self.kind])))))
        if agent_id:
            found.append(memories.find_by_key_or_singleton(self.tx, scope, wanted))
        elif not any(found):
            found += memories.by_key_of_any_user(self.tx, scope, wanted)
        living = {
            memory.row: memory
            for memory in found
            if memory and memory.topic == self.kind and not (memory.citation or memory.has_expired(self.now))
        }
        own = [
            memory for memory in living.values() if id_of(memory) == wanted and scope.user_id in (None, memory.user_id)
        ]
        if len(own) > 1:
            raise Problem(Cause.MISSING_SCOPE, "Several agents have a memory with this id, so give an agent_id")
        return next(iter(own), None)

    def write(
        self, agent_id: str, items: list[tuple[PutItem, IndexedText]], session_id: str | None = None
    ) -> list[StoredMemory]:
        """Store items. A session counts as a conversation, so erasing that conversation takes its memories."""
        scope = self.scope(agent_id)
        origin = direct_origin(self.tx, scope.group, scope.user_id, session_id)
        return write_items(self.tx, origin, self.now, scope, items)

    def _own(self, agent_id: str | None) -> str | None:
        return self.services.user(self.caller, agent_id)


@contextmanager
def writing(services: Services, caller: Caller, kind: TopicName, agent_id: str | None) -> Iterator[AgentRepository]:
    """Open a write to one agent's data."""
    with UnitOfWork(services, caller, agent_id, GROUP).transaction() as tx:
        yield AgentRepository(tx, services, caller, kind)


def ensure_group(services: Services, caller: Caller, agent_id: str) -> None:
    """Create the group at the project's first write."""
    work = UnitOfWork(services, caller, agent_id, GROUP, whole_project=True)
    with services.database.read_latest() as tx:
        if groups.by_name(tx, caller.project_id, GROUP):
            return
    caller.require_project_key(f"create the group {GROUP!r}. Store one memory with a project's key first")
    with work.transaction() as tx:
        if not groups.by_name(tx, caller.project_id, GROUP):
            groups.save(tx, caller.project_id, GROUP, _TOPICS, DEFAULT_PIPELINE)


def owner_of(services: Services, caller: Caller, kind: TopicName, wanted: str) -> str | None:
    """Return the agent that has a memory or a session, for a write that names no agent."""
    with services.database.read() as tx:
        found = AgentRepository(tx, services, caller, kind).find(None, wanted)
    return found.user_id if found else None
