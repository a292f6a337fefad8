"""Stand-ins for the sources and the actions. Neither touches a network, a program or a file."""

from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from bot.actions.proposals import ActionRunner, Result
from bot.clock import Clock, iso
from bot.config.sources import SourceSpec
from bot.settings import Settings
from bot.sources.errors import SourceError
from bot.sources.reader import SourceReader
from bot.sources.shapes import pick
from bot.sources.statuspage import CLOSED
from bot.sources.tables import TABLES
from bot.sources.traits import found_in
from bot.sources.visit import Found, Visit
from bot.store.catalog import digest
from bot.store.database import Database
from bot.store.tables import Json
from bot.units import in_utc, parse_moment

MEETING = timedelta(minutes=30)


class ScriptedSources(SourceReader):
    """A source has the items that it was last given, and none before that. The built-in tables are real."""

    def __init__(self, settings: Settings, db: Database, clock: Clock) -> None:
        super().__init__(settings, db, clock)
        self.items: dict[str, list[Json]] = {}
        self.failing: set[str] = set()

    def give(self, name: str, items: list[Json]) -> None:
        self.items[name] = items
        self.failing.discard(name)

    def fetch(self, visit: Visit) -> Found:
        if visit.name in self.failing:
            raise SourceError("it is down in this simulation")
        if visit.name in TABLES and visit.name not in self.items:
            return super().fetch(visit)
        items = self.items.get(visit.name, [])
        if visit.spec.type == "ics" and visit.window:
            items = [
                item for item in items if item["end"] > iso(visit.window[0]) and item["start"] < iso(visit.window[1])
            ]
        return found_in(visit.spec, items)


def items_of(written: Any, spec: SourceSpec, zone: ZoneInfo) -> list[Json]:
    """A scenario's items, with what its kind of source would add. Raises ValueError or SourceError."""
    items = written if isinstance(written, list) else [] if written is None else [written]
    if spec.type in ("statuspage", "ics") and not all(isinstance(item, dict) for item in items):
        raise ValueError("each item must be a mapping")
    if spec.type == "statuspage":
        items = [_incident(item) for item in items]
    elif spec.type == "ics":
        items = [_meeting(item, zone) for item in items]
    id_path = getattr(spec, "id", None)
    return pick(items if isinstance(written, list) or len(items) != 1 else items[0], None, id_path, "item")


def _incident(item: Json) -> Json:
    name, status = str(item.get("name", "Incident")), str(item.get("status", "investigating")).lower()
    written = item.get("updates") or [{"body": item.get("body", "")}]
    if not isinstance(written, list) or not all(isinstance(update, dict) for update in written):
        raise ValueError("'updates' must be a list of mappings, with status and body")
    updates = [{"status": status, "body": "", **update} for update in written]
    usual = {"id": name, "impact": "minor", "components": [], "open": status not in CLOSED}
    return {**usual, **item, "name": name, "status": status, "updates": [{"id": digest(u), **u} for u in updates]}


def _meeting(item: Json, zone: ZoneInfo) -> Json:
    if "start" not in item:
        raise ValueError("an event needs 'start', such as 2027-01-04T10:00")
    start: datetime = in_utc(parse_moment(item["start"]), zone)
    end = in_utc(parse_moment(item["end"]), zone) if "end" in item else start + MEETING
    usual = {"id": item.get("summary", iso(start)), "all_day": False, "cancelled": False, "declined": False}
    usual["local_start"] = start.astimezone(zone).strftime("%a %Y-%m-%d %H:%M")
    usual |= {"location": "", "description": "", "organizer": None, "attendees": [], "url": None}
    return {**usual, **item, "start": iso(start), "end": iso(end)}


class RecordedActions(ActionRunner):
    """Notes what it was asked to do, and says that it went well."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.done: list[str] = []

    def perform(self, proposal: Json) -> Result:
        if proposal.get("type") != "note":
            self.done.append(str(proposal.get("action") or proposal.get("tool") or proposal.get("type")))
        return Result(True, "This is a simulation: nothing was run.")
