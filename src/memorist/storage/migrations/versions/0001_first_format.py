"""The first format. Nothing is older, so there is nothing to change: this starts the chain."""

revision = "0001"
down_revision = None


def upgrade() -> None:
    pass
