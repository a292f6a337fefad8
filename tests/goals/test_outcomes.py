"""What became of each step, and what a goal waits for."""

import pytest

from bot.operations import goals, pause
from bot.operations.decide import decide
from bot.store.tables import Goal
from tests.goals.conftest import ROUND, phase_of, vision
from tests.goals.test_rounds import TODAY, publishes
from tests.harness import ME
from tests.operations.people import MEMBER, TEAM
from tests.standins.model import Answer, tool_call

ALONE = "    team: [writer, analyst]\n", "    toolsAllowed: [publish]\n"


def boasts(request, tool="publish"):
    return "Done, it is published!" if len(request.body["messages"]) > 1 else tool_call(tool, text="Beta is out")


def waits(office):
    [wait] = office.goal().waits
    return wait


@pytest.mark.parametrize("outcome", ["done", "rejected", "failed", "unknown", "expired"])
def test_a_step_ends_as_its_card_did_whatever_its_agent_says(office, outcome):
    office.open(ALONE, plans=[TODAY], execute=boasts)
    assert (office.goal().steps[0].outcome, waits(office).approval) == ("waiting", 1)
    if outcome == "failed":
        office.web.fail("/publish", 400)
    if outcome == "unknown":
        office.web.drop("/publish")
    office.run_for("25h") if outcome == "expired" else office.decide(approve=outcome != "rejected")
    [step] = office.goal().steps
    assert (step.status, step.result, step.outcome) == ("reported", "Done, it is published!", outcome)
    assert [(deed.approval, deed.outcome) for deed in step.deeds] == [(1, outcome)]
    assert f'"outcome":"{outcome}"' in office.model.requests[-1].prompt
    [told] = [each.text for each in office.goal().history if each.event == "execute"]
    assert (f"Outcome: {outcome}" in told) == (outcome != "done")
    office.restart(after="40d")
    assert office.goal().steps == [step]


@pytest.mark.parametrize(
    ("execute", "outcome"),
    [(lambda request: "Done!", "reported"), (lambda request: boasts(request, "tweet"), "failed")],
)
def test_words_alone_do_not_make_a_step_done(office, execute, outcome):
    assert office.open(ALONE, plans=[TODAY], execute=execute).goal().steps[0].outcome == outcome


def test_a_look_that_failed_does_not_undo_what_a_step_did(office):
    turns = iter([tool_call("look", source="nowhere"), tool_call("publish", text="Beta is out"), "Published."])
    office.open(
        ("    team: [writer, analyst]\n", "    toolsAllowed: [look, publish]\n"),
        plans=[TODAY],
        execute=lambda request: next(turns),
    )
    office.decide()
    assert office.goal().steps[0].outcome == "done"


def test_a_withdrawn_step_is_still_to_do_and_waits_again_when_it_is_resumed(office):
    office.open(ALONE, plans=[TODAY], execute=publishes).set("paused")
    [step] = office.goal().steps
    assert (step.status, step.outcome, office.goal().waits) == ("pending", "withdrawn", [])
    assert "carries on now, at the execute phase" in office.set("active")
    assert (office.goal().steps[0].outcome, waits(office).approval) == ("waiting", 2)


def test_an_action_that_ends_after_its_step_was_stopped_still_counts(office):
    office.open(ALONE, plans=[TODAY], execute=publishes).web.fail("/publish", 400)
    decide(office.ambient, ME, 1, True)
    goals.set_status(office.ambient, ME, 1, "paused")
    assert office.goal().steps[0].outcome == "running"
    office.drain()
    assert office.goal().steps[0].outcome == "failed"


def test_a_card_in_a_teammates_dm_is_not_named(office):
    office.open(ALONE, plans=[TODAY], execute=publishes, **TEAM)
    with office.db.write() as session:
        card = session.merge(office.cards()[0])
        card.private_to, card.title = MEMBER.id, "Her secret"
    assert waits(office).cause == "card" and "Her secret" not in office.goal().model_dump_json()


def test_a_step_of_an_earlier_release_claims_no_outcome(office):
    office.open(model=False)
    old = {"task": "Announce.", "agent": "lead", "due": "2027-01-04", "status": "reported", "result": "Done."}
    with office.db.write() as session:
        session.get(Goal, 1).pursuit = {"background": "", "planned": True, "reviewed": "", "steps": [old]}
    office.run_for("1d")
    assert (office.goal().steps[0].outcome, waits(office).cause) == (None, "key")


def test_it_waits_for_a_key_until_there_is_one(office):
    assert "ANTHROPIC_API_KEY" in waits(office.open(model=False)).text
    assert "ANTHROPIC_API_KEY" in office.set("paused") + office.set("active")
    wait = waits(office.restart(**office.model.env))
    assert (wait.cause, wait.until) == ("look", office.goal().next_run) and "to start a round." in wait.text


@pytest.mark.parametrize("error", ["overloaded", "bad_key"])
def test_it_waits_for_the_model_while_it_retries_and_after_it_gave_up(office, error):
    office.model.fail(error, times=1000)
    office.open(ALONE)
    assert waits(office).cause == "model" and waits(office).until > office.clock.now()
    office.run_for("20h")
    assert office.runs()[-1].outcome == "failed"
    assert (waits(office).cause, waits(office).until) == ("model", office.goal().next_run)


def test_it_waits_for_budget(office):
    office.model.queue(Answer("A long assessment.", input_tokens=1_000, output_tokens=4_000))
    wait = waits(office.open(AMBIENT_DAILY_CAP_USD="0.05"))
    assert (wait.cause, wait.until.day) == ("budget", 5)
    office.set("paused")
    office.reload(office.config(vision("budgetUsd: 0")))
    assert "budgetUsd is 0" in office.set("active") and waits(office).cause == "budget"


def test_it_waits_for_a_failing_measure_and_then_for_its_next_look(office):
    office.open(ALONE).feed("signups", {"count": 7})
    office.run_for("1d")
    assert waits(office).cause == "measure" and "no field 'total'" in waits(office).text
    office.signups(100)
    office.run_for("1d")
    assert waits(office).cause == "look"


def test_it_waits_while_its_trigger_is_paused_and_resuming_ends_that(office):
    pause.pause(office.open(ALONE).ambient, ME, "goal-1")
    assert waits(office).cause == "resume"
    office.set("active")
    assert waits(office).cause == "look"


@pytest.mark.parametrize(("edits", "status"), [([], "paused"), ([vision("schedule: '0 9 * * 5'")], "dropped")])
def test_resuming_looks_now_and_pays_only_for_news(office, edits, status):
    office.open(*edits).wake("goal-1")
    for _ in range(2):
        office.set(status)
        assert "looks now, for free" in office.set("active")
    assert office.phases() == ROUND
    office.set(status)
    office.run_for("1m")
    office.signups(120)
    goals.set_status(office.ambient, ME, 1, "active")
    assert waits(office).cause == "turn" and "already active" in office.set("active")
    assert office.phases() == ROUND * 2 and office.goal().reading == "signups.total is 120"


def test_resuming_when_a_look_is_due_anyway_makes_one_look(office):
    office.open(ALONE).set("paused")
    office.run_for("2d")
    looks = len(office.web.requests_to("/signups"))
    office.set("active")
    assert len(office.web.requests_to("/signups")) == looks + 1


def test_resuming_says_when_it_will_end_at_once(office):
    office.open(ALONE, vision("deadline: 2027-01-05")).signups(500)
    office.run_for("1d")
    assert "achieved again" in office.set("active") and office.goal().status == "achieved"
    office.run_for("1m")
    office.signups(100)
    office.set("active")
    office.set("paused")
    office.run_for("2d")
    assert "deadline has passed" in office.set("active") and office.goal().status == "missed"


def test_a_goal_that_is_resumed_while_everything_is_paused_carries_on_after_that(office):
    office.open().set("paused")
    pause.pause(office.ambient, ME, None)
    office.signups(120)
    assert "cannot carry on yet, because everything was paused" in office.set("active")
    office.run_for("3m")
    assert waits(office).cause == "pause" and office.phases() == ROUND
    pause.resume(office.ambient, ME)
    office.run_for("1m")
    assert office.phases() == ROUND * 2


def test_a_card_that_is_approved_while_everything_is_paused_acts_once_and_its_round_ends_later(office):
    pause.pause(office.open(ALONE, plans=[TODAY], execute=publishes).ambient, ME, None)
    assert [wait.cause for wait in office.goal().waits] == ["pause", "card"]
    office.decide()
    pause.resume(office.ambient, ME)
    office.run_for("1m")
    assert len(office.published()) == 1 and phase_of(office.model.requests[-1]) == "review"
