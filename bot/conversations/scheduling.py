"""Scheduling and stopping a thread's reflection and its one pending follow-up. The caller has locked the thread."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from bot.conversations import threads
from bot.conversations.transcript import FOLLOW_UP
from bot.delivery import outbox
from bot.delivery.outbox import Button
from bot.delivery.text import literal
from bot.runs.ending import cancel_runs
from bot.runs.services import Services
from bot.store.tables import Message, Outcome, Run, RunKind, Thread

MAX_FOLLOW_UPS = 5
SPACING = timedelta(seconds=60)
HORIZON = timedelta(days=90)
MAX_REASON_CHARS = 300

LINE = "follow-up-line"  # the kind of the message that announces one
SETTLED = "No follow-up: this was settled meanwhile."
CANCEL, DONE, SNOOZE = "follow_up_cancel", "follow_up_done", "follow_up_snooze"


def ask_for_reflection(session: Session, now: datetime, thread: Thread, quiet: timedelta) -> None:
    """One that is already asked for will do: it waits until the thread is quiet."""
    asked = threads.unfinished(session, thread, RunKind.REFLECTION)
    if thread.addressed and not thread.stopped and not asked:
        threads.add_thread_run(session, now, thread, RunKind.REFLECTION, "quiet", quiet_at(thread, now, quiet))


def pending(session: Session, thread: Thread) -> Run | None:
    return next(iter(threads.unfinished(session, thread, RunKind.FOLLOW_UP)), None)


def quiet_at(thread: Thread, now: datetime, quiet: timedelta) -> datetime:
    return _after(thread.last_message_at, quiet, now)


def earliest(thread: Thread, now: datetime) -> datetime:
    return _after(thread.last_follow_up_at, SPACING, now) if thread.last_follow_up_at else now


def obstacle(thread: Thread) -> str | None:
    """Why this thread can have no follow-up, if that is so."""
    if thread.follow_ups >= MAX_FOLLOW_UPS:
        return f"this thread has had its {MAX_FOLLOW_UPS} follow-ups"
    return "this thread was stopped" if thread.stopped else None


def schedule(
    session: Session, services: Services, thread: Thread, at: datetime, reason: str, person: str | None, woke_by: str
) -> Run:
    """Make this the pending follow-up, and say so in the thread. The caller has seen that there is no obstacle."""
    now, zone = services.clock.now(), services.people.zone(person)
    at, reason = max(at, earliest(thread, now)), " ".join(reason.split())[:MAX_REASON_CHARS]
    if old := pending(session, thread):
        if old.scheduled_for == at:
            old.input = {**old.input, "reason": reason or old.input["reason"], "person": person}
            return old
        cancel_runs(session, services, "moved to another time", Run.id == old.id)
        close_line(session, now, thread, "Follow-up moved to another time.")
    run = threads.add_thread_run(session, now, thread, RunKind.FOLLOW_UP, woke_by, at, reason=reason, person=person)
    buttons = [Button(CANCEL, "Cancel", str(run.id))]
    thread.line_id = threads.post(session, now, thread, _line(at, zone), LINE, buttons=buttons).id
    return run


def postpone_line(session: Session, now: datetime, thread: Thread, at: datetime, zone: ZoneInfo) -> None:
    if thread.line_id:
        outbox.edit(session, now, thread.line_id, text=f"{_line(at, zone)} It waits for the day's budget.")


def close_line(session: Session, now: datetime, thread: Thread, words: str | None = None) -> None:
    """Take the Cancel button off the line, and have it say `words` instead."""
    if thread.line_id:
        outbox.edit(session, now, thread.line_id, text=f"_{literal(words)}_" if words else None, buttons=())
    thread.line_id = None


def take_back_buttons(session: Session, now: datetime, thread: Thread) -> None:
    """Done and Snooze stand only on the latest follow-up, and only until one of them is used."""
    in_thread = (col(Message.to) == thread.channel) & (col(Message.thread_ts) == thread.thread_ts)
    moved_to_dm = col(Message.run_id).in_(select(Run.id).where(Run.lane == thread.lane))
    for message in session.exec(select(Message).where(Message.kind == FOLLOW_UP, in_thread | moved_to_dm)).all():
        if message.buttons:
            outbox.edit(session, now, message.id, buttons=())


def settle(session: Session, services: Services, thread: Thread, why: str) -> None:
    """Let the pending follow-up go unsaid, as nothing is left to follow up."""
    cancel_runs(session, services, why, Run.lane == thread.lane, Run.kind == RunKind.FOLLOW_UP, outcome=Outcome.QUIET)
    close_line(session, services.clock.now(), thread, SETTLED)


def stop(session: Session, services: Services, thread: Thread, by_name: str) -> int:
    """Returns how many follow-ups it cancelled. Answers that are owed still go out, but start nothing."""
    thread.stopped = True
    unasked = col(Run.kind).in_([RunKind.REFLECTION, RunKind.FOLLOW_UP])
    cancelled = cancel_runs(session, services, f"stopped by {by_name}", Run.lane == thread.lane, unasked)
    close_line(session, services.clock.now(), thread, f"Follow-up cancelled by {by_name}.")
    return sum(run.kind == RunKind.FOLLOW_UP for run in cancelled)


def local_time(time: datetime, zone: ZoneInfo) -> str:
    local = time.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b %Y} at {local:%H:%M} ({zone})"


def _after(last: datetime, wait: timedelta, now: datetime) -> datetime:
    """A `last` in the future was written by a clock that was ahead."""
    return max(now, min(last, now) + wait)


def _line(at: datetime, zone: ZoneInfo) -> str:
    return f"_I will check back here on {literal(local_time(at, zone))}._"
