"""The buttons and /loop-stop on what a real `listen` trigger has found."""

import pytest

from bot.operations.press import press
from bot.operations.stop import stop_loops
from tests.conversations.conftest import actor
from tests.listening.room import QUESTION, Room
from tests.standins.slack_workspace import MEMBER, OWNER, STRANGER


@pytest.fixture
def room(bench):
    return Room(bench)


def test_loop_stop_cancels_a_nudge_and_listening_goes_on(room):
    room.start("nudge: true", times="after: 4h, every: 1h")
    before = room.say(STRANGER, QUESTION)
    room.until("09:00")
    assert stop_loops(room.bench.ambient, actor(OWNER)) == "Cancelled 1 nudge."
    room.until("09:40")
    after = room.say(STRANGER, "Where is the runbook for the billing job?")
    room.until("15:00")
    assert [each.thread_ts for each in room.told("#general")] == [after.ts]
    assert {end.ts for end in room.ends()} == {before.ts, after.ts}


@pytest.mark.parametrize(("then", "posts"), [("Nice weather.", 2), ("Never mind, I won't send the report.", 1)])
def test_a_snoozed_promise_comes_back_unless_it_was_called_off_unheard(room, then, posts):
    room.start(times="after: 4h, every: 4h")
    promise = room.say(MEMBER, "I'll send the report tomorrow")
    room.bench.run_for("40h")
    [end] = room.ends()
    press(room.bench.ambient, actor(MEMBER), "loose_end_snooze", str(end.id))
    room.bench.run_for("1h")
    room.say(MEMBER, then, promise, heard=False)
    room.bench.run_for("40h")
    assert len(room.told(MEMBER)) == posts
