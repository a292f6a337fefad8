"""Seeing, cancelling and snoozing follow-ups, and /loop-stop, which also cancels nudges and reminders."""

from collections.abc import Callable
from datetime import timedelta

from sqlmodel import Session, col, select

from bot.conversations import askers, scheduling, threads
from bot.conversations.transcript import FOLLOW_UP
from bot.listening import nudges
from bot.loose_ends import stopping
from bot.loose_ends.stopping import Scope
from bot.operations import goals, memory
from bot.operations.access import MAX_ID, OPERATOR, NotAllowed, NotFound, Reader, Sight, ids_of, is_id
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.views import Time, View
from bot.store.runs import UNFINISHED
from bot.store.tables import Message, Outcome, Phase, Run, RunKind, Thread
from bot.units import counted

SNOOZE = timedelta(days=1)


class FollowUp(View):
    id: int  # of its run
    channel: str
    thread_ts: str
    due_at: Time
    reason: str
    person: str | None


def follow_ups(ambient: Ambient, reader: Reader = OPERATOR) -> list[FollowUp]:
    """The pending ones, soonest first. The operator sees that others' DMs have some, but not what they are about."""
    found = []
    with ambient.db.read() as session:
        sight = Sight(ambient, session, reader)
        for run in session.exec(select(Run).where(Run.kind == RunKind.FOLLOW_UP, UNFINISHED)).all():
            thread = session.get_one(Thread, threads.thread_id_of(run))
            person = askers.person_of(session, thread, run)
            reads = person in sight.ids or (not thread.private_to and sight.reaches(thread.channel))
            if reads or sight.is_operator:
                deferred_to = run.due_at if run.outcome == Outcome.DEFERRED else None
                place = {"channel": thread.channel, "thread_ts": thread.thread_ts, "person": person}
                reason = run.input["reason"] if reads else "(private)"
                found.append(FollowUp(id=run.id, due_at=deferred_to or run.scheduled_for, reason=reason, **place))
    return sorted(found, key=lambda each: (each.due_at, each.id))


def stop_loops(ambient: Ambient, actor: Actor, *, mine: bool = False, channel: str | None = None) -> str:
    """An approver stops every thread, and anyone else their own. With no `channel`, their goals are paused too."""
    approver = ambient.people.is_approver(actor.id)
    with ambient.db.write() as session:
        words = _stop(ambient, session, actor, everyones=approver and not mine, channel=channel)
        paused = 0 if channel else goals.pause_theirs(ambient, session, actor)
    return f"{words} Paused {counted(paused, 'goal')}." if paused else words


def stop_theirs_in(ambient: Ambient, session: Session, actor: Actor, channel: str) -> str:
    return _stop(ambient, session, actor, everyones=False, channel=channel)


def stop_thread(ambient: Ambient, session: Session, actor: Actor, thread: Thread) -> str:
    """`thread` is locked. Other people's reminders of it are private, so they stay."""
    follow_ups = scheduling.stop(session, ambient.services, thread, actor.name)
    scope = Scope(ids_of(ambient, actor.id), shared=True, channel=thread.channel, thread_ts=thread.thread_ts)
    cancelled = _listed({"follow-up": follow_ups, **_stop_nudges(ambient, session, actor, scope)})
    return f"Stopped: {cancelled or '0 follow-ups'} cancelled. I will keep out of this thread until asked."


def cancel_follow_up(ambient: Ambient, actor: Actor, follow_up_id: int) -> str:
    """Stops its thread's loop, also if it has fired since the person saw it."""
    with ambient.db.write() as session:
        run, thread = _theirs(ambient, session, actor, follow_up_id)
        late = "That follow-up has already gone out. " if run.outcome == Outcome.POSTED else ""
        cancelled = _end(ambient, session, actor, thread)
    if cancelled:
        return f"{late}The next one is cancelled." if late else "Follow-up cancelled."
    return f"{late}No follow-up was pending there, and none will be scheduled."


def finish_follow_up(ambient: Ambient, actor: Actor, follow_up_id: int) -> str:
    with ambient.db.write() as session:
        _, thread = _theirs(ambient, session, actor, follow_up_id)
        _end(ambient, session, actor, thread)
        thread.outcome = "resolved"
    return "Marked as done. I will not follow up on this again."


def snooze_follow_up(ambient: Ambient, actor: Actor, follow_up_id: int) -> str:
    """One that has fired comes again a day from now, and counts again. A pending one comes a day later."""
    now = ambient.now
    with ambient.db.write() as session:
        run, thread = _theirs(ambient, session, actor, follow_up_id)
        if obstacle := scheduling.obstacle(thread):
            raise Refused(f"It cannot be snoozed: {obstacle}.")
        pending = scheduling.pending(session, thread)
        person = askers.person_of(session, thread, run)
        if not (run.phase == Phase.DONE and pending and pending.woke_by == "snooze"):  # else pressed twice
            at = min(
                (now if run.phase == Phase.DONE else max(now, run.scheduled_for)) + SNOOZE, now + scheduling.HORIZON
            )
            pending = scheduling.schedule(session, ambient.services, thread, at, run.input["reason"], person, "snooze")
            scheduling.take_back_buttons(session, now, thread)
        return f"Snoozed until {scheduling.local_time(pending.scheduled_for, ambient.people.zone(person))}."


def press(ambient: Ambient, actor: Actor, action: str, value: str) -> str:
    does: dict[str, Callable[[Ambient, Actor, int], str]] = {
        scheduling.CANCEL: cancel_follow_up,
        scheduling.DONE: finish_follow_up,
        scheduling.SNOOZE: snooze_follow_up,
        "forget": memory.forget,
    }
    if action not in does or not is_id(value):
        raise Refused("That button is not one that I know.")
    return does[action](ambient, actor, int(value))


def cross_out(ambient: Ambient, actor: Actor, message: Message) -> bool:
    """❌ on a follow-up, or on the line that announces one. False if it is neither, or is not theirs to stop."""
    if message.kind not in (FOLLOW_UP, scheduling.LINE):
        return False
    with ambient.db.write() as session:
        thread = threads.thread_at(session, message.channel or "", message.thread_ts or "")
        if thread is None and message.run_id and (run := session.get(Run, message.run_id)):  # it moved to a DM
            thread = session.get(Thread, threads.thread_id_of(run))
        if thread is None or not _may_stop(ambient, session, actor, thread):
            return False
        _end(ambient, session, actor, threads.lock(session, thread.id))
    return True


def _stop(ambient: Ambient, session: Session, actor: Actor, *, everyones: bool, channel: str | None) -> str:
    """Threads with an answer or a reflection still to come are stopped too, or those would start a loop."""
    busy = select(Run).where(col(Run.kind).in_([RunKind.CHAT, RunKind.REFLECTION, RunKind.FOLLOW_UP]), UNFINISHED)
    chosen = select(Thread).where(col(Thread.id).in_({threads.thread_id_of(run) for run in session.exec(busy)}))
    if channel:
        chosen = chosen.where(Thread.channel == channel)
    theirs = ids_of(ambient, actor.id)
    ids = [
        thread.id
        for thread in session.exec(chosen.order_by(col(Thread.id))).all()
        if everyones or theirs.intersection(askers.candidates(session, thread)[:1])
    ]
    cancelled = sum(scheduling.stop(session, ambient.services, threads.lock(session, each), actor.name) for each in ids)
    others = _stop_nudges(ambient, session, actor, Scope(None if everyones else theirs, channel=channel))
    listed = _listed({"pending follow-up": cancelled, **others})
    whose = ("" if everyones else " of yours") + (" here" if channel else "")
    return f"Cancelled {listed}{whose}." if listed else f"Cancelled 0 pending follow-ups{whose}: there were none."


def _stop_nudges(ambient: Ambient, session: Session, actor: Actor, scope: Scope) -> dict[str, int]:
    """How many it cancelled, by their noun."""
    stopped = stopping.stop(session, ambient.services, scope, actor.id)
    authors = None if scope.shared else scope.people
    unsent = nudges.cancel_pending(
        session, ambient.services, people=authors, channel=scope.channel, thread_ts=scope.thread_ts
    )
    return {"nudge": stopped.nudges + unsent, "reminder": stopped.reminders}


def _listed(counts: dict[str, int]) -> str:
    """Such as "1 follow-up, 2 nudges and 1 reminder", leaving out what there was none of."""
    *others, last = [counted(count, noun) for noun, count in counts.items() if count] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def _end(ambient: Ambient, session: Session, actor: Actor, thread: Thread) -> int:
    cancelled = scheduling.stop(session, ambient.services, thread, actor.name)
    scheduling.take_back_buttons(session, ambient.now, thread)
    return cancelled


def _theirs(ambient: Ambient, session: Session, actor: Actor, follow_up_id: int) -> tuple[Run, Thread]:
    """Its run, and its thread locked."""
    run = session.get(Run, follow_up_id) if 0 < follow_up_id <= MAX_ID else None
    if run is None or run.kind != RunKind.FOLLOW_UP:
        raise NotFound(f"There is no follow-up {follow_up_id}.")
    thread = threads.lock(session, threads.thread_id_of(run))
    if not _may_stop(ambient, session, actor, thread):
        raise NotAllowed("Only an approver, or someone who has written in that thread, can change its follow-up.")
    session.refresh(run)
    return run, thread


def _may_stop(ambient: Ambient, session: Session, actor: Actor, thread: Thread) -> bool:
    people = ambient.people
    return people.is_approver(actor.id) or (people.is_user(actor.id) and actor.id in threads.speakers(session, thread))
