"""A merge's work on memories and documents: each gets its place in the account, or joins the one that has it."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from memorist.engine.merge.names import Renaming, with_suffix
from memorist.models.batches import grouped
from memorist.pipeline.drafts import Draft
from memorist.pipeline.queue import maintenance_runs
from memorist.search.encoding import fingerprint
from memorist.storage.database.base import Transaction
from memorist.storage.queries import (
    changes,
    derivations,
    documents,
    memories,
    merge,
    partitions,
    retired_versions,
    sources,
    traces,
    versions,
)
from memorist.storage.queries.memory_records import Scope, StoredMemory


@dataclass
class Placement:
    """What became of the visitor's memories."""

    moved: list[tuple[StoredMemory, Scope]] = field(default_factory=list)
    joined: dict[int, int] = field(default_factory=dict)
    """The row of the account's memory that each of the others has become a part of."""
    said_again: dict[int, int] = field(default_factory=dict)
    """Those of them that repeat it, and were said later."""
    rebuilds: list[str] = field(default_factory=list)


def place_documents(tx: Transaction, partition_rows: list[int], into: str, renaming: Renaming) -> dict[str, str]:
    """Ready the visitor's documents for the account. Return the new name of each that needs one."""
    found, renamed = merge.documents_in(tx, partition_rows), {}
    for document, old in zip(found, memories.scopes_of(tx, found), strict=True):
        scope, name = _in_account(old, into, renaming), document.name
        if documents.find(tx, scope, name):
            name = renamed[document.name] = with_suffix(name, renaming.suffix)
            for chunk in documents.chunks_of(tx, document.row):
                merge.change(tx, "memories", chunk.row, citation=chunk.citation | {"name": name})
        version = _readdress(
            tx, old.address("document", document.name), scope.address("document", name), document.version
        )
        place = {"properties": scope.properties, "scope": scope.digest}
        merge.change(tx, "documents", document.row, name=name, version=version, **place)
    return renamed


def place_memories(
    tx: Transaction, stored: list[StoredMemory], into: str, renaming: Renaming, now: datetime
) -> Placement:
    """Ready the visitor's memories for the account, and join those that clash with the account's or repeat them."""
    placement, scopes = Placement(), memories.scopes_of(tx, stored)
    by_scope = grouped(((old.group.id, old.digest), (memory, old)) for memory, old in zip(stored, scopes, strict=True))
    repeats = []
    for of_scope in by_scope.values():
        old = of_scope[0][1]
        scope = _in_account(old, into, renaming)
        rivals = _rivals(tx, scope, [memory for memory, _ in of_scope])
        for memory, _ in of_scope:
            if memory.row not in rivals:
                _move(tx, memory, old, scope)
                placement.moved.append((memory, scope))
                continue
            # An earlier repeat may have changed it.
            [kept] = memories.by_rows(tx, [rivals[memory.row]]).values()
            if _is_repeat(memory, kept):
                _join_repeat(tx, memory, kept)
                repeats.append((memory, kept))
                placement.said_again |= {memory.row: kept.row} if memory.when > kept.when else {}
            elif scope.topic.is_bounded and _are_summaries(tx, memory, kept):
                placement.rebuilds.append(_queue_summary(tx, memory, now))
            else:
                versions.absorb(tx, kept, memory, now)
            _replace(tx, memory, kept)
            placement.joined[memory.row] = kept.row
    _keep_revisions(tx, repeats, {memory.row: memory for memory in stored}, placement.joined)
    return placement


def report_moves(tx: Transaction, moved: list[tuple[StoredMemory, Scope]]) -> None:
    """Tell the change feed that memories have left the visitor, and then that the account has them."""
    for memory, _ in moved:
        changes.record(tx, "memories.deleted", memory.partition_row, [memory.id])
    for memory, scope in moved:
        row = partitions.ensure(tx, scope.group.project_id, scope.group.id, scope.user_id)
        memory_id = scope.bounded_id if scope.topic.is_bounded else memory.id
        changes.record(tx, "memories.forgotten" if memory.status.forgotten_at else "memories.created", row, [memory_id])


def _in_account(scope: Scope, into: str, renaming: Renaming) -> Scope:
    return Scope(scope.group, scope.topic, into, renaming.properties(scope.properties))


def _rivals(tx: Transaction, scope: Scope, stored: list[StoredMemory]) -> dict[int, int]:
    """Return, by row, the account's memory that has each one's key, its place in a bounded topic, or its words."""
    if scope.topic.is_bounded:
        only = memories.find_by_key_or_singleton(tx, scope, None)
        return {memory.row: only.row for memory in stored if only}
    keyed = memories.with_keys(tx, scope, [memory.key for memory in stored if memory.key is not None])
    rivals = {memory.row: keyed[memory.key].row for memory in stored if memory.key in keyed}
    plain = {memory.row: memory for memory in stored if memory.key is None and not memory.citation}
    prints = merge.fingerprints_of(tx, list(plain))
    same = memories.find_by_fingerprints(tx, scope, list(set(prints.values())))
    for row, memory in plain.items():
        if (kept := same.get(prints[row])) and _is_repeat(memory, kept):
            rivals[row] = kept.row
    return rivals


def _is_repeat(memory: StoredMemory, kept: StoredMemory) -> bool:
    """Tell whether a memory adds nothing to the account's but its sources: no history, fields or status of its own."""
    body, other = memory.body, kept.body
    is_same_text = fingerprint(body.content) == fingerprint(other.content)
    # Without a model, the event time is only when the text was first said.
    event_time = other.event_time if body.event_time in (None, memory.valid_from) else body.event_time
    has_same_fields = replace(body, content=other.content, event_time=event_time).is_same_as(other)
    is_forgotten = memory.status.forgotten_at or kept.status.forgotten_at
    return is_same_text and has_same_fields and memory.version == 1 and not is_forgotten


def _join_repeat(tx: Transaction, memory: StoredMemory, kept: StoredMemory) -> None:
    versions.move_sources(tx, memory.row, kept.row, kept.text_version - memory.text_version)
    memories.confirm(tx, [(kept, memory.when)])
    memories.reinforce(tx, [(kept, memory.used_at or memory.when.said_at)])


def _keep_revisions(
    tx: Transaction,
    repeats: list[tuple[StoredMemory, StoredMemory]],
    own: dict[int, StoredMemory],
    joined: dict[int, int],
) -> None:
    """Revise the account's memory where the visitor's copy of it was revised, unless it has been said since."""
    for memory, kept in repeats:
        if (later := own.get(memory.status.revised_by or 0)) and later.when >= kept.when:
            [kept] = memories.by_rows(tx, [kept.row]).values()
            row = joined.get(later.row, later.row)
            if not kept.status.superseded_at and row != kept.row:
                status = kept.status._replace(revised_by=row, superseded_at=memory.status.superseded_at)
                memories.set_statuses(tx, [(kept, status)])


def _are_summaries(tx: Transaction, memory: StoredMemory, kept: StoredMemory) -> bool:
    """Tell whether a run wrote the visitor's memory, and so would have written on from the account's."""
    is_in_use = not any(one.status.forgotten_at or one.body.archived for one in (memory, kept))
    return is_in_use and bool(derivations.summaries_among(tx, [memory.row], [memory.topic]))


def _queue_summary(tx: Transaction, memory: StoredMemory, now: datetime) -> str:
    """Queue a run that adds the visitor's summary to the account's, with the parts that an erasure would need."""
    lineage, linked = set(tx.scalars(versions.lineage(memory))), sources.of_memories(tx, [memory.row])
    parts = [part.draft for part in derivations.of_memories(tx, [memory.row])[memory.row] if part.version in lineage]
    draft = Draft(
        content=memory.body.content,
        topic=memory.topic,
        when=memory.when,
        origins=list(
            dict.fromkeys(source.origin for number in sorted(lineage) for source in linked[memory.row, number])
        ),
        is_whole=False,
        parts=list(map(Draft.model_validate, parts)),
        needs_plan=True,
    )
    # Until the run has finished, no source would lead an erasure to these.
    traces.redact_quoting(tx, [memory.row])
    return maintenance_runs.queue(tx, "rebuild", memory.partition_row, memory.properties, [[draft]], now).id


def _replace(tx: Transaction, memory: StoredMemory, kept: StoredMemory) -> None:
    """Remove the visitor's memory. The account's takes its age, by which deletions reach a summary's sentences."""
    merge.redirect_memory(tx, memory.row, kept.row)
    merge.backdate(tx, kept, memory.created_at)
    memories.remove(tx, [memory.row])


def _move(tx: Transaction, memory: StoredMemory, old: Scope, scope: Scope) -> None:
    values: dict[str, object] = {}
    if (left := old.memory_address(memory.key)) and (address := scope.memory_address(memory.key)):
        values["version"] = _readdress(tx, left, address, memory.version)
        values["id"] = scope.bounded_id if scope.topic.is_bounded else memory.id
    if values or scope.properties != old.properties:
        merge.change(tx, "memories", memory.row, properties=scope.properties, scope=scope.digest, **values)


def _readdress(tx: Transaction, old: str, new: str, version: int) -> int:
    """Retire the address that something leaves. Return its version at the new one, after any that this has had."""
    retired_versions.record(tx, {old: version})
    return max(version, retired_versions.take(tx, [new]).get(new, 0) + 1)
