"""Looking at a question or a promise once more, for free, when its reminder or its snooze has fallen due."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal

from sqlmodel import Session

from bot.conversations import threads
from bot.conversations.unanswered import reading
from bot.conversations.unanswered.reading import Found, Spot
from bot.delivery import outbox
from bot.delivery.slack_messages import time_of
from bot.delivery.text import link, literal
from bot.listening import fresh
from bot.listening.settling import settled
from bot.listening.suspects import Suspect, suspect
from bot.listening.talk import Talk
from bot.listening.verdict import Outcome as Judged
from bot.listening.verdict import Verdict
from bot.loose_ends import reminding, rows, telling
from bot.loose_ends.reminding import Check
from bot.people.directory import LOCAL
from bot.people.names import Names
from bot.runs.job import Job
from bot.runs.plan import Plan
from bot.runs.stop import Stop, posted
from bot.runs.work import Ending, Gate, Reply, Work
from bot.sources.errors import SourceError
from bot.sources.loose_ends import url_of
from bot.sources.slack_workspace import Refusal
from bot.store.tables import HeardMessage, LooseEnd, LooseEndKind, LooseEndStatus, Message, Outcome, Run
from bot.triggers import health

LOOK_AGAIN = timedelta(minutes=1)
REMINDER = "⏰ You asked to be reminded if nobody answered this, and I see no answer."
SNOOZED = "⏰ This was snoozed, and is still open."

_NOT_WANTED = Stop(Outcome.QUIET, "it was closed or moved meanwhile")


class LooseEndPlan(Plan):
    title: str = ""  # as the message reads now; empty if it has been deleted
    verdict: Verdict | None = None
    unreadable: str | None = None  # why it can no longer be checked


class LooseEndWork(Work[LooseEndPlan]):
    plan_type = LooseEndPlan

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.services, self.given = job.services, Check.of(job.run)

    def gates(self) -> Sequence[Gate]:
        return (self.switched_on,)

    def switched_on(self) -> Stop | None:
        with self.services.db.read() as session:
            off = health.all_off(session, self.services.settings)
        return Stop(Outcome.WAITING, off, self.job.now + LOOK_AGAIN) if off else None

    def look(self) -> LooseEndPlan | Stop:
        with self.services.db.read() as session:
            end = session.get(LooseEnd, self.given.loose_end)
            if end is None or not reminding.is_for(self.job.run, end):
                return _NOT_WANTED
            self.job.record.to, _ = _place(session, end)
        try:
            return self._read(end, self.job.record.to)
        except Refusal as refusal:
            return LooseEndPlan(unreadable=f"I can no longer read its channel ({refusal.code})")
        except SourceError as error:
            until = max(error.retry_at or self.job.now, self.job.now + LOOK_AGAIN)
            return Stop(Outcome.WAITING, f"it must look again before it speaks, but {error}", until)

    def finish(self, session: Session, run: Run, plan: LooseEndPlan, answer: Reply) -> Stop:
        end = rows.lock(session, self.given.loose_end)
        if end is None or not reminding.is_for(run, end):
            return _NOT_WANTED
        end.due_at = end.snoozed_until = None
        stop = self._settle(session, run, end, plan)
        telling.show(session, self.services, end)
        return stop

    @classmethod
    def ended(cls, ending: Ending) -> None:
        """A failure must not lose what somebody asked for, so it is told unchecked."""
        session, run = ending.session, ending.run
        end = rows.lock(session, Check.of(run).loose_end) if ending.stop.outcome == Outcome.FAILED else None
        if end and reminding.is_for(run, end):
            end.due_at = end.snoozed_until = None
            _tell_unchecked(session, ending.now, run, end, ending.stop.reason)
            telling.show(session, ending.services, end)

    def _read(self, end: LooseEnd, place: str) -> LooseEndPlan:
        services, spot = self.services, Spot(end.channel or "", end.ts or "", end.thread_ts)
        if place != spot.channel and not reading.can_read(services, place, spot.channel):
            return LooseEndPlan(unreadable="one of us can no longer read its channel")
        found = reading.read(services, spot)
        if found is None:
            return LooseEndPlan(verdict=Verdict(Judged.CANCELLED, "it was deleted"))
        outside = fresh.channel_now(services, spot.channel, time_of(self.given.since))
        with services.db.read() as session:
            to_us = threads.said_to_us(session, spot.channel, [each.ts for each in found.thread])
        later = [each for each in (*outside, *found.thread) if each.ts not in to_us and self._may_answer(end, each)]
        verdict = settled(self._suspect(end, found), Talk([*later, found.message]))
        names = Names(services.people)  # so that the post can name them
        for person in filter(None, (end.author, verdict.by if verdict else None)):
            names.person(person)
        return LooseEndPlan(title=found.title, verdict=verdict)

    def _may_answer(self, end: LooseEnd, message: HeardMessage) -> bool:
        """What the person had seen when they asked is no answer, and nor is what they add to another's question."""
        is_own_nudge = message.person == end.reminds != end.author
        return Decimal(message.ts) > Decimal(self.given.since) and not (message.to_bot or is_own_nudge)

    def _suspect(self, end: LooseEnd, found: Found) -> Suspect:
        """It stays what it was raised as, however it has been edited."""
        zone, kind = self.services.people.zone(end.author), LooseEndKind(end.kind)
        now = suspect(found.message, zone)
        return now if now and now.kind == kind else Suspect(found.message, kind, zone, end.waits_on, end.raised_at)

    def _settle(self, session: Session, run: Run, end: LooseEnd, plan: LooseEndPlan) -> Stop:
        now, verdict = self.job.now, plan.verdict
        if plan.unreadable:
            rows.close(end, now, LooseEndStatus.WITHDRAWN)
            _tell_unchecked(session, now, run, end, plan.unreadable)
            return posted(f"not checked: {plan.unreadable}")
        end.title = plan.title
        if verdict and verdict.status:
            rows.close(end, now, verdict.status, verdict.by)
            return Stop(Outcome.QUIET, f"settled meanwhile: {verdict.why}")
        if verdict and verdict.due_at and verdict.due_at > now:
            end.snoozed_until = verdict.due_at
            reminding.schedule(session, now, end, verdict.due_at, run.woke_by, self.given)
            return Stop(Outcome.QUIET, f"it waits for its new time: {verdict.why}")
        to, thread_ts = _place(session, end)
        heading, footer = REMINDER if run.woke_by == reminding.REMINDER else SNOOZED, f"{run.woke_by} · no model"
        telling.tell(session, self.services, [end], heading, to=to, thread_ts=thread_ts, run=run, footer=footer)
        return posted("it is still open")


def _place(session: Session, end: LooseEnd) -> tuple[str, str | None]:
    """Where it was last told of, with the thread; or else the DM of whoever wants to hear of it."""
    post = session.get(Message, end.message_id) if end.message_id else None
    return (post.to, post.thread_ts) if post else (_person(end), None)


def _person(end: LooseEnd) -> str:
    person = end.private_to or end.snoozed_by
    return outbox.OWNER if person in (None, LOCAL) else str(person)


def _tell_unchecked(session: Session, now: datetime, run: Run, end: LooseEnd, why: str) -> None:
    """With none of its words, and only to the person who asked."""
    what = link(f"this {end.kind}", url_of(end, None))
    text = f"⏰ I was to remind you of {what} if it was still open, but I could not check: {literal(why)}."
    outbox.post(session, now, text, to=_person(end), kind=telling.KIND, run=run)
