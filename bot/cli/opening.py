"""Getting from a command to the installation."""

import getpass
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.app import open_ambient
from bot.cli import logs, terminal
from bot.cli.environment import load_settings
from bot.engine.reload import publish_for_command
from bot.operations.ambient import Actor, Ambient, Refused
from bot.people.directory import LOCAL
from bot.settings import Settings
from bot.store.database import parse_url

_NOT_HERE = "There is no {} and no database here. Go to the bot's directory, or make a start with `ambient init`."


@contextmanager
def opened(settings: Settings | None = None) -> Iterator[Ambient]:
    """The installation, up to date with its files. It starts no thread."""
    ambient = open_ambient(settings or load_settings())
    try:
        publish_for_command(ambient.services)
        hide_secrets(ambient)
        yield ambient
    finally:
        ambient.db.close()


@contextmanager
def reading() -> Iterator[Ambient]:
    """For a command that only reads. In a directory with no installation, it leaves no database behind."""
    settings = load_settings()
    if _is_installed(settings):
        with opened(settings) as ambient:
            yield ambient
        return
    terminal.warn(_NOT_HERE.format(settings.triggers))
    with tempfile.TemporaryDirectory() as directory:
        nowhere = settings.model_copy(update={"database_url": f"sqlite:///{directory}/ambient.db"})
        with opened(nowhere) as ambient:
            yield ambient


@contextmanager
def steering(settings: Settings | None = None) -> Iterator[Ambient]:
    """For a command that steers the bot. In the wrong directory, `pause` must not say that it has paused."""
    settings = settings or load_settings()
    if not _is_installed(settings):
        raise Refused(_NOT_HERE.format(settings.triggers))
    with opened(settings) as ambient:
        if ambient.people.meet_owner() | ambient.people.meet():  # their zones may move the schedules
            publish_for_command(ambient.services)
        yield ambient


def _is_installed(settings: Settings) -> bool:
    url = parse_url(settings.database_url)
    return has_files(settings) or url.get_backend_name() != "sqlite" or Path(url.database or "").exists()


def has_files(settings: Settings) -> bool:
    path = settings.triggers
    return any(each.exists() for each in (path, path.parent / "HEARTBEAT.md", path.parent / "cron.json"))


def hide_secrets(ambient: Ambient) -> None:
    with ambient.db.read() as session:
        logs.hide(ambient.services.catalog.shared(session).secrets)


def local_actor() -> Actor:
    """The person at the terminal, who counts as the owner."""
    try:
        return Actor(LOCAL, f"{getpass.getuser()} (terminal)")
    except (KeyError, OSError):  # a container's user may have no name
        return Actor(LOCAL, "the terminal")
