"""A clock that was ahead is put right between any two of its readings, and nothing waits for the false future."""

from datetime import timedelta
from itertools import count

import pytest

from bot.clock import VirtualClock
from bot.store.tables import Approval, Day, Message, Run, Trigger
from tests.conftest import START
from tests.promises.shop import DESK, REFUND, TICKET, in_every_run, open_shop, settle
from tests.standins.slack_workspace import OWNER

YEAR = timedelta(days=365)


class FlawedClock(VirtualClock):
    wrong_readings = 0

    def now(self):
        self.wrong_readings -= 1
        return super().now() + (YEAR if self.wrong_readings >= 0 else timedelta())


@pytest.fixture
def clock():
    return FlawedClock(START)


def check_each_reading(bench, make_work):
    """`make_work` leaves something to do. The clock is ahead for the first reading of it, then for two, and so on."""
    clock, times = bench.clock, (Run.due_at, Message.due_at, Approval.due_at, Trigger.next_fire_at)
    for readings in count(1):
        make_work(readings)
        clock.wrong_readings = readings
        bench.drain()
        all_were_wrong, clock.wrong_readings = clock.wrong_readings >= 0, 0
        bench.drain()
        far = [row for time in times for row in bench.rows(time.class_, time > clock.now() + timedelta(days=3))]
        assert far == [], f"after {readings} wrong readings"
        if all_were_wrong:
            assert readings > 5
            return
        bench.run_for("31m")


def test_a_reflection_that_is_deferred(talk, bench, clock):
    def make_work(_):
        talk.say(OWNER, "a question")
        with bench.db.write() as session:
            session.merge(Day(day=(clock.now() + YEAR).date(), cap="ambient", spent=10**9))

    check_each_reading(bench, make_work)


def test_a_question_that_meets_an_outage(talk, bench):
    def make_work(_):
        talk.say(OWNER, "a question", drain=False)
        bench.model.fail("overloaded")

    check_each_reading(bench, make_work)


def test_a_trigger_that_meets_a_rate_limit(bench):
    open_shop(bench, DESK, tickets=[])
    check_each_reading(bench, lambda _: bench.web.fail("/tickets", 429, headers={"Retry-After": 30}))


def test_a_run_that_posts_a_card(bench):
    def make_work(number):
        if bench.rows(Approval, Approval.status == "pending"):
            settle(bench)
        bench.feed("tickets", [TICKET | {"id": number}])

    bench.model.script = in_every_run(REFUND)
    open_shop(bench, f"{DESK}, agent: clerk", tickets=[])
    check_each_reading(bench, make_work)
