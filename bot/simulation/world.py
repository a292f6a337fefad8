"""Stand-ins for the sources and the actions. Neither touches a network, a program or a file."""

from typing import Any
from zoneinfo import ZoneInfo

from bot.actions.proposals import ActionRunner, Result
from bot.clock import Clock
from bot.config.sources import Source
from bot.settings import Settings
from bot.sources.context import Context
from bot.sources.errors import SourceError
from bot.sources.reader import SourceReader
from bot.sources.shapes import pick
from bot.sources.tables import Table
from bot.store.database import Database
from bot.store.tables import Json


class ScriptedSources(SourceReader):
    """A source has the items that it was last given, and none before that. The built-in tables are real."""

    def __init__(self, settings: Settings, db: Database, clock: Clock) -> None:
        super().__init__(settings, db, clock)
        self.items: dict[str, list[Json]] = {}
        self.failing: set[str] = set()

    def give(self, name: str, items: list[Json]) -> None:
        self.items[name] = items
        self.failing.discard(name)

    def fetch(self, context: Context) -> list[Json]:
        if context.name in self.failing:
            raise SourceError("it is down in this simulation")
        if isinstance(context.source, Table) and context.name not in self.items:
            return super().fetch(context)
        return [item for item in self.items.get(context.name, []) if context.source.would_show(item, context)]


def items_of(written: Any, source: Source, zone: ZoneInfo) -> list[Json]:
    """A scenario's items, with what its kind of source would add. Raises ValueError or SourceError."""
    given = written if isinstance(written, list) else [] if written is None else [written]
    items = [source.fill_in(item, zone) for item in given]
    return pick(items if isinstance(written, list) or len(items) != 1 else items[0], None, source.id_path, "item")


class RecordedActions(ActionRunner):
    """Notes what it was asked to do, and says that it went well."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.done: list[str] = []

    def perform(self, proposal: Json) -> Result:
        if proposal.get("type") != "note":
            self.done.append(str(proposal.get("action") or proposal.get("tool") or proposal.get("type")))
        return Result(True, "This is a simulation: nothing was run.")
