from datetime import UTC, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event

from bot.engine.slot_count import count_slots
from bot.operations import budget, inbox, listing
from bot.operations.resend import resend
from bot.schedule import Every, Hours, next_slot
from tests.conftest import START
from tests.harness import ME
from tests.operations.people import TEAM

CONFIG = """
sources:
  gone: {type: http, url: "${WEB}/gone"}
triggers:
  - {name: digest, type: cron, schedule: "0 20 * * *", budgetUsd: 0.30, prompt: Brief me.}
  - {name: checklist, type: heartbeat, every: 1h, conversation: isolated, prompt: Anything?}
  - {name: broken, type: threshold, watch: gone.depth > 1, every: 1h, budgetUsd: 0}
"""


def test_what_needs_attention_is_listed_first_with_its_totals(bench):
    bench.start(CONFIG).run_until("10:00")
    broken, digest, checklist = listing.triggers(bench.ambient)
    assert (broken.name, broken.health, broken.last_ok) == ("broken", "red", None)
    assert (digest.cadence, digest.schedule, digest.next_run.hour) == ("daily at 20:00 (UTC)", "0 20 * * *", 20)
    assert (checklist.looks, checklist.model_looks, checklist.cost) == (2, 2, bench.model.bill)


def test_runs_are_filtered_and_paged_newest_first(bench):
    bench.start(CONFIG).run_until("11:00")
    first = listing.runs(bench.ambient, name="checklist", limit=2)
    rest = listing.runs(bench.ambient, name="checklist", before=first[-1].id)
    assert [run.scheduled_for.hour for run in first + rest] == [11, 10, 9]
    assert {run.trigger for run in listing.runs(bench.ambient, outcome="failed")} == {"broken"}


def test_frequent_wakes_are_listed_once(bench):
    wakes = listing.upcoming(bench.start(CONFIG).ambient)
    assert [(wake.trigger, wake.at.hour, wake.repeats) for wake in wakes] == [
        ("checklist", 9, True),
        ("broken", 9, True),
        ("digest", 20, False),
    ]


def test_the_budget_adds_up_and_its_forecast_comes_true(bench):
    bench.start(CONFIG).run_until("2027-01-05 12:10")
    today, points = budget.budget(bench.ambient), budget.burndown(bench.ambient)
    bills = list(bench.model.bill_by_day().values())
    assert (today.spent, today.held_back, today.remaining) == (bills[1], 300_000, 1_000_000 - bills[1])
    assert (points[0].spent, points[-1].spent, points[-1].at) == (0, today.spent, bench.clock.now())
    assert [(each.name, each.cost) for each in budget.spenders(bench.ambient)] == [("checklist", today.spent)]
    assert [day.spent for day in budget.history(bench.ambient)] == [0] * 28 + bills
    bench.run_until("23:59")
    assert today.forecast == pytest.approx(budget.budget(bench.ambient).spent, rel=0.05)


def test_with_no_history_the_forecast_goes_by_the_requests_and_stops_at_what_is_held_back(bench):
    bench.start(CONFIG.replace("every: 1h, conv", "every: 1s, conv"))
    today = budget.budget(bench.ambient)
    assert today.wanted > today.cap
    assert today.forecast == pytest.approx(today.cap - today.held_back, abs=10_000)  # and the digest's own cost


def test_an_undelivered_message_shows_in_the_inbox_and_can_be_sent_again(bench):
    bench.start("- {name: hello, type: cron, schedule: '@daily', message: Hi, channel: '#ops'}", **TEAM)
    bench.slack.kick("#ops")
    assert bench.wake("hello").outcome == "undelivered"
    [stuck] = inbox.inbox(bench.ambient)
    assert listing.status(bench.ambient).undelivered == 1
    bench.slack.invite("#ops")
    resend(bench.ambient, ME, stuck.id)
    bench.drain()
    assert (bench.outcomes("hello"), inbox.inbox(bench.ambient)) == (["posted"], [])


def test_the_number_of_queries_does_not_grow_with_the_triggers(bench):
    def queries(count):
        bench.start("\n".join(f"- {{name: t{n}, type: cron, schedule: '0 9 * * *', prompt: Hi}}" for n in range(count)))
        seen = []
        event.listen(bench.db.engine, "before_cursor_execute", lambda *arguments: seen.append(arguments))
        for read in (listing.triggers, listing.runs, listing.upcoming, listing.status, budget.budget):
            read(bench.ambient)
        return len(seen)

    assert queries(3) == queries(60)


@given(st.integers(5, 3000), st.integers(0, 23), st.integers(0, 23), st.integers(0, 6000))
def test_counting_slots_agrees_with_walking_them(minutes, opens, closes, span):
    schedule, hours = Every(timedelta(minutes=minutes)), Hours(time(opens), time(closes), ZoneInfo("Europe/Berlin"))
    first = hours.next_open(START.replace(month=3, day=27, tzinfo=UTC))  # clocks change the next night
    slot, end, walked = first, first + timedelta(minutes=span), 0
    while slot < end:
        slot, walked = next_slot(schedule, hours, slot), walked + 1
    assert count_slots(schedule, hours, first, end) == walked
