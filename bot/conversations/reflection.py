"""Reviewing what is new in a conversation once it has gone quiet."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property, partial

from sqlmodel import Session

from bot.agent import memory
from bot.agent.ask import Answer, Cause, NoAnswer
from bot.agent.check.answer import checked_words
from bot.agent.data import block
from bot.conversations import askers, reflection_form, scheduling, skill_drafts, threads, transcript
from bot.conversations.reflection_form import Insight
from bot.conversations.unanswered import covering
from bot.conversations.work import ThreadWork, footer
from bot.people.channels import is_channel
from bot.people.directory import is_user_id
from bot.people.names import Names
from bot.runs.plan import Plan
from bot.runs.stop import Stop, failed
from bot.runs.work import Ending, Gate, Reply
from bot.store.tables import Outcome, Run, Thread
from bot.units import in_utc

NEW_BYTES, OLD_BYTES = 24_000, 6_000
MAX_PEOPLE = 10  # each is an optional property of the schema, and the API bounds those
MAX_NEW_FACTS = 5  # for each person
PATIENCE = timedelta(hours=24)


class ReflectionPlan(Plan):
    people: list[str]  # who wrote the new messages
    up_to: int  # the last turn


class ReflectionWork(ThreadWork[ReflectionPlan]):
    plan_type = ReflectionPlan

    @cached_property
    def askers(self) -> list[str]:
        with self.db.read() as session:
            return askers.candidates(session, self.thread)[:MAX_PEOPLE]

    @property
    def person(self) -> str | None:
        return next(iter(self.askers), None)

    def gates(self) -> Sequence[Gate]:
        return self.switched_on, self.nobody_waits, self.quiet

    def quiet(self) -> Stop | None:
        quiet_at = scheduling.quiet_at(self.thread, self.job.now, self.settings.reflect_after)
        return Stop(Outcome.WAITING, "the conversation is going on", quiet_at) if quiet_at > self.job.now else None

    def look(self) -> ReflectionPlan | Stop:
        thread = self.thread
        self.people.channels.learn(thread.channel)
        with self.db.read() as session:
            lines = transcript.lines_of(session, thread)
            first_new = next((at for at, line in enumerate(lines) if line.turn > thread.reflected_to), None)
            if first_new is None:
                return Stop(Outcome.QUIET, "nothing new was said")
            first_new = first_new if thread.reflected_to else 0
            old, new = lines[:first_new], lines[first_new:]
            writers = dict.fromkeys(line.person for line in reversed(new) if line.person)
            people = [person for person in writers if self.people.is_user(person)][:MAX_PEOPLE]
            names = Names(self.people, self.job.audience)
            new, old = _named(new, names), _named(old, names)
            parts = [
                self._situation(session, names),
                block("earlier, already reviewed", transcript.as_record(old, self.zone, OLD_BYTES)) if old else "",
                block("new messages", transcript.as_record(new, self.zone, NEW_BYTES)),
            ]
            ask = self.ask(
                session,
                prompt="\n\n".join(part for part in parts if part),
                instructions=reflection_form.INSTRUCTIONS + (reflection_form.ON_DRAFTS if self._may_draft else ""),
                answer_schema=reflection_form.schema(people, drafts=self._may_draft, askers=self.askers),
                fast=True,
                tools=False,
            )
        return ReflectionPlan(ask=ask, people=people, up_to=max(line.turn for line in lines), patience=PATIENCE)

    def finish(self, session: Session, run: Run, plan: ReflectionPlan, answer: Reply) -> Stop:
        if isinstance(answer, NoAnswer) and answer.cause is Cause.REFUSED:
            return failed(answer)
        if not isinstance(answer, Answer):
            return Stop(Outcome.SKIPPED, "there is no model to reflect with")
        try:
            found = reflection_form.read(answer.text)
        except ValueError as error:
            return Stop(Outcome.FAILED, f"the reflection was malformed, so nothing is scheduled: {error}")
        thread = threads.lock(session, self.thread.id)
        thread.outcome = found.outcome.strip().lower()[:40]
        done = [
            self._follow_up(session, thread, found, plan),
            self._remember(session, thread, found, plan.people),
            self._draft(session, run, thread, found),
        ]
        return Stop(Outcome.QUIET, "; ".join(part for part in (thread.outcome, *done) if part))

    @classmethod
    def ended(cls, ending: Ending) -> None:
        """The same messages are not paid for twice; those that came meanwhile get their turn."""
        if ending.state.plan is None or ending.stop.outcome == Outcome.CANCELLED:
            return
        session, up_to = ending.session, ReflectionPlan.model_validate(ending.state.plan).up_to
        thread = threads.lock(session, threads.thread_id_of(ending.run))
        thread.reflected_to = up_to
        if threads.written_since(session, thread, up_to, any_role=True):
            scheduling.ask_for_reflection(session, ending.now, thread, ending.services.settings.reflect_after)

    @property
    def _may_draft(self) -> bool:
        """Drafts go to the owner and then to everybody, unless they come from the owner's own DM."""
        if self.settings.harvest_disabled:
            return False
        if self.thread.private_to:
            return self.thread.private_to == self.people.owner
        return not (self._private_channel or self.job.progress.sources)

    @property
    def _private_channel(self) -> str | None:
        """The thread's, if what is learnt there must stay. As `look` learnt it, since `finish` cannot ask Slack."""
        if self.thread.private_to or not is_channel(self.thread.channel):
            return None
        channel = self.people.channels.get(self.thread.channel)
        return channel.id if channel.is_apart else None

    def _situation(self, session: Session, names: Names) -> str:
        thread = self.thread
        first, *others = (
            f"{_label(person, names)}, whose time zone is {self.people.zone(person)}"
            for person in self.askers or [self.people.owner]
        )
        said = [f"A follow-up would be for {first}."]
        if others:
            said.append(
                "Somebody who only agrees or adds to it does not take it over. If it is about a request of their own "
                f"by one of these, give their id as follow_up_for, and their local time: {'; '.join(others)}."
            )
        for reminder in covering.asked_in(session, thread):
            when = scheduling.local_time(reminder.scheduled_for, self.zone)
            said.append(f"A reminder for {when} covers a message that may go unanswered. Give no next_check_at for it.")
        if obstacle := scheduling.obstacle(thread):
            said.append(f"Give no next_check_at: {obstacle}.")
        elif pending := scheduling.pending(session, thread):
            said.append(
                f"A check is pending for {scheduling.local_time(pending.scheduled_for, self.zone)}: "
                f"{pending.input['reason']}"
                "\nA next_check_at moves it. With none it stays, unless the outcome is resolved, which drops it."
            )
        return "\n".join(said)

    def _follow_up(self, session: Session, thread: Thread, found: Insight, plan: ReflectionPlan) -> str:
        now, pending = self.job.now, scheduling.pending(session, thread)
        if pending and pending.woke_by == "snooze" and not plan.people:
            return "the follow-up stays as it was snoozed"
        if found.next_check_at is None:
            if pending and thread.outcome == reflection_form.RESOLVED:
                scheduling.settle(
                    session, self.job.services, thread, "settled meanwhile, as reflection on the later messages found"
                )
                return "the pending follow-up is not needed"
            return "the pending follow-up stays" if pending else "no follow-up"
        possible = askers.candidates(session, thread)  # one may have been snoozed since the look
        person = found.follow_up_for if found.follow_up_for in possible else next(iter(possible), None)
        zone = self.people.zone(person)
        at = in_utc(found.next_check_at, zone)
        too_far = f"the time is over {scheduling.HORIZON.days} days away" if at > now + scheduling.HORIZON else None
        covered = "a reminder covers it" if covering.covers(session, thread, at) else None
        if why_not := scheduling.obstacle(thread) or too_far or covered:
            return f"no follow-up is scheduled, as {why_not}"
        reason = checked_words(self.job, plan.ask, found.reason or "")
        follow_up = scheduling.schedule(session, self.job.services, thread, at, reason, person, "reflection")
        return f"a follow-up is due on {scheduling.local_time(follow_up.scheduled_for, zone)}"

    def _remember(self, session: Session, thread: Thread, found: Insight, people: Sequence[str]) -> str:
        updates = found.user_model_updates or {}
        keep = partial(
            memory.remember,
            private_to=thread.private_to,
            channel=self._private_channel,
            sources=self.job.progress.sources,
        )
        kept = sum(
            keep(session, self.job.now, text, person=person) is not None
            for person in people
            for text in (updates.get(person) or [])[:MAX_NEW_FACTS]
        )
        return f"{kept} new fact{'' if kept == 1 else 's'}" if kept else ""

    def _draft(self, session: Session, run: Run, thread: Thread, found: Insight) -> str:
        if found.skill_draft is None or not self._may_draft:
            return ""
        signed = footer(session, self.job.services, run, "ambient")
        return skill_drafts.harvest(session, self.job.now, found.skill_draft, run, thread.private_to, signed)


def _named(lines: Sequence[transcript.Line], names: Names) -> list[transcript.Line]:
    """The latest speakers are looked up first, as look-ups are bounded."""
    named = [replace(line, person=line.person and _label(line.person, names)) for line in reversed(lines)]
    return named[::-1]


def _label(person: str, names: Names) -> str:
    """With the id, by which the answer names people."""
    name = names.person(person) if is_user_id(person) else person
    return person if name == person else f"{name} ({person})"
