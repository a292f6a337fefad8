from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.clock import iso
from bot.engine.prune import prune
from bot.operations import listing
from bot.operations.ambient import Refused
from bot.operations.pause import pause, resume
from bot.operations.why import why
from bot.operations.words import parse_time
from bot.store.tables import Day
from tests.conftest import START
from tests.harness import ME

CONFIG = """
sources:
  prs: {type: http, url: "${WEB}/prs", noun: pull requests}
triggers:
  - {name: reviews, type: heartbeat, every: 30m, preFilter: prs, activeHours: "07:00-23:00", prompt: What waits?}
  - {name: digest, type: cron, schedule: "0 9 * * *", sources: [prs], prompt: Brief me.}
"""
PRS = [{"id": number} for number in range(12)]


@pytest.fixture
def day(bench):
    bench.feed("prs", PRS)
    return bench.start(CONFIG)


def headline(bench, name, at=None):
    return why(bench.ambient, name, at and parse_time(at, bench.clock.now(), ZoneInfo("UTC"))).headline


def test_silence_is_explained_inside_a_merged_row(day):
    day.run_until("2027-01-05 14:40")
    assert len(day.runs("reviews")) == 2
    assert headline(day, "reviews") == "Looked at 14:30: 12 pull requests, none new"
    assert headline(day, "reviews", "03:00") == "Not run at 03:00: outside active hours, 07:00–23:00 (UTC)"
    assert headline(day, "reviews", "10:00") == "Looked at 10:00: 12 pull requests, none new"
    assert headline(day, "reviews", "yesterday 10:44") == "Looked at 10:30 yesterday: 12 pull requests, none new"


def test_a_look_is_not_claimed_for_downtime_inside_a_merged_row(day):
    day.run_until("10:00")
    day.restart(at="14:00").run_until("15:00")
    assert headline(day, "reviews", "12:00").startswith("Looked 7 times between 08:30 and 15:00")


def test_a_post_is_explained_from_its_waking_to_its_delivery(day):
    day.model.queue("Twelve wait.")
    day.run_until("09:05")
    explanation = why(day.ambient, "digest")
    steps = {step.label: step.text for step in explanation.steps}
    assert explanation.headline.startswith("Posted at 09:00")
    assert steps["Woken by"] == "its schedule"
    assert steps["Saw"].startswith("prs: 12 pull requests")
    assert steps["Model"].startswith("claude-sonnet-5-5: ")
    assert "tokens in" in steps["Model"]
    assert steps["Message"] == "sent to the inbox at 09:00"
    assert steps["Next run"] == "at 09:00 tomorrow"
    assert "Brief me." in explanation.prompt
    assert explanation.answer == "Twelve wait."


def test_times_with_no_run_each_get_their_own_reason(day):
    assert headline(day, "digest") == "It has not run yet"
    day.run_until("12:00")
    pause(day.ambient, ME, "digest")
    day.run_until("2027-01-05 12:00")
    resume(day.ambient, ME, "digest")
    day.restart(at="2027-01-06 20:00")
    assert headline(day, "digest", "2027-01-04 07:00").endswith("it was only added at 08:00 on Mon 4 Jan")
    assert headline(day, "digest", "2027-01-04 10:00").endswith("it was not due")
    assert "it was paused by the owner at 12:00 on Mon 4 Jan" in headline(day, "digest", "yesterday 09:00")
    assert headline(day, "digest", "09:00").startswith("Missed at 09:00: Ambient was not running")
    assert headline(day, "digest", "tomorrow 09:00") == "09:00 tomorrow is still to come"


def test_an_interval_that_was_due_while_nothing_ran_says_so(day):
    day.run_until("09:00")
    day.clock.advance(timedelta(hours=3))
    assert headline(day, "reviews", "09:10") == "Not run at 09:10: it was not due"
    assert headline(day, "reviews", "11:00").startswith("Not run at 11:00: Ambient was not running")


def test_a_pruned_record_is_not_taken_for_silence(day):
    day.run_until("10:00")
    day.clock.advance(timedelta(days=40))
    prune(day.db, day.clock.now(), day.ambient.settings.keep_records)
    assert headline(day, "digest", "2027-01-04 09:00") == "No record of 09:00 on Mon 4 Jan: records are kept for 30d"


def test_a_deferred_run_says_why_and_until_when(day):
    day.restart(AMBIENT_DAILY_CAP_USD="0.05")
    day.model.worst_case = True
    day.wake("digest")
    day.run_until("09:30")
    explanation = why(day.ambient, "digest")
    assert explanation.headline.startswith("Deferred at 09:00: it could cost up to")
    assert "until 08:00 tomorrow" in explanation.text
    day.run_until("2027-01-05 08:30")
    assert headline(day, "digest").startswith("Deferred at 09:00 yesterday, then posted at 08:00: ")


def test_a_run_that_caught_up_is_not_said_to_have_been_on_time(day):
    day.restart(at="10:52")
    assert headline(day, "digest").startswith("Due at 09:00, posted at 10:52: ")
    assert headline(day, "reviews") == "Due at 08:30, looked at 10:52: 12 pull requests, none new"


def test_a_trigger_that_left_the_file_can_still_be_asked_about(day):
    day.run_until("10:00")
    day.reload("triggers: []")
    day.run_until("2027-01-05 10:00")
    assert headline(day, "digest", "09:00") == "Not run at 09:00: it left the file at 10:00 yesterday"


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("03:00", "2027-01-04T02:00:00Z"),
        ("10:00", "2027-01-03T09:00:00Z"),
        (" Yesterday at 9AM", "2027-01-03T08:00:00Z"),
        ("2h ago", "2027-01-04T06:00:00Z"),
        ("2027-07-01 9:00", "2027-07-01T07:00:00Z"),
        ("2027-07-01T09:00:00Z", "2027-07-01T09:00:00Z"),
        ("2027-07-01T09:00+05:30", "2027-07-01T03:30:00Z"),
    ],
)
def test_times_are_read_as_people_type_them(text, utc):
    assert iso(parse_time(text, START, ZoneInfo("Europe/Berlin"))) == utc


@pytest.mark.parametrize("text", ["", "soon", "25:00", "2027-02-30", "0001-01-01", "999999d ago"])
def test_what_is_not_a_time_is_refused(text):
    with pytest.raises(Refused, match="is not a time"):
        parse_time(text, datetime.fromisoformat("2027-01-04T08:00Z"), ZoneInfo("UTC"))


def test_the_next_run_of_a_deferred_trigger_is_when_it_resumes(bench):
    bench.start("- {name: digest, type: cron, schedule: '0 9-17 * * *', sources: [], prompt: Brief me.}")
    with bench.db.write() as session:
        session.merge(Day(day=START.date(), cap="ambient", spent=1_000_000))
    bench.run_until("09:30")
    assert iso(listing.trigger(bench.ambient, "digest").next_run) == "2027-01-05T08:00:00Z"
    assert why(bench.ambient, "digest").steps[-1].text == "at 08:00 tomorrow"
