"""An erasure's work on memories: each goes back to what it would be had the words never been said."""

from collections import defaultdict
from datetime import datetime
from typing import cast

from memorist.models.erasures import ErasureReceipt
from memorist.pipeline import own_runs
from memorist.pipeline.drafts import Draft, Recipe, to_make
from memorist.search.encoding import fingerprint
from memorist.storage import erasure, ingredients, memories, versions
from memorist.storage.database import Transaction
from memorist.storage.erasure import Link, Target
from memorist.storage.memories import StoredMemory, Version

_Remains = dict[tuple[int, str | None], list[Draft]]
"""The ingredients that stay, by the text version that they went into and their recipe."""


def erase_from_memories(tx: Transaction, target: Target, now: datetime, receipt: ErasureReceipt) -> None:
    """This includes what a user said into shared topics, which lies outside the user's own partitions."""
    unlinked = erasure.unlink_sources(tx, target)
    doomed = []
    for row, memory in sorted(memories.by_rows(tx, list(unlinked)).items()):
        history, links = versions.history(tx, memory), erasure.links_of(tx, row)
        tainted = _tainted_texts(history, unlinked[row], links)
        kept = [version for version in history if version.text_version not in tainted]
        remains = _sift_ingredients(tx, memory, target)
        if memory.text_version in tainted and (commits := _to_rebuild(memory, remains, kept, now)):
            run = own_runs.queue(tx, "rebuild", memory.partition_row, memory.properties, commits, now)
            receipt.rebuilds.append(run.id)
        if not kept:
            doomed.append(row)
            continue
        with_fields = _carrying_fields(kept, unlinked[row], links)
        versions.clear_fields(tx, row, with_fields)
        if tainted:
            versions.remove_texts(tx, memory, tainted, fingerprint, now)
        receipt.revised += bool(tainted or with_fields)
    memories.remove(tx, doomed)
    receipt.memories += len(doomed)


def _tainted_texts(history: list[Version], unlinked: set[Link], links: set[Link]) -> set[int]:
    """The texts that the erased words went into, and those written from these.

    A text stays if a source that is not erased said all of it too.
    """
    touched = {version for version, share in unlinked if share != "fields"}
    tainted: set[int] = set()
    for version in sorted(history, key=lambda version: version.text_version):
        if (version.text_version, "text") not in links and (
            version.text_version in touched or version.builds_on in tainted
        ):
            tainted.add(version.text_version)
    return tainted


def _carrying_fields(kept: list[Version], unlinked: set[Link], links: set[Link]) -> list[int]:
    """The versions whose metadata and tags may be the erased ones: all from then on, but for a fresh put."""
    given = {version for version, share in unlinked if share == "fields"}

    def is_from_erased(version: Version) -> bool:
        is_fresh = version.builds_on is None and (version.text_version, "fields") in links
        return any((version.text_version if is_fresh else 0) <= number <= version.version for number in given)

    return [each.version for each in kept if (each.body.metadata or each.body.tags) and is_from_erased(each)]


def _sift_ingredients(tx: Transaction, memory: StoredMemory, target: Target) -> _Remains:
    remains: _Remains = defaultdict(list)
    for ingredient in ingredients.of_memory(tx, memory.row):
        draft = Draft.model_validate(ingredient.draft)
        left = draft.without(target.covers)
        if left != [draft]:
            ingredients.change(tx, ingredient, left[0].model_dump(mode="json") if left else None)
        remains[ingredient.version, ingredient.recipe] += left
    return remains


def _to_rebuild(memory: StoredMemory, remains: _Remains, kept: list[Version], now: datetime) -> list[list[Draft]]:
    """What went into the memory after the last text that stays, as drafts to commit."""
    if memory.has_expired(now):
        return []
    since = max((version.text_version for version in kept), default=0)
    settings = {"pinned": memory.body.pinned, "expires_at": memory.body.expires_at}
    facts, joined = [], []
    for (text_version, recipe), parts in remains.items():
        if text_version <= since:
            continue
        parts = [part.model_copy(update=settings) for part in parts]
        if recipe is None:
            facts += to_make(parts, memory.topic, None, needs_plan=True)
        # An archived summary lives on in the one that replaced it, which has a rebuild of its own.
        elif not memory.body.archived:
            joined.append(to_make(parts, memory.topic, cast(Recipe, recipe), needs_plan=False))
    return [drafts for drafts in (*joined, facts) if drafts]
