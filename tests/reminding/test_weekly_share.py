"""The weekly note's share of questions and promises that were dismissed."""

from datetime import datetime
from zoneinfo import ZoneInfo

from bot.delivery.weekly import post_weekly_note
from tests.reminding.conftest import QUESTION
from tests.standins.slack_workspace import OWNER


def note(ends, day):
    with ends.bench.db.write() as session:
        return post_weekly_note(session, datetime.fromisoformat(f"{day}T09:00Z"), ZoneInfo("UTC"))


def test_it_is_given_with_counts_and_no_words_in_a_week_with_no_cost(ends):
    first, second, _ = ends.raise_(ends.ask(), ends.ask(), ends.ask())
    ends.raise_(ends.ask("I will send it today"), kind="promise")
    ends.press(OWNER, "Not one", first)
    ends.press(OWNER, "Done", second)
    text = note(ends, "2027-01-11").text
    assert "I raised 3 questions and 1 promise. Dismissed with “Not one”: 1 of 4 (25%)." in text
    assert QUESTION not in text
    assert note(ends, "2027-01-18") is None


def test_a_reminder_does_not_count(ends):
    ends.remind(ends.ask())
    ends.bench.run_for("5d")
    assert ends.reminders()
    assert "Loose ends" not in note(ends, "2027-01-11").text
