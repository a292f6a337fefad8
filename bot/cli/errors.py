"""Turning what can go wrong into one clear line and an exit status."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from bot.cli import logs, terminal


def fail(message: str) -> NoReturn:
    terminal.warn(f"Error: {logs.without_secrets(message)}", "red")
    sys.exit(1)


@contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        report(error)
        sys.exit(1)


def report(error: Exception) -> None:
    """What has no words is a fault of ours, and keeps its traceback."""
    words = _words(error)
    text = f"Error: {words}" if words else "".join(traceback.format_exception(error))
    terminal.warn(logs.without_secrets(text), "red")


def _words(error: Exception) -> str | None:
    from sqlalchemy.exc import DBAPIError

    from bot.config.fields import ConfigError
    from bot.operations.ambient import Refused
    from bot.operations.doctor import database_trouble
    from bot.settings import SettingsError
    from bot.store.database import UnusableDatabase

    if isinstance(error, Refused | SettingsError | ConfigError | UnusableDatabase):
        return str(error)
    if isinstance(error, DBAPIError):
        return f"{database_trouble(error)}. DATABASE_URL names it."
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return None
