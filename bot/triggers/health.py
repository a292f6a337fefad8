"""Whether a trigger is switched on, and how it has been doing."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from sqlmodel import Session

from bot.clock import iso
from bot.config.fields import ConfigError
from bot.config.sources import STATUS_SOURCE
from bot.config.triggers import TriggerSpec
from bot.delivery import notices
from bot.delivery.text import literal
from bot.runs.stop import Fault
from bot.runs.work import Ending
from bot.schedule import Every, Once
from bot.settings import Settings
from bot.store import tallies, values
from bot.store.tables import Outcome, Trigger
from bot.triggers.scheduling import plan

ALL_PAUSED = "paused"  # the kept value that names who paused everything

RED_AT = 3
DISABLED_AT = 5
FIRST_PROBE = timedelta(minutes=1)
LONGEST_PROBE = timedelta(minutes=15)
SELDOM = timedelta(hours=12)  # between runs; five failures would then be days of silence, so the first is told

Colour = Literal["green", "amber", "red", "grey"]


@dataclass(frozen=True)
class Health:
    colour: Colour
    reason: str


def all_off(session: Session, settings: Settings) -> str | None:
    """Why nothing may wake by itself just now, if that is so."""
    if settings.disabled:
        return "AMBIENT_DISABLED is set"
    by = values.get(session, ALL_PAUSED)
    return f"everything was paused by {by}" if by else None


def switched_off(trigger: Trigger, settings: Settings) -> str | None:
    """Why somebody does not want this trigger to run, if that is so."""
    if trigger.removed_at:
        return "it is no longer in the file"
    if not trigger.enabled:
        return "its entry says enabled: false"
    if trigger.paused_by:
        return f"it was paused by {trigger.paused_by}"
    if settings.status_disabled and is_status_monitor(trigger):
        return "ANTHROPIC_STATUS_DISABLED is set"
    return None


def is_status_monitor(trigger: Trigger) -> bool:
    return trigger.type == "status_change" and trigger.spec.get("source") == STATUS_SOURCE


def snoozed(trigger: Trigger, now: datetime) -> str | None:
    until = trigger.snoozed_until
    return f"it is snoozed until {iso(until)}" if until and until > now else None


def health_of(trigger: Trigger, settings: Settings, now: datetime, everything_off: str | None) -> Health:
    """`everything_off` is what `all_off` said."""
    if off := everything_off or switched_off(trigger, settings) or snoozed(trigger, now):
        return Health("grey", off)
    if trigger.disabled_at:
        return Health("grey", f"disabled after {DISABLED_AT} failures in a row: {trigger.last_error}")
    if not trigger.failures and trigger.last_error:
        return Health("amber", f"it has not looked since it was edited; it last failed with: {trigger.last_error}")
    if not trigger.failures:
        return Health("green", "")
    failures = "1 failure" if trigger.failures == 1 else f"{trigger.failures} failures in a row"
    return Health("red" if trigger.failures >= RED_AT else "amber", f"{failures}: {trigger.last_error}")


def settle(ending: Ending, trigger: Trigger) -> None:
    """Count a run that has looked, or should have, towards its trigger's health."""
    session, now, consumed_at = ending.session, ending.now, ending.state.consumed_at
    overtaken = consumed_at and trigger.last_run_at and trigger.last_run_at > consumed_at
    trigger.last_run_at = now
    tallies.add(session, now.date(), trigger.name, looks=1)
    if ending.stop.outcome == Outcome.FAILED:
        _failed(ending, trigger)
    elif not overtaken:  # else its look is older than the one that the colour stands for
        was_disabled, trigger.last_ok_at = trigger.disabled_at is not None, now
        forgive(session, trigger)
        if was_disabled and (spec := _spec_of(ending, trigger)):
            plan(trigger, spec, ending.services.people.zone(trigger.person), now)


def _failed(ending: Ending, trigger: Trigger) -> None:
    now, stop, spec = ending.now, ending.stop, _spec_of(ending, trigger)
    _count_failure(ending.session, trigger, now, stop.reason, stop.fault)
    cadence = spec.cadence(ending.services.people.zone(trigger.person)) if spec else None
    if stop.retry_in and trigger.next_fire_at and (trigger.disabled_at or isinstance(cadence, Every)):
        trigger.next_fire_at = max(trigger.next_fire_at, now + stop.retry_in)
        trigger.planned_at = max(trigger.planned_at or now, now)
    # A one-off that has fired is spent, even if the clock was set back to before its time.
    following = cadence.next_after(now) if cadence and not isinstance(cadence, Once) else trigger.next_fire_at
    seldom = following is None or following - now >= SELDOM
    if stop.fault is Fault.AMBIENT or (
        seldom and ending.run.slot and stop.fault is not Fault.ACCOUNT and not trigger.disabled_at
    ):
        _tell_of_failure(ending.session, trigger, now, stop.reason, again=following is not None)


def _spec_of(ending: Ending, trigger: Trigger) -> TriggerSpec | None:
    try:
        return ending.services.catalog.spec(trigger)
    except ConfigError:
        return None


def _count_failure(session: Session, trigger: Trigger, now: datetime, reason: str, fault: Fault) -> None:
    if fault is Fault.ACCOUNT:
        return
    trigger.failures += 1
    trigger.last_error = reason
    if trigger.failures < DISABLED_AT or fault not in (Fault.SOURCE, Fault.OTHER):
        return
    if fault is Fault.SOURCE:
        wait = FIRST_PROBE * 2 ** min(trigger.failures - DISABLED_AT, 4)
        trigger.next_fire_at, trigger.planned_at = now + min(wait, LONGEST_PROBE), now
        way_back = "I keep checking, for free, and will switch it on again when it can read."
    else:
        trigger.next_fire_at = None
        way_back = f"Edit it, or run {literal(f'ambient resume {trigger.name}')}."
    if trigger.disabled_at is None:
        trigger.disabled_at = now
        text = f"**{literal(trigger.name)}** failed {DISABLED_AT} times in a row, so I disabled it: {literal(reason)}"
        notices.tell(session, now, f"disabled:{trigger.id}", f"{text}\n\n{way_back}")


def _tell_of_failure(session: Session, trigger: Trigger, now: datetime, reason: str, *, again: bool) -> None:
    then = "I will try again at its next time." if again else f"{literal(f'ambient wake {trigger.name}')} tries again."
    text = f"**{literal(trigger.name)}** could not run: {literal(reason)}\n\n{then}"
    notices.tell(session, now, f"failing:{trigger.id}", text)


def forgive(session: Session, trigger: Trigger) -> None:
    """Forget its failures. The caller plans it afresh if it was disabled."""
    if trigger.failures or trigger.disabled_at:
        notices.clear(session, f"disabled:{trigger.id}")
        notices.clear(session, f"failing:{trigger.id}")
    trigger.failures, trigger.last_error, trigger.disabled_at = 0, None, None


def try_afresh(session: Session, trigger: Trigger) -> None:
    """For one that was edited. It may have been mended, but only a look can turn it green."""
    last_error = trigger.last_error
    forgive(session, trigger)
    trigger.last_error = last_error
