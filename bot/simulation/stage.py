"""The real engine on a virtual clock and a throwaway database, with stand-ins for all that is outside."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from sqlmodel import col, select

from bot.clock import VirtualClock
from bot.config.load import Loaded
from bot.config.sources import STATUS_SOURCE, Source
from bot.delivery.channel import Inbox
from bot.delivery.courier import Courier
from bot.delivery.text import plain
from bot.engine import due, inline
from bot.engine.kinds import WORKS
from bot.engine.publish import publish
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.decide import decide
from bot.operations.reply import reply_in_inbox
from bot.operations.wake import wake
from bot.people.directory import LOCAL, People
from bot.runs.services import Services
from bot.settings import Settings
from bot.simulation.model import Habit, ScriptedModel
from bot.simulation.scenario import Event, Script
from bot.simulation.steady import SteadyPolls
from bot.simulation.world import RecordedActions, ScriptedSources, items_of
from bot.sources.errors import SourceError
from bot.store.catalog import Catalog
from bot.store.database import Database
from bot.store.schema import migrate
from bot.store.tables import Approval, Message, Run, Trigger
from bot.triggers import health
from bot.triggers.scheduling import add_trigger_run, plan
from bot.units import did_you_mean

PLAYER = Actor(LOCAL, "the owner")


@contextmanager
def staged(
    loaded: Loaded, settings: Settings, start: datetime, habits: dict[str, Habit] | None = None
) -> Iterator["Stage"]:
    with tempfile.TemporaryDirectory(prefix="ambient-") as directory:
        db = Database(f"sqlite:///{directory}/simulation.db", durable=False)
        try:
            migrate(db)
            yield Stage(db, loaded, settings, start, habits or {})
        finally:
            db.close()


class Stage:
    def __init__(
        self, db: Database, loaded: Loaded, settings: Settings, start: datetime, habits: dict[str, Habit]
    ) -> None:
        self.db, self.loaded, self.start, self.clock = db, loaded, start, VirtualClock(start)
        catalog, people = Catalog(settings), People(settings, db, None, self.clock)
        self.zone = people.zone()
        self.sources = ScriptedSources(settings, db, self.clock)
        self.model, self.actions = ScriptedModel(db, habits), RecordedActions(settings)
        services = Services(settings, db, catalog, self.clock, people, self.sources, self.model, self.actions, WORKS)
        self.ambient = Ambient(services, Courier(db, settings, catalog, self.clock, people, None, others=Inbox()))
        self._steady = SteadyPolls(services, self.sources)
        self.counts_steady_polls = True
        self.mishaps: list[str] = []  # events that could not happen, such as a reaction with no card to go on

    def publish(self, *, first_start: bool) -> None:
        """Only a `first_start` has welcome runs, and runs the one-off times that have passed."""
        services = self.ambient.services
        if not first_start:
            publish(services, self.loaded)
            with self.db.write() as session:
                for trigger in session.exec(select(Trigger)).all():
                    self._as_if_long_running(trigger)
        publish(services, self.loaded, serving=True)
        self._pass_over_what_is_off()

    def _pass_over_what_is_off(self) -> None:
        """Variables do not change in a simulation, so there is no need to ask again at every slot."""
        settings = self.ambient.settings
        with self.db.write() as session:
            for trigger in session.exec(select(Trigger)).all():
                if health.all_off(session, settings) or health.switched_off(trigger, settings):
                    trigger.next_fire_at = None

    def _as_if_long_running(self, trigger: Trigger) -> None:
        spec = self.ambient.services.catalog.spec(trigger)
        plan(trigger, spec, self.zone, self.start, since=self.start - timedelta(seconds=1))  # the start itself counts
        trigger.welcomed = trigger.welcomed or spec.welcome
        if trigger.next_fire_at and trigger.next_fire_at < self.start:
            trigger.next_fire_at, trigger.last_slot_at = None, self.start

    def play(self, script: Script | None, end: datetime) -> None:
        """From the start until just before `end`. Raises ScenarioError."""
        if script:
            self._give(script, script.scenario.sources, "sources")
            self.model.answers.extend(script.scenario.answers)
            for index, time in enumerate(script.timeline(self.start, self.zone)):
                if time < end:
                    self.run_before(time)
                    self._happen(script, script.scenario.events[index], index, end)
        self.run_before(end)

    def run_before(self, end: datetime) -> None:
        """Do all that is due before `end`, and stop the clock there."""
        while self.clock.now() < end:
            self._steady.learn(self.drain())
            if self.counts_steady_polls:
                self._steady.skip(end)
            self.clock.set(min(due.next_after(self.db, self.clock.now()) or end, end))

    def drain(self) -> list[Run]:
        return inline.drain(self.ambient.services, self.ambient.courier)

    def _happen(self, script: Script, event: Event, index: int, end: datetime) -> None:
        only_sources = event.model_fields_set <= {"at", "sources", "fail", "answers"}
        self._steady.forget([*event.sources, *event.fail] if only_sources else None)
        self._give(script, event.sources, "events", index, "sources")
        for name in event.fail:
            self._spec_of(script, name, "events", index, "fail")
            self.sources.failing.add(name)
        self.model.answers.extend(event.answers)
        if event.down:
            self.clock.set(min(self.clock.now() + event.down, end))
        try:
            if event.react is not None:
                self.drain()
                decide(self.ambient, PLAYER, self._card(event.card), event.react)
            if event.wake:
                wake(self.ambient, PLAYER, event.wake, event.text)
            if event.say:
                reply_in_inbox(self.ambient, PLAYER, event.say)
        except Refused as error:
            self.mishaps.append(str(script.error(str(error), "events", index)))

    def _give(self, script: Script, sources: dict[str, object], *keys: str | int) -> None:
        for name, written in sources.items():
            spec = self._spec_of(script, name, *keys, name)
            try:
                self.sources.give(name, items_of(written, spec, self.zone))
            except (ValueError, SourceError) as error:
                raise script.error(f"{name}: {error}", *keys, name) from None
            if spec.is_pushed and keys[0] == "events":
                self._wake_for_webhook(name)

    def _wake_for_webhook(self, source: str) -> None:
        names = [entry.name for entry in self.loaded.triggers if source in entry.spec.source_names]
        with self.db.write() as session:
            for trigger in session.exec(select(Trigger).where(col(Trigger.name).in_(names))).all():
                add_trigger_run(session, self.clock.now(), trigger, "webhook")

    def _spec_of(self, script: Script, name: str, *keys: str | int) -> Source:
        known = [*self.sources.names(self.loaded.shared), STATUS_SOURCE]
        if name not in known:
            raise script.error(f"there is no source '{name}'{did_you_mean(name, known)}", *keys)
        return self.sources.source(name, self.loaded.shared)

    def _card(self, words: str | None) -> int:
        waiting = select(Approval.id, Message.text).join(Message, col(Message.id) == Approval.message_id)
        with self.db.read() as session:
            cards = session.exec(waiting.where(Approval.status == "pending").order_by(col(Approval.id))).all()
        for approval_id, text in cards:
            if (words or "").casefold() in plain(text).casefold():
                return approval_id
        raise Refused(f"no card{f' with {words!r}' if words else ''} waits for a reaction")
