"""Watches: who made one, where, and its own sources; and the news that a message tells."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("triggers", sa.Column("maker", sa.String(), nullable=True))
    op.add_column("triggers", sa.Column("origin", sa.String(), nullable=True))
    op.add_column("triggers", sa.Column("links", sa.JSON(), nullable=False, server_default="{}"))
    op.create_index("ix_triggers_maker", "triggers", ["maker"])
    op.add_column("messages", sa.Column("about", sa.JSON(), nullable=False, server_default="[]"))
