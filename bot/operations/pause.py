"""Switching triggers off and on. Each operation returns plain words for the person who asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from bot.operations.access import Reader, Sight, ids_of, require_approver, spec_of, triggers_to_change
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.words import when
from bot.people.directory import LOCAL
from bot.store import values
from bot.store.database import signal
from bot.store.runs import DUE
from bot.store.tables import Goal, Trigger
from bot.triggers import copies, health
from bot.triggers.scheduling import plan

SNOOZE = timedelta(hours=24)
MAX_BREAKS_KEPT = 50
MAX_NAMED = 10


@dataclass(frozen=True)
class Break:
    """A stretch in which a trigger was off. It leaves no runs, so it is kept to explain the silence."""

    start: datetime
    end: datetime | None
    reason: str


def pause(ambient: Ambient, actor: Actor, name: str | None = None) -> str:
    """With no name, everything that wakes by itself."""
    if name is None:
        return _pause_everything(ambient, actor)
    with ambient.db.write() as session:
        triggers = triggers_to_change(ambient, session, actor, name, quieten=True)
        if entry := _whole_entry(ambient, actor, name, triggers):
            values.put(session, copies.paused_key(entry), actor.name)
        running = [trigger for trigger in triggers if not trigger.paused_by]
        for trigger in running:
            trigger.paused_by, trigger.next_fire_at = actor.name, None
            _set_break(session, trigger.id, ambient.now, f"it was paused by {actor.name}")
    if running:
        return f"Paused {_names(running)}."
    return " ".join(f"{trigger.name} was already paused by {trigger.paused_by}." for trigger in triggers[:MAX_NAMED])


def _whole_entry(ambient: Ambient, actor: Actor, name: str, triggers: Sequence[Trigger]) -> str | None:
    """The entry with `forEach`, if all its copies are meant."""
    first = triggers[0]
    only_theirs = actor.id != LOCAL and first.person in ids_of(ambient, actor.id)
    one_named = name.strip().casefold() == first.name.casefold()
    return copies.entry_name(first) if copies.is_copy(first) and not (only_theirs or one_named) else None


def _names(triggers: Sequence[Trigger]) -> str:
    more = f" and {len(triggers) - MAX_NAMED} more" if len(triggers) > MAX_NAMED else ""
    return ", ".join(trigger.name for trigger in triggers[:MAX_NAMED]) + more


def mute(ambient: Ambient, actor: Actor, name: str) -> str:
    """A pause, asked for from one of its posts."""
    return f"{pause(ambient, actor, name)} It stays silent until somebody presses Unmute or says: ambient resume {name}"


def snooze(ambient: Ambient, actor: Actor, name: str, duration: timedelta = SNOOZE) -> str:
    now = ambient.now
    with ambient.db.write() as session:
        triggers, until = triggers_to_change(ambient, session, actor, name, quieten=True), now + duration
        for trigger in triggers:
            trigger.snoozed_until = until
            if not trigger.paused_by:
                _set_break(session, trigger.id, now, f"it was snoozed by {actor.name}", until)
    return f"Snoozed {_names(triggers)} until {when(until, now, ambient.people.zone(actor.id))}."


def unsnooze(ambient: Ambient, actor: Actor, name: str) -> str:
    """Take a snooze back. Unlike `resume`, it leaves a pause and failures as they are."""
    now, words = ambient.now, []
    with ambient.db.write() as session:
        for trigger in triggers_to_change(ambient, session, actor, name, quieten=True):
            words.append(f"{trigger.name} is {'no longer' if health.snoozed(trigger, now) else 'not'} snoozed.")
            trigger.snoozed_until = None
            if not trigger.paused_by:
                _set_break(session, trigger.id, now, None)
            if still_off := health.all_off(session, ambient.settings) or health.switched_off(trigger, ambient.settings):
                words.append(f"But it stays off, because {still_off}.")
        signal(session, DUE)
    return " ".join(words)


def resume(ambient: Ambient, actor: Actor, name: str | None = None) -> str:
    """End a pause or a snooze, and forgive failures. With no name, undo the pause of everything."""
    if name is None:
        return _resume_everything(ambient, actor)
    with ambient.db.write() as session:
        triggers = triggers_to_change(ambient, session, actor, name, quieten=True)
        if entry := _whole_entry(ambient, actor, name, triggers):
            values.drop(session, copies.paused_key(entry))
        return "\n".join(_resume(ambient, session, actor, trigger) for trigger in triggers)


def _resume(ambient: Ambient, session: Session, actor: Actor, trigger: Trigger) -> str:
    now = ambient.now
    if not trigger.enabled:
        raise Refused(f"{trigger.name} says enabled: false in {trigger.file}, line {trigger.line}. Change that.")
    goal = session.exec(select(Goal).where(Goal.trigger_id == trigger.id, Goal.status == "paused")).first()
    if goal:
        raise Refused(f"Its goal is paused. To carry on with it: ambient goals resume {goal.id}")
    spec = spec_of(ambient, trigger)
    if spec is None:
        raise Refused(f"The entry of {trigger.name} cannot be read here; ambient check says why.")
    stopped = trigger.paused_by or trigger.disabled_at
    changed = stopped or trigger.failures or health.snoozed(trigger, now)
    trigger.paused_by = trigger.snoozed_until = None
    health.forgive(session, trigger)
    _set_break(session, trigger.id, now, None)
    if stopped:
        plan(trigger, spec, ambient.people.zone(trigger.person), now)
        signal(session, DUE)
    still_off = health.all_off(session, ambient.settings) or health.switched_off(trigger, ambient.settings)
    done = f"Resumed {trigger.name}." if changed else f"{trigger.name} was not paused."
    if still_off:
        return f"{done} But it stays off, because {still_off}."
    if trigger.next_fire_at is None:
        return f"{done} It has no further run."
    return f"{done} It next runs at {when(trigger.next_fire_at, now, ambient.people.zone(actor.id))}."


def _pause_everything(ambient: Ambient, actor: Actor) -> str:
    require_approver(ambient, actor, "pause everything")
    with ambient.db.write() as session:
        if not values.put_new(session, health.ALL_PAUSED, actor.name):
            return f"Everything was already paused by {values.get(session, health.ALL_PAUSED)}."
        _set_break(session, None, ambient.now, f"everything was paused by {actor.name}")
    return "Paused everything. No trigger or follow-up wakes until it is resumed; people still get answers."


def _resume_everything(ambient: Ambient, actor: Actor) -> str:
    require_approver(ambient, actor, "resume everything")
    with ambient.db.write() as session:
        was_paused = values.get(session, health.ALL_PAUSED)
        values.drop(session, health.ALL_PAUSED)
        _set_break(session, None, ambient.now, None)
        signal(session, DUE)
        stopped = col(Trigger.paused_by).is_not(None) | col(Trigger.disabled_at).is_not(None)
        rows = session.exec(select(Trigger).where(stopped, col(Trigger.removed_at).is_(None)))
        off = sorted(filter(Sight(ambient, session, Reader(actor.id)).lists, rows), key=lambda row: row.name)
    words = ["Resumed everything." if was_paused else "There was no pause of everything to end."]
    if ambient.settings.disabled:
        words.append("But AMBIENT_DISABLED is set, so nothing wakes.")
    if off:
        words.append(f"Still off until resumed by name: {_names(off)}.")
    return " ".join(words)


def break_at(session: Session, trigger: Trigger, time: datetime) -> Break | None:
    for start, end, reason in (*values.get(session, _key(trigger.id), []), *values.get(session, _key(None), [])):
        found = Break(datetime.fromisoformat(start), datetime.fromisoformat(end) if end else None, reason)
        if found.start <= time and (found.end is None or time < found.end):
            return found
    return None


def _set_break(
    session: Session, trigger_id: int | None, now: datetime, reason: str | None, until: datetime | None = None
) -> None:
    """End the break that is under way, and begin another if there is a `reason`."""
    kept = values.get(session, _key(trigger_id), [])
    if kept and (kept[-1][1] is None or datetime.fromisoformat(kept[-1][1]) > now):
        kept[-1][1] = now
    if reason:
        kept.append([now, until, reason])
    if kept:
        values.put(session, _key(trigger_id), kept[-MAX_BREAKS_KEPT:])


def _key(trigger_id: int | None) -> str:
    return f"breaks:{trigger_id or 'all'}"
