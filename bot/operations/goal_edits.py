"""Correcting a goal's title, measure, deadline and cadence."""

from collections.abc import Mapping
from zoneinfo import ZoneInfo

from sqlmodel import Session

from bot.config.agents import Vision
from bot.config.triggers import parse_trigger
from bot.delivery.text import literal
from bot.goals import lifecycle, thread
from bot.goals.rounds import Pursuit
from bot.operations.access import NotAllowed, ids_of, offer, require_approver
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.goal_input import NOUNS, as_typed, check_may_change, find, read_aim
from bot.operations.goal_waits import ActiveGoal
from bot.operations.typed_text import clean_text
from bot.operations.words import when
from bot.schedule import describe_duration
from bot.store.database import signal
from bot.store.runs import DUE
from bot.store.tables import Goal, Trigger
from bot.triggers import health
from bot.triggers.scheduling import adopt, plan
from bot.units import in_utc

KEYS = ("title", "measure", "deadline", "every", "schedule")
_CADENCE = ("every", "schedule")


def edit(
    ambient: Ambient, actor: Actor, goal_id: int, typed: Mapping[str, str | None], was: Mapping[str, str] | None = None
) -> str:
    """A key that is left out or None stays as it is, and an empty text removes it. Returns what happens next.

    `was` holds the values that the person saw. What they left alone then keeps any change that was made meanwhile,
    and a key that both changed is refused.
    """
    for key in (*typed, *(was or ())):
        if key not in KEYS:
            raise Refused(f"A goal has no '{key}' to correct{offer(key, KEYS)}")
    given = {key: clean_text(ambient, text).strip() for key, text in typed.items() if text is not None}
    with ambient.db.write() as session:
        row = find(session, goal_id)
        _check_may_edit(ambient, actor, row)
        trigger, zone = lifecycle.lock(session, row), ambient.people.zone(row.private_to)
        if trigger is None:
            raise Refused(f"Goal {row.id} ended too long ago to be corrected. Set a new one.")
        before = as_typed(row, trigger, zone)
        changes = _changes(given, was or {}, before)
        if changes.keys() & {"measure", *_CADENCE}:
            require_approver(ambient, actor, "give a goal a measure or a cadence")
        others = {key: text for key, text in changes.items() if key != "title"}
        aim = read_aim(ambient, session, changes.get("title", row.title), zone, **others)
        _take(row, trigger, aim, changes, zone)
        after = as_typed(row, trigger, zone)
        changed = [key for key in KEYS if after[key] != before[key]]
        if not changed:
            return "Nothing was changed."
        _follow(ambient, session, row, trigger, changed)
        what = " ".join(_describe(key, before[key], after[key]) for key in changed)
        lifecycle.note(row, ambient.now, "edited", what, actor.name, changed=changed)
        if thread.opener_of(session, row):
            thread.post(session, ambient.now, row, trigger, literal(f"Edited by {actor.name}. {what}"))
        return f"Saved goal {row.id}. {_what_next(ambient, session, row, trigger, changed)}".strip()


def _check_may_edit(ambient: Ambient, actor: Actor, row: Goal) -> None:
    """A goal reads sources as the person who set it, so nobody who may read less gives it another aim."""
    check_may_change(ambient, actor, row)
    if row.vision:
        where = f"{ambient.settings.triggers.name}, under agents.{row.agent}.vision"
        raise Refused(f"Goal {row.id} is the vision of {row.agent}, so it is changed in {where}.")
    if row.person not in ids_of(ambient, actor.id) and not ambient.people.is_owner(actor.id):
        raise NotAllowed(f"Only the owner, or whoever set it, can correct goal {row.id}.")


def _changes(given: Mapping[str, str], was: Mapping[str, str], present: Mapping[str, str]) -> dict[str, str]:
    """The texts that the person changed. Raises Refused."""

    def same(one: str, other: str) -> bool:
        return "".join(one.splitlines()) == "".join(other.splitlines())  # a form's field drops line ends

    changes = {key: text for key, text in given.items() if not same(text, was.get(key, present[key]))}
    changes = {key: text for key, text in changes.items() if text != present[key]}
    for key in KEYS:
        touched = key in changes or (key in _CADENCE and not changes.keys().isdisjoint(_CADENCE))
        if touched and not same(was.get(key, present[key]), present[key]):
            value = f"is now '{present[key]}'" if present[key] else "was removed"
            raise Refused(
                f"Nothing was saved: somebody changed the {NOUNS.get(key, key)} meanwhile, and it {value}. "
                "Load the goal again, and save once more to replace that."
            )
    return changes


def _take(row: Goal, trigger: Trigger, aim: Vision, changes: Mapping[str, str], zone: ZoneInfo) -> None:
    row.title = aim.title
    if "measure" in changes:
        row.measure = aim.measure.text if aim.measure else None
    if "deadline" in changes:
        row.deadline = in_utc(aim.deadline, zone) if aim.deadline else None
    cadence = {"every": aim.every and describe_duration(aim.every), "schedule": aim.schedule}
    replaced = _CADENCE if aim.every or aim.schedule else changes.keys() & _CADENCE  # one takes the other's place
    entry = {key: value for key, value in trigger.spec.items() if key not in replaced}
    entry |= {key: value for key, value in cadence.items() if value}
    adopt(trigger, entry, parse_trigger(entry), zone)


def _follow(ambient: Ambient, session: Session, row: Goal, trigger: Trigger, changed: list[str]) -> None:
    """Bring its work into line. Only a new measure stops a round that is under way."""
    now = ambient.now
    if "measure" in changed:
        lifecycle.forget_measure(session, ambient.services, row)
        health.forgive(session, trigger)
    elif "title" in changed and row.measure is None:  # then the title is all that it aims at
        Pursuit.of(row).model_copy(update={"planned": False}).store(row)
    if changed != ["title"] and not trigger.disabled_at:
        plan(trigger, parse_trigger(trigger.spec), ambient.people.zone(row.private_to), now)
        lifecycle.look_at_deadline(row, trigger, now)
        signal(session, DUE)
    if "measure" in changed and row.status == "active" and not _is_held(ambient, trigger):
        lifecycle.look_now(session, now, row, trigger)


def _is_held(ambient: Ambient, trigger: Trigger) -> bool:
    return bool(trigger.paused_by or health.snoozed(trigger, ambient.now))


def _describe(key: str, old: str, new: str) -> str:
    noun = NOUNS.get(key, key)
    if not new:
        return f"The {noun} '{old}' was removed."
    return f"The {noun} is now '{new}'" + (f", and was '{old}'." if old else ".")


def _what_next(ambient: Ambient, session: Session, row: Goal, trigger: Trigger, changed: list[str]) -> str:
    if row.status not in lifecycle.OPEN:
        return f"It stays {row.status} until it is reopened."
    afresh = "Earlier readings no longer count, and any card that waited is withdrawn. " if "measure" in changed else ""
    if row.status == "paused" or _is_held(ambient, trigger):
        return f"{afresh}It stands still until it is resumed."
    if afresh:
        return afresh + ActiveGoal(ambient, session, row, trigger).what_happens_now()
    if trigger.next_fire_at is None or health.all_off(session, ambient.settings):
        return ""
    return f"Its next look is at {when(trigger.next_fire_at, ambient.now, ambient.people.zone(row.private_to))}."
