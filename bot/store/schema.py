"""Bringing a database to the current schema."""

from sqlmodel import SQLModel

import bot.store.tables  # noqa: F401
from bot.store.database import Database


def migrate(db: Database) -> None:
    with db.write() as session:
        if not db.is_sqlite:
            session.connection().exec_driver_sql("SELECT pg_advisory_xact_lock(8420)")
        SQLModel.metadata.create_all(session.connection())
