"""The parts that summaries, digests and merged facts were derived from. They are in the table `ingredients`."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import delete, exists, select, update

from memorist.models.batches import grouped
from memorist.storage import tables
from memorist.storage.database.base import Transaction, in_batch
from memorist.storage.queries import memories
from memorist.storage.queries.memory_records import StoredMemory
from memorist.storage.tables import ingredients, sources


class Derivation(NamedTuple):
    row: int
    version: int
    """The text version that it went into."""
    recipe: str | None
    draft: dict[str, Any]


def add(tx: Transaction, memory: StoredMemory, recipe: str | None, drafts: list[dict[str, Any]]) -> None:
    """Store the parts that a memory's text was made from, except those whose own memory has been deleted."""
    living = {None, *memories.by_rows(tx, [draft["memory_row"] for draft in drafts if draft["memory_row"]])}
    place = {"memory_row": memory.row, "version": memory.text_version, "recipe": recipe}
    kept = [draft for draft in drafts if draft["memory_row"] in living]
    tx.insert_rows(ingredients, (place | {"own_row": draft["memory_row"], "draft": draft} for draft in kept))


def of_memories(tx: Transaction, rows: Sequence[int]) -> dict[int, list[Derivation]]:
    query = select(*ingredients.c["memory_row", *Derivation._fields]).where(in_batch(ingredients.c.memory_row))
    found = tx.execute_batched(query.order_by(ingredients.c.row), rows)
    return grouped((memory_row, Derivation(*columns)) for memory_row, *columns in found)


def rewrite(tx: Transaction, row: int, draft: dict[str, Any]) -> None:
    tx.execute(update(ingredients).where(ingredients.c.row == row).values(draft=draft))


def remove(tx: Transaction, rows: Sequence[int]) -> None:
    tx.execute_batched(delete(ingredients).where(in_batch(ingredients.c.row)), rows)


def summaries_among(tx: Transaction, memory_rows: Sequence[int], bounded_topics: list[str]) -> dict[int, datetime]:
    """Return when each of these memories was created, if a run joined or summarised it from other texts."""
    is_joined = exists().where(ingredients.c.memory_row == tables.memories.c.row, ingredients.c.recipe.is_not(None))
    is_from_a_run = exists().where(sources.c.memory_row == tables.memories.c.row, sources.c.run_id.is_not(None))
    query = select(*tables.memories.c["row", "created_at"]).where(
        is_joined | (tables.memories.c.topic.in_(bounded_topics) & is_from_a_run)
    )
    return dict(tx.execute_batched(query.where(in_batch(tables.memories.c.row)), memory_rows))
