"""When things are due. Every time that comes out is in UTC."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from croniter import CroniterBadDateError, croniter

_MINUTE = timedelta(minutes=1)
_MAX_SLOTS_PASSED_OVER = 400  # each step skips a whole closed stretch, so this is more than a year
_MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_FIELDS = {
    "minute": "0 to 59",
    "hour": "0 to 23",
    "day": "1 to 31",
    "month": "1 to 12 or jan to dec",
    "weekday": "0 to 7 or sun to sat",
}
_DAY_OR_MONTH = re.compile(
    r"\b(?:sunday|monday|tuesday|wednesday|thursday|friday|saturday"
    r"|january|february|march|april|june|july|august|september|october|november|december)\b"
)


@dataclass(frozen=True)
class Cron:
    """Five fields or an @ macro, read as Debian's cron does. Raises ValueError if it is malformed or never due.

    When clocks change, a job at a fixed time runs once: right after the jump if its time was skipped, and in the
    first pass if it repeats. A job with a wildcard minute or hour follows the clock.
    """

    expression: str
    zone: tzinfo

    def __post_init__(self) -> None:
        _five_fields(self.expression)

    def next_after(self, time: datetime) -> datetime | None:
        return _next_cron(_five_fields(self.expression), self.zone, time.astimezone(UTC))

    @property
    def at_most_daily(self) -> bool:
        return all(field.isdigit() for field in _five_fields(self.expression).split()[:2])

    def describe(self) -> str:
        from cron_descriptor import FormatError, Options, get_description  # type: ignore[import-untyped]

        options = Options(use_24hour_time_format=True, locale_code="en_US")
        try:
            words = get_description(_uneven_steps_listed(_five_fields(self.expression)), options)
        except FormatError:
            words = self.expression
        daily = "daily " if re.fullmatch(r"At [0-9:]+", words) else ""
        return f"{daily}{words[0].lower()}{words[1:]} ({self.zone})"


@dataclass(frozen=True)
class Every:
    interval: timedelta

    def next_after(self, time: datetime) -> datetime | None:
        return time.astimezone(UTC) + self.interval

    def describe(self) -> str:
        return f"every {describe_duration(self.interval)}"


@dataclass(frozen=True)
class Once:
    at: datetime

    def next_after(self, time: datetime) -> datetime | None:
        at = self.at.astimezone(UTC)
        return at if at > time else None

    def describe(self) -> str:
        return f"once, on {self.at:%Y-%m-%d at %H:%M} ({self.at.tzinfo})"


Schedule = Cron | Every | Once


@dataclass(frozen=True)
class Hours:
    """From `start` up to but not including `end`, each day, also over midnight. Equal ends mean all day."""

    start: time
    end: time
    zone: tzinfo

    def contains(self, time: datetime) -> bool:
        clock = time.astimezone(self.zone).time()
        if self.start < self.end:
            return self.start <= clock < self.end
        return clock >= self.start or clock < self.end

    def next_open(self, time: datetime) -> datetime:
        if self.contains(time):
            return time.astimezone(UTC)
        return next(moment for moment in self._moments(self.start, time) if self.contains(moment))

    def next_close(self, time: datetime) -> datetime:
        return next(self._moments(self.end, time))

    def describe(self) -> str:
        return f"{self.start:%H:%M}–{self.end:%H:%M} ({self.zone})"

    def _moments(self, clock: time, after: datetime) -> Iterator[datetime]:
        today: date = after.astimezone(self.zone).date()
        for days in range(4):
            wall = datetime.combine(today + timedelta(days=days), clock)
            moments = _passes(wall, self.zone) or [_end_of_gap(wall, self.zone)]
            yield from (moment for moment in moments if moment > after)


def next_slot(schedule: Schedule, hours: Hours | None, after: datetime) -> datetime | None:
    """Cron slots outside `hours` are passed over; any other slot outside them moves to their opening."""
    for _ in range(_MAX_SLOTS_PASSED_OVER):
        slot = schedule.next_after(after)
        if slot is None or hours is None or hours.contains(slot):
            return slot
        if not isinstance(schedule, Cron):
            return hours.next_open(slot)
        after = hours.next_open(slot) - timedelta(seconds=1)
    return None


def describe_duration(duration: timedelta) -> str:
    """As a file would spell it, such as 1h30m."""
    left, parts = abs(round(duration.total_seconds())), []
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60), ("s", 1)):
        amount, left = divmod(left, size)
        if amount:
            parts.append(f"{amount}{unit}")
    return "".join(parts) or "0s"


@lru_cache(maxsize=4096)
def _uneven_steps_listed(expression: str) -> str:
    """`*/45` starts afresh each hour, so it is not "every 45 minutes"."""
    fields = expression.split()
    for index, span in enumerate((60, 24)):
        if (step := re.fullmatch(r"\*/([0-9]+)", fields[index])) and span % int(step[1]):
            fields[index] = ",".join(map(str, range(0, span, int(step[1]))))
    return " ".join(fields)


@lru_cache(maxsize=4096)
def _five_fields(expression: str) -> str:
    text = " ".join(expression.lower().split())
    text = _DAY_OR_MONTH.sub(lambda name: name[0][:3], _MACROS.get(text, text))
    if len(text.split()) != 5 or len(text) > 500:
        raise ValueError(
            f"'{expression}' is not a cron schedule: it needs five fields (minute, hour, day, month, weekday),"
            " as in '0 9 * * 1-5', or a macro such as @daily"
        )
    if re.search(r"\b[rh]\b", text):
        raise ValueError(f"'{expression}' is not a cron schedule: random and hashed fields are not supported")
    try:
        first = next(_wall_times(text, datetime.combine(date(2000, 1, 1), time())), None)
    except ValueError:
        raise ValueError(f"'{expression}' is not a cron schedule: {_fault(text)}") from None
    if first is None:
        raise ValueError(f"the schedule '{expression}' is never due: no such date exists")
    return text


def _fault(fields: str) -> str:
    """Which of five fields cannot be read. The library's own words do not say."""
    for at, (field, (name, span)) in enumerate(zip(fields.split(), _FIELDS.items(), strict=True)):
        if not croniter.is_valid(" ".join(field if place == at else "*" for place in range(len(_FIELDS)))):
            return f"its {name} is '{field}', and must be {span}, a list or range of those, or *"
    return "its fields cannot be used together"


def _wall_times(fields: str, after: datetime) -> Iterator[datetime]:
    """Matching times on a clock that never changes, so that the rule for changes is in one place."""
    times = croniter(fields, after, implement_cron_bug=True)
    try:
        while True:
            yield times.get_next(datetime)
    except CroniterBadDateError:
        return


@lru_cache(maxsize=4096)
def _next_cron(fields: str, zone: tzinfo, after: datetime) -> datetime | None:
    fixed = not any(field.startswith("*") for field in fields.split()[:2])
    now = after.astimezone(zone).replace(tzinfo=None, fold=0)
    # During the first pass of a repeated hour, times earlier on the clock are still to come.
    rewind = _passes(now, zone)[-1] - after
    due: list[datetime] = []
    for wall in _wall_times(fields, (now - rewind).replace(microsecond=0)):
        moments = _passes(wall, zone)
        if fixed:
            moments = moments[:1] or [_end_of_gap(wall, zone)]
        due += [moment for moment in moments if moment > after]
        if due and wall > now:
            break
    return min(due, default=None)


def _passes(wall: datetime, zone: tzinfo) -> list[datetime]:
    """The moments at which the zone's clocks show `wall`: none in a gap, two in a repeated hour."""
    first, second = (wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    return [] if first > second else sorted({first, second})


def _end_of_gap(wall: datetime, zone: tzinfo) -> datetime:
    while not (moments := _passes(wall, zone)):
        wall += _MINUTE
    return moments[0]
