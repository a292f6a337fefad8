"""The rows that an entry of a file stands for, once it is known who is who."""

from collections.abc import Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from bot.config.fields import PERSON_ZONE, camel
from bot.config.load import Entry, Loaded
from bot.config.shared import Shared
from bot.config.triggers import copy_name
from bot.people.directory import LOCAL, OWNER, People, is_user_id
from bot.people.roster import Person, repeated
from bot.store.tables import Json


@dataclass(frozen=True)
class Placed:
    """One row. In `raw`, Slack users stand for names from `people`, and a zone for `timezone: person`."""

    name: str
    entry: Entry
    raw: Json
    zone: ZoneInfo  # what `user` means for it
    person: Person | None = None  # whose copy it is


class Placing:
    """`shared` is what is being published, which `people` itself does not know yet."""

    def __init__(self, people: People, shared: Shared) -> None:
        self._people, self._shared = people, shared
        self.everybody = people.everybody(shared.people)
        self._by_name = {each.key: each for each in self.everybody}
        self._repeated = repeated(self.everybody)
        self.unplaced: list[str] = []  # why some entries have no row yet

    def place(self, entry: Entry) -> list[Placed]:
        spec, raw = entry.spec, dict(entry.raw)
        if self._by_name.keys() & spec.mention:
            raw["mention"] = list(map(self._in_slack, spec.mention))
        if spec.for_each:
            return [
                Placed(copy_name(entry.name, each.key), entry, raw, self._people.zone(each.id), each)
                for each in self._known(spec.people_among(list(self._by_name)))
            ]
        to = spec.channel
        if to in self._by_name and to not in self._shared.channels:
            if (id := self._by_name[to].id) is None:
                self.unplaced.append(f"trigger '{entry.name}' does not run until Slack says who {to} is")
                return []
            to = raw["channel"] = OWNER if id == LOCAL else id
        if to and is_user_id(to) and spec.uses_persons_zone:
            raw = _in_zone(raw, entry, self._people.zone(to))
        return [Placed(entry.name, entry, raw, self._people.zone())]

    def _in_slack(self, name: str) -> str:
        return self._by_name[name].spec.slack if name in self._by_name else name

    def _known(self, names: Sequence[str]) -> list[Person]:
        firsts = dict.fromkeys(self._repeated.get(name, name) for name in names)
        return [self._by_name[name] for name in firsts if self._by_name[name].id]


def zones_wanted(loaded: Loaded) -> list[str]:
    """The Slack ids of those whose zone a trigger uses, and whom it names by that id."""
    channels = (entry.spec.channel for entry in loaded.triggers if entry.spec.uses_persons_zone)
    return [to for to in channels if to and is_user_id(to) and to not in loaded.shared.people]


def _in_zone(raw: Json, entry: Entry, zone: ZoneInfo) -> Json:
    raw, hours = {camel(key): value for key, value in raw.items()}, entry.spec.active_hours
    if entry.spec.timezone == PERSON_ZONE:
        raw["timezone"] = zone.key
    if hours and hours.timezone == PERSON_ZONE:
        raw["activeHours"] = {**raw["activeHours"], "timezone": zone.key}
    return raw
