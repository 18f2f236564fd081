"""Writes and reads memories directly, past the pipeline."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import BaseModel

from memorist.engine import presenting, scoping
from memorist.engine.services import Caller, Services, gone
from memorist.models.memories import History, Memory, PutItem, PutReply, PutRequest, RestoreRequest, UpdateRequest
from memorist.models.problems import Cause, Problem
from memorist.models.scopes import CONVERSATION_ID
from memorist.search.encoding import fingerprint
from memorist.storage import memories, partitions, sources
from memorist.storage.database import Transaction
from memorist.storage.groups import StoredGroup
from memorist.storage.memories import Body, Scope, StoredMemory, Text, Version, When
from memorist.storage.sources import Origin


class Address(NamedTuple):
    """How a request names one memory."""

    memory_id: str
    user_id: str | None
    group: str | None


class Memories:
    def __init__(self, services: Services) -> None:
        self._services = services

    def put(self, caller: Caller, request: PutRequest) -> PutReply:
        user_id, properties = self._services.user(request.user_id), request.all_properties
        texts: list[Text] = []

        def perform(tx: Transaction) -> list[tuple[int, int]]:
            group = scoping.find_group(tx, caller.project_id, request.group)
            topics = [scoping.find_topic(group, item.topic) for item in request.items]
            scopes = scoping.for_writing(group, topics, user_id, properties)
            _check_keys(request.items, scopes)
            origin = _direct_origin(tx, group, user_id, properties.get(CONVERSATION_ID))
            written = [self._put_one(tx, origin, *each) for each in zip(request.items, scopes, texts, strict=True)]
            return [(memory.row, memory.version) for memory in written]

        def present(tx: Transaction, written: list[tuple[int, int]]) -> PutReply:
            return PutReply(memories=self._as_written(tx, caller, request.group, user_id, written))

        def prepare() -> None:
            texts.extend(self._texts([item.content for item in request.items]))

        return self._services.write_once(caller, ["put", request], perform, present, prepare)

    def update(self, caller: Caller, address: Address, request: UpdateRequest) -> Memory:
        texts: list[Text] = []

        def perform(tx: Transaction) -> list[tuple[int, int]]:
            group, memory = self._find(tx, caller, address)
            _check_version(request.expected_version, memory.version, "The memory")
            body = _body(vars(memory.body) | request.changes)
            revised = memories.revise(tx, memory, body, next(iter(texts), None), self._services.clock())
            origins = [_direct_origin(tx, group, self._services.user(address.user_id), None)]
            if revised.text_version != memory.text_version:
                sources.link(tx, revised, origins, "text")
            if request.metadata or request.tags:
                sources.link(tx, revised, origins, "fields")
            return [(revised.row, revised.version)]

        def prepare() -> None:
            texts.extend(self._texts([request.content] if request.content else []))

        return self._change(caller, address, "update", request, perform, prepare)

    def restore(self, caller: Caller, address: Address, request: RestoreRequest) -> Memory:
        texts: list[Text] = []

        def find(tx: Transaction) -> tuple[StoredMemory, Version]:
            _, memory = self._find(tx, caller, address)
            _check_version(request.expected_version, memory.version, "The memory")
            if not 1 <= request.version <= memory.version:
                raise Problem(
                    Cause.VERSION_NOT_FOUND, f"The memory has versions 1 to {memory.version}, not {request.version}"
                )
            return memory, memories.history(tx, memory)[request.version - 1]

        def prepare() -> None:
            with self._services.database.read() as tx:
                _, earlier = find(tx)
            texts.extend(self._texts([earlier.body.content]))

        def perform(tx: Transaction) -> list[tuple[int, int]]:
            memory, earlier = find(tx)
            # An old expiry may have passed, and would hide the memory that was just brought back.
            body = replace(earlier.body, expires_at=memory.body.expires_at)
            restored = memories.revise(tx, memory, body, texts[0], self._services.clock())
            if restored.text_version != memory.text_version:
                sources.carry_over(tx, restored, earlier.text_version)
            return [(restored.row, restored.version)]

        return self._change(caller, address, "restore", request, perform, prepare)

    def delete(self, caller: Caller, address: Address) -> None:
        def perform(tx: Transaction) -> None:
            memories.remove(tx, [self._find(tx, caller, address, even_expired=True)[1].row])

        self._services.write_once(caller, ["delete", *address], perform, lambda tx, outcome: None)

    def get(self, caller: Caller, address: Address) -> Memory:
        with self._services.database.read() as tx:
            group, memory = self._find(tx, caller, address)
            return presenting.as_memories(tx, group, [memory], self._services.user(address.user_id))[0]

    def history(self, caller: Caller, address: Address) -> History:
        with self._services.database.read() as tx:
            _, memory = self._find(tx, caller, address)
            return History(versions=presenting.as_history(tx, memory, self._services.user(address.user_id)))

    def _texts(self, contents: list[str]) -> list[Text]:
        encoded, now = self._services.encoder.encode_all(contents), self._services.clock()
        return [Text(fingerprint(text), each, When(now, now)) for text, each in zip(contents, encoded, strict=True)]

    def _change(
        self,
        caller: Caller,
        address: Address,
        name: str,
        request: BaseModel,
        perform: Callable[[Transaction], list[tuple[int, int]]],
        prepare: Callable[[], None],
    ) -> Memory:
        def present(tx: Transaction, written: list[tuple[int, int]]) -> Memory:
            return self._as_written(tx, caller, address.group, self._services.user(address.user_id), written)[0]

        return self._services.write_once(caller, [name, *address, request], perform, present, prepare)

    def _put_one(self, tx: Transaction, origin: Origin, item: PutItem, scope: Scope, text: Text) -> StoredMemory:
        now = self._services.clock()
        body = _body(item.model_dump(exclude={"topic", "key", "expected_version"}))
        known = memories.occupant(tx, scope, item.key)
        if known and known.has_expired(now):
            memories.remove(tx, [known.row])
            known = None
        subject = f"The memory {item.key or scope.topic.topic_name!r}"
        _check_version(item.expected_version, known.version if known else 0, subject)
        if known:
            memory = memories.revise(tx, known, body, text, now)
        else:
            memory = memories.create(tx, scope, item.key, body, text, now)
        sources.link(tx, memory, [origin], "text")
        if item.metadata or item.tags:
            sources.link(tx, memory, [origin], "fields")
        return memory

    def _find(
        self, tx: Transaction, caller: Caller, address: Address, *, even_expired: bool = False
    ) -> tuple[StoredGroup, StoredMemory]:
        user_id = self._services.user(address.user_id)
        group = scoping.find_group(tx, caller.project_id, address.group)
        memory = memories.by_id(tx, group, address.memory_id)
        if memory:
            scoping.require_user(group.topics[memory.topic], user_id)
        elif all(topic.scoping.user_scoped for topic in group.topics.values()):
            scoping.require_user(next(iter(group.topics.values())), user_id)
        if (
            memory is None
            or memory.user_id not in (None, user_id)
            or (memory.has_expired(self._services.clock()) and not even_expired)
        ):
            raise Problem(Cause.MEMORY_NOT_FOUND, f"There is no memory {address.memory_id} in this scope")
        return group, memory

    def _as_written(
        self,
        tx: Transaction,
        caller: Caller,
        group: str | None,
        user_id: str | None,
        written: list[tuple[int, int]],
    ) -> list[Memory]:
        """A retry gets the versions that it wrote. Given later ones, it might overwrite them unread."""
        current = memories.by_rows(tx, [row for row, _ in written])
        stored = []
        for row, version in written:
            if (memory := current.get(row)) is None:
                raise gone()
            if memory.version != version:
                memory = replace(memory, **vars(memories.history(tx, memory)[version - 1]))
            stored.append(memory)
        return presenting.as_memories(tx, scoping.find_group(tx, caller.project_id, group), stored, user_id)


def _body(fields: dict[str, Any]) -> Body:
    """A field that is None takes its default."""
    return Body(**{name: value for name, value in fields.items() if value is not None})


def _direct_origin(tx: Transaction, group: StoredGroup, user_id: str | None, conversation_id: str | None) -> Origin:
    return Origin(partitions.ensure(tx, group.project_id, group.id, user_id), conversation_id=conversation_id)


def _check_version(expected: int | None, actual: int, subject: str) -> None:
    if expected is not None and expected != actual:
        raise Problem(Cause.VERSION_CONFLICT, f"{subject} is at version {actual}, not {expected}")


def _check_keys(items: list[PutItem], scopes: list[Scope]) -> None:
    taken: dict[tuple[str, str | None], int] = {}
    for place, (item, scope) in enumerate(zip(items, scopes, strict=True)):
        name, is_bounded = scope.topic.topic_name, scope.topic.is_bounded
        if is_bounded and item.key is not None:
            raise Problem(Cause.CONFLICTING_FIELDS, f"items[{place}] has a key, but topic {name!r} holds one memory")
        if is_bounded or item.key is not None:
            if (first := taken.setdefault((name, item.key), place)) != place:
                raise Problem(Cause.CONFLICTING_FIELDS, f"items[{first}] and items[{place}] write the same memory")
        elif item.expected_version:
            raise Problem(Cause.CONFLICTING_FIELDS, f"items[{place}] has an expected_version, so it needs a key")
