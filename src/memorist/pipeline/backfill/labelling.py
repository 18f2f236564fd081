"""Gives old memories their labels in place, and links those that revise each other."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from memorist.pipeline import revisions, rivals
from memorist.pipeline.backfill.evidence import Evidence, Examiner, Verdict, gather
from memorist.pipeline.context import Dependencies
from memorist.pipeline.rivals import Rivals, Statement
from memorist.pipeline.rules.changes import Claim
from memorist.pipeline.rules.labels import Labels, labels_of
from memorist.search.encoding import fingerprint, noise_fingerprint
from memorist.storage.database.base import Transaction
from memorist.storage.database.locks import Locks
from memorist.storage.queries import backfills, derivations, memories, partitions, searchable
from memorist.storage.queries.housekeeping import Owner
from memorist.storage.queries.memory_records import Scope, StoredMemory
from memorist.storage.queries.searchable import Encoded

MEMORIES_AT_A_TIME = 32


class _Labelled(NamedTuple):
    memory: StoredMemory
    labels: Labels
    verdict: Verdict
    statement: Statement


def label_next(dependencies: Dependencies, owner: Owner) -> bool:
    """Label a user's oldest memories that await it, in one short transaction. Return whether there were any."""
    with dependencies.database.read() as tx:
        if not (entries := backfills.oldest(tx, partitions.of_user(tx, *owner), "labels", MEMORIES_AT_A_TIME)):
            return False
        rows = [entry.memory_row for entry in entries if entry.memory_row]
        read = memories.by_rows(tx, rows)
        chosen = _statements_among(tx, [read[row] for row in rows])
        evidence = gather(tx, owner.project_id, [memory for memory, _ in chosen], masks=dependencies.masking != "off")
        vectors = searchable.vectors_of(tx, rows)
    examiner = Examiner(dependencies.encoder, {memory.body.content: vectors.get(row) for row, memory in read.items()})
    labelled = [
        _label(dependencies, examiner, memory, scope, evidence[memory.row], vectors.get(memory.row))
        for memory, scope in chosen
    ]
    facts = [item for item in labelled if item.verdict.is_statement]
    nearest = rivals.find_rivals(dependencies, [item.statement for item in facts])
    with dependencies.write(Locks.of_user(*owner)) as tx:
        current = memories.by_rows(tx, rows)
        # Another worker, an edit or an erasure came between. What is left of the batch is read again.
        if current != read or len(backfills.pending_among(tx, "memory_row", rows)) < len(rows):
            return True
        backfills.take(tx, entries)
        _store(tx, labelled)
        _link(tx, facts, nearest, dependencies.clock())
    return True


def _statements_among(tx: Transaction, stored: list[StoredMemory]) -> list[tuple[StoredMemory, Scope]]:
    """Leave out summaries, what users share, and the memories that a caller has given a kind."""
    summaries = derivations.summaries_among(tx, [memory.row for memory in stored], [])
    return [
        (memory, scope)
        for memory, scope in zip(stored, memories.scopes_of(tx, stored), strict=True)
        if scope.holds_statements and memory.body.kind is None and memory.row not in summaries
    ]


def _label(
    dependencies: Dependencies,
    examiner: Examiner,
    memory: StoredMemory,
    scope: Scope,
    evidence: Evidence,
    vectors: bytes | None,
) -> _Labelled:
    content, origin, verdict = memory.body.content, evidence.origin, examiner.verdict_on(memory, evidence)
    # A correction is about whatever it corrects.
    sample = examiner.sample(f"{verdict.corrects} {content}" if verdict.corrects else content)
    said_at = datetime.fromisoformat(origin.said_at) if origin and origin.said_at else memory.said_at
    labels = labels_of(sample, said_at, may_instruct=verdict.may_instruct)
    if not verdict.is_statement:
        labels = labels._replace(kind="event", is_change=False, current_until=memory.when.said_at)
    statement = Statement(
        scope,
        Claim(content, labels.kind, labels.subject, labels.is_change),
        dependencies.encoder.stored_as_query(content, Encoded(b"", vectors)),
        origin.speaker if origin else None,
        memory.when.said_at,
        labels.current_until,
    )
    return _Labelled(memory, labels, verdict, statement)


def _store(tx: Transaction, labelled: Sequence[_Labelled]) -> None:
    statuses = []
    for memory, labels, verdict, statement in labelled:
        content, sensitive = memory.body.content, labels.sensitive or memory.body.sensitive
        own = fingerprint(content, statement.speaker) if verdict.is_statement else noise_fingerprint(content)
        backfills.set_kind(tx, memory, labels.kind, sensitive=sensitive, fingerprint=own)
        statuses.append((memory, labels.status._replace(forgotten_at=memory.status.forgotten_at)))
    memories.set_statuses(tx, statuses)


def _link(tx: Transaction, facts: Sequence[_Labelled], nearest: Sequence[Rivals], now: datetime) -> None:
    written = []
    for item, found in zip(facts, nearest, strict=True):
        # Nothing revises a pinned memory, whether that is labelled before it or after it.
        new = {at: cosine for at, cosine in found.new.items() if not facts[at].memory.body.pinned}
        stored = found.stored
        if item.memory.body.pinned:
            others = memories.by_rows(tx, list(stored))
            stored = {row: stored[row] for row, other in others.items() if other.when < item.memory.when}
        written.append((item.statement, Rivals(stored, new), item.memory.row))
    revisions.link(tx, written, now)
    # An old correction does not quote what it corrects, so that stays current, and never appears without it.
    for memory, _, verdict, statement in facts:
        wanted = [fingerprint(verdict.corrects, statement.speaker)] if verdict.corrects else []
        for corrected in memories.find_by_fingerprints(tx, statement.scope, wanted).values():
            if corrected.row != memory.row and corrected.status.revised_by in (None, memory.row):
                status = corrected.status._replace(revised_by=memory.row, superseded_at=None)
                memories.set_statuses(tx, [(corrected, status)])
