from datetime import timedelta

import pytest

from bot.clock import iso
from bot.operations import listing
from bot.operations.access import NotAllowed
from bot.operations.ambient import Refused
from bot.operations.pause import pause, resume, snooze
from bot.operations.press import press
from bot.operations.wake import wake
from bot.store.tables import Tally
from tests.harness import ME
from tests.operations.people import APPROVER, MEMBER, STRANGER, TEAM

HOURLY = """
- {name: hourly, type: cron, schedule: "0 * * * *", message: Tick, sources: []}
- {name: other, type: cron, schedule: "30 * * * *", message: Tock, sources: []}
"""


def slots(bench, name):
    return [f"{run.scheduled_for:%H:%M}" for run in bench.runs(name)]


def test_a_pause_outlasts_a_restart_and_an_edit_and_its_slots_are_not_made_up(bench):
    bench.start(HOURLY)
    pause(bench.ambient, ME, "hourly")
    bench.restart(after="10m").reload(HOURLY.replace("Tick", "Tack"))
    bench.run_until("11:20")
    assert resume(bench.ambient, ME, "hourly") == "Resumed hourly. It next runs at 12:00."
    bench.run_until("12:10")
    assert slots(bench, "hourly") == ["12:00"]


def test_resuming_everything_leaves_a_trigger_that_was_paused_by_name(bench):
    bench.start(HOURLY)
    pause(bench.ambient, ME, "other")
    pause(bench.ambient, ME)
    assert [(view.health, view.next_run) for view in listing.triggers(bench.ambient)] == [("grey", None)] * 2
    assert not listing.upcoming(bench.ambient)
    bench.run_until("10:20")
    assert resume(bench.ambient, ME) == "Resumed everything. Still off until resumed by name: other."
    bench.run_until("11:40")
    assert (slots(bench, "hourly"), slots(bench, "other")) == (["11:00"], [])


def test_resume_brings_back_a_disabled_trigger(bench):
    bench.start("- {name: odd, type: heartbeat, every: 1m, model: unpriced, prompt: Hello}")
    bench.run_for("10m")
    assert listing.trigger(bench.ambient, "odd").disabled
    resume(bench.ambient, ME, "odd")
    view = listing.trigger(bench.ambient, "odd")
    assert (view.health, view.failures, view.next_run) == ("green", 0, bench.clock.now())
    assert not listing.status(bench.ambient).notices


def test_resuming_a_running_trigger_does_not_lose_a_slot_that_is_due(bench):
    bench.start(HOURLY)
    bench.clock.advance(timedelta(minutes=61))
    assert resume(bench.ambient, ME, "hourly").startswith("hourly was not paused.")
    bench.drain()
    assert slots(bench, "hourly") == ["09:00"]


def test_resume_says_what_it_cannot_switch_on(bench):
    bench.start(HOURLY.replace("Tock", "Tock, enabled: false"), AMBIENT_DISABLED="1")
    assert "AMBIENT_DISABLED" in resume(bench.ambient, ME, "hourly")
    with pytest.raises(Refused, match=r"enabled: false in triggers\.yaml, line 3"):
        resume(bench.ambient, ME, "other")


@pytest.mark.parametrize("cadence", ["type: cron, schedule: '0 * * * *'", "type: heartbeat, every: 50m"])
def test_the_next_run_that_is_shown_for_a_snoozed_trigger_is_the_one_that_happens(bench, cadence):
    bench.start(f"- {{name: tick, {cadence}, message: Tick}}")
    snooze(bench.ambient, ME, "tick", timedelta(hours=3, minutes=10))
    shown, before = listing.trigger(bench.ambient, "tick").next_run, len(bench.runs())
    bench.run_for("5h")
    assert iso(bench.runs()[before].scheduled_for) == iso(shown)


def test_the_buttons_of_a_post_work_and_count_as_reactions(bench):
    bench.start(HOURLY).run_until("09:00")
    buttons = {button["action"]: button["value"] for button in bench.messages()[-1].buttons}
    assert press(bench.ambient, ME, "why", buttons["why"]).startswith("Posted at 09:00")
    assert press(bench.ambient, ME, "snooze", buttons["snooze"]) == "Snoozed hourly until 09:00 tomorrow."
    assert "ambient resume hourly" in press(bench.ambient, ME, "mute", buttons["mute"])
    bench.run_for("26h")
    assert slots(bench, "hourly") == ["09:00"]
    assert [tally.reactions for tally in bench.rows(Tally, Tally.name == "hourly")] == [3]


@pytest.mark.parametrize(("action", "value"), [("why", "x"), ("mute", "9" * 30), ("approve", "1:x"), ("what", "1")])
def test_a_strange_button_is_refused(bench, action, value):
    with pytest.raises(Refused, match="not one that I know"):
        press(bench.start(HOURLY).ambient, ME, action, value)


@pytest.mark.parametrize("operation", [pause, resume, snooze, wake])
def test_only_approvers_change_shared_triggers(bench, operation):
    bench.start(HOURLY, **TEAM)
    for actor in (MEMBER, STRANGER):
        with pytest.raises(NotAllowed):
            operation(bench.ambient, actor, "hourly")
    assert operation(bench.ambient, APPROVER, "hourly")


def test_only_approvers_pause_everything(bench):
    bench.start(HOURLY, **TEAM)
    with pytest.raises(NotAllowed):
        pause(bench.ambient, MEMBER)
    assert listing.status(bench.ambient).off is None


def test_whoever_alone_gets_a_triggers_posts_may_silence_it_but_not_spend_on_it(bench):
    bench.start(HOURLY.replace("Tick", f"Tick, channel: {MEMBER.id}"), **TEAM)
    assert pause(bench.ambient, MEMBER, "hourly") == "Paused hourly."
    with pytest.raises(NotAllowed):
        wake(bench.ambient, MEMBER, "hourly")
