"""Reading what a model asks to change, into keys of an entry. See `bot.config.editing.timing`."""

from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.agent.tool import ToolError, text_in
from bot.config.editing import timing
from bot.config.fields import ConfigError, parse_spec
from bot.config.triggers import HoursSpec, TriggerSpec
from bot.conversations.scheduling import local_time
from bot.money import dollars, micros
from bot.runs.services import Services
from bot.schedule import Once, next_slot
from bot.store.tables import Json, Trigger
from bot.triggers.spec import cadence_of
from bot.units import as_interval, in_utc, parse_moment

NONE = "none"
_TAKES = {
    "every": "an interval",
    "schedule": "five cron fields",
    "daily": "a time of day",
    "weekly": "weekdays and a time",
    "at": "a single time",
    "before": "how long before each meeting",
}


def given(arguments: Json, key: str) -> str:
    """Models send what they mean to leave out as null, or empty."""
    return " ".join(text_in(arguments, key, "").split())


def time_to_come(text: str, now: datetime, zone: ZoneInfo) -> datetime:
    try:
        time = in_utc(parse_moment(text), zone)
    except ValueError as error:
        raise ToolError(str(error)) from None
    if time <= now:
        raise ToolError(f"That time has passed: it is {local_time(now, zone)}.")
    return time


def timing_change(services: Services, trigger: Trigger, spec: TriggerSpec, arguments: Json) -> Json:
    """Of `schedule` and `hours`. Raises ToolError."""
    schedule, hours = given(arguments, "schedule"), given(arguments, "hours")
    change = _pace(services, trigger, spec, schedule) if schedule else {}
    return change | ({timing.HOURS: _hours(hours)} if hours else {})


def spec_after(services: Services, trigger: Trigger, change: Json) -> TriggerSpec:
    """Raises ToolError, also if it would never run."""
    try:
        spec = _parsed(services, trigger, change)
    except ConfigError as error:
        raise ToolError(str(error)) from None
    zone, now = services.people.zone(trigger.person), services.clock.now()
    cadence = spec.cadence(zone)
    retimed = not change.keys().isdisjoint((*spec.pace_keys, timing.HOURS))
    if retimed and next_slot(cadence, None if isinstance(cadence, Once) else spec.hours(zone), now) is None:
        raise ToolError("It would never run: that time has passed, or lies outside its hours.")
    return spec


def effect(before: TriggerSpec, after: TriggerSpec, zone: ZoneInfo) -> Iterator[str]:
    """Lines for a card."""
    for label, spec in (("Now", before), ("Then", after)):
        end = spec.end(zone)
        until = f", until {local_time(end, spec.zone(zone))}" if end else ""
        yield f"{label}: {cadence_of(spec, zone) + until if spec.enabled else 'switched off'}"
    if after.enabled and after.needs_model:
        runs = "every run" if after.always_asks else "each run that finds news"
        yield f"Cost: at most {dollars(micros(after.budget_usd))} for {runs}, within the daily cap"


def _parsed(services: Services, trigger: Trigger, change: Json) -> TriggerSpec:
    return services.catalog.spec(Trigger(**{**trigger.model_dump(), "spec": timing.changed(trigger.spec, change)}))


def _pace(services: Services, trigger: Trigger, spec: TriggerSpec, schedule: str) -> Json:
    """Under the first of its type's keys that takes it."""
    if "$" in schedule:
        raise ToolError("`schedule` may not name a variable.")
    errors = []
    for key in spec.pace_keys:
        change: Json = dict.fromkeys(spec.pace_keys) | {key: as_interval(schedule) if key == "every" else schedule}
        try:
            _parsed(services, trigger, change)
        except ConfigError as error:
            errors.append(str(error))
        else:
            return change
    takes = " or ".join(_TAKES[key] for key in spec.pace_keys)
    raise ToolError(f"The `schedule` of this trigger is {takes}. {'. '.join(errors[:2])}.")


def _hours(text: str) -> Json | None:
    if text.lower() == NONE:
        return None
    try:
        hours = parse_spec(HoursSpec, text, None)
    except ConfigError as error:
        raise ToolError(f"`hours`: {error}") from None
    return {"start": f"{hours.start:%H:%M}", "end": f"{hours.end:%H:%M}".replace("00:00", "24:00")}
