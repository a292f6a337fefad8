import json
from datetime import UTC, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from cronsim import CronSim, CronSimError
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bot.schedule import Cron, Every, Hours, Once, describe_duration, next_slot
from bot.units import parse_duration
from tests.paths import CASES, needs_cases

at = datetime.fromisoformat


def upcoming(expression, zone, after, count):
    schedule, times = Cron(expression, ZoneInfo(zone)), [after]
    for _ in range(count):
        times.append(schedule.next_after(times[-1]))
    return times[1:]


@needs_cases
def test_the_recorded_cron_cases():
    cases = json.loads((CASES / "cron.json").read_text())
    assert cases
    for case in cases:
        found = upcoming(case["schedule"], case["timezone"], at(case["after"]), len(case["next"]))
        assert found == [at(each) for each in case["next"]], case


@pytest.mark.parametrize(
    ("weekdays", "days"),
    [("1-5", "Mon Tue Wed Thu Fri Mon"), ("0", "Sun Sun"), ("7", "Sun Sun"), ("Monday,FRI", "Mon Fri Mon")],
)
def test_weekdays_count_from_sunday(weekdays, days):
    found = upcoming(f"0 9 * * {weekdays}", "UTC", at("2027-01-03T12:00Z"), len(days.split()))
    assert " ".join(f"{each:%a}" for each in found) == days


@pytest.mark.parametrize(
    ("expression", "zone", "after", "expected"),
    [
        ("0 20 * * *", "Europe/Paris", "2022-10-30T00:00Z", "2022-10-30T19:00Z 2022-10-31T19:00Z 2022-11-01T19:00Z"),
        ("30 2 * * *", "Europe/Berlin", "2027-03-27T12:00Z", "2027-03-28T01:00Z 2027-03-29T00:30Z"),
        ("30 2 * * *", "Europe/Berlin", "2027-10-30T12:00Z", "2027-10-31T00:30Z 2027-11-01T01:30Z"),
        ("30 2 * * *", "Europe/Berlin", "2027-10-31T01:10Z", "2027-11-01T01:30Z"),
        ("30 * * * *", "Europe/Berlin", "2027-10-31T00:00Z", "2027-10-31T00:30Z 2027-10-31T01:30Z"),
        ("15 2 * * *", "Australia/Lord_Howe", "2027-10-02T00:00Z", "2027-10-02T15:30Z"),
        ("0 9 13 * fri", "UTC", "2027-01-07T00:00Z", "2027-01-08T09:00Z 2027-01-13T09:00Z"),
        ("0 9 */2 * fri", "UTC", "2027-01-02T00:00Z", "2027-01-15T09:00Z"),
        ("0 9 29 2 *", "UTC", "2027-01-01T00:00Z", "2028-02-29T09:00Z 2032-02-29T09:00Z"),
        ("@daily", "Asia/Tokyo", "2027-01-01T00:00Z", "2027-01-01T15:00Z"),
    ],
)
def test_awkward_times(expression, zone, after, expected):
    assert upcoming(expression, zone, at(after), len(expected.split())) == [at(each) for each in expected.split()]


@pytest.mark.parametrize(
    "expression", ["", "0 9 * *", "0 0 9 * * *", "60 * * * *", "*/0 * * * *", "0 9 30 2 *", "@reboot", "R * * * *"]
)
def test_a_schedule_that_is_malformed_or_never_due_is_refused(expression):
    with pytest.raises(ValueError, match=r"not a cron schedule|never due"):
        Cron(expression, UTC)


def field(low, high):
    number = st.integers(low, high)
    span = st.lists(number, min_size=2, max_size=2, unique=True).map(lambda ends: f"{min(ends)}-{max(ends)}")
    step = st.integers(2, high // 2)
    listed = st.lists(number.map(str) | span, min_size=1, max_size=3).map(",".join)
    return st.just("*") | listed | st.builds("{}/{}".format, st.just("*") | span, step)


CHANGES = [
    ("Europe/Berlin", "2027-03-28T01:00Z"),
    ("Europe/Berlin", "2027-10-31T01:00Z"),
    ("America/New_York", "2027-03-14T07:00Z"),
    ("America/New_York", "2027-11-07T06:00Z"),
    ("America/Santiago", "2027-04-04T03:00Z"),
    ("America/Santiago", "2027-09-05T04:00Z"),
    ("Asia/Kathmandu", "2028-02-29T00:00Z"),
]
near_a_change = st.builds(
    lambda change, minutes: (change[0], at(change[1]) + timedelta(minutes=minutes)),
    st.sampled_from(CHANGES),
    st.integers(-1500, 120),
)
times_of_day = st.builds("{} {} * * *".format, field(0, 59), field(0, 4) | field(0, 23))
dates = st.builds("{} {} {} {} {}".format, field(0, 59), field(0, 23), field(1, 31), field(1, 12), field(0, 7))


@settings(max_examples=400)
@given(times_of_day | dates, near_a_change)
def test_cron_agrees_with_cronsim(expression, place):
    zone, after = place
    try:
        oracle = (each.astimezone(UTC) for each in CronSim(expression, after.astimezone(ZoneInfo(zone))))
        expected = list(islice((each for each in oracle if each > after), 4))
    except CronSimError:
        expected = []
    assume(len(expected) == 4)
    assert upcoming(expression, zone, after, 4) == expected


clock_times = st.builds(time, st.integers(0, 23), st.sampled_from([0, 30]))


@given(clock_times, clock_times, near_a_change)
def test_hours_open_at_their_first_moment(start, end, place):
    zone, now = place
    hours = Hours(start, end, ZoneInfo(zone))
    minutes = (now + timedelta(minutes=step) for step in range(3000))
    assert hours.next_open(now) == next(moment for moment in minutes if hours.contains(moment))


def test_hours_may_span_midnight_and_exclude_their_end():
    night = Hours(time(22), time(6), UTC)
    inside = [night.contains(at(f"2027-01-04T{clock}Z")) for clock in ("21:59", "22:00", "05:59", "06:00")]
    assert inside == [False, True, True, False]
    assert night.next_close(at("2027-01-04T23:00Z")) == at("2027-01-05T06:00Z")


def test_outside_its_hours_an_interval_waits_and_a_cron_slot_is_passed_over():
    hours, evening = Hours(time(8, 30), time(23), ZoneInfo("Asia/Shanghai")), at("2027-01-04T00:56+08:00")
    assert next_slot(Every(timedelta(days=1)), hours, evening) == at("2027-01-05T08:30+08:00")
    assert next_slot(Cron("0 * * * *", hours.zone), hours, evening) == at("2027-01-04T09:00+08:00")
    assert next_slot(Cron("0 3 * * *", hours.zone), hours, evening) is None


def test_a_single_time_is_due_once():
    once = Once(at("2027-01-04T09:00+01:00"))
    assert (once.next_after(at("2027-01-01T00:00Z")), once.next_after(once.at)) == (at("2027-01-04T08:00Z"), None)


def test_a_schedule_is_described_in_words():
    assert Cron("0 9 * * 1-5", ZoneInfo("Europe/Paris")).describe() == "at 09:00, Monday through Friday (Europe/Paris)"
    assert Cron("*/45 * * * *", ZoneInfo("UTC")).describe() == "at 0 and 45 minutes past the hour (UTC)"
    assert Cron("@daily", ZoneInfo("UTC")).describe() == "daily at 00:00 (UTC)"
    assert Every(timedelta(minutes=90)).describe() == "every 1h30m"


@given(st.integers(0, 300_000_000))
def test_a_described_duration_reads_back(seconds):
    assert parse_duration(describe_duration(timedelta(seconds=seconds))) == timedelta(seconds=seconds)
