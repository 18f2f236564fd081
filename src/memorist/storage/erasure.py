"""Follows sources to what an erasure must remove."""

from typing import Literal

from sqlalchemy import delete, exists, func, select, update

from memorist.storage.database import Transaction
from memorist.storage.tables import earlier_versions, memories, schema, sources


def unlink_sources(
    tx: Transaction, speaker_rows: list[int], conversation_id: str | None, message_id: str | None
) -> list[int]:
    """Remove the sources that match, and return the rows of the memories that cannot stay without them.

    A text stays only if someone who is not being erased, or another conversation, said all of it too.
    A memory that stays loses the metadata and tags that these sources gave it.
    """
    deletion = delete(sources).where(sources.c.speaker_row.in_(speaker_rows))
    if conversation_id is not None:
        deletion = deletion.where(sources.c.conversation_id == conversation_id)
    if message_id is not None:
        deletion = deletion.where(sources.c.message_id == message_id)
    unlinked = set(tx.execute(deletion.returning(sources.c.memory_row, sources.c.version, sources.c.share)).all())

    def is_attested(row: int, version: int) -> bool:
        whole = exists().where(sources.c.memory_row == row, sources.c.version == version, sources.c.share == "text")
        return bool(tx.scalar(select(whole)))

    doomed = {row for row, version, share in unlinked if share != "fields" and not is_attested(row, version)}
    for row, version, share in unlinked:
        if share == "fields" and row not in doomed:
            # Later versions may have carried them over.
            for table, owner in ((memories, memories.c.row), (earlier_versions, earlier_versions.c.memory_row)):
                tx.execute(update(table).where(owner == row, table.c.version >= version).values(metadata={}, tags=[]))
    return sorted(doomed)


def count(
    tx: Transaction, name: Literal["memories", "conversations", "messages", "runs"], partition_rows: list[int]
) -> int:
    table = schema.tables[name]
    return tx.execute(select(func.count()).where(table.c.partition_row.in_(partition_rows))).scalar_one()
