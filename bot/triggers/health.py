"""Whether a trigger is switched on, and how it has been doing."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from sqlmodel import Session

from bot.clock import iso
from bot.config.sources import STATUS_SOURCE
from bot.delivery import notices
from bot.delivery.text import literal
from bot.runs.work import Fault
from bot.settings import Settings
from bot.store import values
from bot.store.tables import Trigger

ALL_PAUSED = "paused"  # the kept value that names who paused everything

RED_AT = 3
DISABLED_AT = 5
FIRST_PROBE = timedelta(minutes=1)
LONGEST_PROBE = timedelta(minutes=15)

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
    if not trigger.failures:
        return Health("green", "")
    failures = "1 failure" if trigger.failures == 1 else f"{trigger.failures} failures in a row"
    return Health("red" if trigger.failures >= RED_AT else "amber", f"{failures}: {trigger.last_error}")


def count_failure(session: Session, trigger: Trigger, now: datetime, reason: str, fault: Fault) -> None:
    if fault is Fault.ACCOUNT:
        return
    trigger.failures += 1
    trigger.last_error = reason
    if trigger.failures < DISABLED_AT or fault is Fault.MODEL:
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


def tell_of_failure(session: Session, trigger: Trigger, now: datetime, reason: str, *, again: bool) -> None:
    """For a trigger that runs so seldom that five failures would be a week of silence."""
    then = "I will try again at its next time." if again else f"{literal(f'ambient wake {trigger.name}')} tries again."
    text = f"**{literal(trigger.name)}** could not run: {literal(reason)}\n\n{then}"
    notices.tell(session, now, f"failing:{trigger.id}", text)


def forgive(session: Session, trigger: Trigger) -> None:
    """Forget its failures. The caller plans it afresh if it was disabled."""
    if trigger.failures or trigger.disabled_at:
        notices.clear(session, f"disabled:{trigger.id}")
        notices.clear(session, f"failing:{trigger.id}")
    trigger.failures, trigger.last_error, trigger.disabled_at = 0, None, None
