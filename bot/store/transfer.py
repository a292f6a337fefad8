"""Moving every row from one database to another, whichever kind each is. The queue's tables stay behind."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Table, column, func, select, table
from sqlalchemy.exc import OperationalError
from sqlmodel import SQLModel

from bot.store.database import BUSY_SECONDS, Database

BATCH = 500
LOCK_NOT_AVAILABLE = "55P03"

_SQLITE_SEQUENCE = table("sqlite_sequence", column("name"), column("seq"))


def tables() -> list[Table]:
    return SQLModel.metadata.sorted_tables


@contextmanager
def snapshot(db: Database) -> Iterator[Connection]:
    """Every query sees the same moment, and no writer waits for it."""
    with db.engine.connect() as connection:
        connection.exec_driver_sql("BEGIN" if db.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield connection


def exclude_writers(connection: Connection) -> None:
    """For the rest of a transaction begun by `Database.write`, which on SQLite has done so already."""
    if connection.dialect.name == "sqlite":
        return
    # Others lock tables in any order. We give way well before PostgreSQL would end one of us as deadlocked.
    connection.exec_driver_sql("SET LOCAL lock_timeout = '200ms'")
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            with connection.begin_nested():
                connection.exec_driver_sql(f"LOCK TABLE {', '.join(each.name for each in tables())} IN EXCLUSIVE MODE")
            return
        except OperationalError as error:
            if getattr(error.orig, "sqlstate", None) != LOCK_NOT_AVAILABLE or time.monotonic() > deadline:
                raise


def count_rows(connection: Connection) -> dict[str, int]:
    return {each.name: connection.execute(select(func.count()).select_from(each)).scalar_one() for each in tables()}


def replace_rows(source: Connection, target: Connection, *, but: Collection[str] = ()) -> None:
    """Give the target the source's rows in place of its own. Neither's ids will be handed out again."""
    for each in tables():
        if each.name in but:
            continue
        target.execute(each.delete())
        with source.execute(select(each).order_by(*each.primary_key).execution_options(yield_per=BATCH)) as rows:
            for batch in rows.mappings().partitions():
                target.execute(each.insert(), [dict(row) for row in batch])
        if each.dialect_options["sqlite"]["autoincrement"]:
            _continue_ids(target, each, max(_last_id(source, each), _last_id(target, each)))


def _last_id(connection: Connection, of: Table) -> int:
    """The highest that was handed out, though its row may be gone."""
    if connection.dialect.name == "sqlite":
        return connection.scalar(select(_SQLITE_SEQUENCE.c.seq).where(_SQLITE_SEQUENCE.c.name == of.name)) or 0
    last = func.pg_sequence_last_value(func.pg_get_serial_sequence(of.name, "id"))
    return connection.scalar(select(func.greatest(last, select(func.max(of.c.id)).scalar_subquery()))) or 0


def _continue_ids(connection: Connection, of: Table, last: int) -> None:
    if not last:
        return
    if connection.dialect.name == "sqlite":
        connection.execute(_SQLITE_SEQUENCE.delete().where(_SQLITE_SEQUENCE.c.name == of.name))
        connection.execute(_SQLITE_SEQUENCE.insert().values(name=of.name, seq=last))
    else:
        connection.execute(select(func.setval(func.pg_get_serial_sequence(of.name, "id"), last)))
