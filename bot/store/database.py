"""The database, and the two kinds of transaction on it."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import date
from functools import partial
from typing import Any

from sqlalchemy import URL, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError
from sqlmodel import Session, SQLModel

BUSY_SECONDS = 30


class DatabaseUrlError(ValueError):
    pass


def parse_url(url: str) -> URL:
    """Accept a URL as hosts hand it out."""
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise DatabaseUrlError("DATABASE_URL is not a URL such as sqlite:///ambient.db or postgresql://…") from None
    backend = parsed.get_backend_name()
    if backend in ("postgres", "postgresql"):
        return parsed.set(drivername="postgresql+psycopg")
    if backend != "sqlite":
        raise DatabaseUrlError(f"DATABASE_URL names {backend}, but only SQLite and PostgreSQL work")
    if parsed.database in (None, "", ":memory:"):
        raise DatabaseUrlError("DATABASE_URL must name a file, such as sqlite:///ambient.db")
    return parsed


class Database:
    def __init__(self, url: str, *, durable: bool = True) -> None:
        """A database that is not `durable` skips syncing to disk; it is for simulation."""
        self.url = parse_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            self.url,
            json_serializer=partial(json.dumps, default=_as_text, separators=(",", ":")),
            connect_args={"timeout": BUSY_SECONDS} if self.is_sqlite else _POSTGRES_OPTIONS,
            pool_size=10,
            max_overflow=30,
            pool_pre_ping=not self.is_sqlite,
            hide_parameters=True,
        )
        # SQLite's own wait for a lock is a sleeping poll; between our threads a real lock is much quicker.
        self._writer: AbstractContextManager[Any] = threading.RLock() if self.is_sqlite else nullcontext()
        self._listeners: dict[str, list[Callable[[], None]]] = {}
        if self.is_sqlite:
            event.listen(self.engine, "connect", partial(_prepare_sqlite, durable))

    @contextmanager
    def read(self) -> Iterator[Session]:
        """Rows that were loaded stay readable after the block."""
        with Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. Keep it short, never nest it, and make no network call inside it.

        On SQLite it excludes all other writers. On PostgreSQL it does not: lock a row that you read in order to
        change it (`with_for_update`), or use a conditional UPDATE.
        """
        with self._writer, Session(self.engine, expire_on_commit=False) as session:
            if self.is_sqlite:
                session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session
            session.commit()
            topics = session.info.get("topics", ())
        for topic in topics:
            for listener in self._listeners.get(topic, ()):
                listener()

    def listen(self, topic: str, listener: Callable[[], None]) -> None:
        """Call `listener` after each transaction of this process that signalled `topic`."""
        self._listeners.setdefault(topic, []).append(listener)

    def close(self) -> None:
        self.engine.dispose()


def signal(session: Session, topic: str) -> None:
    """Spare this process the wait for its next poll. Other processes find the rows by polling."""
    session.info.setdefault("topics", set()).add(topic)


def insert(session: Session, table: type[SQLModel]) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that takes `on_conflict_do_…` on either database."""
    return sqlite.insert(table) if session.get_bind().dialect.name == "sqlite" else postgresql.insert(table)


# A frozen process must not keep its row locks for ever.
_POSTGRES_OPTIONS = {"connect_timeout": 10, "options": "-c idle_in_transaction_session_timeout=20000 -c timezone=UTC"}


def _prepare_sqlite(durable: bool, connection: Any, _record: object) -> None:
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute(f"PRAGMA synchronous={'FULL' if durable else 'OFF'}")


def _as_text(value: object) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)
