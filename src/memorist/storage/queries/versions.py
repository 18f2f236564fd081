"""The versions of a memory.

The current one has the highest number and the latest `valid_from`. An erasure can leave gaps in the numbers.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import CompoundSelect, Integer, bindparam, delete, insert, literal, select, union, update

from memorist.models.batches import grouped
from memorist.storage import tables
from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.queries import changes, memories, partitions, retractions, traces
from memorist.storage.queries.memories import VERSION_COLUMNS, columns_of
from memorist.storage.queries.memory_records import Body, IndexedText, Status, StoredMemory, Version
from memorist.storage.queries.searchable import Encoded, Entry, MemoryLabel
from memorist.storage.tables import earlier_versions
from memorist.text.traits import lone_memory_traits, times_of

_SELECT = select(*earlier_versions.c[*VERSION_COLUMNS])
_OF_MEMORIES = _SELECT.add_columns(earlier_versions.c.memory_row).where(in_batch(earlier_versions.c.memory_row))
_SEARCHABLE = _OF_MEMORIES.add_columns(*earlier_versions.c[Encoded._fields]).where(
    earlier_versions.c.terms.is_not(None)
)
_CLAMP = (
    update(earlier_versions)
    .where(earlier_versions.c.memory_row == bindparam("own_row"), earlier_versions.c.valid_from > bindparam("moment"))
    .values(valid_from=bindparam("moment"))
)


def history(tx: Transaction, memory: StoredMemory) -> list[Version]:
    return histories(tx, [memory])[memory.row]


def histories(tx: Transaction, stored: Sequence[StoredMemory]) -> dict[int, list[Version]]:
    """Return each memory's versions, oldest first, by memory row."""
    found = tx.execute_batched(_OF_MEMORIES.order_by(earlier_versions.c.version), [memory.row for memory in stored])
    earlier = grouped((columns.memory_row, memories.version_from(columns)) for columns in found)
    return {memory.row: [*earlier[memory.row], memory] for memory in stored}


def lineage(memory: StoredMemory) -> CompoundSelect[*tuple[Any, ...]]:
    """Build a query for the memory's text version, and for each one that it was derived from."""
    chain = select(literal(memory.builds_on, Integer).label("number")).cte(recursive=True)
    further = select(earlier_versions.c.builds_on).where(
        earlier_versions.c.memory_row == memory.row, earlier_versions.c.version == chain.c.number
    )
    chain = chain.union(further)
    return union(select(literal(memory.text_version)), select(chain).where(chain.c.number.is_not(None)))


def numbered(tx: Transaction, memory: StoredMemory, number: int) -> StoredMemory | None:
    if number >= memory.version:
        return memory if number == memory.version else None
    return _first(tx, memory, _SELECT.where(earlier_versions.c.version == number))


def in_force(tx: Transaction, memory: StoredMemory, moment: datetime) -> StoredMemory | None:
    if memory.valid_from <= moment:
        return memory
    valid_from, number = earlier_versions.c["valid_from", "version"]
    return _first(tx, memory, _SELECT.where(valid_from <= moment).order_by(valid_from.desc(), number.desc()))


def index_entries(tx: Transaction, wanted: dict[int, int]) -> list[Entry]:
    """Return texts that are no longer current as entries for an index. `wanted` has a text version for each row."""
    entries, label = {}, MemoryLabel("", frozenset())
    for found in tx.execute_batched(_SEARCHABLE, wanted):
        if wanted[row := found.memory_row] == found.text_version:
            traits = lone_memory_traits(times_of(memories.version_from(found).dated_at))
            entries[row] = Entry(row, label, None, found.terms, found.vectors, traits)
    return [entries[row] for row in sorted(entries)]


class Revision(NamedTuple):
    memory: StoredMemory
    body: Body
    text: IndexedText | None = None
    """Needed if the content changes."""
    builds_on: int | None = None
    is_dated: bool = False
    """Whether to add a version even if only `valid_from` differs."""
    supersedes: bool = True
    """False if a new text only adds to the old one, which is then not retracted."""
    status: Status | None = None
    """That of a new text. Default: current, on the old text's subject, and forgotten if that was."""

    @property
    def is_new_text(self) -> bool:
        return self.body.content != self.memory.body.content

    @property
    def retracts(self) -> bool:
        return (self.is_new_text and self.supersedes) or (self.body.archived and not self.memory.body.archived)

    def applied(self, now: datetime, edit: dict[str, str] | None) -> StoredMemory | None:
        """Return the memory at its new version, or None if nothing would change."""
        memory, text = self.memory, self.text
        valid_from = min(text.when.said_at, now) if text else now
        if not (self.is_new_text and valid_from >= memory.when.said_at):
            valid_from = max(valid_from, memory.valid_from)
        if self.body.is_same_as(memory.body) and not (self.is_dated and valid_from != memory.valid_from):
            return None
        new = replace(
            memory, body=self.body, version=memory.version + 1, valid_from=valid_from, updated_at=now, edit=edit
        )
        if text:
            new = replace(new, **(text.when if self.is_new_text else max(text.when, memory.when))._asdict())
        if not self.is_new_text:
            return new
        # What was known of the old text's currency does not hold for the new one.
        status = self.status or Status(memory.status.subject, forgotten_at=memory.status.forgotten_at)
        return replace(new, text_version=new.version, builds_on=self.builds_on, status=status)


def revise(tx: Transaction, revisions: Sequence[Revision], now: datetime) -> list[StoredMemory]:
    """Add a version to each of these distinct memories, unless nothing would change. Return them as they now are."""
    changed = [(revision, new) for revision in revisions if (new := revision.applied(now, tx.edit or None))]
    current = {new.row: new for _, new in changed}
    repeats = [
        (revision.memory, revision.text.when)
        for revision in revisions
        if revision.text and revision.memory.row not in current
    ]
    current |= {memory.row: memory for memory in memories.confirm(tx, repeats)}
    retractions.record(tx, [new.row for revision, new in changed if revision.retracts], now)
    retexted = [(new, revision.text) for revision, new in changed if revision.is_new_text and revision.text]
    others = [new for revision, new in changed if not revision.is_new_text]
    _keep(tx, [new.row for new, _ in retexted], with_text=True)
    _keep(tx, [new.row for new in others], with_text=False)
    # Clamp later metadata-only versions to the new `valid_from`.
    if backdated := [
        {"own_row": new.row, "moment": new.valid_from}
        for revision, new in changed
        if new.valid_from < revision.memory.valid_from
    ]:
        tx.execute(_CLAMP, backdated)
    _make_current(
        tx,
        [
            (new, {"fingerprint": text.fingerprint} | text.encoded._asdict() | new.status._asdict())
            for new, text in retexted
        ],
    )
    _make_current(tx, [(new, {}) for new in others])
    return [current.get(revision.memory.row, revision.memory) for revision in revisions]


def backfill(
    tx: Transaction, memory: StoredMemory, body: Body, text: IndexedText, now: datetime, *, builds_on: int | None
) -> tuple[StoredMemory, StoredMemory]:
    """Add a version that held before the current one. Returns the memory as it is now, and at that version."""
    valid_from = text.when.said_at
    known = in_force(tx, memory, valid_from)
    if known and known.valid_from == valid_from and known.body.is_same_as(body):
        return memory, known
    number = memory.version + 1
    past = Version(body, number, number, builds_on, valid_from, *text.when, now, tx.edit or None)
    _keep(tx, [memory.row], with_text=False)
    add_earlier(tx, memory.row, [(past, text.encoded)])
    current = replace(memory, version=number + 1, updated_at=now)
    _make_current(tx, [(current, {})])
    return current, memory.at(past)


def absorb(tx: Transaction, memory: StoredMemory, other: StoredMemory, now: datetime) -> None:
    """Add all of another memory's versions to a memory's history, and make the text that was said last current.

    The caller then removes the other memory.
    """
    offset, is_newer = memory.version, other.when > memory.when
    loser = memory if is_newer else other
    if memory.body.content != other.body.content and not loser.status.forgotten_at:
        retractions.record(tx, [loser.row], now)
    _keep(tx, [loser.row], with_text=True)
    if is_newer:
        builds_on = other.builds_on and other.builds_on + offset
        new = replace(memory.at(other), version=other.version + offset, builds_on=builds_on)
        new = replace(new, text_version=other.text_version + offset)
        text = select(*tables.memories.c["fingerprint", *Encoded._fields, *Status._fields]).filter_by(row=other.row)
        columns = dict(tx.execute(text).one()._mapping)
    else:
        _keep(tx, [memory.row], with_text=False)
        new, columns = replace(memory, version=other.version + offset + 1), {}
    numbers = {name: earlier_versions.c[name] + offset for name in ("version", "text_version", "builds_on")}
    tx.execute(update(earlier_versions).filter_by(memory_row=other.row).values(memory_row=memory.row, **numbers))
    move_sources(tx, other.row, memory.row, offset)
    tx.execute(_CLAMP, {"own_row": memory.row, "moment": new.valid_from})
    _make_current(tx, [(replace(new, updated_at=now), columns)])


def move_sources(tx: Transaction, old_row: int, new_row: int, offset: int) -> None:
    """Give one memory's sources and ingredients to another, in which its texts' numbers are `offset` higher."""
    for table in (tables.sources, tables.ingredients, tables.field_sources):
        number = {"version": table.c.version + offset} if "version" in table.c else {}
        tx.execute(update(table).filter_by(memory_row=old_row).values(memory_row=new_row, **number))


def add_earlier(tx: Transaction, memory_row: int, earlier: list[tuple[Version, Encoded | None]]) -> None:
    """Store versions that are not current. Those with an encoded text can be found by a search of the past."""
    blank = dict.fromkeys(Encoded._fields)
    rows = (columns_of(version) | (encoded._asdict() if encoded else blank) for version, encoded in earlier)
    tx.insert_rows(earlier_versions, (row | {"memory_row": memory_row} for row in rows))


def remove_texts(
    tx: Transaction,
    memory: StoredMemory,
    text_versions: Collection[int],
    fingerprint: Callable[[str], str],
    now: datetime,
) -> None:
    """Remove the versions that have these texts, which must leave one. The latest that stays is then current."""
    kept = [version for version in history(tx, memory) if version.text_version not in text_versions]
    traces.redact_quoting(tx, [memory.row])
    for number in (earlier_versions.c.text_version, tables.sources.c.version, tables.ingredients.c.version):
        tx.execute_batched(delete(number.table).filter_by(memory_row=memory.row).where(in_batch(number)), text_versions)
    if memory.text_version in text_versions:
        latest = max(kept, key=lambda version: (version.valid_from, version.version))
        settings = {name: getattr(memory.body, name) for name in ("pinned", "archived", "expires_at")}
        body = replace(latest.body, **settings)
        # Under a new number, so that whoever read the erased version gets a conflict.
        new = replace(memory.at(latest), body=body, version=memory.version + 1, updated_at=now)
        [entry] = index_entries(tx, {memory.row: latest.text_version})
        text = {"fingerprint": fingerprint(body.content), "terms": entry.terms, "vectors": entry.vectors}
        # The erased text said when it lapses, and what it revises.
        _make_current(tx, [(new, text | {"is_change": False, "current_until": None})])
        memories.relink(tx, {memory.row: None})
        if not body.archived:
            retractions.lift(tx, memory.row)


def rewrite_fields(tx: Transaction, memory_row: int, version: Version) -> None:
    """Change a version's metadata, tags, author and reason in place."""
    for table, owner in ((tables.memories, "row"), (earlier_versions, "memory_row")):
        chosen = update(table).where(table.c[owner] == memory_row, table.c.version == version.version)
        tx.execute(chosen.values(metadata=version.body.metadata, tags=version.body.tags, edit=version.edit))


def _first(tx: Transaction, memory: StoredMemory, query: Any) -> StoredMemory | None:
    found = tx.execute(query.where(earlier_versions.c.memory_row == memory.row).limit(1)).first()
    return memory.at(memories.version_from(found)) if found else None


def _keep(tx: Transaction, rows: list[int], *, with_text: bool) -> None:
    """Copy the current versions of memories into their histories."""
    if rows:
        names = [*VERSION_COLUMNS, *(Encoded._fields if with_text else ())]
        current = select(*tables.memories.c["row", *names]).where(in_batch(tables.memories.c.row))
        tx.execute_batched(insert(earlier_versions).from_select(["memory_row", *names], current), rows)


def _make_current(tx: Transaction, new: list[tuple[StoredMemory, dict[str, Any]]]) -> None:
    """Store memories at their new versions. Each comes with the same further columns."""
    rows = []
    for memory, columns in new:
        changes.record(tx, "memories.updated", memory.partition_row, [memory.id])
        place = {"own_row": memory.row, "stamp": partitions.next_stamp(tx, memory.partition_row)}
        rows.append(place | columns | columns_of(memory) | {"happened_at": memory.body.event_time or memory.created_at})
    if rows:
        tx.execute(memories.UPDATE, rows)
