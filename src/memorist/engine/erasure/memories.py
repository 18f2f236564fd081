"""An erasure's work on memories: each goes back to what it would be had the words never been said."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import Any, cast

from memorist.models.batches import grouped
from memorist.models.erasures import ErasureReceipt
from memorist.pipeline.drafts import DerivationKind, Draft, deferred_drafts
from memorist.pipeline.queue import maintenance_runs
from memorist.search.encoding import fingerprint
from memorist.storage.database.base import Transaction
from memorist.storage.queries import (
    changes,
    derivations,
    erasure,
    field_sources,
    memories,
    searchable,
    sources,
    versions,
)
from memorist.storage.queries.erasure import Link, Target
from memorist.storage.queries.memory_records import StoredMemory, Version
from memorist.storage.queries.versions import Revision

_Remains = dict[tuple[int, str | None], list[Draft]]
"""The ingredients that stay, by the text version that they went into and their recipe."""


def erase_from_memories(tx: Transaction, target: Target, now: datetime, receipt: ErasureReceipt) -> bool:
    """Remove the target's words from every memory, shared ones too. Return whether any memory had them."""
    unlinked, erased_fields = erasure.unlink_sources(tx, target), field_sources.unlink(tx, target)
    rows = sorted({*unlinked, *erased_fields})
    touched = memories.by_rows(tx, rows)
    histories, links = versions.histories(tx, list(touched.values())), erasure.links_of(tx, rows)
    remains, left_out = _filter_derivations(tx, touched, target)
    doomed = []
    for row in rows:
        memory, history = touched[row], histories[row]
        tainted = _tainted_texts(tx, row, history, set(unlinked[row]), set(links[row]))
        kept = [version for version in history if version.text_version not in tainted]
        # Unarchive an original that was dropped from its summary.
        is_archived = memory.body.archived and (row, memory.topic) not in left_out
        if memory.text_version in tainted and not memory.has_expired(now):
            settings = {"pinned": memory.body.pinned, "archived": is_archived, "expires_at": memory.body.expires_at}
            if commits := _to_rebuild(memory.topic, remains[row], history, kept, settings):
                run = maintenance_runs.queue(tx, "rebuild", memory.partition_row, memory.properties, commits, now)
                receipt.rebuilds.append(run.id)
        if not kept:
            doomed.append(row)
            continue
        searchable.restamp(tx, memory.partition_row, [row])  # It ranks by a source that may have gone.
        if tainted:
            versions.remove_texts(tx, memory, tainted, fingerprint, now)
        had_fields = _erase_fields(tx, row, erased_fields[row])
        # The new version of a memory that lost its current text is in the log already.
        if (tainted or had_fields) and memory.text_version not in tainted:
            changes.record(tx, "memories.updated", memory.partition_row, [memory.id])
        if is_archived != memory.body.archived:
            current = memories.by_rows(tx, [row])[row]
            versions.revise(tx, [Revision(current, replace(current.body, archived=False))], now)
        receipt.revised += bool(tainted or had_fields)
    memories.remove(tx, doomed)
    receipt.memories += len(doomed)
    return bool(rows)


def detach_memories(tx: Transaction, target: Target) -> None:
    """Take the ids of the target's messages out of memories, which keep their words."""
    erasure.detach(tx, target, "field_sources", "memory_row")
    touched = memories.by_rows(tx, erasure.detach(tx, target, "sources", "memory_row"))
    for partition_row, rows in grouped((memory.partition_row, row) for row, memory in touched.items()).items():
        searchable.restamp(tx, partition_row, rows)
    for part in chain.from_iterable(derivations.of_memories(tx, list(touched)).values()):
        if (detached := (draft := Draft.model_validate(part.draft)).detached(target.covers)) != draft:
            derivations.rewrite(tx, part.row, detached.model_dump(mode="json"))


def _tainted_texts(
    tx: Transaction, row: int, history: list[Version], unlinked: set[Link], links: set[Link]
) -> set[int]:
    """Return the text versions that the erased words went into, and those derived from them.

    A text stays if another source said all of it. Its partial sources are then demoted, in the database.
    """
    tainted: set[int] = set()
    for number, builds_on in sorted({version.text_version: version.builds_on for version in history}.items()):
        is_own_work = (number, "part") in links and (number, "part") not in unlinked and builds_on not in tainted
        if is_own_work:
            continue
        if (number, "text") not in links:
            tainted.add(number)
        elif (number, "part") in links:
            sources.demote_parts(tx, row, number)
    return tainted


def _erase_fields(tx: Transaction, row: int, digests: set[str]) -> bool:
    """Remove tags, metadata values, authors and reasons from a memory's versions. Return whether any had one."""
    has_changed = False
    for version in versions.history(tx, memories.by_rows(tx, [row])[row]) if digests else ():
        if (left := field_sources.without(version, digests)) is not version:
            versions.rewrite_fields(tx, row, left)
            has_changed = True
    return has_changed


def _filter_derivations(
    tx: Transaction, touched: dict[int, StoredMemory], target: Target
) -> tuple[dict[int, _Remains], set[tuple[int | None, str]]]:
    """Remove the target's words from the stored parts of derived texts.

    Return the remaining parts by memory row, and the row and topic of each original that was dropped whole.
    """
    remains: dict[int, _Remains] = defaultdict(lambda: defaultdict(list))
    left_out, emptied = set(), []
    for row, found in derivations.of_memories(tx, list(touched)).items():
        for ingredient in found:
            draft = Draft.model_validate(ingredient.draft)
            left = draft.without(target.covers)
            if not left:
                emptied.append(ingredient.row)
                if draft.memory_row != row:
                    left_out.add((draft.memory_row, touched[row].topic))
            elif left != [draft]:
                derivations.rewrite(tx, ingredient.row, left[0].model_dump(mode="json"))
            remains[row][ingredient.version, ingredient.recipe] += left
    derivations.remove(tx, emptied)
    return remains, left_out


def _to_rebuild(
    topic: str, remains: _Remains, history: list[Version], kept: list[Version], settings: dict[str, Any]
) -> list[list[Draft]]:
    """Return, as drafts to commit, the parts that went into a memory after its last remaining text."""
    since = max((version.text_version for version in kept), default=0)
    facts, joined = [], []
    for (text_version, recipe), parts in remains.items():
        if text_version <= since:
            continue
        dated = settings | {"valid_from": history[0].valid_from if recipe else None}
        parts = [part.model_copy(update=dated) for part in parts]
        if recipe is None:
            facts += deferred_drafts(parts, topic, None, needs_plan=True)
        else:
            joined.append(deferred_drafts(parts, topic, cast(DerivationKind, recipe), needs_plan=False))
    return [drafts for drafts in (*joined, facts) if drafts]
