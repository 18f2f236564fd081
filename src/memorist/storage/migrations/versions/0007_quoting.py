"""Stores what decides whether a text may be quoted, and finds it in what is stored already."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from memorist.models.inputs import Input
from memorist.models.message_parts import said_text
from memorist.models.messages import MessageInput
from memorist.text.replies import question_in
from memorist.text.secrets import echoes
from memorist.text.secrets.detection import find, mask
from memorist.text.secrets.fingerprints import Fingerprints
from memorist.text.secrets.records import mask_model
from memorist.text.secrets.scanner import Scanner

revision = "0007"
down_revision = "0006"

_ROW = sa.BigInteger().with_variant(sa.Integer, "sqlite")
_PAGE = 200


def upgrade() -> None:
    op.add_column("messages", sa.Column("spans", sa.JSON))
    op.add_column("messages", sa.Column("withheld", sa.Text))
    op.add_column("retractions", sa.Column("is_deletion", sa.Boolean, nullable=False, server_default=sa.false()))
    fingerprints = op.create_table(
        "secret_fingerprints",
        sa.Column("row", _ROW),
        sa.Column("speaker_row", _ROW, nullable=False),
        *(sa.Column(name, sa.Text) for name in ("conversation_id", "message_id")),
        sa.Column("length", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("digest", "kind")),
        sa.PrimaryKeyConstraint("row", name="pk_secret_fingerprints"),
        sa.ForeignKeyConstraint(
            ["speaker_row"], ["partitions.row"], name="fk_secret_fingerprints_speaker_row", ondelete="CASCADE"
        ),
        sqlite_autoincrement=True,
    )
    name = "ix_secret_fingerprints_speaker_row_conversation_id"
    op.create_index(name, "secret_fingerprints", ["speaker_row", "conversation_id"])
    tx = op.get_bind()
    for name in ("memories", "earlier_versions"):
        op.add_column(name, sa.Column("in_reply_to", sa.Text))
        table = _table(name, "content", "in_reply_to")
        replies = sa.select(*table.c["row", "content"]).where(table.c.content.startswith("In reply to "))
        for row, content in tx.execute(replies).all():
            tx.execute(table.update().filter_by(row=row).values(in_reply_to=question_in(content)))
    # A text that was replaced is still among the earlier versions, and one that was archived among the memories.
    op.execute(
        "UPDATE retractions SET is_deletion = true WHERE terms NOT IN (SELECT terms FROM memories WHERE archived)"
        " AND terms NOT IN (SELECT terms FROM earlier_versions WHERE terms IS NOT NULL)"
    )
    _scan_messages(tx, fingerprints)
    _scan_documents(tx)
    _mask_unfinished_runs(tx)


def _table(name: str, *plain: str, json: tuple[str, ...] = ()) -> sa.TableClause:
    return sa.table(name, *map(sa.column, ("row", *plain)), *(sa.column(column, sa.JSON) for column in json))


def _scan_messages(tx: sa.Connection, fingerprints: sa.Table) -> None:
    """Store each message's secrets, and withhold the replies to a message that was erased."""
    messages = _table("messages", "conversation_row", "sequence", "id", "withheld", json=("body", "spans"))
    key = bytes.fromhex(tx.scalar(sa.text("SELECT value FROM settings WHERE name = 'secret'")) or "")
    logs = sa.text('SELECT "row", partition_row, conversation_id FROM conversations ORDER BY partition_row, "row"')
    speaker_row, known = None, Fingerprints(key)
    for log in tx.execute(logs).all():
        speaker_row, known = log.partition_row, known if log.partition_row == speaker_row else Fingerprints(key)
        scanner, last, follows_gap = Scanner(known), 0, False
        query = sa.select(messages).filter_by(conversation_row=log.row).order_by(messages.c.sequence).limit(_PAGE)
        while page := tx.execute(query.where(messages.c.sequence > last)).all():
            for message in page:
                scan = scanner.scan(MessageInput.model_validate(message.body))
                follows_gap = (follows_gap or message.sequence > last + 1) and message.body["role"] != "user"
                found: dict[str, Any] = {"spans": scan.spans} if scan.spans else {}
                if found := found | ({"withheld": "always"} if follows_gap else {}):
                    tx.execute(messages.update().filter_by(row=message.row).values(found))
                origin = {"speaker_row": speaker_row, "conversation_id": log.conversation_id, "message_id": message.id}
                for fingerprint in scan.fingerprints:
                    tx.execute(fingerprints.insert().values(origin | fingerprint._asdict()))
                last = message.sequence


def _scan_documents(tx: sa.Connection) -> None:
    documents, memories = (
        _table("documents", "content"),
        _table("memories", "document_row", "content", json=("citation",)),
    )
    for row in tx.scalars(sa.select(documents.c.row)).all():
        text = tx.execute(sa.select(documents.c.content).filter_by(row=row)).scalar_one()
        chunks = tx.execute(sa.select(memories).filter_by(document_row=row)).all()
        for chunk, spans in zip(chunks, echoes.in_parts(text, find(text), (c.content for c in chunks)), strict=True):
            if spans:
                tx.execute(
                    memories.update().filter_by(row=chunk.row).values(citation=chunk.citation | {"spans": spans})
                )


def _mask_unfinished_runs(tx: sa.Connection) -> None:
    """Mask the runs that were stored before there was any masking. Their tasks do not say `is_masked`."""
    runs = _table("runs", "status", json=("input", "agenda"))
    unfinished = sa.select(*runs.c["row", "agenda"]).where(runs.c.status.in_(["running", "failed"]))
    for row, tasks in tx.execute(unfinished).all():
        if all("is_masked" in task for task in tasks) or not (
            given := tx.scalar(sa.select(runs.c.input).filter_by(row=row))
        ):
            continue
        texts = (given.get("string") or {}).get("content", [])
        if chat := given.get("conversation"):
            texts, scanner = [said_text(body.get("content")) for body in chat["messages"]], Scanner(Fingerprints())
            scans = map(scanner.scan, map(MessageInput.model_validate, chat["messages"]))
            chat["messages"] = [scan.masked.model_dump(mode="json") for scan in scans]
        for task in tasks:
            number, offset = task["position"]
            task["position"] = [number, offset and len(mask(texts[number][:offset]))]
            task["drafts"] = [draft | {"content": mask(draft["content"])} for draft in task["drafts"]]
        masked = mask_model(Input.model_validate(given))[0].model_dump(mode="json")
        tx.execute(runs.update().filter_by(row=row).values(input=masked, agenda=tasks))
