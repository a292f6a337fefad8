"""Opening an installation for a simulation, which only reads it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.app import open_ambient
from bot.operations.ambient import Ambient
from bot.settings import Settings
from bot.store.database import parse_url


@contextmanager
def unpublished(settings: Settings) -> Iterator[Ambient | None]:
    """None if there is no database. The files are not published to it."""
    url = parse_url(settings.database_url)
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").exists():
        yield None
        return
    ambient = open_ambient(settings)
    try:
        yield ambient
    finally:
        ambient.db.close()
