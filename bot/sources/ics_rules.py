"""Bounds on recurrence rules, checked before a library walks one with no way to stop it."""

from calendar import isleap
from datetime import MAXYEAR, date, datetime, time
from itertools import islice, takewhile

MAX_RECURRENCES = 50_000  # from a series' start to the end of the window: daily for over a century
_PROBE_YEARS = 8  # the longest wait for a 29 February


def check_rule(rule: str, start: date, last_day: date) -> None:
    """Raises ValueError if the rule cannot be walked quickly from `start` to `last_day`."""
    from dateutil.rrule import rrulestr  # type: ignore[import-untyped]

    parts = dict(part.partition("=")[::2] for part in rule.upper().split(";") if part)
    if parts.get("FREQ") in ("SECONDLY", "MINUTELY") or (parts.get("FREQ") == "HOURLY" and "BYSETPOS" in parts):
        raise ValueError("it repeats more often than the limit of once an hour")
    if "FREQ" not in parts or int(parts.get("INTERVAL", 1)) < 1:
        raise ValueError("its rule does not say how often it repeats")
    until, count = parts.pop("UNTIL", None), int(parts.pop("COUNT", -1))
    endless = ";".join(f"{name}={value}" for name, value in parts.items())
    first = start.replace(tzinfo=None) if isinstance(start, datetime) else datetime.combine(start, time())
    # The search for a next date ends only with the calendar, so try the rule in a like year close to that end.
    if next(iter(rrulestr(endless, dtstart=first.replace(year=_late_twin(first.year)))), None) is None:
        raise ValueError("its rule matches no date")
    if 0 <= count <= MAX_RECURRENCES:
        return
    stop = min(last_day, date.fromisoformat(until[:8])) if until else last_day
    walked = takewhile(lambda moment: moment.date() <= stop, rrulestr(endless, dtstart=first))
    if next(islice(walked, MAX_RECURRENCES, None), None):
        raise ValueError(f"it has recurred more than the limit of {MAX_RECURRENCES:,} times")


def _late_twin(year: int) -> int:
    """A year near the last whose dates fall on the same weekdays."""
    shape = isleap(year), date(year, 1, 1).weekday()
    late = range(MAXYEAR - _PROBE_YEARS, 0, -1)
    return next(twin for twin in late if (isleap(twin), date(twin, 1, 1).weekday()) == shape)
