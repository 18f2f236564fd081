"""Adds documents, and the columns that make a memory one of their chunks."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_ROW = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.add_column("memories", sa.Column("document_row", sa.BigInteger))
    op.add_column("memories", sa.Column("position", sa.Integer))
    op.add_column("memories", sa.Column("citation", sa.JSON))
    is_chunk = sa.text("document_row IS NOT NULL")
    op.create_index(
        "ix_memories_document_row", "memories", ["document_row"], sqlite_where=is_chunk, postgresql_where=is_chunk
    )
    op.create_table(
        "documents",
        sa.Column("row", _ROW),
        *(sa.Column(name, _ROW, nullable=False) for name in ("partition_row", "speaker_row")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("topic", "scope", "name")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("version", "chunks")),
        *(sa.Column(name, sa.Text) for name in ("conversation_id", "message_id")),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("created_at", "updated_at")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("properties", "tags", "metadata")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("format", "content")),
        sa.PrimaryKeyConstraint("row", name="pk_documents"),
        *(
            sa.ForeignKeyConstraint([name], ["partitions.row"], name=f"fk_documents_{name}", ondelete="CASCADE")
            for name in ("partition_row", "speaker_row")
        ),
        sa.UniqueConstraint("partition_row", "scope", "name", name="uq_documents_partition_row_scope_name"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_documents_speaker_row_conversation_id", "documents", ["speaker_row", "conversation_id"])
