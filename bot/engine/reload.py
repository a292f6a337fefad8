"""Noticing that the files changed."""

from bot.config.load import Loaded, fingerprint, load
from bot.engine import rescue
from bot.engine.publish import publish, published_fingerprint
from bot.runs.services import Services


class Reloader:
    """For a process that serves: it publishes at start, and then whenever the files or the owner's zone change."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._published: tuple[str, str] | None = None
        self._seen: tuple[str, str] | None = None

    def check(self) -> Loaded | None:
        """Returns what was published, if anything was. A change must stand for two checks, as editors save in steps."""
        settings = self._services.settings
        state = fingerprint(settings.triggers), str(self._services.people.zone())
        settled, self._seen = self._published is None or state == self._seen, state
        if state == self._published or not settled:
            return None
        loaded = load(settings.triggers, settings)
        if not publish(self._services, loaded, state[0], serving=True):
            return None
        self._published = state
        return loaded


def publish_for_command(services: Services) -> Loaded | None:
    """Bring the database up to date with the files, unless a running process has done so or there are none here."""
    path = services.settings.triggers
    if not any(each.exists() for each in (path, path.with_name("HEARTBEAT.md"), path.with_name("cron.json"))):
        return None
    current = fingerprint(path)
    with services.db.read() as session:
        if published_fingerprint(session) == current and rescue.anyone_serves(session, services.clock.now()):
            return None
    loaded = load(path, services.settings)
    publish(services, loaded, current)
    return loaded
