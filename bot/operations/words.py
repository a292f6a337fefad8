"""Times and cadences as people say them."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from bot.operations.ambient import Refused
from bot.triggers.spec import cadence_of as cadence_of
from bot.units import in_utc, parse_clock_time, parse_duration, parse_moment

_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}


def when(time: datetime, now: datetime, zone: tzinfo) -> str:
    """Such as "14:30", "09:00 tomorrow" or "09:00 on Mon 4 Jan"; each reads well after "at"."""
    local, today = time.astimezone(zone), now.astimezone(zone).date()
    near = {-1: " yesterday", 0: "", 1: " tomorrow"}.get((local.date() - today).days)
    year = f" {local.year}" if abs((local.date() - today).days) > 180 else ""
    return f"{local:%H:%M}" + (f" on {local:%a} {local.day} {local:%b}{year}" if near is None else near)


def relative(time: datetime, now: datetime) -> str:
    """Such as "in 5m" or "3h ago"."""
    seconds = abs((time - now).total_seconds())
    if seconds < 1:
        return "now"
    size, unit = next(each for each in ((86400, "d"), (3600, "h"), (60, "m"), (1, "s")) if seconds >= each[0])
    amount = f"{round(seconds / size)}{unit}"
    return f"in {amount}" if time > now else f"{amount} ago"


def parse_time(text: str, now: datetime, zone: ZoneInfo, *, past: bool = True) -> datetime:
    """Reads 03:00, "yesterday 9am", "2h ago", "now" or ISO 8601. A bare time of day is the last, or else the next."""
    words = " ".join(text.lower().split())
    try:
        if words == "now":
            return now
        if words.endswith(" ago"):
            return now - parse_duration(words.removesuffix(" ago"))
        if re.match(r"[0-9]{4}", words):
            return in_utc(parse_moment(words), zone)
        day = next((word for word in words.split() if word in _DAYS), "")
        clock = parse_clock_time(" ".join(word for word in words.split() if word not in (day, "at")))
    except ValueError:
        raise Refused(f"'{text}' is not a time such as 03:00, 'yesterday 9am', '2h ago' or 2027-03-01T09:00Z") from None
    moment = datetime.combine(now.astimezone(zone).date() + timedelta(days=_DAYS.get(day, 0)), clock, zone)
    if not day and (moment > now if past else moment < now):
        moment += timedelta(days=-1 if past else 1)
    return moment.astimezone(UTC)
