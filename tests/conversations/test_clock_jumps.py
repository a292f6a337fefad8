"""A thread that was written in while the clock was ahead must not wait for that false future."""

from datetime import timedelta

import pytest

from bot.engine import runner
from bot.store.tables import Phase, Run, Thread
from tests.standins.slack_workspace import OWNER

AT_ONCE = {"outcome": "partial", "next_check_at": "2020-01-01T00:00:00Z"}

pytestmark = pytest.mark.parametrize("jump", [timedelta(hours=3), timedelta(days=365)], ids=["hours", "year"])


def test_it_is_reflected_on_after_the_usual_quiet(talk, bench, clock, jump):
    right = clock.now()
    clock.advance(jump)
    talk.say(OWNER, "a question")
    clock.set(right)
    bench.run_for("29m")
    assert talk.asked("reflection") == []
    bench.run_for("1m")
    assert len(talk.asked("reflection")) == 1


def test_its_next_follow_up_keeps_the_usual_spacing(idle, bench, clock, jump):
    talk, right = idle.start(AMBIENT_REFLECT_AFTER="1s"), clock.now()
    talk.insights.extend([AT_ONCE, AT_ONCE])
    clock.advance(jump)
    talk.say(OWNER, "a question")
    bench.run_for("2s")
    clock.set(right)
    bench.run_for("55s")
    assert len(talk.fired()) == 1
    bench.run_for("5s")
    assert len(talk.fired()) == 2


@pytest.mark.parametrize("kind", ["reflection", "follow-up"])
def test_a_run_that_meets_the_false_time_before_a_tick_does_waits_no_longer(talk, bench, clock, jump, kind):
    talk.unfinished() if kind == "follow-up" else talk.say(OWNER, "a question")
    run_id = talk.runs(kind)[0].id
    with bench.db.write() as session:  # as a peer with a wrong clock leaves it
        thread = session.get(Thread, talk.row().id)
        thread.last_message_at = thread.last_follow_up_at = clock.now() + jump
        session.get(Run, run_id).sqlmodel_update({"phase": Phase.ACTIVE, "due_at": None})
    runner.advance(talk.ambient.services, run_id, "test")
    assert talk.runs(kind)[0].due_at - clock.now() == timedelta(minutes=30 if kind == "reflection" else 1)
