"""News that led to an action is never news again, and a run that cannot finish posts its facts plain."""

import pytest

from bot.operations.pause import pause, resume
from tests.harness import ME
from tests.promises.shop import (
    DESK,
    REFUND,
    RESTART,
    TICKET,
    in_every_run,
    open_shop,
    refunds,
    saying,
    settle,
    statuses,
    turn_of,
)


def test_auto_pilot_refunds_once_though_the_model_is_then_down_past_the_retries(bench):
    bench.model.script = in_every_run(REFUND)
    outage = bench.model.fail("overloaded", times=None, when=turn_of)
    open_shop(bench, f"{DESK}, agent: pilot").run_for("6h")
    assert refunds(bench) == ["1"] and len(saying(bench, "Charged twice")) == 1
    outage.release()
    bench.run_for("2h")
    assert refunds(bench) == ["1"] and len(saying(bench, "Charged twice")) == 1


def test_a_card_that_is_approved_late_is_not_proposed_again_after_one_529(bench):
    bench.model.script = in_every_run(REFUND)
    open_shop(bench, f"{DESK}, agent: clerk").run_for("5h")
    bench.model.fail("overloaded")
    settle(bench)
    bench.run_for("2h")
    assert refunds(bench) == ["1"] and statuses(bench) == ["approved"]


@pytest.mark.parametrize("approve", [True, False])
def test_auto_pilot_refunds_once_though_its_trigger_is_paused_while_a_card_waits(bench, approve):
    bench.model.script = in_every_run(REFUND, RESTART)
    open_shop(bench, f"{DESK}, agent: pilot")
    pause(bench.ambient, ME, "desk")
    settle(bench, approve)
    bench.run_for("1h")
    asked, told = len(bench.model.requests), len(saying(bench, "Charged twice"))
    resume(bench.ambient, ME, "desk")
    bench.run_for("1h")
    assert refunds(bench) == ["1"] and len(statuses(bench)) == 1
    assert (asked, told) == (2, 1)


def test_a_run_that_is_paused_while_it_acts_goes_on_to_its_next_wait_and_then_posts_its_facts_plain(bench):
    bench.model.script = in_every_run(REFUND, RESTART)
    open_shop(bench, f"{DESK}, agent: pilot", tickets=[])
    bench.web.route("/refund", handler=lambda _: pause(bench.ambient, ME, "desk"))
    bench.feed("tickets", [TICKET])
    bench.run_for("1h")
    settle(bench)
    assert len(bench.model.requests) == 2 and len(saying(bench, "Charged twice")) == 1
    resume(bench.ambient, ME, "desk")
    bench.run_for("1h")
    assert refunds(bench) == ["1"] and statuses(bench) == ["approved"]
