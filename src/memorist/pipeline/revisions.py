"""Links memories to the later ones that revise them."""

from collections.abc import Sequence
from datetime import datetime

from memorist.pipeline.rivals import Rivals, Statement
from memorist.pipeline.rules.changes import Claim, fits_better, revised_by
from memorist.pipeline.rules.labels import names_allergy
from memorist.storage.database.base import Transaction
from memorist.storage.queries import memories, retractions
from memorist.storage.queries.memory_records import StoredMemory


def link(tx: Transaction, written: Sequence[tuple[Statement, Rivals, int | None]], now: datetime) -> list[StoredMemory]:
    """Store the revisions that statements make, in the order of their saying. Each comes with its memory's row.

    Return the memories whose revision has changed.
    """
    known = memories.by_rows(tx, list({row for _, rivals, own in written for row in (*rivals.stored, own) if row}))
    known |= memories.by_rows(
        tx, [row for memory in known.values() if (row := memory.status.revised_by) and row not in known]
    )
    known |= _told_again(tx, written, known, now)
    statuses = {row: memory.status for row, memory in known.items()}
    claims = {row: claim for row, memory in known.items() if (claim := claim_of(memory))}
    rows, order = (
        {claim: row for row, claim in claims.items()},
        {row: (memory.when, -1) for row, memory in known.items()},
    )

    def revise(later: int, earlier: dict[int, float]) -> None:
        current = [(claims[row], cosine) for row, cosine in earlier.items() if not statuses[row].superseded_at]
        for claim, certainty in revised_by(claims[later], current).items():
            status, said_at = statuses[rows[claim]], order[later][0].said_at
            known_update = claims.get(status.revised_by or 0)
            if certainty == "certain" or not known_update or fits_better(claims[later], known_update, claim):
                superseded_at = said_at if certainty == "certain" else None
                statuses[rows[claim]] = status._replace(revised_by=later, superseded_at=superseded_at)

    for place, (statement, rivals, row) in enumerate(written):
        if row is None or row not in claims:
            continue
        order[row], status = (known[row].when, place), statuses[row]
        # What is said again after its revision is true again.
        if status.revised_by in order and order[status.revised_by] < order[row]:
            status = status._replace(revised_by=None, superseded_at=None)
        if status.current_until and statement.current_until:
            status = status._replace(current_until=max(status.current_until, statement.current_until))
        statuses[row] = status
        cosines = rivals.stored | {other: cosine for at, cosine in rivals.new.items() if (other := written[at][2])}
        cosines = {other: cosine for other, cosine in cosines.items() if other in claims and other != row}
        revise(row, {other: cosine for other, cosine in cosines.items() if order[other] < order[row]})
        # An input that arrives late may have been overtaken already.
        for other in sorted((other for other in cosines if order[other] > order[row]), key=order.__getitem__):
            revise(other, {row: cosines[other]})
    changed = [(memory, statuses[row]) for row, memory in known.items() if statuses[row] != memory.status]
    memories.set_statuses(tx, changed)
    return [
        memory
        for memory, status in changed
        if status.revised_by != memory.status.revised_by or status.superseded_at != memory.status.superseded_at
    ]


def link_as_decided(tx: Transaction, decided: Sequence[tuple[int, int, datetime]]) -> list[StoredMemory]:
    """Store a model's revisions, each as the earlier memory's row, the later one's, and when that was said.

    Return the memories whose revision has changed.
    """
    known, changed = memories.by_rows(tx, [earlier for earlier, _, _ in decided]), {}
    for earlier, later, said_at in decided:
        memory = known[earlier]
        # As with the rules, the end of an allergy is never more than likely.
        status = memory.status._replace(revised_by=later, superseded_at=None if is_allergy(memory) else said_at)
        if status != memory.status:
            changed[earlier] = memory, status
    memories.set_statuses(tx, list(changed.values()))
    return [memory for memory, _ in changed.values()]


def is_allergy(memory: StoredMemory) -> bool:
    return "allergy" in (memory.status.subject or "") or names_allergy(memory.body.content)


def _told_again(
    tx: Transaction,
    written: Sequence[tuple[Statement, Rivals, int | None]],
    known: dict[int, StoredMemory],
    now: datetime,
) -> dict[int, StoredMemory]:
    """Remember what the user has told again since asking to forget it. Return those memories as they then are."""
    told = {
        row: known[row]
        for statement, _, row in written
        if row in known and (since := known[row].status.forgotten_at) and since < statement.said_at
    }
    retractions.set_forgotten(tx, list(told.values()), None, now)
    return memories.by_rows(tx, list(told))


def claim_of(memory: StoredMemory) -> Claim | None:
    body, status = memory.body, memory.status
    if body.kind is None or body.archived or status.forgotten_at:
        return None
    return Claim(body.content, body.kind, status.subject or "other", status.is_change)
