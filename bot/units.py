"""Counts, durations, money, clock times and zones in people's words. Each reader raises ValueError with the cause."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

MAX_DURATION = timedelta(days=3650)
MAX_USD = Decimal(1_000_000)

_UNITS = {
    spelling: seconds
    for seconds, spellings in {
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3600: "h hr hrs hour hours",
        86400: "d day days",
        604800: "w week weeks",
    }.items()
    for spelling in spellings.split()
}
_PART = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,6})?)\s*([a-z]+)\s*")
_CLOCK = re.compile(r"([0-9]{1,2})(?::([0-5][0-9])(?::00)?)?\s*(am|pm)?")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of an error message: "; did you mean …?", or nothing when no known word is near."""
    by_folded = {name.casefold(): name for name in known}
    near = get_close_matches(word.casefold()[:100], by_folded, n=1, cutoff=0.7)
    return f"; did you mean '{by_folded[near[0]]}'?" if near else ""


_INTERVALS = {"minute": "1m", "hour": "1h", "hourly": "1h", "day": "1d", "daily": "1d", "week": "7d", "weekly": "7d"}


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 trigger" or "1,200 triggers"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shortened(text: str, most: int) -> str:
    """On one line, of at most so many characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def day_and_time(moment: datetime, zone: tzinfo) -> str:
    """Such as "Mon 4 Jan 09:00 UTC"."""
    local = moment.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b %H:%M %Z}"


def singular(plural: str) -> str:
    """Of what a source calls its items: "pull requests", "entries", "branches", "series"."""
    if plural.endswith(("series", "news", "ss", "us")):
        return plural
    return re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", plural))


def parse_duration(value: object) -> timedelta:
    if isinstance(value, timedelta):
        return value
    text = str(value).strip().lower()
    if text == "0":
        return timedelta(0)
    if re.fullmatch(r"[0-9.]+", text):
        raise ValueError(f"'{value}' needs a unit, as in {value}s, {value}m, {value}h or {value}d")
    parts = _PART.findall(text)
    if not parts or _PART.sub("", text) or any(unit not in _UNITS for _, unit in parts):
        raise ValueError(f"'{value}' is not a duration such as 90s, 30m, 1h30m or 7d")
    seconds = sum(float(amount) * _UNITS[unit] for amount, unit in parts)
    if seconds > MAX_DURATION.total_seconds():
        raise ValueError(f"'{value}' is longer than the limit of {MAX_DURATION.days} days")
    return timedelta(seconds=seconds)


def as_interval(words: str) -> str:
    """Such as "hourly" or "every 5 minutes", as `parse_duration` reads it. Other text stays as it is."""
    bare = re.sub(r"^(?:every|each|once an?|once per) ", "", words.strip().lower())
    if bare in _INTERVALS:
        return _INTERVALS[bare]
    return bare if bare[:1].isdigit() and bare != words.strip().lower() else words


def parse_usd(value: object) -> Decimal:
    try:
        amount = Decimal(str(value).strip().removeprefix("$"))
    except InvalidOperation:
        raise ValueError(f"'{value}' is not an amount in dollars such as 0.50") from None
    if not amount.is_finite() or not 0 <= amount <= MAX_USD:
        raise ValueError(f"'{value}' must be an amount in dollars from 0 to {MAX_USD:,}")
    return amount


def parse_clock_time(value: object) -> time:
    """9:00, 09:00 or 9am; 24:00 is midnight."""
    if isinstance(value, time):
        return value
    match = _CLOCK.fullmatch(str(value).strip().lower())
    if match and (match[2] or match[3]):
        hour, minute = int(match[1]), int(match[2] or 0)
        if match[3] and 1 <= hour <= 12:
            return time(hour % 12 + (12 if match[3] == "pm" else 0), minute)
        if not match[3] and (hour < 24 or (hour, minute) == (24, 0)):
            return time(hour % 24, minute)
    raise ValueError(f"'{value}' is not a time of day such as 09:00 or 22:30")


def parse_moment(value: object) -> datetime:
    """An ISO 8601 date and time; naive when it names no offset."""
    text = value.isoformat() if isinstance(value, date) else str(value).strip().upper()
    text = re.sub(r"(?<=[0-9][ T])(?=[0-9]:)", "0", text)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"'{value}' is not a date and time such as 2027-03-01 09:00") from None
    if not 1970 <= moment.year < 3000:
        raise ValueError(f"'{value}' is outside the years 1970 to 2999")
    return moment


def in_utc(moment: datetime, zone: ZoneInfo) -> datetime:
    """`zone` serves a moment that names no offset."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def parse_zone(value: object) -> ZoneInfo:
    """An IANA zone, in any letter case."""
    text = str(value).strip().replace(" ", "_")
    names = _zone_names()
    if text.lower() in names:
        return ZoneInfo(names[text.lower()])
    in_city = [name for folded, name in names.items() if folded.endswith(f"/{text.lower()}")]
    hint = f"; did you mean '{min(in_city)}'?" if in_city else did_you_mean(text, names.values())
    raise ValueError(f"unknown time zone '{value}'{hint or '; use a name such as Europe/Berlin'}")


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
