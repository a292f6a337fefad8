"""The `people` section as it was last published, in whichever process that happened."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from bot.config.fields import ConfigError
from bot.config.people import PersonSpec, parse_person
from bot.settings import Settings
from bot.store import catalog, values
from bot.store.database import Database
from bot.store.tables import Json

REREAD_SECONDS = 1  # before we look for what another process has published


@dataclass(frozen=True)
class Person:
    """Somebody under `people`."""

    key: str  # their name there
    id: str | None  # None until Slack has said whose email it is
    name: str  # for people and models. Plain text
    spec: PersonSpec

    @property
    def accounts(self) -> dict[str, str]:
        return self.spec.accounts


def repeated(people: Sequence[Person]) -> dict[str, str]:
    """Each name that has turned out to be the same Slack user as an earlier one, with that one."""
    first: dict[str, str] = {}
    return {each.key: first[each.id] for each in people if each.id and first.setdefault(each.id, each.key) != each.key}


class Roster:
    def __init__(self, settings: Settings, db: Database) -> None:
        self._environ, self._db = settings.environ, db
        self._read_at: float | None = None
        self._known: tuple[Json, dict[str, PersonSpec]] = {}, {}
        db.listen(catalog.PEOPLE, self._expire)

    def entries(self) -> dict[str, PersonSpec]:
        """By name. One that reads a variable which this process lacks is left out."""
        read_at, now = self._read_at, time.monotonic()
        if read_at is None or now - read_at > REREAD_SECONDS:
            with self._db.read() as session:
                raw = values.get(session, catalog.PEOPLE, {})
            if raw != self._known[0]:
                self._known = raw, self._parse(raw)
            self._read_at = now
        return self._known[1]

    def _parse(self, raw: Json) -> dict[str, PersonSpec]:
        entries = {}
        for name, entry in raw.items():
            with suppress(ConfigError):
                entries[name] = parse_person(entry, self._environ)
        return entries

    def _expire(self) -> None:
        self._read_at = None
