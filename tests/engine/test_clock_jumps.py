"""What is written while the clock is ahead must not wait for that false future."""

from datetime import timedelta

import pytest

from bot.approvals import cards
from bot.delivery import claims, outbox
from bot.engine.prune import believable, prune
from bot.store import runs
from bot.store.tables import Approval, Run
from bot.triggers.scheduling import add_trigger_run
from tests.conftest import START

DAILY = "- {name: daily, type: cron, schedule: '0 9 * * *', message: Hello}\n"
YEAR = timedelta(days=365)

jumps = pytest.mark.parametrize("jump", [timedelta(hours=2), YEAR], ids=["hours", "year"])


@jumps
@pytest.mark.parametrize("claimed", [False, True], ids=["queued", "claimed"])
def test_a_message_goes_out_though_no_trigger_saw_the_jump(bench, clock, jump, claimed):
    bench.start(DAILY)
    clock.advance(jump)
    with bench.db.write() as session:
        message = outbox.post(session, clock.now(), "Hello", to=outbox.INBOX)
    if claimed:
        claims.take(bench.db, clock, timedelta(seconds=30), [message.id])
    clock.set(START)
    bench.run_for("1s")
    assert [message.status for message in bench.messages()] == ["sent"]


@jumps
def test_a_run_that_was_woken_meanwhile_carries_on(bench, jump):
    bench.start(DAILY)
    trigger = bench.trigger("daily")
    with bench.db.write() as session:
        run = add_trigger_run(session, START, trigger, "wake", at=START + timedelta(days=1))
        runs.wake_run(session, run.id, START + jump)
    bench.run_for("1s")
    assert bench.outcomes("daily") == ["posted"]


def test_a_rate_limit_that_was_met_meanwhile_does_not_stop_its_trigger(bench):
    bench.feed("queue", [])
    bench.start("""
        sources: {queue: {type: http, url: "${WEB}/queue"}}
        triggers: [{name: poll, type: threshold, watch: count(queue) > 5, every: 1m}]
    """)
    with bench.db.write() as session:  # as a run leaves it that was fired before the jump and looked after it
        trigger = session.merge(bench.trigger("poll"))
        trigger.last_run_at, trigger.next_fire_at = START + YEAR, START + YEAR + timedelta(seconds=30)
        session.get(Run, bench.runs("poll")[0].id).updated_at = START + YEAR
    bench.run_for("2m")
    assert len(bench.web.requests_to("/queue")) == 3


def test_a_card_from_the_false_future_expires_after_its_usual_time(bench):
    bench.start(DAILY)
    with bench.db.write() as session:
        cards.propose(session, START + YEAR, kind="action", title="Restart", shown="", proposal={})
    bench.run_for("23h")
    assert [card.status for card in bench.rows(Approval)] == ["pending"]
    bench.run_for("1h")
    assert [card.status for card in bench.rows(Approval)] == ["expired"]


def test_a_leap_of_a_year_prunes_nothing_at_once_but_everything_in_time(bench):
    def prune_at(time):
        prune(bench.db, believable(bench.db, time), timedelta(days=30))

    bench.start(DAILY)
    bench.run_for("2h")
    prune_at(bench.clock.now())
    prune_at(START + YEAR)
    assert bench.outcomes() == ["posted"]
    for hour in range(30):
        prune_at(START + YEAR + timedelta(hours=hour))
    assert bench.outcomes() == []
