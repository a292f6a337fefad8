"""The messages of channels that are listened to."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "heard_messages",
        sa.Column("channel", sa.String(), primary_key=True),
        sa.Column("ts", sa.String(), primary_key=True),
        sa.Column("thread_ts", sa.String(), nullable=True, index=True),
        sa.Column("person", sa.String(), nullable=True),
        sa.Column("by_bot", sa.Boolean(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("has_files", sa.Boolean(), nullable=False),
        sa.Column("reactions", sa.JSON(), nullable=False),
        sa.Column("written_at", sa.DateTime(timezone=True), nullable=False, index=True),
    )
    op.create_index("ix_heard_messages_channel_time", "heard_messages", ["channel", "written_at"])
