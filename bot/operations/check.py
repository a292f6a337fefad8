"""Validating the files that users write, with no network and no database."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.config.load import Entry, Loaded, Problem, load, load_file
from bot.config.shared import Shared
from bot.config.triggers import TriggerSpec
from bot.delivery.slack_channel import can_ping
from bot.engine.slot_count import count_slots
from bot.money import dollars, micros
from bot.operations.estimates import bare_request
from bot.operations.listening import cost_of
from bot.operations.views import Time, View
from bot.operations.words import cadence_of
from bot.schedule import Once, next_slot
from bot.settings import Settings
from bot.triggers.dropped_fields import dropped_fields
from bot.triggers.listen import ListenSpec
from bot.triggers.templates import unknown_names
from bot.units import counted

MONTH = timedelta(days=30)


class Checked(View):
    name: str
    type: str
    schedule: str  # as written
    cadence: str  # in English
    enabled: bool
    next: list[Time]
    file: str
    line: int
    cost: str | None = None  # in English, of a trigger whose cost goes by what people write


class Remark(View):
    file: str
    line: int
    message: str


class Report(View):
    triggers: list[Checked]
    errors: list[Remark]
    warnings: list[Remark]
    timezone: str  # what `user` was taken to mean


def check(
    path: Path, settings: Settings, after: datetime, count: int, texts: Mapping[str, str] | None = None
) -> Report:
    """The YAML file with HEARTBEAT.md and cron.json beside it. `texts` stands in for what is on disk."""
    return report_on(load(path, settings, texts), settings, after, count)


def check_file(path: Path, settings: Settings, after: datetime, count: int) -> Report:
    """One .yaml, .md or .json file."""
    return report_on(load_file(path, settings), settings, after, count)


def default_zone(settings: Settings) -> ZoneInfo:
    """Without the database, the owner's Slack zone is not known."""
    return settings.timezone or settings.machine_zone


def report_on(loaded: Loaded, settings: Settings, after: datetime, count: int) -> Report:
    zone = default_zone(settings)
    warnings = [_remark(problem) for problem in loaded.warnings]
    for entry in loaded.triggers:
        words = _warnings(entry.spec, loaded.shared, settings, after) if entry.spec.enabled else ()
        warnings += [
            Remark(file=str(entry.file), line=entry.line, message=f"trigger '{entry.name}': {each}") for each in words
        ]
    return Report(
        triggers=[_checked(entry, loaded.shared, settings, after, count) for entry in loaded.triggers],
        errors=[_remark(problem) for problem in loaded.errors],
        warnings=sorted(warnings, key=lambda remark: (remark.file, remark.line)),
        timezone=str(zone),
    )


def _remark(problem: Problem) -> Remark:
    return Remark(file=str(problem.file), line=problem.line, message=problem.message)


def _checked(entry: Entry, shared: Shared, settings: Settings, after: datetime, count: int) -> Checked:
    spec, slots, zone = entry.spec, [after], default_zone(settings)
    schedule, hours = spec.cadence(zone), spec.hours(zone)
    while spec.enabled and len(slots) <= count and (slot := next_slot(schedule, hours, slots[-1])):
        slots.append(slot)
    return Checked(
        name=entry.name,
        type=spec.type,
        schedule=spec.written_schedule,
        cadence=cadence_of(spec, zone) + _for_whom(spec, shared),
        enabled=spec.enabled,
        next=slots[1:],
        file=str(entry.file),
        line=entry.line,
        cost=cost_of(settings, shared, spec) if isinstance(spec, ListenSpec) else None,
    )


def _for_whom(spec: TriggerSpec, shared: Shared) -> str:
    """Only Slack knows their zones, so the times that are shown are the owner's."""
    if spec.for_each:
        return f", for each of {', '.join(spec.people_among(list(shared.people))) or 'nobody'} in their own zone"
    return f", but in the zone of {spec.channel}" if spec.uses_persons_zone and spec.channel else ""


def _missing_accounts(spec: TriggerSpec, shared: Shared) -> Iterator[str]:
    names = spec.people_among(list(shared.people)) or [name for name in shared.people if name == spec.channel]
    for source in filter(shared.sources.__contains__, spec.source_names):
        for key in shared.sources[source].accounts_used:
            lacking = [name for name in names if key not in ("name", "key", "slack", *shared.people[name].all)]
            if lacking:
                yield f"the source '{source}' reads person.{key}, which is missing for {', '.join(lacking)}"


def _warnings(spec: TriggerSpec, shared: Shared, settings: Settings, after: datetime) -> Iterator[str]:
    zone = default_zone(settings)
    schedule, hours = spec.cadence(zone), spec.hours(zone)
    if isinstance(schedule, Once) and schedule.at <= after:
        yield "its time has passed; if it has not run yet, it will run at once"
    yield from unknown_names(spec, shared)
    yield from dropped_fields(spec, shared)
    yield from _missing_accounts(spec, shared)
    for name in spec.mention:
        if not can_ping(name) and name not in shared.people:
            yield f"the mention of '{name}' pings nobody: give a member id, a group id or an email address"
    if not spec.needs_model:
        return
    request = bare_request(settings, shared, spec)
    if request.problem:
        yield str(request.problem)
        return
    if spec.lacks_pre_filter and (first := next_slot(schedule, hours, after)):
        copies = len(spec.people_among(list(shared.people))) if spec.for_each else 1
        asks = copies * count_slots(schedule, hours, first, first + MONTH)
        own = None if spec.daily_budget_usd is None else copies * spec.daily_budget_usd
        a_day = min(limit for limit in (settings.daily_cap_usd, own) if limit is not None)
        most = min(asks * micros(spec.budget_usd), MONTH.days * micros(a_day))  # tool turns may use all of its budget
        yield (
            f"with no preFilter it asks {request.model} at every interval, {counted(asks, 'time')} a month:"
            f" about {dollars(min(most, asks * request.expected))} if it uses no tools, and at most {dollars(most)}"
        )
