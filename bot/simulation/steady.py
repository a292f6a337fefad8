"""Counting, rather than running, the polls that can only find what the last one found."""

import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from bot.clock import next_utc_day
from bot.config.expressions import Expression
from bot.runs.record import Record
from bot.runs.services import Services
from bot.schedule import Every, Hours, next_slot
from bot.simulation import ageing
from bot.simulation.world import ScriptedSources
from bot.sources.tables import TABLES, is_table
from bot.store import tallies
from bot.store.tables import Approval, LooseEnd, Message, Outcome, Run, Trigger
from bot.triggers import rules
from bot.triggers.cursors import GONE_AFTER, load
from bot.triggers.spec import TriggerType, typed

MOMENT = timedelta(microseconds=1)

_TIMED = (Run, Message, Approval, LooseEnd)


@dataclass(frozen=True)
class _Steady:
    run_id: int  # the quiet row that its polls are counted on
    until: datetime
    every: Every
    hours: Hours | None
    sources: frozenset[str]

    @property
    def reads_tables(self) -> bool:
        return not self.sources.isdisjoint(TABLES)


class SteadyPolls:
    def __init__(self, services: Services, sources: ScriptedSources) -> None:
        self._services, self._sources = services, sources
        self._steady: dict[int, _Steady] = {}  # by trigger id
        self.exact_reasons = True  # False saves a real poll after each change, where nobody reads the quiet runs

    def forget(self, sources: Collection[str] | None = None) -> None:
        """These sources have changed; with none named, anything may have."""
        unaffected = {key: each for key, each in self._steady.items() if each.sources.isdisjoint(sources or ())}
        self._steady = {} if sources is None else unaffected

    def learn(self, started: list[Run]) -> None:
        """Call it after these runs have been advanced."""
        with self._services.db.read() as session:
            for each in started:
                self._steady.pop(each.trigger_id or 0, None)
                run = self._row_of(session, each)
                if run is None or run.outcome != Outcome.QUIET or run.cost or Record.of(run).requests:
                    self.forget(TABLES)  # they may have changed
                elif run.trigger_id and run.woke_by == "schedule" and (steady := self._judge(session, run)):
                    self._steady[run.trigger_id] = steady

    def skip(self, end: datetime) -> None:
        """Count the steady polls that are due before `end`, and no later than anything else."""
        if not self._steady:
            return
        with self._services.db.write() as session:
            steady = session.exec(select(Trigger).where(col(Trigger.id).in_(self._steady))).all()
            others = select(Trigger.next_fire_at).where(col(Trigger.id).not_in(self._steady))
            waiting = [session.exec(select(func.min(table.due_at))).one() for table in _TIMED]
            # A slow poll whose time is up holds the others up only from its own next slot.
            ends = [max(self._steady[each.id].until, each.next_fire_at or end) for each in steady]
            due = [*session.exec(others), *waiting, *ends]
            first = min(filter(None, [end, *due]))
            for trigger in steady:
                own = self._steady[trigger.id]
                # What is due at the same moment can change only the built-in tables.
                self._count(session, trigger, own, first if own.reads_tables else min(first + MOMENT, own.until, end))

    def _count(self, session: Session, trigger: Trigger, steady: _Steady, horizon: datetime) -> None:
        count, last, slot = 0, None, trigger.next_fire_at
        while slot and slot < horizon:
            count, last, slot = count + 1, slot, next_slot(steady.every, steady.hours, slot)
        if last:
            run = session.get_one(Run, steady.run_id)
            run.count, run.last_for, run.updated_at = run.count + count, last, last
            trigger.next_fire_at = slot
            trigger.last_slot_at = trigger.last_run_at = trigger.last_ok_at = trigger.last_read_at = last
            tallies.add(session, last.date(), trigger.name, looks=count)

    def _row_of(self, session: Session, started: Run) -> Run | None:
        """A quiet run or poll may have been counted on the row before it."""
        rows = (
            select(Run)
            .where(Run.lane == started.lane, col(Run.id) <= (started.id or sys.maxsize))
            .order_by(col(Run.id).desc())
        )
        return session.exec(rows.limit(1)).first()

    def _judge(self, session: Session, run: Run) -> _Steady | None:
        trigger = session.get_one(Trigger, run.trigger_id)
        spec, zone = typed(self._services.catalog.spec(trigger)), self._services.people.zone(trigger.person)
        cadence, saw = spec.cadence(zone), Record.of(run).saw
        # One quiet run may be a baseline, and its reason may not be that of the polls which would be counted on it.
        settled = run.count > 1 or not (self.exact_reasons or any(note.baseline for note in saw))
        if not (isinstance(cadence, Every) and settled and spec.is_polled):
            return None
        items = self._sources.items_for(trigger.person)
        # The rows of a table age, and so do the messages of a channel.
        shared = self._services.catalog.shared(session)
        if any(note.count and (is_table(note.source, shared) or note.source not in items) for note in saw):
            return None
        # Daily totals are kept by day, so each day has one real poll.
        until = min([next_utc_day(run.last_for), *self._deadlines(session, trigger, spec, run.last_for)])
        seen = {note.source: items.get(note.source, []) for note in saw}
        made = [Expression(rule.expression) for rule in rules.of(session, trigger.id) if rule.maker and rule.expression]
        hiding = [*spec.ignore, *made]
        until = min(until, self._sources.same_until(trigger, spec, hiding, seen, run.last_for) or until)
        for condition in filter(None, [spec.condition, *hiding]):
            until = ageing.same_until(condition, seen, run.last_for, cadence, until)
        return _Steady(run.id, until, cadence, spec.hours(zone), frozenset(note.source for note in saw))

    def _deadlines(self, session: Session, trigger: Trigger, spec: TriggerType, now: datetime) -> Iterator[datetime]:
        """When it will have something to say although no source has changed. Its last poll before each is real."""
        cursors = load(session, trigger.id).values()
        if end := spec.end(self._services.people.zone(trigger.person)):
            yield end
        if any(count < GONE_AFTER for cursor in cursors for count in cursor.absences.values()):
            yield now
        snoozes = select(LooseEnd.snoozed_until).where(LooseEnd.trigger_id == trigger.id)
        yield from filter(None, session.exec(snoozes.where(col(LooseEnd.snoozed_until) > now)))
        marks = [mark for cursor in cursors for mark in cursor.state.values()]
        yield from spec.speaks_by(now, marks, self._sources.items_for(trigger.person))
