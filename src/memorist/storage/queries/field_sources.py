"""Who gave each tag, metadata value, author and reason of a memory, so that an erasure can take out just these."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import delete, select

from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.queries.erasure import Target
from memorist.storage.queries.memory_records import Body, StoredMemory, Version
from memorist.storage.queries.sources import Origin
from memorist.storage.tables import field_sources

_Path = tuple[str, ...]
_WHOSE = ("speaker_row", "conversation_id", "message_id")
_OF_MEMORIES = select(*field_sources.c["digests", "memory_row", *_WHOSE]).where(in_batch(field_sources.c.memory_row))


def link_new(tx: Transaction, links: Iterable[tuple[StoredMemory, Sequence[Origin]]]) -> None:
    """Attribute the tags and metadata of new memories to their origins."""
    rows = [
        {"memory_row": memory.row, "digests": digests, **{name: getattr(origin, name) for name in _WHOSE}}
        for memory, origins in links
        if (digests := sorted(_digests(memory.body) | _edit_digests(tx.edit)))
        for origin in dict.fromkeys(origins)
    ]
    tx.insert_rows(field_sources, rows)


def link(tx: Transaction, links: Iterable[tuple[StoredMemory, Sequence[Origin], Body | None]]) -> None:
    """Attribute each memory's values to its origins: only new or changed ones, if the writer had read a body."""
    new = {
        (memory.row, origin.speaker_row, origin.conversation_id, origin.message_id): set(given)
        for memory, origins, read in links
        if (given := _digests(memory.body) - (_digests(read) if read else set()) | _edit_digests(tx.edit))
        for origin in origins
    }
    names = ("memory_row", *_WHOSE)
    # A put that is repeated must not add a row each time.
    for digests, *whose in tx.execute_batched(_OF_MEMORIES, {row for row, *_ in new}):
        new.get(tuple(whose), set()).difference_update(digests)
    rows = [{"digests": sorted(left), **dict(zip(names, whose, strict=True))} for whose, left in new.items() if left]
    tx.insert_rows(field_sources, rows)


def unlink(tx: Transaction, target: Target) -> dict[int, set[str]]:
    """Unlink the target. Return, by memory row, the digests of the values that nobody else gave."""
    columns = field_sources.c["memory_row", "digests"]
    erased: dict[int, set[str]] = defaultdict(set)
    for row, digests in tx.execute(delete(field_sources).where(*target.conditions(field_sources)).returning(*columns)):
        erased[row].update(digests)
    for digests, row, *_ in tx.execute_batched(_OF_MEMORIES, erased):
        erased[row].difference_update(digests)
    return erased


def without(version: Version, digests: set[str]) -> Version:
    """Return a version without the values that have these digests, or itself if it has none.

    An object or a list goes with its last value.
    """
    body = version.body

    def remains(value: Any, path: _Path) -> list[Any]:
        if not (isinstance(value, dict | list) and value):
            return [] if _digest(path, value) in digests else [value]
        if isinstance(value, list):
            items = [left for item in value for left in remains(item, path)]
            return [items] if items else []
        members = {name: left for name, member in value.items() for left in remains(member, (*path, name))}
        return [members] if members else []

    [metadata] = remains(body.metadata, ("metadata",)) or [{}]
    [tags] = remains(body.tags, ("tags",)) or [[]]
    [edit] = remains(version.edit, ("edit",)) or [None]
    if (metadata, tags, edit) == (body.metadata, body.tags, version.edit):
        return version
    return replace(version, body=replace(body, metadata=metadata, tags=tags), edit=edit)


def renamed(field: str, before: Any, after: Any) -> dict[str, str]:
    """Map the digest of each value in a field to that of the value in its place in a copy of the same shape."""
    pairs = zip(_leaves(before, (field,)), _leaves(after, (field,)), strict=True)
    return {_digest(*old): _digest(*new) for old, new in pairs}


def _digests(body: Body) -> set[str]:
    given = {"metadata": body.metadata, "tags": body.tags}
    return {_digest(*leaf) for name, value in given.items() if value for leaf in _leaves(value, (name,))}


def _edit_digests(edit: dict[str, str]) -> set[str]:
    return {_digest(("edit", name), edit[name]) for name in ("author", "reason") if name in edit}


def _leaves(value: Any, path: _Path) -> Iterator[tuple[_Path, Any]]:
    """Yield each value with its path. Paths have no list indexes, so a value is recognised after its list changes."""
    if not (isinstance(value, dict | list) and value):
        yield path, value
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, path)
    else:
        for name, member in value.items():
            yield from _leaves(member, (*path, name))


def _digest(path: _Path, value: Any) -> str:
    return hashlib.sha256(json.dumps([path, value]).encode()).hexdigest()[:16]
