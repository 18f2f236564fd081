"""The versions of a memory.

The current one has the highest number and the latest `valid_from`. An erasure can leave gaps in the numbers.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import CompoundSelect, Integer, bindparam, delete, insert, literal, select, union, update

from memorist.storage import tables
from memorist.storage.database.base import Transaction, in_batches
from memorist.storage.queries import changes, memories, partitions, retractions, traces
from memorist.storage.queries.memories import VERSION_COLUMNS, Body, IndexedText, StoredMemory, Version, columns_of
from memorist.storage.queries.searchable import Encoded, Entry, MemoryLabel
from memorist.storage.tables import earlier_versions
from memorist.text.traits import lone_memory_traits

_SELECT = select(*earlier_versions.c[*VERSION_COLUMNS])
_CLAMP = (
    update(earlier_versions)
    .where(earlier_versions.c.memory_row == bindparam("own_row"), earlier_versions.c.valid_from > bindparam("moment"))
    .values(valid_from=bindparam("moment"))
)


def history(tx: Transaction, memory: StoredMemory) -> list[Version]:
    return histories(tx, [memory])[memory.row]


def histories(tx: Transaction, stored: Sequence[StoredMemory]) -> dict[int, list[Version]]:
    """Return each memory's versions, oldest first, by memory row."""
    query = _SELECT.add_columns(earlier_versions.c.memory_row).order_by(earlier_versions.c.version)
    earlier = defaultdict(list)
    for batch in in_batches([memory.row for memory in stored]):
        for found in tx.execute(query.where(earlier_versions.c.memory_row.in_(batch))):
            earlier[found.memory_row].append(memories.version_from(found))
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


def encoded_texts(tx: Transaction, wanted: dict[int, int]) -> dict[int, Encoded]:
    """Return the terms and vectors of earlier texts. `wanted` has a text version for each memory row."""
    return {row: encoded for row, _, encoded in _searchable(tx, wanted)}


def index_entries(tx: Transaction, wanted: dict[int, int]) -> list[Entry]:
    """Return texts that are no longer current as entries for an index. `wanted` is as for `encoded_texts`."""
    label = MemoryLabel("", frozenset())
    return [
        Entry(row, label, None, *encoded, lone_memory_traits(version.dated_at))
        for row, version, encoded in sorted(
            {each[0]: each for each in _searchable(tx, wanted)}.values(), key=itemgetter(0)
        )
    ]


def _searchable(tx: Transaction, wanted: dict[int, int]) -> Iterator[tuple[int, Version, Encoded]]:
    columns = earlier_versions.c
    query = _SELECT.add_columns(*columns["memory_row", "terms", "vectors"]).where(columns.terms.is_not(None))
    for batch in in_batches(list(wanted)):
        for found in tx.execute(query.where(columns.memory_row.in_(batch))):
            if wanted[found.memory_row] == found.text_version:
                yield found.memory_row, memories.version_from(found), Encoded(found.terms, found.vectors)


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
        return replace(new, text_version=new.version, builds_on=self.builds_on) if self.is_new_text else new


def revise(tx: Transaction, revisions: Sequence[Revision], now: datetime) -> list[StoredMemory]:
    """Add a version to each of these distinct memories, unless nothing would change. Return them as they now are."""
    changed = [(each, new) for each in revisions if (new := each.applied(now, tx.edit or None))]
    current = {new.row: new for _, new in changed}
    repeats = [(each.memory, each.text.when) for each in revisions if each.text and each.memory.row not in current]
    current |= {memory.row: memory for memory in memories.confirm(tx, repeats)}
    retractions.record(tx, [new.row for each, new in changed if each.retracts], now)
    retexted = [(new, each.text) for each, new in changed if each.is_new_text and each.text]
    others = [new for each, new in changed if not each.is_new_text]
    _keep(tx, [new.row for new, _ in retexted], with_text=True)
    _keep(tx, [new.row for new in others], with_text=False)
    # Clamp later metadata-only versions to the new `valid_from`.
    if backdated := [
        {"own_row": new.row, "moment": new.valid_from}
        for each, new in changed
        if new.valid_from < each.memory.valid_from
    ]:
        tx.execute(_CLAMP, backdated)
    _make_current(tx, [(new, {"fingerprint": text.fingerprint, **text.encoded._asdict()}) for new, text in retexted])
    _make_current(tx, [(new, {}) for new in others])
    return [current.get(each.memory.row, each.memory) for each in revisions]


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


def add_earlier(tx: Transaction, memory_row: int, earlier: list[tuple[Version, Encoded | None]]) -> None:
    """Store versions that are not current. Those with an encoded text can be found by a search of the past."""
    blank = dict.fromkeys(Encoded._fields)
    if rows := [
        {"memory_row": memory_row, **columns_of(version), **(encoded._asdict() if encoded else blank)}
        for version, encoded in earlier
    ]:
        tx.execute(insert(earlier_versions).inline(), rows)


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
    for batch in in_batches(list(text_versions)):
        of_memory = earlier_versions.c.memory_row == memory.row
        tx.execute(delete(earlier_versions).where(of_memory, earlier_versions.c.text_version.in_(batch)))
        for table in (tables.sources, tables.ingredients):
            tx.execute(delete(table).where(table.c.memory_row == memory.row, table.c.version.in_(batch)))
    if memory.text_version in text_versions:
        latest = max(kept, key=lambda version: (version.valid_from, version.version))
        settings = {name: getattr(memory.body, name) for name in ("pinned", "archived", "expires_at")}
        body = replace(latest.body, **settings)
        # Under a new number, so that whoever read the erased version gets a conflict.
        new = replace(memory.at(latest), body=body, version=memory.version + 1, updated_at=now)
        encoded = encoded_texts(tx, {memory.row: latest.text_version})[memory.row]
        _make_current(tx, [(new, {"fingerprint": fingerprint(body.content), **encoded._asdict()})])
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
    names = [*VERSION_COLUMNS, *(Encoded._fields if with_text else ())]
    for batch in in_batches(rows):
        current = select(*tables.memories.c["row", *names]).where(tables.memories.c.row.in_(batch))
        tx.execute(insert(earlier_versions).from_select(["memory_row", *names], current))


def _make_current(tx: Transaction, new: list[tuple[StoredMemory, dict[str, Any]]]) -> None:
    """Store memories at their new versions. Each comes with the same further columns."""
    rows = []
    for memory, columns in new:
        changes.record(tx, "memories.updated", memory.partition_row, [memory.id])
        place = {"own_row": memory.row, "stamp": partitions.next_stamp(tx, memory.partition_row)}
        rows.append(place | columns | columns_of(memory) | {"happened_at": memory.body.event_time or memory.created_at})
    if rows:
        tx.execute(memories.UPDATE, rows)
