"""The meetings of an iCalendar file: one item for each occurrence."""

import hashlib
import json
import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

import recurring_ical_events
from icalendar import Calendar

from bot.clock import iso
from bot.config.sources import MAX_ITEMS, IcsSource
from bot.sources.errors import SourceError
from bot.sources.ics_rules import check_rule
from bot.sources.ics_text import CalendarText, Series, unfold
from bot.sources.items import TOO_MANY, html_to_text
from bot.sources.traits import found_in
from bot.sources.visit import Found, Visit
from bot.sources.web import Web
from bot.store.tables import Json

MARGIN = timedelta(days=2)  # around the window, for zones that are not known until an event is parsed
MAX_OCCURRENCES = 2_000  # of one series in the window
MAX_NAMED = 10  # unreadable events

_TIMES = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID")


def read(spec: IcsSource, visit: Visit) -> Found:
    zone = visit.zone or visit.settings.timezone or visit.settings.machine_zone
    today = datetime.combine(visit.now.astimezone(zone).date(), time(), zone)
    start, end = visit.window or (today, today + timedelta(days=spec.days))
    text = unfold(Web(visit, spec.url, spec.headers).get(spec.url).body if spec.url else visit.file(spec.path or ""))
    # Whole days, so that a window which moves each minute finds the work done.
    days = (start - MARGIN).date(), (end + MARGIN).date()
    key = hashlib.sha256(text.encode()).digest(), days, zone, tuple(spec.email)
    if (expanded := visit.kept.get(key)) is None:
        expanded = _expand(CalendarText(text), days, zone, spec, visit)
        visit.kept.put(key, expanded, len(json.dumps(expanded)))
    occurrences, problems = expanded
    first, last = iso(start), iso(end)
    items = [each for each in occurrences if each["start"] < last and (each["end"] > first or each["start"] >= first)]
    return found_in(spec, items, complete=not problems, problems=problems)


def _expand(
    calendar: CalendarText, days: tuple[date, date], zone: ZoneInfo, spec: IcsSource, visit: Visit
) -> tuple[list[Json], list[str]]:
    # Google names a person's own calendar after their address.
    mine = {address.lower() for address in spec.email or [calendar.name]}
    items: list[Json] = []
    problems = []
    for series in calendar.series_near(*days):
        visit.seconds_left()
        try:
            items += [_item(event, series, zone, mine, visit) for event in _occurrences(series, days)]
        except Exception as error:  # the libraries raise all kinds, and one event must not hide the others
            name, cause = visit.excerpt(series.summary, 80), visit.excerpt(error, 160) or type(error).__name__
            problems.append(f"the event '{name}' cannot be read: {cause}")
        if len(items) > MAX_ITEMS:
            raise SourceError(TOO_MANY)
    if len(problems) > MAX_NAMED:
        problems[MAX_NAMED:] = [f"{len(problems) - MAX_NAMED:,} more events cannot be read"]
    return sorted(items, key=lambda item: (item["start"], item["id"])), problems


def _occurrences(series: Series, days: tuple[date, date]) -> list[Any]:
    calendar: Any = Calendar.from_ical(series.as_calendar())
    for event in calendar.walk("VEVENT"):
        _check(event, days[1])
    occurrences: list[Any] = recurring_ical_events.of(calendar).between(*days)
    if len(occurrences) > MAX_OCCURRENCES:
        raise ValueError(f"it occurs more than the limit of {MAX_OCCURRENCES:,} times in one look")
    return occurrences


def _check(event: Any, last_day: date) -> None:
    for name, cause in event.errors:
        if name in _TIMES:
            raise ValueError(f"{name}: {cause}")
    if "DTSTART" not in event:
        raise ValueError("it has no start")
    start = event["DTSTART"]
    if "TZID" in start.params and isinstance(start.dt, datetime) and start.dt.tzinfo is None:
        raise ValueError(f"its time zone, {start.params['TZID']}, is unknown")
    for rule in _all(event, "RRULE"):
        check_rule(rule.to_ical().decode(), start.dt, last_day)


def _item(event: Any, series: Series, zone: ZoneInfo, mine: set[str], visit: Visit) -> Json:
    start = _moment(event["DTSTART"].dt, zone)
    summary = visit.excerpt(_one(event, "SUMMARY"), 300) or "(no title)"
    description = _one(event, "DESCRIPTION")
    if re.search(r"<br\s*/?>|</\w+>", description):
        description = html_to_text(description)
    attendees = _all(event, "ATTENDEE")
    answers = [str(each.params.get("PARTSTAT")).upper() for each in attendees if _address(each) in mine]
    slot = f"/{iso(_moment(event['RECURRENCE-ID'].dt, UTC))}" if series.recurs else ""
    return {
        "id": series.uid + slot,
        "summary": summary,
        "start": iso(start),
        "end": iso(_moment(event["DTEND"].dt, zone)),
        "local_start": start.astimezone(zone).strftime("%a %Y-%m-%d %H:%M"),
        "all_day": not isinstance(event["DTSTART"].dt, datetime)
        or _one(event, "X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE",
        # A calendar that Exchange publishes says both only in the title.
        "cancelled": _one(event, "STATUS").upper() == "CANCELLED" or summary.startswith(("Canceled:", "Cancelled:")),
        "declined": "DECLINED" in answers or summary.startswith("Declined:"),
        "location": visit.excerpt(_one(event, "LOCATION"), 300),
        "description": visit.excerpt(description, 1_000),
        "organizer": next(map(_person, _all(event, "ORGANIZER")), None),
        "attendees": [_person(attendee) for attendee in attendees[:50]],
        "url": _one(event, "URL") or _one(event, "X-GOOGLE-CONFERENCE") or None,
    }


def _moment(when: date, zone: tzinfo) -> datetime:
    """A day, and a time with no zone, are the user's."""
    moment = when if isinstance(when, datetime) else datetime.combine(when, time())
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _all(event: Any, name: str) -> list[Any]:
    values = event.get(name, [])
    return values if isinstance(values, list) else [values]


def _one(event: Any, name: str) -> str:
    return str(next(iter(_all(event, name)), "")).strip()


def _address(person: Any) -> str:
    return str(person.params.get("EMAIL") or person).lower().removeprefix("mailto:")


def _person(person: Any) -> str:
    name, address = person.params.get("CN"), _address(person)
    return f"{name} <{address}>" if name and str(name).lower() != address else address
