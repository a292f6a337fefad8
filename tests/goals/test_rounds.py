import pytest

from bot.goals.rounds import MAX_EXECUTED
from bot.operations.dry_run import dry_run
from bot.store.tables import Outcome
from tests.goals.conftest import ROUND, phase_of, step, vision
from tests.standins.model import Answer, tool_call

TODAY = [step("Announce the beta.")]


def publishes(request):
    return "I asked to publish it." if len(request.body["messages"]) > 1 else tool_call("publish", text="Beta is out")


def test_a_round_goes_through_every_phase_each_with_its_own_agent(office):
    office.open(plans=[TODAY])
    assert office.phases() == ["assess", "debate", "debate", "plan", "execute", "review"]
    voices = [request.system.split(".")[0] for request in office.model.requests]
    assert voices == ["You lead", "You write", "You count", "You lead", "You write", "You lead"]
    assess, debate, _, plan, execute, review = office.model.requests
    assert "signups.total is 100" in assess.prompt and "Words of assess." in debate.prompt
    assert '"writer":"Words of debate."' in plan.prompt and "Words of execute." in review.prompt
    assert execute.prompt.endswith("The step: Announce the beta.")
    assert [request.tools for request in office.model.requests] == [[], [], [], [], ["publish"], []]
    goal = office.goal()
    assert (goal.phase, goal.progress, goal.steps[0].status) == (None, "Words of review.", "reported")
    assert [each.event for each in goal.history] == ["created", "measured", *office.phases()]
    assert sum(run.cost for run in office.runs("goal-1")) == office.model.bill


def test_its_progress_goes_into_its_thread_and_the_digest(office):
    digest = "triggers: [{name: digest, type: cron, schedule: '0 9 * * *', budgetUsd: 0}]"
    office.open(("triggers: []", digest)).run_until("09:01")
    opener, note, digest = office.messages()
    assert "Reach 500 signups" in opener.text and opener.parent_id is None
    assert (note.parent_id, note.status) == (opener.id, "sent") and note.text.startswith("Words of review.")
    assert "Words of review." in digest.text and "signups.total is 100" in digest.text


def test_with_no_team_one_critic_objects(office):
    office.open(("    team: [writer, analyst]\n", ""))
    assert office.phases() == ["assess", "debate", "plan", "review"]
    assert '"critic":"Words of debate."' in office.model.requests[2].prompt


def test_no_model_is_called_while_the_measure_stands_still_and_no_step_is_due(office):
    office.open().run_for("30d")
    assert office.phases() == ROUND and len(office.posts()) == 2
    last = office.runs("goal-1")[-1]
    assert (last.outcome, last.count, last.reason) == ("quiet", 30, "its measure has not moved, and no step is due")


def test_a_measure_that_moves_starts_one_round_though_it_is_still_not_met(office):
    office.open().signups(120)
    office.run_for("3d")
    assert office.phases() == ROUND * 2 and office.goal().reading == "signups.total is 120"
    assert [each.value for each in office.goal().history if each.event == "measured"] == [100, 120]


def test_a_field_that_the_measure_does_not_read_is_no_movement(office):
    office.open().feed("signups", {"total": 100, "updated": "just now"})
    office.run_for("2d")
    assert office.phases() == ROUND


def test_a_step_starts_a_round_on_its_day(office):
    office.open(plans=[[step("Count.", in_days=3)], [step("Count.")]]).run_for("2d")
    assert office.phases() == ROUND
    office.run_for("1d")
    assert office.phases()[len(ROUND) :].count("execute") == 1 and "a step is due" in office.runs()[-1].reason


def test_a_round_does_only_so_many_steps_and_only_through_its_team(office):
    office.open(plans=[[step(f"Task {n}.", agent="stranger") for n in range(20)]])
    assert office.phases().count("execute") == MAX_EXECUTED
    assert {each.agent for each in office.goal().steps} == {"lead"} and len(office.goal().steps) == 6


def test_a_spent_cap_defers_a_phase_and_the_next_day_resumes_there(office):
    office.model.queue(Answer("A long assessment.", input_tokens=1_000, output_tokens=4_000))
    office.open(AMBIENT_DAILY_CAP_USD="0.05")
    assert office.goal().phase == "plan" and office.runs()[-1].outcome == Outcome.DEFERRED
    office.restart(after="1h").run_for("1d")
    assert office.phases() == ROUND and "A long assessment." in office.model.requests[3].prompt


def test_its_own_daily_budget_defers_it_too(office):
    office.model.queue(Answer("A long assessment.", input_tokens=1_000, output_tokens=4_000))
    office.open(vision("dailyBudgetUsd: 0.05"))
    assert office.runs()[-1].outcome == Outcome.DEFERRED and office.model.bill <= 50_000


@pytest.mark.parametrize("phase", ["debate", "plan", "execute", "review"])
def test_a_restart_resumes_at_the_phase_that_was_next(office, phase):
    office.model.fail("overloaded", when=lambda request: phase_of(request) == phase)
    office.open(plans=[TODAY])
    assert office.goal().phase == phase
    office.restart(after="5m")
    assert office.phases() == ["assess", "debate", "debate", "plan", "execute", "review"]


def test_a_plan_that_cannot_be_read_fails_and_only_the_plan_is_asked_again(office):
    office.model.queue("Assessed.", "No.", "No.", "Sure! Here is my plan.")
    office.open()
    assert office.goal().phase == "plan" and "form that was asked for" in office.goal().trouble
    office.run_for("1d")
    assert office.phases() == ["assess", "debate", "debate", "plan", "plan", "review"] and not office.goal().trouble


def test_a_step_that_writes_waits_for_its_card_in_the_goals_thread(office):
    office.open(vision("every: 1h"), plans=[TODAY], execute=publishes).run_for("5h")
    [card] = office.messages("card")
    assert card.parent_id == office.messages()[0].id and "Beta is out" in card.text
    assert office.published() == [] and office.phases().count("execute") == 1
    assert "held up" in office.runs()[-1].reason
    office.restart(after="1m").decide()
    assert office.published() == [{"text": "Beta is out"}] and office.phases()[-1] == "review"
    assert office.goal().steps[0].result == "I asked to publish it."


@pytest.mark.parametrize("answer", ["rejected", "expired"])
def test_a_card_that_gets_no_yes_does_nothing_and_the_round_ends(office, answer):
    office.open(plans=[TODAY], execute=publishes)
    office.decide(approve=False) if answer == "rejected" else office.run_for("25h")
    assert office.published() == [] and office.goal().phase is None and office.cards()[0].status == answer
    assert "It was not run" in office.model.requests[5].prompt


def test_pausing_withdraws_its_card_and_resuming_asks_again(office):
    office.open(plans=[TODAY], execute=publishes).set("paused")
    assert not office.decide().taken and office.cards()[0].status == "withdrawn"
    asked = len(office.model.requests)
    office.signups(200)
    office.restart().run_for("3d")
    assert len(office.model.requests) == asked
    office.set("active")
    assert [card.status for card in office.cards()] == ["withdrawn", "pending"] and office.published() == []


def test_a_step_that_was_stopped_after_it_acted_is_not_done_again(office):
    office.model.fail("overloaded", when=lambda request: len(request.body["messages"]) > 1)
    office.open(("[publish]}", "[publish], autoPilot: [publish]}"), plans=[TODAY], execute=publishes)
    office.set("paused")
    office.set("active")
    office.run_for("2d")
    assert len(office.published()) == 1 and office.goal().steps[0].status == "interrupted"
    assert office.phases()[-1] == "review"


def test_a_met_measure_ends_it_with_no_model(office):
    office.open().signups(500)
    office.run_for("5d")
    assert office.goal().status == "achieved" and office.phases() == ROUND
    assert "Achieved" in office.posts()[-1] and office.runs()[-1].scheduled_for.day == 5


def test_it_is_judged_at_its_deadline_whatever_its_cadence(office):
    office.open(vision("deadline: 2027-01-06, schedule: '0 9 * * 1'"), AMBIENT_TIMEZONE="Europe/Berlin")
    office.run_until("2027-01-06 22:58")
    assert office.goal().status == "active"
    office.run_until("2027-01-06 22:59")
    assert office.goal().status == "missed" and "deadline has passed" in office.posts()[-1]


def test_a_deadline_that_passes_withdraws_a_card_that_waits(office):
    office.open(vision("deadline: 2027-01-04T12:00"), plans=[TODAY], execute=publishes).run_for("5h")
    assert (office.goal().status, office.cards()[0].status) == ("missed", "withdrawn")


@pytest.mark.parametrize(("reply", "said"), [({"count": 7}, "no field 'total'"), ([], "no item to measure")])
def test_a_measure_that_cannot_be_read_is_a_failure_and_no_movement(office, reply, said):
    office.open().feed("signups", reply)
    office.run_for("1d")
    assert office.runs()[-1].outcome == "failed" and said in office.goal().trouble
    office.signups(100)
    office.run_for("1d")
    assert office.phases() == ROUND and not office.goal().trouble


@pytest.mark.parametrize(
    ("measure", "items", "reading", "status"),
    [
        ("count(signups) == 0", [], "count(signups) is 0", "achieved"),
        ("count(signups)", [{"id": 1}], "count(signups) is 1", "active"),
        ("signups.total", {"total": 1}, "signups.total is 1", "active"),
        ("signups.n > 5", [{"id": 1, "n": 9}, {"id": 2, "n": 1}], "it holds for 1 of 2 items", "active"),
        ("signups.n > 5", [{"id": 1, "n": 9}, {"id": 2, "n": "6"}], "it holds for 2 of 2 items", "achieved"),
        ("age(signups.at) > 90d", {"at": "2027-01-01"}, "signups.at is 2027-01-01", "active"),
        ("has(signups.done)", {"total": 1}, "signups.done is null", "active"),
    ],
)
def test_kinds_of_measure(office, measure, items, reading, status):
    office.feed("other", items)
    office.open(("signups.total >= 500", f'"{measure}"'), ("${WEB}/signups", "${WEB}/other")).run_for("3d")
    assert (office.goal().reading, office.goal().status) == (reading, status)
    assert office.phases() == (ROUND if status == "active" else [])


def test_with_no_key_it_reports_each_move_and_plans_once_it_has_one(office):
    office.open(model=False).run_for("2d")
    office.signups(150)
    office.run_for("2d")
    opener, move = office.posts()
    assert "is 100" in opener and "is 150" in move and "Written without a model" in move
    office.restart(**office.model.env).run_for("1d")
    assert office.phases() == ROUND


def test_waking_it_with_a_text_starts_a_round_that_hears_the_text(office):
    assert office.open().wake("goal-1").outcome == "quiet" and office.phases() == ROUND
    office.wake("goal-1", "Try the newsletter.")
    assert office.phases() == ROUND * 2
    assert all(request.prompt.count("Try the newsletter.") == 1 for request in office.model.requests[len(ROUND) :])


def test_a_dry_run_shows_the_next_phase_and_changes_nothing(office):
    office.open().signups(101)
    before = office.restart(after="1m").goal()
    assert "Assess the goal" in dry_run(office.ambient, "goal-1").request.prompt
    assert office.goal() == before and office.phases() == ROUND


def test_a_dry_run_of_a_goal_at_rest_says_that_it_would_be_quiet(office):
    assert dry_run(office.open().ambient, "goal-1").outcome == "quiet"


def test_a_command_line_agent_is_given_steps_and_asked_for_no_opinion(office):
    office.open(("toolsAllowed: [publish]", "executor: {command: [./never-started], costUsd: 0.01}"), plans=[TODAY])
    assert office.phases() == ["assess", "debate", "plan"] and "Announce the beta." in office.cards()[0].shown
