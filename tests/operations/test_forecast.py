"""The forecast against the day that then happens, and amounts that are shown together."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.money import dollars, dollars_adding_up, dollars_spent
from bot.operations import budget, figures
from bot.operations.budget import Account, Budget, DayTotal, Spender
from bot.web import charts
from tests.conftest import START

CHATTY = "- {{name: chatty, type: heartbeat, every: {}, conversation: isolated, prompt: Anything, {}}}\n"
DIGEST = "- {{name: digest, type: cron, schedule: '0 {} * * *', budgetUsd: 0.5, prompt: Brief me.}}\n"
AMOUNTS = st.integers(0, 3_000_000)


def amount(shown):
    return Decimal(shown.removeprefix("$").replace(",", "")) * 1_000_000


def corners(bench):
    """Of the dashed line, in percent, with the chart."""
    chart = charts.burndown(budget.budget(bench.ambient), budget.burndown(bench.ambient), bench.clock.now())
    return [tuple(map(float, each.split())) for each in chart.forecast[1:].removesuffix("H100").split("L")], chart


def test_only_the_digest_gets_at_what_is_held_back_for_it(bench):
    alone = budget.budget(bench.start(DIGEST.format(20)).ambient)
    assert alone.forecast == alone.wanted > 0
    bench.reload(DIGEST.format(20) + CHATTY.format("10s", ""))
    today, (line, chart) = budget.budget(bench.ambient), corners(bench)
    assert today.held_back == 500_000 and today.forecast == 500_000 + alone.forecast
    assert chart.held_x == pytest.approx(100 * 20 / 24, abs=0.01)
    assert max(y for x, y in line if x < chart.held_x) == chart.held_y == 50


def test_what_the_digest_leaves_is_free_afterwards(bench):
    today = budget.budget(bench.start(DIGEST.format(9) + CHATTY.format("10s", "activeHours: 10:00-23:00")).ambient)
    assert today.wanted > today.forecast == today.cap


def test_a_deferred_trigger_spends_nothing_more_today_and_counts_again_tomorrow(bench):
    bench.model.worst_case = True
    bench.start(CHATTY.format("1h", "dailyBudgetUsd: 0.01")).run_until("13:30")
    today = budget.budget(bench.ambient)
    assert today.deferred == 1 and today.remaining > 0
    assert today.wanted > today.forecast == today.spent
    assert {y for _, y in corners(bench)[0]} == {corners(bench)[1].now_y}
    bench.run_until("23:59")
    assert budget.budget(bench.ambient).spent == today.forecast
    bench.clock.set(today.resets_at)
    assert budget.budget(bench.ambient).forecast > 0


def test_a_rest_that_is_too_small_for_a_run_is_not_forecast(bench):
    bench.model.worst_case = True
    bench.start(CHATTY.format("1h", ""), AMBIENT_DAILY_CAP_USD="0.01").run_until("12:30")
    today = budget.budget(bench.ambient)
    assert today.deferred == 0 and today.forecast == today.spent < today.cap


def test_a_trigger_is_forecast_no_more_than_its_own_daily_budget(bench):
    assert budget.budget(bench.start(CHATTY.format("10s", "dailyBudgetUsd: 0.2")).ambient).forecast == 200_000


def day_of(cap, spent, reserved=0, held=0):
    left, chat = max(0, cap - spent - reserved), Account(cap=0, spent=0, reserved=0, remaining=0)
    amounts = {"remaining": left, "held_back": min(held, left), "forecast": spent + reserved, "wanted": 0}
    return Budget(cap=cap, spent=spent, reserved=reserved, deferred=0, resets_at=START, chat=chat, **amounts)


def test_a_small_spend_shows_in_what_is_left():
    shown = figures.today(day_of(1_000_000, 2_800))
    assert (shown.left, shown.cap, shown.spent) == ("$0.9972", "$1.00", "$0.0028")


@given(AMOUNTS, AMOUNTS, AMOUNTS, AMOUNTS)
def test_todays_figures_add_up_as_shown_and_what_is_left_is_never_rounded_up(left, spent, reserved, held):
    today = day_of(max(left + spent + reserved + 99, 0) // 100 * 100, spent, reserved, held)
    shown = figures.today(today)
    assert amount(shown.spent) + amount(shown.reserved) + amount(shown.left) == amount(shown.cap) == today.cap
    assert amount(shown.held_back) + amount(shown.free) == amount(shown.left)
    assert 0 <= today.remaining - amount(shown.left) < 100
    assert 0 <= amount(shown.free) <= today.remaining - today.held_back
    assert amount(shown.forecast) >= amount(shown.spent)


@given(st.lists(AMOUNTS, min_size=2, max_size=6))
def test_the_month_adds_up_as_shown_and_a_spender_is_as_on_its_own_page(costs):
    today = day_of(100_000_000, sum(costs))
    shares, others = figures.shares(today, [Spender(name="", label="", cost=each, requests=1) for each in costs[1:]])
    assert [share for _, share in shares] == [dollars(each) for each in costs[1:]]  # as on their own pages
    assert others == (dollars(costs[0]) if costs[0] else None)
    month = figures.period([DayTotal(day=START.date(), spent=costs[0], chat=costs[1])])
    assert amount(month.main) + amount(month.chat) == amount(month.total)
    assert all(abs(amount(shown) - cost) < 100 for shown, cost in zip(dollars_adding_up(costs), costs, strict=True))


@given(st.integers(100, 99_999))
def test_a_small_cost_reads_the_same_alone_as_in_the_days_figures(cost):
    assert dollars(cost) == dollars_spent(cost)


def test_a_posts_footer_does_not_round_up_what_is_left(bench):
    run = bench.start(DIGEST.format(9)).wake("digest")
    _, cost, left = bench.messages()[0].footer.removesuffix(" left today").split(" · ")
    assert run.cost > 0 and amount(cost) + amount(left) == 1_000_000
