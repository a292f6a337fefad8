"""For a team: where a fact may go, the files of a message, and whose chat a charge was for."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("facts", sa.Column("channel", sa.String(), nullable=True))
    op.add_column("facts", sa.Column("sources", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("turns", sa.Column("files", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("charges", sa.Column("person", sa.String(), nullable=True))
