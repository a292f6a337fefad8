"""Switching triggers off and on. Each operation returns plain words for the person who asked."""

import shlex
from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session, col, select

from bot.operations.access import Reader, Sight, locked, require_approver, triggers_to_change
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.words import when
from bot.store import values
from bot.store.database import signal
from bot.store.runs import DUE
from bot.store.tables import Trigger
from bot.triggers import health, pausing

SNOOZE = timedelta(hours=24)
MAX_NAMED = 10


def pause(ambient: Ambient, actor: Actor, name: str | None = None) -> str:
    """With no name, everything that wakes by itself."""
    if name is None:
        return _pause_everything(ambient, actor)
    meant = triggers_to_change(ambient, actor, name, quieten=True)
    with ambient.db.write() as session:
        triggers = locked(session, meant)
        pausing.mark_entry(session, pausing.whole_entry(ambient.people, actor.id, name, triggers), actor.name)
        running = [trigger for trigger in triggers if pausing.pause(session, ambient.now, trigger, actor.name)]
    if running:
        return f"Paused {_names(running)}."
    return " ".join(f"{trigger.name} was already paused by {trigger.paused_by}." for trigger in triggers[:MAX_NAMED])


def _names(triggers: Sequence[Trigger]) -> str:
    more = f" and {len(triggers) - MAX_NAMED} more" if len(triggers) > MAX_NAMED else ""
    return ", ".join(trigger.name for trigger in triggers[:MAX_NAMED]) + more


def mute(ambient: Ambient, actor: Actor, name: str) -> str:
    """A pause, asked for from one of its posts."""
    way_back = f"presses Unmute or says: ambient resume {shlex.quote(name)}"
    return f"{pause(ambient, actor, name)} It stays silent until somebody {way_back}"


def snooze(ambient: Ambient, actor: Actor, name: str, duration: timedelta = SNOOZE) -> str:
    now = ambient.now
    triggers, until = triggers_to_change(ambient, actor, name, quieten=True), now + duration
    with ambient.db.write() as session:
        for trigger in locked(session, triggers):
            pausing.snooze(session, now, trigger, actor.name, until)
    return f"Snoozed {_names(triggers)} until {when(until, now, ambient.people.zone(actor.id))}."


def unsnooze(ambient: Ambient, actor: Actor, name: str) -> str:
    """Take a snooze back. Unlike `resume`, it leaves a pause and failures as they are."""
    now, words = ambient.now, []
    meant = triggers_to_change(ambient, actor, name, quieten=True)
    with ambient.db.write() as session:
        for trigger in locked(session, meant):
            words.append(f"{trigger.name} is {'no longer' if health.snoozed(trigger, now) else 'not'} snoozed.")
            pausing.unsnooze(session, now, trigger)
            if still_off := pausing.still_off(session, ambient.services, trigger):
                words.append(f"But it stays off, because {still_off}.")
    return " ".join(words)


def resume(ambient: Ambient, actor: Actor, name: str | None = None) -> str:
    """End a pause or a snooze, and forgive failures. With no name, undo the pause of everything."""
    if name is None:
        return _resume_everything(ambient, actor)
    meant = triggers_to_change(ambient, actor, name, quieten=True)
    try:
        pausing.require_access(ambient.services, meant)
        with ambient.db.write() as session:
            triggers = locked(session, meant)
            pausing.mark_entry(session, pausing.whole_entry(ambient.people, actor.id, name, triggers), None)
            return "\n".join(_resume(ambient, session, actor, trigger) for trigger in triggers)
    except pausing.CannotResume as error:
        raise Refused(str(error)) from None


def _resume(ambient: Ambient, session: Session, actor: Actor, trigger: Trigger) -> str:
    changed = pausing.resume(session, ambient.services, trigger)
    done = f"Resumed {trigger.name}." if changed else f"{trigger.name} was not paused."
    if still_off := pausing.still_off(session, ambient.services, trigger):
        return f"{done} But it stays off, because {still_off}."
    if trigger.next_fire_at is None:
        return f"{done} It has no further run."
    return f"{done} It next runs at {when(trigger.next_fire_at, ambient.now, ambient.people.zone(actor.id))}."


def _pause_everything(ambient: Ambient, actor: Actor) -> str:
    require_approver(ambient, actor, "pause everything")
    with ambient.db.write() as session:
        if not values.put_new(session, health.ALL_PAUSED, actor.name):
            return f"Everything was already paused by {values.get(session, health.ALL_PAUSED)}."
        pausing.set_break(session, None, ambient.now, f"everything was paused by {actor.name}")
    return "Paused everything. No trigger or follow-up wakes until it is resumed; people still get answers."


def _resume_everything(ambient: Ambient, actor: Actor) -> str:
    require_approver(ambient, actor, "resume everything")
    with ambient.db.write() as session:
        was_paused = values.get(session, health.ALL_PAUSED)
        values.drop(session, health.ALL_PAUSED)
        pausing.set_break(session, None, ambient.now, None)
        signal(session, DUE)
    with ambient.db.read() as session:
        stopped = col(Trigger.paused_by).is_not(None) | col(Trigger.disabled_at).is_not(None)
        rows = session.exec(select(Trigger).where(stopped, col(Trigger.removed_at).is_(None))).all()
        off = sorted(filter(Sight(ambient, session, Reader(actor.id)).lists, rows), key=lambda row: row.name)
    words = ["Resumed everything." if was_paused else "There was no pause of everything to end."]
    if ambient.settings.disabled:
        words.append("But AMBIENT_DISABLED is set, so nothing wakes.")
    if off:
        words.append(f"Still off until resumed by name: {_names(off)}.")
    return " ".join(words)
