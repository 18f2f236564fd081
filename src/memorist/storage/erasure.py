"""Finds what an erasure must remove."""

from typing import Literal

from sqlalchemy import delete, exists, func, select

from memorist.storage.database import Transaction
from memorist.storage.tables import schema, sources


def unlink_sources(
    tx: Transaction, speaker_rows: list[int], conversation_id: str | None, message_id: str | None
) -> list[int]:
    """Remove the sources that match, and return the rows of the memories that cannot stay without them.

    A text stays only if someone who is not being erased, or another conversation, said all of it too.
    """
    deletion = delete(sources).where(sources.c.speaker_row.in_(speaker_rows))
    if conversation_id is not None:
        deletion = deletion.where(sources.c.conversation_id == conversation_id)
    if message_id is not None:
        deletion = deletion.where(sources.c.message_id == message_id)
    texts = set(tx.execute(deletion.returning(sources.c.memory_row, sources.c.text_version)).all())

    def is_attested(row: int, text_version: int) -> bool:
        whole = exists().where(sources.c.memory_row == row, sources.c.text_version == text_version, sources.c.is_whole)
        return bool(tx.scalar(select(whole)))

    return sorted({row for row, text_version in texts if not is_attested(row, text_version)})


def count(
    tx: Transaction, name: Literal["memories", "conversations", "messages", "runs"], partition_rows: list[int]
) -> int:
    table = schema.tables[name]
    return tx.execute(select(func.count()).where(table.c.partition_row.in_(partition_rows))).scalar_one()
