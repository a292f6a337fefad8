"""One run's looks at its sources, each taken once and noted in the decision record."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from zoneinfo import ZoneInfo

from bot.config.expressions import Expression, ExpressionError
from bot.runs.job import Job
from bot.runs.work import Failure, Fault
from bot.sources.errors import SourceError
from bot.sources.reader import Look
from bot.store.tables import Cursor, Json, Trigger
from bot.triggers import cursors
from bot.triggers.cursors import Move

ON_TIME = timedelta(minutes=1)  # a run that starts within this of its slot is not late


@dataclass(frozen=True)
class Reading:
    """A look at one source, beside what the trigger had handled of it."""

    source: str
    look: Look
    marks: dict[str, Json]
    first: bool  # there is nothing to compare with: the trigger is new, or the source points somewhere else
    last_read_at: datetime | None
    move: Move
    note: Json  # its line in the decision record


class Looks:
    def __init__(self, job: Job, trigger: Trigger, zone: ZoneInfo, reader: str | None) -> None:
        self._job, self._trigger, self._zone, self._reader = job, trigger, zone, reader
        self.readings: dict[str, Reading] = {}
        self.unreadable: dict[str, str] = {}
        self.retry_at: datetime | None = None  # before which a source has asked not to be asked again
        self.at = job.now

    def read(self, source: str, window: tuple[datetime, datetime] | None = None) -> Reading:
        """Raises Failure."""
        reading = self.try_read(source, window)
        if reading is None:
            raise self.failure()
        return reading

    def try_read(self, source: str, window: tuple[datetime, datetime] | None = None) -> Reading | None:
        """None if it could not be read; `unreadable` then says why."""
        if source not in self.readings and source not in self.unreadable:
            if not self.readings and not self.unreadable:
                self._job.record["saw"] = []
            note: Json = {"source": source}
            self._job.record["saw"].append(note)
            try:
                self.readings[source] = self._read(source, window, note)
            except SourceError as error:
                note["error"] = self.unreadable[source] = str(error)
                self.retry_at = max(filter(None, [self.retry_at, error.retry_at]), default=None)
        return self.readings.get(source)

    def failure(self) -> Failure:
        causes = "; ".join(f"{source}: {why}" for source, why in self.unreadable.items())
        return Failure(f"could not read {causes}", Fault.SOURCE)

    def holds(self, expression: Expression, item: Json | None, source: str) -> bool:
        """What cannot be judged is a failure, never false."""
        try:
            return expression.evaluate(item, source, self.at, lambda name: len(self.read(name).look.items))
        except ExpressionError as error:
            which = f"item {item['id']} of {source}" if item else source
            raise Failure(f"could not judge {which}: {error}", Fault.SOURCE) from error

    def summary(self) -> str:
        """Such as "12 pull requests"."""
        return ", ".join(each.look.amount for each in self.readings.values())

    @cached_property
    def _cursors(self) -> dict[str, Cursor]:
        with self._job.services.db.read() as session:
            return cursors.load(session, self._trigger, self._job.run.id)

    def _read(self, source: str, window: tuple[datetime, datetime] | None, note: Json) -> Reading:
        cursor = self._cursors.get(source)
        read_at = min(cursor.read_at, self.at) if cursor and cursor.read_at else None
        look = self._job.services.sources.look(
            source,
            self._job.shared,
            last_run=read_at,
            reader=self._reader,
            fresh_since=self._fresh_since(),
            zone=self._zone,
            window=window,
        )
        note.update(count=len(look.items), noun=look.noun)
        if look.problems:
            note["problems"] = look.problems
        move = Move(source=source, fingerprint=look.fingerprint, read_at=self.at)
        if cursor and cursor.fingerprint == look.fingerprint:
            return Reading(source, look, cursor.state, False, read_at, move, note)
        note["baseline"] = "the source now points somewhere else" if cursor else "first look"
        return Reading(source, look, {}, True, None, move, note)

    def _fresh_since(self) -> datetime:
        """Triggers that are due together share a look. Anything else gets its own.

        The run before may have ended after this one's slot, in another process. A look from before then could lack
        what it told, which would then be news again.
        """
        slot = self._job.run.slot
        if not slot or not timedelta(0) <= self.at - slot <= ON_TIME:
            return self.at
        return min(max(slot, self._trigger.last_run_at or slot), self.at)
