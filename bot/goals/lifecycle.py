"""A goal's row and its trigger, from its start to its end. Lock its runs, then its trigger, then the goal."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from bot.config.agents import Vision
from bot.config.triggers import parse_trigger
from bot.goals.rounds import Pursuit
from bot.runs.ending import cancel_runs
from bot.runs.services import Services
from bot.schedule import describe_duration
from bot.store.database import signal
from bot.store.runs import DUE
from bot.store.tables import Goal, Json, Phase, Run, Trigger
from bot.triggers import health
from bot.triggers.scheduling import add_trigger, add_trigger_run, adopt, plan
from bot.units import in_utc

OPEN = ("active", "paused")
MAX_HISTORY = 200
CARRY_ON = "carry on"  # what woke a run that a change to its goal asked for


def start(
    session: Session, now: datetime, goal: Goal, vision: Vision, zone: ZoneInfo, by: str, thread_ts: str | None = None
) -> None:
    """Store a new goal, and the trigger that is its cadence."""
    _take(goal, vision, zone)
    note(goal, now, "created", by=by)
    session.add(goal)
    session.flush()
    name = f"goal-{goal.id}"
    while session.exec(select(Trigger.id).where(Trigger.name == name)).first():  # a file may use any name
        name += "_"
    trigger = add_trigger(session, now, _entry(name, goal, vision), zone, person=goal.private_to, thread_ts=thread_ts)
    goal.trigger_id = trigger.id
    look_at_deadline(goal, trigger, now)


def revise(now: datetime, goal: Goal, trigger: Trigger, vision: Vision, zone: ZoneInfo) -> None:
    _take(goal, vision, zone)
    entry = _entry(trigger.name, goal, vision)
    spec = parse_trigger(entry)
    if entry.get("channel") != trigger.spec.get("channel"):
        goal.opener_id = None  # or it would go on posting in its old thread
    if adopt(trigger, entry, spec, zone):
        plan(trigger, spec, zone, now)
    look_at_deadline(goal, trigger, now)


def look_at_deadline(goal: Goal, trigger: Trigger, now: datetime) -> None:
    """Whatever its cadence, a goal is judged at its deadline."""
    if goal.deadline and trigger.next_fire_at and now < goal.deadline < trigger.next_fire_at:
        trigger.next_fire_at = goal.deadline


def look_now(session: Session, now: datetime, goal: Goal, trigger: Trigger) -> None:
    """Whatever its cadence. A look is free, and one that is due or under way is enough."""
    is_due = trigger.next_fire_at is not None and trigger.next_fire_at <= now
    if not is_due and session.exec(select(Run.id).where(*_unfinished(goal))).first() is None:
        add_trigger_run(session, now, trigger, CARRY_ON)


def forget_measure(session: Session, services: Services, goal: Goal) -> bool:
    """For a locked goal whose measure changes: nothing that was read or begun under the old one counts any more.

    Returns whether that stopped any work.
    """
    stopped = cancel_runs(session, services, "its goal's measure was changed", *_unfinished(goal))
    afresh = {"planned": False, "reviewed": "", "round": None, "setback": None}
    Pursuit.of(goal).model_copy(update=afresh).store(goal)
    goal.reading = goal.progress = ""
    return bool(stopped)


def readings(goal: Goal) -> list[Json]:
    """The events in which its present measure was read, oldest first."""
    changes = [at for at, event in enumerate(goal.history) if "measure" in event.get("changed", ())]
    return [event for event in goal.history[max(changes, default=0) :] if event["event"] == "measured"]


def lock(session: Session, goal: Goal) -> Trigger | None:
    """Bring the goal up to date and hold it. Returns its trigger, which is pruned 30 days after the goal ends."""
    session.flush()
    trigger = None
    if goal.trigger_id:
        session.exec(select(Run.id).where(*_unfinished(goal)).order_by(col(Run.id)).with_for_update())
        trigger = session.get(Trigger, goal.trigger_id, with_for_update=True, populate_existing=True)
    session.refresh(goal, with_for_update=True)
    return trigger


def set_status(
    session: Session,
    services: Services,
    goal: Goal,
    trigger: Trigger | None,
    status: str,
    by: str | None = None,
    sparing: Run | None = None,
) -> None:
    """Both are locked. Any status but `active` stops the goal's work at once, `sparing` the run that sets it."""
    now, zone = services.clock.now(), services.people.zone(goal.private_to)
    goal.status = status
    note(goal, now, status, by=by)
    if trigger is None:
        return
    if status != "active":
        others = Run.id != (sparing.id if sparing else 0)
        cancel_runs(session, services, f"its goal is {status}", *_unfinished(goal), others)
    if status in OPEN:
        trigger.paused_by, trigger.removed_at = by if status == "paused" else None, None
    else:
        trigger.removed_at = now
        Pursuit.of(goal).model_copy(update={"round": None}).store(goal)
    health.forgive(session, trigger)
    plan(trigger, parse_trigger(trigger.spec), zone, now)
    look_at_deadline(goal, trigger, now)
    signal(session, DUE)


def note(
    goal: Goal,
    now: datetime,
    event: str,
    text: str = "",
    by: str | None = None,
    value: float | None = None,
    changed: Sequence[str] = (),
) -> None:
    """`changed` names the keys that an edit changed."""
    entry: Json = {"at": now.isoformat(), "event": event, "text": text, "by": by, "value": value}
    if changed:
        entry["changed"] = list(changed)
    goal.history, goal.updated_at = [*goal.history, entry][-MAX_HISTORY:], now


def _unfinished(goal: Goal) -> tuple[Any, ...]:
    return Run.trigger_id == goal.trigger_id, Run.phase != Phase.DONE


def _take(goal: Goal, vision: Vision, zone: ZoneInfo) -> None:
    goal.title = " ".join(vision.title.split())
    goal.measure = vision.measure.text if vision.measure else None
    goal.deadline = in_utc(vision.deadline, zone) if vision.deadline else None


def _entry(name: str, goal: Goal, vision: Vision) -> Json:
    given = {
        "agent": goal.agent,
        "every": describe_duration(vision.every) if vision.every else None,
        "schedule": vision.schedule,
        "channel": vision.channel,
        "budgetUsd": vision.budget_usd,
        "dailyBudgetUsd": vision.daily_budget_usd,
    }
    # Low, so that a goal never takes the money of a digest.
    fixed = {"name": name, "type": "goal", "goal": goal.id, "priority": "low"}
    return fixed | {key: str(value) for key, value in given.items() if value is not None}
