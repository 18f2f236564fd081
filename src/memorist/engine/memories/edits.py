"""Reads and changes memories by their ids."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import BaseModel

from memorist.engine import scoping, serializers
from memorist.engine.masking import for_storage
from memorist.engine.memories.direct_writes import (
    body_of,
    check_version,
    direct_origin,
    present,
    replay_memories,
    texts_of,
)
from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork, Written
from memorist.models.memories import History, Memory, MemoryList, ReinforceRequest, RestoreRequest, UpdateRequest
from memorist.models.problems import Cause, Problem
from memorist.storage.database.base import Transaction
from memorist.storage.queries import field_sources, memories, retractions, sources, versions
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import IndexedText, StoredMemory, Version
from memorist.storage.queries.sources import Origin
from memorist.storage.queries.versions import Revision


class Address(NamedTuple):
    """How a request names one memory."""

    memory_id: str
    user_id: str | None
    group: str | None

    def as_sent(self, caller: Caller) -> "Address":
        """Return it for an idempotency record. With a bound key, naming its user or no user is the same request."""
        return self._replace(user_id=self.user_id or caller.user_id)


def update(caller: Caller, services: Services, address: Address, sent: UpdateRequest) -> Memory:
    request = for_storage(services, caller, address.user_id, sent)
    work = UnitOfWork(services, caller, address.user_id, address.group).attributed_to(request)
    texts: list[IndexedText] = []

    def prepare() -> None:
        texts.extend(texts_of(services, [request.content] if request.content else []))

    def change(tx: Transaction) -> StoredMemory:
        group, memory = _find_to_change(tx, work, address)
        check_version(request.expected_version, memory.version, "The memory")
        origin = direct_origin(tx, group, work.user_id, None)
        changes = {name: value for name, value in request.changes.items() if name in vars(memory.body)}
        fields, text, now = vars(memory.body) | changes, next(iter(texts), None), services.clock()
        return _change_status(tx, revise_directly(tx, memory, fields, text, origin, now), request, now)

    return _change_once(work, ["update", *address.as_sent(caller), sent], change, prepare)


def _change_status(tx: Transaction, memory: StoredMemory, request: UpdateRequest, now: datetime) -> StoredMemory:
    """Carry out the parts of an update that add no version. Return the memory as it then is."""
    status = memory.status
    if "superseded" in request.changes:
        status = status._replace(revised_by=None, superseded_at=None)
    if "kind" in request.changes:
        status = status._replace(current_until=None)
    if status != memory.status:
        memories.set_statuses(tx, [(memory, status)])
    memory = replace(memory, status=status)
    if "forgotten" not in request.changes:
        return memory
    retractions.set_forgotten(tx, [memory], now if request.forgotten else None, now)
    return memories.by_rows(tx, [memory.row])[memory.row]


def restore(caller: Caller, services: Services, address: Address, request: RestoreRequest) -> Memory:
    attribution = for_storage(services, caller, address.user_id, request)
    work = UnitOfWork(services, caller, address.user_id, address.group).attributed_to(attribution)
    texts: list[IndexedText] = []

    def find(tx: Transaction) -> tuple[StoredMemory, Version]:
        _, memory = _find_to_change(tx, work, address)
        check_version(request.expected_version, memory.version, "The memory")
        if (earlier := versions.numbered(tx, memory, request.version)) is None:
            detail = f"The memory is at version {memory.version}, and has no version {request.version}"
            raise Problem(Cause.VERSION_NOT_FOUND, detail)
        return memory, earlier

    def prepare() -> None:
        with services.database.read() as tx:
            _, earlier = find(tx)
        texts.extend(texts_of(services, [earlier.body.content]))

    def change(tx: Transaction) -> StoredMemory:
        memory, earlier = find(tx)
        # An old expiry may have passed, and would hide the memory that was just brought back.
        body = replace(earlier.body, expires_at=memory.body.expires_at)
        [restored] = versions.revise(tx, [Revision(memory, body, texts[0], earlier.text_version)], services.clock())
        if restored.text_version != memory.text_version:
            sources.carry_over(tx, restored, earlier.text_version)
        return restored

    return _change_once(work, ["restore", *address.as_sent(caller), request], change, prepare)


def reinforce(caller: Caller, services: Services, request: ReinforceRequest) -> MemoryList:
    work = UnitOfWork(services, caller, request.user_id, request.group)

    def perform(tx: Transaction) -> Written[MemoryList]:
        addresses = [Address(str(memory_id), request.user_id, request.group) for memory_id in request.memory_ids]
        found = [_find_to_change(tx, work, address, even_chunk=True)[1] for address in dict.fromkeys(addresses)]
        memories.reinforce(tx, [(memory, services.clock()) for memory in found])
        return Written(used := [memory.row_version for memory in found], replay(tx, used))

    def replay(tx: Transaction, used: list[tuple[int, int]]) -> MemoryList:
        return MemoryList(memories=replay_memories(tx, work, used), total=len(used))

    return work.once(["reinforce", request], perform, replay)


def delete(caller: Caller, services: Services, address: Address, expected_version: int | None = None) -> None:
    work = UnitOfWork(services, caller, address.user_id, address.group)

    def perform(tx: Transaction) -> Written[None]:
        _, memory = _find_to_change(tx, work, address, even_expired=True)
        check_version(expected_version, memory.version, "The memory")
        retractions.remove_memories(tx, [memory.row], services.clock())
        return Written(None, None)

    condition = [] if expected_version is None else [str(expected_version)]
    work.once(["delete", *address.as_sent(caller), *condition], perform, lambda tx, outcome: None)


def get(caller: Caller, services: Services, address: Address) -> Memory:
    with services.database.read() as tx:
        group, memory = _find(tx, caller, services, address)
        reader = serializers.reader_of(caller, services.user(caller, address.user_id))
        return serializers.as_memories(tx, group, [memory], reader)[0]


def history(caller: Caller, services: Services, address: Address) -> History:
    with services.database.read() as tx:
        _, memory = _find(tx, caller, services, address)
        reader = serializers.reader_of(caller, services.user(caller, address.user_id))
        return History(versions=serializers.as_history(tx, memory, reader))


def _find_to_change(
    tx: Transaction, work: UnitOfWork, address: Address, *, even_expired: bool = False, even_chunk: bool = False
) -> tuple[StoredGroup, StoredMemory]:
    group, memory = _find(tx, work.caller, work.services, address, even_expired=even_expired)
    if memory.citation and not even_chunk:
        detail = f"The memory is a chunk of the document {memory.citation['name']!r}. Replace or delete that"
        raise Problem(Cause.PART_OF_DOCUMENT, detail)
    if memory.user_id is None:
        work.touch(tx, [group.topics[memory.topic]])
        # It may have changed before it was locked.
        return _find(tx, work.caller, work.services, address, even_expired=even_expired)
    return group, memory


def _find(
    tx: Transaction, caller: Caller, services: Services, address: Address, *, even_expired: bool = False
) -> tuple[StoredGroup, StoredMemory]:
    user_id = services.user(caller, address.user_id)
    group = scoping.find_group(tx, caller.project_id, address.group)
    memory = memories.by_id(tx, group, address.memory_id)
    if memory:
        scoping.require_user(group.topics[memory.topic], user_id)
    elif all(topic.scoping.user_scoped for topic in group.topics.values()):
        scoping.require_user(next(iter(group.topics.values())), user_id)
    if (
        memory is None
        or memory.user_id not in (None, user_id)
        or (memory.has_expired(services.clock()) and not even_expired)
    ):
        raise Problem(Cause.MEMORY_NOT_FOUND, f"There is no memory {address.memory_id} in this scope")
    return group, memory


def _change_once(
    work: UnitOfWork,
    request: list[str | BaseModel | None],
    change: Callable[[Transaction], StoredMemory],
    prepare: Callable[[], None],
) -> Memory:
    def perform(tx: Transaction) -> Written[Memory]:
        memory = change(tx)
        return Written([memory.row_version], present(tx, work, [memory])[0])

    return work.once(request, perform, lambda tx, written: replay_memories(tx, work, written)[0], prepare)


def revise_directly(
    tx: Transaction,
    memory: StoredMemory,
    fields: dict[str, Any],
    text: IndexedText | None,
    origin: Origin,
    now: datetime,
) -> StoredMemory:
    if fields["content"] != memory.body.content:
        fields = fields | {"in_reply_to": None}
    [revised] = versions.revise(tx, [Revision(memory, body_of(fields), text, memory.text_version)], now)
    if revised.text_version != memory.text_version:
        sources.link(tx, [(revised, [origin], "part")])
    field_sources.link(tx, [(revised, [origin], memory.body)])
    return revised
