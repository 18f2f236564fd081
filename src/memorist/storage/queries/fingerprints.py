"""The fingerprints of the secrets that each user has told."""

from collections.abc import Iterable

from sqlalchemy import bindparam, delete, func, select

from memorist.storage.database.base import Transaction
from memorist.storage.queries.erasure import Target
from memorist.storage.tables import partitions, secret_fingerprints
from memorist.text.secrets.fingerprints import Fingerprint, Fingerprints

_MOST = 256
_OF_USER = (
    select(*secret_fingerprints.c[Fingerprint._fields])
    .join_from(secret_fingerprints, partitions)
    .where(partitions.c.project_id == bindparam("project_id"), partitions.c.user_id == bindparam("user_id"))
    .group_by(*secret_fingerprints.c[Fingerprint._fields])
    .order_by(func.max(secret_fingerprints.c.row).desc())
    .limit(_MOST)
)


def of_user(tx: Transaction, key: bytes, project_id: str, user_id: str | None) -> Fingerprints:
    """Read the fingerprints of a user's latest secrets. `key` is the database's secret."""
    found = tx.execute(_OF_USER, {"project_id": project_id, "user_id": user_id or ""})
    return Fingerprints(key, list(map(Fingerprint._make, found)))


def add(
    tx: Transaction, speaker_row: int, conversation_id: str | None, told: Iterable[tuple[str | None, Fingerprint]]
) -> None:
    """Store fingerprints, each with the id of the message that told its secret."""
    place = {"speaker_row": speaker_row, "conversation_id": conversation_id}
    rows = (
        place | {"message_id": message_id} | fingerprint._asdict() for message_id, fingerprint in dict.fromkeys(told)
    )
    tx.insert_rows(secret_fingerprints, rows)


def erase(tx: Transaction, target: Target) -> bool:
    """Remove the fingerprints of the target's secrets, and return whether there were any."""
    deletion = delete(secret_fingerprints).where(*target.conditions(secret_fingerprints))
    return bool(tx.execute(deletion.returning(secret_fingerprints.c.row)).all())
