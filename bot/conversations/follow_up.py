"""Coming back to a thread at the time that its reflection chose."""

import re
from collections.abc import Sequence
from datetime import time, timedelta
from functools import cached_property

from sqlmodel import Session

from bot.agent.ask import Answer, Cause
from bot.conversations import askers, scheduling, threads, transcript
from bot.conversations.work import ThreadWork, say, with_caveat
from bot.delivery.outbox import Button
from bot.delivery.text import aside, literal
from bot.runs.plan import Plan
from bot.runs.services import Services
from bot.runs.stop import Stop, posted
from bot.runs.work import Ending, Gate, Reply
from bot.schedule import Hours
from bot.store.tables import Outcome, Run, Thread

OPENING = "🤖 self-spawn follow-up — reflection scheduled this check"
BUDGET = 500_000  # micro-dollars
PATIENCE = timedelta(hours=2)  # with a model that is down; then it goes out without one
WAKING_HOURS = time(8), time(22)

PROMPT = """\
[Nobody wrote this; it is the check that you scheduled. You meant to check: {reason}]
It is for {name}. The last message here was on {last}.
Read the conversation again first, and use a tool if it can tell you how things stand. If the matter has been settled \
meanwhile, or they asked you to leave it, answer with just the line
SETTLED: <why, in one sentence>
Otherwise write them a short follow-up that picks up where you left off, with no greeting or heading. Claim nothing \
that you have not seen."""
_SETTLED = re.compile(r"^[\W_]*SETTLED[*_`]*(?:\s*[:—–.-][*_`]*\s*(.*))?\s*$", re.M)


class FollowUpPlan(Plan):
    seen: int  # the last turn that the model was shown


class FollowUpWork(ThreadWork[FollowUpPlan]):
    plan_type = FollowUpPlan

    @cached_property
    def person(self) -> str | None:
        with self.db.read() as session:
            return askers.person_of(session, self.thread, self.job.run)

    def gates(self) -> Sequence[Gate]:
        return self.within_limits, self.switched_on, self.nobody_waits

    def within_limits(self) -> Stop | None:
        if obstacle := scheduling.obstacle(self.thread):
            return Stop(Outcome.SKIPPED, obstacle)
        at = scheduling.earliest(self.thread, self.job.now)
        return Stop(Outcome.WAITING, "the last follow-up was under a minute ago", at) if at > self.job.now else None

    def look(self) -> FollowUpPlan:
        thread, given = self.thread, self.job.run.input
        prompt = PROMPT.format(
            reason=given["reason"] or "whatever was left unfinished",
            name=self.people.name(self.person),
            last=scheduling.local_time(thread.last_message_at, self.zone),
        )
        with self.db.read() as session:
            lines = transcript.lines_of(session, thread)
            history = transcript.as_history(lines, thread, self.people)
            ask = self.ask(session, prompt=prompt, history=history, budget=BUDGET)
        seen = max((line.turn for line in lines), default=0)
        return FollowUpPlan(ask=ask, seen=seen, patience=PATIENCE)

    def waking_hours(self) -> Hours:
        return Hours(*WAKING_HOURS, self.zone)

    def finish(self, session: Session, run: Run, plan: FollowUpPlan, answer: Reply) -> Stop:
        now, thread = self.job.now, threads.lock(session, self.thread.id)
        may_look_again = not (self.job.state.looked_again or self.job.consumed)
        if may_look_again and threads.written_since(session, thread, plan.seen):
            self.job.state.looked_again = True  # only once, or a lively thread would pay for ever
            return Stop(Outcome.WAITING, "somebody wrote meanwhile, so it looks again", now)
        if not isinstance(answer, Answer):
            why = answer.reason if answer and answer.cause is not Cause.NO_MODEL else "there is no model"
            _fire(session, self.job.services, run, thread, _plain(run, why))
            return posted("followed up without a model")
        if settled := _SETTLED.search(answer.text):
            thread.outcome = "resolved"
            scheduling.close_line(session, now, thread, scheduling.SETTLED)
            if run.private_to not in (None, self.people.owner):  # the operator can read any run's reason
                return Stop(Outcome.QUIET, "settled meanwhile")
            return Stop(Outcome.QUIET, f"settled meanwhile: {settled[1] or 'the model gave no reason'}")
        _fire(session, self.job.services, run, thread, with_caveat(answer))
        scheduling.ask_for_reflection(session, now, thread, self.settings.reflect_after)
        return posted(f"follow-up {thread.follow_ups} of at most {scheduling.MAX_FOLLOW_UPS}")

    def waits(self, session: Session, run: Run, stop: Stop) -> None:
        if stop.outcome == Outcome.DEFERRED and stop.until:
            thread = threads.lock(session, self.thread.id)
            scheduling.postpone_line(session, self.job.now, thread, stop.until, self.zone)

    @classmethod
    def ended(cls, ending: Ending) -> None:
        if ending.stop.outcome == Outcome.FAILED:  # it was promised in the thread
            thread = threads.lock(ending.session, threads.thread_id_of(ending.run))
            _fire(ending.session, ending.services, ending.run, thread, _plain(ending.run, ending.stop.reason))


def _plain(run: Run, why: str) -> str:
    reason = run.input["reason"]
    meant = f"I meant to check: {literal(reason)}" if reason else "Is anything here still open?"
    return f"{meant}\n\n{aside(f'Written without a model: {why}')}"


def _fire(session: Session, services: Services, run: Run, thread: Thread, words: str) -> None:
    now = services.clock.now()
    thread.follow_ups += 1
    thread.last_follow_up_at = thread.last_message_at = now
    scheduling.close_line(session, now, thread)
    scheduling.take_back_buttons(session, now, thread)
    buttons = [Button(scheduling.DONE, "Done", str(run.id))]
    if thread.follow_ups < scheduling.MAX_FOLLOW_UPS:
        buttons.append(Button(scheduling.SNOOZE, "Snooze", str(run.id)))
    say(session, services, thread, run, words, transcript.FOLLOW_UP, opening=OPENING, buttons=buttons)
