"""What summaries, digests and merged facts were made from."""

from typing import Any, NamedTuple

from sqlalchemy import delete, insert, select, update

from memorist.storage import memories
from memorist.storage.database import Transaction
from memorist.storage.memories import StoredMemory
from memorist.storage.tables import ingredients


class Ingredient(NamedTuple):
    row: int
    version: int
    """The text version that it went into."""
    recipe: str | None
    draft: dict[str, Any]


def add(tx: Transaction, memory: StoredMemory, recipe: str | None, drafts: list[dict[str, Any]]) -> None:
    """One that was a memory of its own, and has been deleted, is left out."""
    living = {None, *memories.by_rows(tx, [draft["memory_row"] for draft in drafts if draft["memory_row"]])}
    place = {"memory_row": memory.row, "version": memory.text_version, "recipe": recipe}
    if rows := [
        {**place, "own_row": each["memory_row"], "draft": each} for each in drafts if each["memory_row"] in living
    ]:
        tx.execute(insert(ingredients), rows)


def of_memory(tx: Transaction, memory_row: int) -> list[Ingredient]:
    query = select(*ingredients.c[Ingredient._fields]).where(ingredients.c.memory_row == memory_row)
    return [Ingredient(*found) for found in tx.execute(query.order_by(ingredients.c.row))]


def change(tx: Transaction, ingredient: Ingredient, draft: dict[str, Any] | None) -> None:
    """None removes it."""
    chosen = ingredients.c.row == ingredient.row
    tx.execute(update(ingredients).where(chosen).values(draft=draft) if draft else delete(ingredients).where(chosen))
