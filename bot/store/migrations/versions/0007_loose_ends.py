"""Loose ends."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "loose_ends",
        sa.Column("id", ID, primary_key=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("trigger_id", ID, nullable=True, index=True),
        sa.Column("trigger", sa.String(), nullable=True),
        sa.Column("private_to", sa.String(), nullable=True),
        sa.Column("channel", sa.String(), nullable=True),
        sa.Column("ts", sa.String(), nullable=True),
        sa.Column("thread_ts", sa.String(), nullable=True),
        sa.Column("message_id", ID, nullable=True, index=True),
        sa.Column("told_in", sa.JSON(), nullable=False),
        sa.Column("author", sa.String(), nullable=True),
        sa.Column("waits_on", sa.String(), nullable=True),
        sa.Column("reminds", sa.String(), nullable=True),
        sa.Column("status", sa.String(), nullable=False, index=True),
        sa.Column("opened_at", TIME, nullable=False, index=True),
        sa.Column("due_at", TIME, nullable=True, index=True),
        sa.Column("raised_at", TIME, nullable=True, index=True),
        sa.Column("snoozed_by", sa.String(), nullable=True),
        sa.Column("snoozed_until", TIME, nullable=True),
        sa.Column("closed_by", sa.String(), nullable=True),
        sa.Column("closed_at", TIME, nullable=True),
        sa.Column("ended_at", TIME, nullable=True, index=True),
        sa.Column("words", sa.String(), nullable=False),
        sa.Column("steps", sa.JSON(), nullable=False),
        sa.Column("was", sa.String(), nullable=True),
        sa.Column("ended_why", sa.String(), nullable=True),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_loose_ends_place", "loose_ends", ["channel", "ts"])
    op.create_index("ix_loose_ends_subject", "loose_ends", ["subject"], postgresql_using="hash")
    op.create_table(
        "alert_messages",
        sa.Column("loose_end_id", ID, primary_key=True),
        sa.Column("message_id", ID, primary_key=True, index=True),
    )
    op.add_column("messages", sa.Column("note", sa.String(), nullable=False, server_default=""))
