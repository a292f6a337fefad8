"""Good files, damaged at random. FUZZ_ROUNDS=5000 makes a long run of it."""

import json
import random

import pytest

from bot.sources.errors import SourceError
from tests.config.test_fuzz import ROUNDS, damage_text

CALENDAR = """\
BEGIN:VCALENDAR
X-WR-TIMEZONE:Europe/Berlin
BEGIN:VTIMEZONE
TZID:Custom
BEGIN:STANDARD
DTSTART:20001029T030000
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
END:VTIMEZONE
BEGIN:VEVENT
UID:a
SUMMARY:Stand
 up
DTSTART;TZID=Custom:20270104T090000
DURATION:PT15M
RRULE:FREQ=WEEKLY;BYDAY=MO, TU;UNTIL=20270301T000000Z
EXDATE;TZID=Custom:20270105T090000
ATTENDEE;CN="Kim";PARTSTAT=DECLINED:mailto:kim@example.com
END:VEVENT
BEGIN:VEVENT
UID:a
RECURRENCE-ID;TZID=Custom:20270104T090000
DTSTART;VALUE=DATE:20270106
END:VEVENT
END:VCALENDAR
"""
SAMPLES = {
    "ics": ({"type": "ics"}, CALENDAR),
    "csv": ({"type": "file", "format": "csv"}, 'sep=,\nid,name,left\na,"Tea, large",1.5E+01\nb,Pen,-3\n'),
    "decimal": ({"type": "file", "format": "csv", "decimal": "comma"}, "ID;left\na;1.340,75\nb;1 200\n"),
    "json": ({"type": "file", "format": "json"}, '{"id": 1.0, "tags": ["a"]}\n{"id": "b", "n": 1e5}\n'),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_items_that_can_be_stored_or_names_the_cause(desk, name):
    (source, text), chance, worked = SAMPLES[name], random.Random(name), 0
    shared = desk.shared({**source, "path": "it"})
    for _ in range(ROUNDS // 2):
        (desk.directory / "it").write_text(damage_text(text, chance), encoding="utf-8")
        try:
            items = desk.items(shared)
        except SourceError as error:
            assert "is not what a source of type" not in str(error)  # what is said of an error that nobody foresaw
        else:
            assert len({item["id"] for item in json.loads(json.dumps(items, allow_nan=False))}) == len(items)
            worked += bool(items)
    assert 0 < worked < ROUNDS // 2
