"""Replacing a file, and keeping what it held."""

from datetime import datetime
from pathlib import Path

from sqlmodel import Session

from bot.operations.editing import files, versions
from bot.store import values


def take_turn(session: Session) -> None:
    """No other process saves a file until this write transaction ends."""
    values.lock(session, "editor.save")


def save(session: Session, now: datetime, path: Path, read: files.Snapshot, text: str) -> str | None:
    """Replace the file as it was `read`. Returns why the version before could not be kept, if it could not.

    Raises Conflict or Refused. A text that the file already holds counts as saved.
    """
    take_turn(session)
    current = files.read(path)
    if current.version and current.text == text:
        return None
    if current.version != read.version:
        raise files.Conflict
    not_kept = _keep(path, read, now)
    files.save(path, text, read.version)
    return not_kept


def _keep(path: Path, read: files.Snapshot, now: datetime) -> str | None:
    try:
        if read.version:
            versions.keep(path, read.data, now)
    except OSError as error:
        return f"{versions.FOLDER} cannot be written: {error.strerror}"
    return None
