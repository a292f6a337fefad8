"""When words such as "Thursday", "by 3pm" or "in an hour" fall due. In doubt it is the later time."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.listening.words import any_of

MAX_AHEAD = timedelta(days=60)  # what lies further off is a plan, and its messages are not kept for it
END_OF_DAY = time(18)
MIDNIGHT = time(23, 59)
NIGHT_ENDS = time(4)
FRIDAY = 4

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    "|(?:nov|dec)(?:ember)?"
)
_NTH = "(?:st|nd|rd|th)"
_AMOUNTS = {"a": 1, "an": 1, "one": 1, "the": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_AMOUNTS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "a couple of": 3, "a couple": 3, "a few": 4, "few": 4}
_AMOUNTS |= {"couple of": 3}
_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_PARTS = {
    **dict.fromkeys(("morning", "first thing", "noon", "midday"), time(12)),
    **dict.fromkeys(("by lunch", "before lunch", "at lunch", "lunchtime"), time(13)),
    **dict.fromkeys(("afternoon", "after lunch", "eod", "cob", "eob", "close of business"), END_OF_DAY),
    **dict.fromkeys(("end of day", "end of the day", "end of play"), END_OF_DAY),
    **dict.fromkeys(("evening", "night", "tonight", "midnight"), MIDNIGHT),
}

_SPAN = any_of(
    r"(?:in|within|give me|need|another) (?:the next |about |around |like |another |~ ?)?(?:\d{1,3} ?(?:-|to|or) ?)?"
    rf"(?P<amount>half an|\d{{1,3}}(?:\.\d)?|{'|'.join(_AMOUNTS)})? ?(?:more |extra )?(?P<working>working |business )?"
    r"(?P<unit>min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|(?<=\d)[mhd])"
)
_DELAY = any_of(
    rf"(?:(?P<by>by|another|back|an extra) )?(?P<amount>half an|\d{{1,3}}|{'|'.join(_AMOUNTS)})? ?"
    r"(?P<more>more |extra )?(?P<unit>min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?)(?P<late> later?| longer| more)?"
)
_DATE = any_of(
    r"(?P<iso>\d{4}-\d\d-\d\d)",
    rf"(?P<month>{_MONTH})\.? (?:the )?(?P<day>\d\d?){_NTH}?(?!:| ?[ap]m)",
    rf"(?P<day_first>\d\d?){_NTH}? (?:of )?(?P<month_last>{_MONTH})",
    rf"(?:on|by|before|to|until|till|day) the (?P<nth>\d\d?){_NTH}(?! (?!at|of the month|instead|or|if|and)[a-z])",
    r"(?:on|by|before|to|until|till) (?P<one>\d\d?)/(?P<other>\d\d?)(?:/(?:20)?\d\d)?",
)
_WEEKDAY = any_of(
    r"(?P<which>next |last |since |every )?(?P<name>(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?"
    r"|thu(?:rs?)?|fri|(?:(?<=on )|(?<=by ))(?:sat|sun))"
)
_NAMED_DAY = any_of(
    r"(?P<overmorrow>day after tomorrow)",
    r"(?P<tomorrow>tomorrow|(?<=in the )(?:morning|am))",
    r"(?P<today>today)",
    r"(?P<next_week>next week)",
    r"(?P<week>this week|eow|end of (?:the )?week|before the weekend)",
    r"(?P<weekend>(?:this|over the|at the|on the) weekend)",
    r"(?P<monday>after the weekend)",
    r"(?P<next_month>next month)",
    r"(?P<month>this month|eom|end of (?:the )?month)",
)
_CLOCK = any_of(
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap]m)",
    r"(?:by|at|before|around|until|till|to|day|tomorrow) (?P<bare>\d\d?)(?:[:h](?P<past>[0-5]\d)|(?: o'clock|ish)"
    r"|(?=$|[,!?)]|\.(?!\d)| (?:today|tomorrow|tonight|this|on|at the|instead|or so|latest)\b))",
)
_PART = any_of(rf"(?<!last )(?<!good )(?<!every )(?:{'|'.join(sorted(_PARTS, key=len, reverse=True))})")
_ZONE = re.compile(r" \(?(utc|gmt|[ecp][sd]?t|cest?|bst)\b")
_ZONES = {"utc": "UTC", "gmt": "UTC", "bst": "Europe/London", "cet": "Europe/Paris", "cest": "Europe/Paris"}
_AMERICAN = {"e": "America/New_York", "c": "America/Chicago", "p": "America/Los_Angeles"}
_TIMES = (_DATE, _SPAN, _CLOCK, _NAMED_DAY, _WEEKDAY, _PART)
_HINT = re.compile(  # in every one of them, and in few other words
    r"\d|day|morrow|week|month|morning|noon|night|evening|hour|lunch|first"
    r"|\b(?:mon|tue|wed|thu|fri|sat|sun|eo|cob|end|close|min|hr|am\b)"
)


def may_name_a_time(words: str) -> bool:
    """A quick test, which most words fail."""
    return bool(_HINT.search(words))


def names_a_time(words: str) -> bool:
    return may_name_a_time(words) and any(each.search(words) for each in _TIMES)


def without_times(words: str) -> str:
    if may_name_a_time(words):
        for each in (*_TIMES, _DELAY):
            words = each.sub(" ", words)
    return words


def _names_only_weekday_of(words: str, day: date) -> bool:
    named = {(each["which"], each["name"][:3]) for each in _WEEKDAY.finditer(words)}
    return named == {(None, _WEEKDAYS[day.weekday()])} and "next week" not in words and not _DATE.search(words)


def delay_in(words: str) -> timedelta | None:
    """Of "one more day", "by a week" or "an hour late", which count from the time that was promised."""
    for each in _DELAY.finditer(words):
        if each["more"] or each["by"] == "another" or (each["amount"] and (each["by"] or each["late"])):
            return _length(each)
    return None


def due_time(words: str, written_at: datetime, zone: ZoneInfo, on: date | None = None) -> datetime | None:
    """Of plain words, in UTC, or None if they name no time to come.

    `on` is the day that is being talked of. An hour with no day is of that day, and so is its own weekday.
    """
    if not names_a_time(words):
        return None
    now = written_at.astimezone(zone)
    span = _SPAN.search(words)
    day = _day(words, now) or (_days_later(span, now.date()) if span else None)
    if on and on >= now.date() and _names_only_weekday_of(words, on):
        day = on
    if day is None and _DATE.search(words):
        return None
    if day is None and span:
        due: datetime | None = written_at + _length(span)
    else:
        due = _moment(words, now, day or (on if on and on > now.date() else None))
    return due.astimezone(UTC) if due and written_at < due <= written_at + MAX_AHEAD else None


def _moment(words: str, now: datetime, day: date | None) -> datetime | None:
    part = max((_PARTS[each] for each in _PART.findall(words)), default=None)
    if (clock := _CLOCK.search(words)) and (hours := _hours(clock, part)):
        named = _ZONE.match(words, clock.end())
        zone = ZoneInfo(_ZONES.get(named[1]) or _AMERICAN[named[1][0]]) if named else now.tzinfo
        times = [datetime.combine(day or now.date(), hour, zone) for hour in hours]
        return next((each for each in times if each > now), times[0] + timedelta(days=1))
    if day is None and part is None:
        return None
    ends = (datetime.combine(day or now.date(), each, now.tzinfo) for each in (part, END_OF_DAY, MIDNIGHT) if each)
    return next((each for each in ends if each > now), None)


def _hours(clock: re.Match[str], part: time | None) -> list[time]:
    """What it may mean, the likelier first: "by 3" is in the afternoon."""
    written = clock["hour"] or clock["bare"]
    hour, minute = int(written), int(clock["minute"] or clock["past"] or 0)
    if clock["half"] and 1 <= hour <= 12:
        return [time(hour % 12 + 12 * (clock["half"] == "pm"), minute)]
    if hour >= 12 or written.startswith("0"):
        return [time(hour, minute)] if hour < 24 else []
    early, late = time(hour, minute), time(hour + 12, minute)
    if part:
        return [early if part <= time(12) else late]
    return [late] if hour < 8 else [early, late]


def _amount(span: re.Match[str]) -> float:
    written = span["amount"] or "one"
    return 0.5 if written == "half an" else _AMOUNTS.get(written) or float(written)


def _length(span: re.Match[str]) -> timedelta:
    return _amount(span) * _UNITS[span["unit"][0]]


def _days_later(span: re.Match[str], today: date) -> date | None:
    if span["unit"][0] in "mh":
        return None
    days = _length(span).days
    if not span["working"]:
        return _working(today + timedelta(days=days))
    for _ in range(days):
        today = _working(today + timedelta(days=1))
    return today


def _working(day: date) -> date:
    """It, or the Monday after."""
    return day + timedelta(days=7 - day.weekday()) if day.weekday() > FRIDAY else day


def _day(words: str, now: datetime) -> date | None:
    """The latest that is named, as in "today or tomorrow". A date says more than a weekday, and that than a week."""
    today = now.date()
    if dates := list(_DATE.finditer(words)):
        return max(filter(None, (_date(each, today) for each in dates)), default=None)
    named = {each.lastgroup or "" for each in _NAMED_DAY.finditer(words)}
    days = [
        _weekday(each, today, next_week="next_week" in named)
        for each in _WEEKDAY.finditer(words)
        if each["which"] in (None, "next ")
    ]
    if days:
        named -= {"week", "next_week"}
    return max([*days, *(_named_day(each, now, words) for each in named)], default=None)


def _weekday(match: re.Match[str], today: date, *, next_week: bool) -> date:
    """Said on a Thursday, "Thursday" is a week off."""
    ahead = _WEEKDAYS.index(match["name"][:3]) - today.weekday()
    if match.string.endswith("this ", 0, match.start()) and ahead == 0:
        return today
    return today + timedelta(days=ahead + 7 if next_week or match["which"] or ahead <= 0 else ahead)


def _named_day(name: str, now: datetime, words: str) -> date:
    today = now.date()
    if name in ("month", "next_month"):
        last = _last_of_month(today)
        return last if name == "month" else _last_of_month(last + timedelta(days=1))
    to_friday = FRIDAY - today.weekday()
    ahead = {
        "today": 0,
        "tomorrow": 0 if now.time() < NIGHT_ENDS and "tomorrow" not in words else 1,
        "overmorrow": 2,
        "week": to_friday % 7,
        "weekend": to_friday + 2,
        "monday": to_friday + 3,
        "next_week": to_friday + (5 if "early next week" in words else 7),
    }
    return today + timedelta(days=ahead[name])


def _last_of_month(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


def _date(match: re.Match[str], today: date) -> date | None:
    """The next such day. 3/4 is whichever of its two readings comes first."""
    years = [today.year, today.year + 1]
    if match["iso"]:
        year, month, day = map(int, match["iso"].split("-"))
        years, readings = [year], [(month, day)]
    elif match["nth"]:
        readings = [(month, int(match["nth"])) for month in range(1, 13)]
    elif match["one"]:
        readings = [(int(match["one"]), int(match["other"])), (int(match["other"]), int(match["one"]))]
    else:
        name = match["month"] or match["month_last"]
        readings = [(_MONTHS.index(name[:3]) + 1, int(match["day"] or match["day_first"]))]
    real = (
        date(year, month, day)
        for year in years
        for month, day in readings
        if 0 <= year - today.year <= 1 and 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]
    )
    return min((each for each in real if each >= today), default=None)
