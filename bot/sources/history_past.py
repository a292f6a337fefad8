"""Reading a source's history back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlmodel import Session, col, select

from bot.sources import narrowing
from bot.sources.history_changes import Snapshot, touched_by
from bot.sources.history_limits import beside, last_read
from bot.sources.history_series import Series
from bot.store.tables import Json, SourceChange


@dataclass(frozen=True)
class Step:
    at: datetime
    change: Json


@dataclass(frozen=True)
class Past:
    """How a source stood at `since`, and what happened to it until it was `last_read`."""

    since: datetime
    last_read: datetime
    start: Snapshot
    steps: Sequence[Step]

    @classmethod
    def read(cls, session: Session, series: Series, since: datetime, now: datetime) -> "Past | None":
        """None if nothing has read it between these times."""
        rows = select(SourceChange.seen_at, SourceChange.change).where(*series.rows, SourceChange.seen_at <= now)
        steps = [Step(at, dict(change)) for at, change in session.exec(rows.order_by(col(SourceChange.id)))]
        if not steps or (until := max(steps[-1].at, last_read(session, series) or since)) <= since:
            return None
        start = Snapshot()
        start.apply(steps[0].change)
        return cls(steps[0].at, min(until, now), start, steps[1:]).since_time(since)

    @property
    def is_too_big(self) -> bool:
        return bool(self.start.about.get("too_big"))

    def first_state(self) -> Snapshot:
        """A copy, to which the steps can be applied."""
        return Snapshot(self.start.about, dict(self.start.items))

    def states(self) -> Iterator[tuple[Step, Snapshot]]:
        """After each step. It is one snapshot, which moves on."""
        state = self.first_state()
        for step in self.steps:
            state.apply(step.change)
            yield step, state

    def since_time(self, time: datetime) -> "Past":
        return self._after(sum(step.at < time for step in self.steps), time) if time > self.since else self

    def while_read_by(self, admits: Callable[[list[str]], bool]) -> "Past | None":
        """Since the source's `readers` last came to be such as `admits` accepts. None if they were not at the end."""
        abouts = [self.start.about, *(state.about for _, state in self.states())]
        verdicts = {each: admits(list(each)) for each in {tuple(about.get("readers", ())) for about in abouts}}
        closed = [index for index, about in enumerate(abouts) if not verdicts[tuple(about.get("readers", ()))]]
        if not closed:
            return self
        return self._after(closed[-1] + 1, self.steps[closed[-1]].at) if closed[-1] < len(self.steps) else None

    def news(self, track: Sequence[str] | None) -> list[Json]:
        """The items that were new or changed, each as it last was, by their last change.

        `track` is the entry's. An item that left the list and came back the same is no news.
        """
        known, found = dict(self.start.items), dict[str, Json]()
        for step, state in self.states():
            fields = track or state.about.get("track")
            for key in touched_by(step.change):
                was, item = known.get(key), state.items[key]
                if was is None or narrowing.part_of(was, fields) != narrowing.part_of(item, fields):
                    found.pop(key, None)
                    found[key] = item
                elif key in found:
                    found[key] = item
                known[key] = item
        return list(found.values())

    def _after(self, count: int, since: datetime) -> "Past":
        """With that many steps taken into its start."""
        start = self.first_state()
        for step in self.steps[:count]:
            start.apply(step.change)
        return replace(self, since=since, start=start, steps=self.steps[count:])


def pasts_of(session: Session, series: Series, since: datetime, now: datetime) -> dict[str, Past]:
    """That of the series, by its `days`, with those of the other days for which the same calendar was read."""
    alike = (each for each in beside(session, series) if each.whose == series.whose)
    found = {
        each.days: Past.read(session, each, since, now) for each in alike if each.fingerprint == series.fingerprint
    }
    return {days: past for days, past in found.items() if past}
