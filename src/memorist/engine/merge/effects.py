"""What each user's words do to the other's: revisions, requests to forget, and deletions.

They are found before the merge's transaction, since that takes the embedder and the index.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from memorist.engine.merge.memories import Placement
from memorist.models.scopes import CONVERSATION_ID
from memorist.pipeline import merged_requests, revisions
from memorist.pipeline.context import Dependencies
from memorist.pipeline.rivals import Rivals, Statement, stored_rivals
from memorist.storage.database.base import Transaction
from memorist.storage.queries import (
    conversations,
    erasure,
    memories,
    merge,
    partitions,
    retired_versions,
    retractions,
    searchable,
    sources,
)
from memorist.storage.queries.memory_records import Scope, StoredMemory
from memorist.storage.queries.partitions import Partition
from memorist.storage.queries.searchable import Encoded

_Statement = tuple[Statement, Rivals, int]


class Effects(NamedTuple):
    seen: dict[str, dict[str, Partition]]
    """Both users' partitions, as they were read."""
    statements: list[_Statement]
    """The visitor's, each with its rivals in the account and its memory's row."""
    forgotten: dict[int, datetime]
    """When each of these memories was forgotten or deleted under the other id."""
    covered: dict[int, list[int]]
    """The forgotten memories that must be retracted again, each with any further messages that it covers."""
    requests: dict[str, list[int]]
    """The rows of the other id's requests to forget, for each user."""


def find(dependencies: Dependencies, project_id: str, visitor: str, account: str) -> Effects:
    with dependencies.database.read() as tx:
        seen = {user_id: merge.partitions_of(tx, project_id, user_id) for user_id in (visitor, account)}
        effects = Effects(seen, [], {}, {}, {})
        if not all(seen.values()):
            return effects
        rows = {user_id: [partition.row for partition in owned.values()] for user_id, owned in seen.items()}
        effects.statements.extend(_statements(tx, dependencies, rows[visitor], account))
        asked = []
        for owner, other in ((visitor, account), (account, visitor)):
            own, others = rows[owner], rows[other]
            effects.forgotten.update(_deleted_twins(tx, owner, own, others))
            forgotten = memories.forgotten_in(tx, own)
            if partitions.MESSAGES not in seen[owner]:  # With no log, nothing was retracted.
                effects.covered.update({memory.row: [] for memory in forgotten})
            asked += [(*request, other) for request in merged_requests.requests_among(tx, forgotten)]
    for memory, scope, origin, other in asked:
        effects.requests.setdefault(other, []).append(memory.row)
        # A visitor's "forget everything" was not said of an account that they had yet to log in to.
        if plan := merged_requests.plan(dependencies, memory, scope, origin, other, may_take_all=other == visitor):
            since = memory.when.said_at
            effects.forgotten.update({row: max(since, effects.forgotten.get(row, since)) for row in plan.memory_rows})
            if plan.message_rows:
                effects.covered[memory.row] = plan.message_rows
    return effects


def apply(tx: Transaction, effects: Effects, placement: Placement, now: datetime) -> None:
    """Carry out the effects, once the account has all the data. What was said again since a request stays."""
    for old_row, since in effects.forgotten.items():
        found = memories.by_rows(tx, [placement.joined.get(old_row, old_row)]).values()
        retractions.set_forgotten(tx, [memory for memory in found if memory.when.said_at <= since], since, since)
    for memory in memories.by_rows(tx, list(effects.covered)).values():
        if forgotten_at := memory.status.forgotten_at:
            retractions.lift(tx, memory.row, is_deletion=True)
            _cover(tx, memory, effects.covered[memory.row])
            retractions.record(tx, [memory.row], max(forgotten_at, memory.heard_at), is_deletion=True)
    written = [(statement, rivals, placement.said_again.get(row, row)) for statement, rivals, row in effects.statements]
    revisions.link(tx, written, now)


def _statements(tx: Transaction, dependencies: Dependencies, visitors: list[int], account: str) -> Iterator[_Statement]:
    """Yield the visitor's current statements, oldest first, with those of the account that are nearest to each."""
    stored = memories.by_rows(tx, erasure.memories_in(tx, visitors)).values()
    stored_in_order = sorted(stored, key=lambda memory: (memory.when, memory.row))
    # What is kept for each conversation stays apart from the account's.
    current = [one for one in stored_in_order if not (one.status.revised_by or CONVERSATION_ID in one.properties)]
    rows = [memory.row for memory in current]
    vectors, linked = searchable.vectors_of(tx, rows), sources.of_memories(tx, rows)
    for memory, old in zip(current, memories.scopes_of(tx, current), strict=True):
        if claim := revisions.claim_of(memory):
            scope = Scope(old.group, old.topic, account, old.properties)
            query = dependencies.encoder.stored_as_query(claim.text, Encoded(b"", vectors.get(memory.row)))
            speaker = next((source.origin.speaker for source in linked[memory.row, memory.text_version]), None)
            until = memory.status.current_until
            statement = Statement(scope, claim, query, speaker, memory.when.said_at, until)
            rivals = stored_rivals(tx, dependencies, statement)
            if memory.body.pinned:  # Nothing revises it.
                earlier = [row for row, other in memories.by_rows(tx, list(rivals)).items() if other.when < memory.when]
                rivals = {row: rivals[row] for row in earlier}
            yield statement, Rivals(rivals, {}), memory.row


def _deleted_twins(tx: Transaction, owner: str, own: list[int], others: list[int]) -> dict[int, datetime]:
    """Find the other user's memories that have the very words which this one deleted or forgot, and no longer has."""
    deleted = merge.deleted_texts(tx, own)
    gone = deleted.keys() - set(merge.remembered_with(tx, own, deleted).values())
    terms = merge.remembered_with(tx, others, gone)
    twins = list(memories.by_rows(tx, list(terms)).values())
    return {
        memory.row: deleted[terms[memory.row]]
        for memory, scope in zip(twins, memories.scopes_of(tx, twins), strict=True)
        # Under another key, the same words are another value.
        if memory.key is None or _has_had(tx, replace(scope, user_id=owner), memory.key)
    }


def _has_had(tx: Transaction, scope: Scope, key: str) -> bool:
    is_retired = retired_versions.is_retired(tx, scope.address("key", key))
    return is_retired or memories.find_by_key_or_singleton(tx, scope, key) is not None


def _cover(tx: Transaction, request: StoredMemory, message_rows: list[int]) -> None:
    """Add messages to the sources of a request to forget, which withholds them."""
    asked = sources.asking(sources.of_memories(tx, [request.row])[request.row, request.text_version])
    origins = [
        message.as_origin(source.origin._replace(conversation_id=message.conversation_id))
        for source in asked[-1:]
        for message in conversations.messages_by_row(tx, message_rows).values()
    ]
    sources.link(tx, [(request, origins, "echo")])
