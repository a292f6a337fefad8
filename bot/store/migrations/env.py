"""Alembic runs this with the connection, and inside the transaction, that `schema.alembic_config` was given."""

from typing import Any, Literal

from alembic import context
from alembic.autogenerate.api import AutogenContext
from sqlalchemy import TypeDecorator
from sqlmodel import SQLModel

from bot.store.schema import VERSION


def _plain_type(kind: str, item: Any, _context: AutogenContext) -> str | Literal[False]:
    """A revision names only SQLAlchemy's own types, so that it stays as it is when ours change."""
    return f"sa.{item.impl_instance!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=SQLModel.metadata,
    version_table=VERSION.name,
    render_as_batch=True,  # SQLite alters a column only by making its table again
    render_item=_plain_type,
)
context.run_migrations()
