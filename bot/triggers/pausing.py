"""Switching triggers off and on, their breaks, and deleting them. A row passed with a session is locked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, select

from bot.delivery import notices, outbox
from bot.delivery.text import literal
from bot.people.audience import Audience
from bot.people.directory import LOCAL, People
from bot.runs.services import Services
from bot.store import values
from bot.store.database import signal
from bot.store.runs import DUE
from bot.store.tables import Goal, Trigger
from bot.triggers import copies, health, watches
from bot.triggers.access import place_of, spec_of
from bot.triggers.scheduling import plan

MAX_BREAKS_KEPT = 50


class CannotResume(Exception):
    """The message says what stands in the way, in plain text."""


@dataclass(frozen=True)
class Break:
    """A stretch in which a trigger was off. It leaves no runs, so it is kept to explain the silence."""

    start: datetime
    end: datetime | None
    reason: str


def pause(session: Session, now: datetime, trigger: Trigger, by: str) -> bool:
    """False if it was paused already. `by` ends the sentence "it was paused by"."""
    if trigger.paused_by:
        return False
    trigger.paused_by, trigger.next_fire_at = by, None
    set_break(session, trigger.id, now, f"it was paused by {by}")
    return True


def snooze(session: Session, now: datetime, trigger: Trigger, by: str, until: datetime) -> None:
    trigger.snoozed_until = until
    if not trigger.paused_by:
        set_break(session, trigger.id, now, f"it was snoozed by {by}", until)


def unsnooze(session: Session, now: datetime, trigger: Trigger) -> None:
    """Unlike `resume`, it leaves a pause and failures as they are."""
    trigger.snoozed_until = None
    if not trigger.paused_by:
        set_break(session, trigger.id, now, None)
    signal(session, DUE)


def resume(session: Session, services: Services, trigger: Trigger) -> bool:
    """End a pause or a snooze, and forgive failures. False if there was none of these. Raises CannotResume."""
    now = services.clock.now()
    if not trigger.enabled:
        raise CannotResume(f"{trigger.name} says enabled: false in {trigger.file}, line {trigger.line}. Change that.")
    goal = session.exec(select(Goal).where(Goal.trigger_id == trigger.id, Goal.status == "paused")).first()
    if goal:
        raise CannotResume(f"Its goal is paused. To carry on with it: ambient goals resume {goal.id}")
    spec = spec_of(services, trigger)
    if spec is None:
        raise CannotResume(f"The entry of {trigger.name} cannot be read here; ambient check says why.")
    stopped = trigger.paused_by or trigger.disabled_at
    changed = stopped or trigger.failures or health.snoozed(trigger, now)
    trigger.paused_by = trigger.snoozed_until = None
    health.forgive(session, trigger)
    set_break(session, trigger.id, now, None)
    if stopped:
        plan(trigger, spec, services.people.zone(trigger.person), now)
        signal(session, DUE)
    return bool(changed)


def require_access(services: Services, triggers: Sequence[Trigger]) -> None:
    """Raises CannotResume for a watch that lost its access and has not got it back. It may ask Slack."""
    for watch in (each for each in triggers if each.paused_by == health.LOST_ACCESS):
        with services.db.read() as session:
            shared = watches.shared_for(services.catalog.shared(session), watch)
        audience = Audience(services.people, place_of(services, watch), watch.person, watch.maker)
        if why := watches.refusal(audience, shared, services.catalog.spec(watch).source_names):
            raise CannotResume(f"{watch.name} stays paused: {why}")


def whole_entry(people: People, person: str, name: str, triggers: Sequence[Trigger]) -> str | None:
    """The entry with `forEach`, if by that `name` they mean all its copies."""
    first = triggers[0]
    only_theirs = person != LOCAL and first.person in people.ids_of(person)
    one_named = name.strip().casefold() in ("", first.name.casefold())
    return copies.entry_name(first) if copies.is_copy(first) and not (only_theirs or one_named) else None


def mark_entry(session: Session, entry: str | None, paused_by: str | None) -> None:
    """So that the copies of people who join later are paused too, or no longer."""
    if entry and paused_by:
        values.put(session, copies.paused_key(entry), paused_by)
    elif entry:
        values.drop(session, copies.paused_key(entry))


def delete(session: Session, services: Services, trigger_id: int, person: str) -> None:
    """Delete one that was asked for in chat. A watch's maker is told if somebody else did, as they would wait on."""
    people, trigger = services.people, session.get_one(Trigger, trigger_id)
    maker, was_live = trigger.maker, trigger.removed_at is None
    watches.remove(session, services, trigger, "it was deleted")
    if was_live and maker and maker not in people.ids_of(person) and people.is_user(maker):
        text = f"Your watch **{literal(trigger.name)}** was deleted by {literal(people.name(person))}."
        outbox.post(session, services.clock.now(), text, to=maker, private_to=maker, kind=notices.KIND)


def still_off(session: Session, services: Services, trigger: Trigger) -> str | None:
    """Why it does not run although its own pause or snooze has ended, if that is so."""
    return health.all_off(session, services.settings) or health.switched_off(trigger, services.settings)


def break_at(session: Session, trigger: Trigger, time: datetime) -> Break | None:
    for start, end, reason in (*values.get(session, _key(trigger.id), []), *values.get(session, _key(None), [])):
        found = Break(datetime.fromisoformat(start), datetime.fromisoformat(end) if end else None, reason)
        if found.start <= time and (found.end is None or time < found.end):
            return found
    return None


def set_break(
    session: Session, trigger_id: int | None, now: datetime, reason: str | None, until: datetime | None = None
) -> None:
    """End the break that is under way, and begin another if there is a `reason`. With no id, that of everything."""
    kept = values.get(session, _key(trigger_id), [])
    if kept and (kept[-1][1] is None or datetime.fromisoformat(kept[-1][1]) > now):
        kept[-1][1] = now
    if reason:
        kept.append([now, until, reason])
    if kept:
        values.put(session, _key(trigger_id), kept[-MAX_BREAKS_KEPT:])


def _key(trigger_id: int | None) -> str:
    return f"breaks:{trigger_id or 'all'}"
