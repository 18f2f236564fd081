"""Helpers for the writes that bypass the pipeline."""

from typing import Any

from memorist.engine import serializers
from memorist.engine.services import Services
from memorist.engine.unit_of_work import UnitOfWork, gone
from memorist.models.memories import Memory
from memorist.models.problems import Cause, Problem
from memorist.search.encoding import fingerprint
from memorist.storage.database.base import Transaction
from memorist.storage.queries import memories, partitions, versions
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import Body, IndexedText, Precedence, StoredMemory
from memorist.storage.queries.sources import Origin


def texts_of(services: Services, contents: list[str]) -> list[IndexedText]:
    encoded, now = services.encoder.encode_all(contents), services.clock()
    return [
        IndexedText(fingerprint(text), encoding, Precedence(now, now))
        for text, encoding in zip(contents, encoded, strict=True)
    ]


def body_of(fields: dict[str, Any]) -> Body:
    """Build a memory's body, with the default for each field that is None."""
    return Body(**{name: value for name, value in fields.items() if value is not None})


def direct_origin(tx: Transaction, group: StoredGroup, user_id: str | None, conversation_id: str | None) -> Origin:
    return Origin(partitions.ensure(tx, group.project_id, group.id, user_id), conversation_id=conversation_id)


def check_version(expected: int | None, actual: int, subject: str) -> None:
    if expected is not None and expected != actual:
        raise Problem(Cause.VERSION_CONFLICT, f"{subject} is at version {actual}, not {expected}")


def replay_memories(tx: Transaction, work: UnitOfWork, written: list[tuple[int, int]]) -> list[Memory]:
    """Return the versions that a write first stored, so that `expected_version` still detects later edits."""
    current = memories.by_rows(tx, [row for row, _ in written])
    stored = []
    for row, version in written:
        if row not in current or (memory := versions.numbered(tx, current[row], version)) is None:
            raise gone()
        if not work.may_see(memory.user_id):
            raise gone()
        stored.append(memory)
    return present(tx, work, stored)


def present(tx: Transaction, work: UnitOfWork, stored: list[StoredMemory]) -> list[Memory]:
    return serializers.as_memories(tx, work.group(tx), stored, serializers.reader_of(work.caller, work.user_id))
