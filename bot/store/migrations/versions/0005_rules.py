"""Rules, and the items that they have hidden."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "rules",
        sa.Column("id", ID, primary_key=True),
        sa.Column("trigger_id", ID, nullable=False, index=True),
        sa.Column("expression", sa.String(), nullable=True),
        sa.Column("instruction", sa.String(), nullable=True),
        sa.Column("hides_alerts", sa.Boolean(), nullable=False),
        sa.Column("maker", sa.String(), nullable=True),
        sa.Column("hidden", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "hidden_items",
        sa.Column("id", ID, primary_key=True),
        sa.Column("rule_id", ID, nullable=False, index=True),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("url", sa.String(), nullable=True),
        sa.Column("hidden_at", sa.DateTime(timezone=True), nullable=False, index=True),
        sqlite_autoincrement=True,
    )
