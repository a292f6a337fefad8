"""A stand-in for the sources that gives what they really held at the virtual clock's time."""

from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from bot.config.expressions import Expression
from bot.config.shared import Shared
from bot.config.sources import Source
from bot.people.audience import Audience
from bot.simulation.bearing import Bearing
from bot.simulation.world import ScriptedSources
from bot.sources.context import Context
from bot.sources.errors import SourceError
from bot.sources.history_changes import Snapshot
from bot.sources.history_past import Past
from bot.sources.history_series import Window, days_of
from bot.sources.reader import Look, fingerprint_of, narrowed
from bot.sources.tables import Table
from bot.store.tables import Json, Trigger
from bot.triggers.spec import TriggerType

Pasts = Mapping[str, Mapping[str, Past]]  # by source, and by which days of a calendar were read


class _Tape:
    """One past, wound on as the clock moves. Before its start, a source is as it was at its start."""

    def __init__(self, past: Past) -> None:
        self.past = past
        self._state, self._played = past.first_state(), 0
        self._stretches: list[tuple[datetime, list[Json]]] = []  # of a source that shows what came since `last_run`

    def at(self, now: datetime) -> Snapshot:
        steps = self.past.steps
        while self._played < len(steps) and (step := steps[self._played]).at <= now:
            self._state.apply(step.change)
            self._played += 1
            if self._state.about.get("confined") and not self._state.about.get("error"):
                self._stretches.append((step.at, list(self._state.items.values())))
        return self._state

    def items(self, now: datetime, last_run: datetime | None = None) -> list[Json]:
        """A look since `last_run` has the items of all the looks that were taken in that time."""
        state = self.at(now)
        first = bisect_right(self._stretches, last_run or now, key=lambda each: each[0])
        since = {item["id"]: item for _, items in self._stretches[first:] for item in items}
        return list((since or state.items).values())


class PastSources(ScriptedSources):
    """A source with no past has no items. Nor has one that reads for a person, but for the owner."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._shared = Shared()
        self._tapes: dict[str, dict[str, _Tape]] = {}
        self.bearing: dict[tuple[int, str], list[datetime]] = {}  # the times of changes, by trigger and source

    def load(self, shared: Shared, pasts: Pasts) -> None:
        """`shared` holds the sources, links among them."""
        self._shared = shared
        self._tapes = {name: {days: _Tape(past) for days, past in views.items()} for name, views in pasts.items()}

    def source(self, name: str, shared: Shared) -> Source:
        return super().source(name, self._shared)

    def has_past(self, name: str, person: str | None) -> bool:
        if name not in self._tapes:
            return False
        is_owner = self._cast.canonical(person) in self._cast.owner_ids
        return is_owner or not self.source(name, self._shared).accounts_used

    def look(
        self,
        name: str,
        shared: Shared,
        *,
        last_run: datetime | None = None,
        audience: Audience | None = None,
        fresh_since: datetime | None = None,
        zone: ZoneInfo | None = None,
        window: Window | None = None,
    ) -> Look:
        """Who may read a past is settled before it is loaded."""
        source, now = self.source(name, shared), self.clock.now()
        if isinstance(source, Table):
            return super().look(name, shared, audience=audience)
        context = Context(name, source, shared, self.settings, self.db, now, now, audience, zone, window, self._kept)
        about, items = dict[str, Any](), list[Json]()
        if self.has_past(name, audience.person if audience else None):
            tape = self._tape(name, days_of(source, zone, window))
            about, items = tape.at(now).about, tape.items(now, last_run)
        if about.get("error"):
            raise SourceError(about["error"])
        look = Look(
            items=[item for item in items if not _has_times(item) or source.would_show(item, context)],
            fingerprint=fingerprint_of(source, None),
            problems=list(about.get("problems", ())),
            noun=source.noun or about.get("noun") or source.item_noun,
            track=list(source.track or about.get("track") or source.tracked_fields or ()) or None,
            reworded=list(source.reworded_fields),
            kind=source.type,
            complete=not about.get("cut"),
            more=about.get("more"),
            unread={key: dict.fromkeys(names) for key, names in about.get("unread", {}).items()},
            as_of=about.get("as_of"),
            kept=about.get("kept"),
        )
        return look if look.kept == source.kept_paths else narrowed(look, context)

    def fetch(self, context: Context) -> list[Json]:
        """How an item ended was not kept."""
        return super().fetch(context) if isinstance(context.source, Table) else []

    def items_for(self, person: str | None) -> dict[str, list[Json]]:
        now = self.clock.now()
        return {name: self._tape(name).items(now) for name in self._tapes if self.has_past(name, person)}

    def same_until(
        self, trigger: Trigger, spec: TriggerType, rules: Sequence[Expression], names: Collection[str], now: datetime
    ) -> datetime | None:
        ahead = []
        for name in (name for name in names if self.has_past(name, trigger.person)):
            times, tape = self._times_for(trigger, spec, rules, name), self._tape(name)
            # The look after one that gathered a stretch of time has less, though nothing has changed.
            looked = now - ((trigger.next_fire_at or now) - now) if tape.past.start.about.get("confined") else now
            ahead += times[bisect_right(times, looked) :][:1]
        return min(ahead, default=None)

    def changed_since(self, names: Collection[str], time: datetime) -> bool:
        steps = (tape.past.steps for name in names for tape in self._tapes.get(name, {}).values())
        return any(each and each[-1].at > time for each in steps)

    def arrivals(self) -> list[tuple[datetime, str]]:
        """When events were posted to each webhook."""
        pushed = (name for name in self._tapes if self.source(name, self._shared).is_pushed)
        return [(step.at, name) for name in pushed for step in self._tape(name).past.steps]

    def _times_for(self, trigger: Trigger, spec: TriggerType, rules: Sequence[Expression], name: str) -> list[datetime]:
        if (trigger.id, name) not in self.bearing:
            bearing = Bearing(name, spec, rules, self.source(name, self._shared).track)
            pasts = (tape.past for tape in self._tapes[name].values())
            times = (time for past in pasts for time in bearing.times(past, exact_words=True))
            self.bearing[trigger.id, name] = sorted(times)
        return self.bearing[trigger.id, name]

    def _tape(self, name: str, days: str | None = None) -> _Tape:
        """Of a calendar that was not read for these days, the one that looks furthest ahead."""
        tapes = self._tapes[name]
        return tapes[days if days in tapes else max(tapes, key=lambda each: int(each.partition(" ")[0] or 0))]


def _has_times(item: Json) -> bool:
    """`fields` may have dropped them."""
    return "start" in item and "end" in item
