import pytest

from bot.config.load import load
from bot.operations import goals
from tests.goals.conftest import ROUND, vision

NO_VISION = ("    vision: {title: Reach 500 signups, measure: signups.total >= 500}\n", "")


def statuses(office):
    return {goal.id: goal.status for goal in goals.goals(office.ambient)}


def test_a_vision_is_one_goal_through_reloads_and_restarts(office):
    office.open().reload()
    office.restart(after="1h")
    goal = office.goal()
    assert (goal.title, goal.agent, goal.from_vision) == ("Reach 500 signups", "lead", True)
    assert statuses(office) == {1: "active"} and office.phases() == ROUND


def test_a_vision_may_be_just_a_sentence(office):
    office.open((NO_VISION[0], "    vision: Be the best known bot\n")).run_for("3d")
    assert (office.goal().title, office.goal().measure, office.phases()) == ("Be the best known bot", None, ROUND)


def test_a_corrected_measure_keeps_the_goal_and_plans_afresh(office):
    office.open().reload(office.config((">= 500", ">= 800")))
    office.run_for("1d")
    assert statuses(office) == {1: "active"} and office.goal().measure == "signups.total >= 800"
    assert office.phases() == ROUND * 2


def test_a_new_cadence_is_followed_and_costs_no_round(office):
    office.open().reload(office.config(vision("every: 2h")))
    assert office.goal().next_run.hour == 10
    office.run_for("5h")
    assert office.phases() == ROUND


def test_in_a_new_channel_it_starts_a_new_thread(office):
    office.open().reload(office.config(vision("channel: '#ops'")))
    office.signups(101)
    office.run_for("1d")
    *_, opener, note = office.messages()
    assert (opener.to, opener.parent_id, note.parent_id) == ("#ops", None, opener.id)


def test_another_aim_is_another_goal(office):
    office.open().reload(office.config(("Reach 500 signups", "Have no signup left"), (">= 500", "< 0")))
    assert statuses(office) == {1: "dropped", 2: "active"}


@pytest.mark.parametrize("status", ["active", "paused"])
def test_a_vision_that_leaves_the_file_and_returns_is_as_it_was(office, status):
    office.open().set(status)
    office.reload(office.config(NO_VISION))
    assert statuses(office) == {1: "dropped"}
    office.run_for("2d")
    office.reload(office.config())
    office.run_for("2d")
    assert statuses(office) == {1: status} and office.phases() == ROUND
    assert (office.goal().next_run is not None) == (status == "active")


def test_an_error_in_its_agent_leaves_the_goal_alone(office):
    office.open().reload(office.config(("systemPrompt: You lead.", "sytemPrompt: You lead.")), faulty=True)
    assert statuses(office) == {1: "active"}


@pytest.mark.parametrize("status", ["achieved", "dropped"])
def test_an_ended_vision_starts_again_only_with_a_new_aim(office, status):
    office.open().set(status)
    office.restart(after="1d").reload(office.config(vision("every: 2h")))
    assert statuses(office) == {1: status}
    office.reload(office.config((">= 500", ">= 900")))
    assert statuses(office) == {1: status, 2: "active"}


def test_a_trigger_in_the_file_may_have_the_name_that_the_goal_would_take(office):
    office.open(("triggers: []", "triggers: [{name: goal-1, type: cron, schedule: '0 9 * * *', message: Hi}]"))
    assert office.goal().trigger == "goal-1_" and office.phases() == ROUND


@pytest.mark.parametrize(
    ("edit", "said"),
    [(vision("channel: slak"), "unknown channel 'slak'"), (("signups.total", "signup.total"), "did you mean")],
)
def test_check_names_a_mistake_in_a_vision(office, edit, said):
    office.open().write(office.config(edit))
    [error] = load(office.path, office.ambient.settings).errors
    assert said in error.message and error.line == 10
