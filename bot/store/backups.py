"""Backup files. Each is a SQLite database of the usual schema, so that migrations carry an old one forward too."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection

from bot.store import transfer
from bot.store.database import Database, UnusableDatabase
from bot.store.schema import migrate, revision_of


def write(source: Connection, path: Path) -> None:
    """The file appears whole or not at all. It holds DMs and the dashboard's token, so only its owner may read it."""
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as directory:
        draft = Path(directory, "backup.db")
        draft.touch(0o600)
        with closing(_database_at(draft)) as db:
            migrate(db)
            with db.write() as session:
                transfer.replace_rows(source, session.connection())
        with closing(sqlite3.connect(draft)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE")  # one file, which opens on a read-only disk too
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)


@contextmanager
def read(path: Path) -> Iterator[Connection]:
    """A copy of a backup, or of an installation's own file, at the current schema. Raises UnusableDatabase."""
    with tempfile.TemporaryDirectory(prefix="ambient-") as directory:
        copy = Path(directory, "backup.db")
        _copy_if_sound(path, copy)
        with closing(_database_at(copy)) as db:
            with db.engine.connect() as connection:
                if revision_of(connection) is None:
                    raise UnusableDatabase(f"{path} is not a backup of Ambient")
            migrate(db)
            with transfer.snapshot(db) as connection:
                yield connection


def _copy_if_sound(path: Path, copy: Path) -> None:
    path.open("rb").close()  # the system's words for a file that cannot be read are clearer than SQLite's
    try:
        with (
            closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as original,
            closing(sqlite3.connect(copy)) as duplicate,
        ):
            original.backup(duplicate)
            (verdict,) = duplicate.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.Error as error:
        raise UnusableDatabase(f"{path} cannot be read as a backup: {error}") from None
    if verdict != "ok":
        raise UnusableDatabase(f"{path} is damaged: {' '.join(verdict.split())}")


def _database_at(path: Path) -> Database:
    return Database(URL.create("sqlite", database=str(path)), durable=False)
