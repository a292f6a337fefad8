"""What the runs of every trigger have in common: gates, the ask, and health."""

from abc import abstractmethod
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from sqlalchemy import bindparam
from sqlmodel import Session, select

from bot.agent.ask import Ask, Finding
from bot.agent.think import has_progress
from bot.config.triggers import TriggerSpec
from bot.money import micros
from bot.runs.job import Job
from bot.runs.work import Brief, Fault, Gate, Stop, Work
from bot.schedule import Cron, Every, Hours, Once, describe_duration
from bot.store import tallies
from bot.store.tables import Json, Outcome, Run, Trigger
from bot.triggers import health
from bot.triggers.looks import ON_TIME, Looks
from bot.triggers.posts import Posts
from bot.triggers.scheduling import needs_model, plan
from bot.triggers.templates import Templates

MAX_FINDINGS = 1000  # in one ask, before it is fitted to its budget
RETRY_ONE_OFF = timedelta(days=1)
PERSON_ADDS = "For this run, a person adds:"

_LOCK = select(Trigger).where(Trigger.id == bindparam("id")).with_for_update()

S = TypeVar("S", bound=TriggerSpec)


class TriggerWork(Work, Generic[S]):
    def __init__(self, job: Job, trigger: Trigger, spec: S) -> None:
        super().__init__(job)
        self.trigger, self.spec = trigger, spec
        self._user_zone = job.services.people.zone(trigger.person)
        self.zone, self.cadence = spec.zone(self._user_zone), spec.cadence(self._user_zone)
        self.posts = Posts(job, trigger, spec)
        self.templates = Templates(job, trigger, spec)
        self.looks = Looks(job, trigger, self.zone, self.posts.reader)
        self._by_hand = job.run.woke_by == "wake"
        job.record["to"] = self.posts.to

    def gates(self) -> Sequence[Gate]:
        return self.paused, self.hours, self.late

    def paused(self) -> Stop | None:
        services, trigger = self.job.services, self.trigger
        with services.db.read() as session:
            off = health.all_off(session, services.settings) or health.switched_off(trigger, services.settings)
        if not self._by_hand:
            off = off or health.snoozed(trigger, self.job.now)
        if off and isinstance(self.cadence, Once) and self.job.run.slot and not trigger.removed_at:
            return Stop(Outcome.WAITING, off, self.job.now + timedelta(minutes=1))  # it has no later slot
        return Stop(Outcome.SKIPPED, off) if off else None

    def hours(self) -> Stop | None:
        run, hours = self.job.run, self.waking_hours()
        if hours is None or hours.contains(self.job.now) or run.woke_by in ("wake", "welcome"):
            return None
        if has_progress(run.state) or (run.slot and abs(self.job.now - run.scheduled_for) <= ON_TIME):
            return None
        reason = f"outside its active hours, {hours.describe()}"
        if run.woke_by == "baseline" or self._was_deferred() or isinstance(self.cadence, Once):
            outcome = Outcome.DEFERRED if self._was_deferred() else Outcome.WAITING
            return Stop(outcome, reason, hours.next_open(self.job.now))
        return Stop(Outcome.SKIPPED, reason)

    def late(self) -> Stop | None:
        """A slot that was taken just before the process stopped is as missed as one that was not."""
        run = self.job.run
        if run.slot is None or not isinstance(self.cadence, Cron) or has_progress(run.state) or self._was_deferred():
            return None
        if self.job.now - run.scheduled_for <= self.spec.catch_up + ON_TIME:
            return None
        return Stop(Outcome.MISSED, f"it could not start within {describe_duration(self.spec.catch_up)} of its time")

    def waking_hours(self) -> Hours | None:
        return self.spec.hours(self._user_zone)

    def look(self) -> Brief | Stop:
        found = self.gather()
        return Stop(Outcome.QUIET, "it can read again, and is back on") if self.job.run.woke_by == "probe" else found

    @abstractmethod
    def gather(self) -> Brief | Stop:
        """The look of this type of trigger."""

    @property
    def texts(self) -> list[str]:
        """What people have added to this run, with `wake --text` or `--next`."""
        return [text for text in (*self.trigger.notes, self.job.run.input.get("text")) if text]

    def ask(self, prompt: str, findings: Sequence[Finding], rules: str = "", **options: Any) -> Ask | None:
        """None if this trigger uses no model. `prompt` stands in where its entry has none."""
        spec, fill = self.spec, self.templates.fill
        if not needs_model(spec):
            return None
        added = [f"{PERSON_ADDS} {text}" for text in self.texts]
        if self.looks.unreadable:
            options["context"] = {**options.get("context", {}), "could_not_read": self.looks.unreadable}
        return Ask(
            prompt="\n\n".join([fill(spec.prompt or prompt).strip(), *added]),
            instructions="\n\n".join(filter(None, [fill(spec.instructions).strip(), rules])),
            findings=list(findings[:MAX_FINDINGS]),
            agent=spec.agent,
            model=spec.model,
            budget=micros(spec.budget_usd),
            daily_budget=None if spec.daily_budget_usd is None else micros(spec.daily_budget_usd),
            reader=self.posts.reader,
            about=[self.posts.reader] if self.posts.reader else [],
            to=self.posts.to,
            thread_ts=self.trigger.thread_ts,
            **options,
        )

    def brief(self, ask: Ask | None, data: Json, *, impatient: bool = False) -> Brief:
        return Brief(
            ask=ask,
            data={**data, "notes": self.trigger.notes, "texts": self.texts, "looked_at": self.looks.at.isoformat()},
            high_priority=self.spec.high_priority,
            on_budget=self.spec.on_budget or "defer",
            impatient=impatient,
            retry_until=self._retry_until(),
        )

    def row(self, session: Session) -> Trigger:
        """The trigger as it is now, locked for the rest of the transaction."""
        if "trigger" not in session.info:
            session.info["trigger"] = session.exec(_LOCK, params={"id": self.trigger.id}).one()
        trigger: Trigger = session.info["trigger"]
        return trigger

    def finished(self, session: Session, brief: Brief, *, used_notes: bool) -> None:
        trigger = self.row(session)
        trigger.last_read_at = datetime.fromisoformat(brief.data["looked_at"])
        if used_notes and brief.data["notes"]:
            trigger.notes = [note for note in trigger.notes if note not in brief.data["notes"]]

    def stopped(self, session: Session, run: Run, stop: Stop) -> None:
        if stop.outcome not in (Outcome.POSTED, Outcome.QUIET, Outcome.FAILED):
            return
        trigger, now = self.row(session), self.job.now
        trigger.last_run_at = now
        if stop.outcome == Outcome.FAILED:
            self._failed(session, trigger, run, stop)
        else:
            was_disabled, trigger.last_ok_at = trigger.disabled_at is not None, now
            health.forgive(session, trigger)
            if was_disabled:
                plan(trigger, self.spec, self._user_zone, now)
        tallies.add(session, now.date(), trigger.name, looks=1)

    def _failed(self, session: Session, trigger: Trigger, run: Run, stop: Stop) -> None:
        now = self.job.now
        health.count_failure(session, trigger, now, stop.reason, stop.fault)
        if self.looks.retry_at and trigger.next_fire_at and (trigger.disabled_at or isinstance(self.cadence, Every)):
            trigger.next_fire_at = max(trigger.next_fire_at, self.looks.retry_at)
        following = self.cadence.next_after(now)
        seldom = following is None or following - now >= timedelta(hours=12)
        if seldom and run.slot and stop.fault is not Fault.ACCOUNT and not trigger.disabled_at:
            health.tell_of_failure(session, trigger, now, stop.reason, again=following is not None)

    def _was_deferred(self) -> bool:
        return any(wait["outcome"] == Outcome.DEFERRED for wait in self.job.record.get("waits", ()))

    def _retry_until(self) -> datetime | None:
        """Within `catchUp`, and only until the next slot, which will try anyway. Nobody is kept waiting at `wake`."""
        run = self.job.run
        if self._by_hand:
            return None
        deferrals = [wait["until"] for wait in self.job.record.get("waits", ()) if wait["outcome"] == Outcome.DEFERRED]
        began = datetime.fromisoformat(deferrals[-1]) if deferrals else run.scheduled_for
        if isinstance(self.cadence, Once):
            return began + RETRY_ONE_OFF
        return min(filter(None, [began + self.spec.catch_up, self.trigger.next_fire_at]))
