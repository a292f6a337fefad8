"""Correcting a goal."""

import pytest

from bot.operations import goal_edits, goals
from bot.operations.access import NotAllowed, NotFound
from bot.operations.ambient import Refused
from tests.cli.conftest import ambient, model, web, write  # noqa: F401
from tests.goals.conftest import ROUND, phase_of
from tests.goals.test_command import CONFIG
from tests.goals.test_operations import track
from tests.goals.test_rounds import TODAY, publishes
from tests.goals.test_visions import NO_VISION
from tests.harness import ME
from tests.operations.people import APPROVER, MEMBER, OWNER, TEAM


def with_a_goal(office, actor=ME, **options):
    office.open(NO_VISION, **options)
    goals.create(
        office.ambient, actor, "Reach 500", agent="lead", measure="signups.total >= 500", deadline="2027-01-06"
    )
    office.drain()
    return office


def edit(office, actor=ME, was=None, **typed):
    words = goal_edits.edit(office.ambient, actor, 1, typed, was)
    office.drain()
    return words


def test_title_cadence_and_deadline_are_corrected_for_free_and_recorded(office):
    words = edit(with_a_goal(office), title="Reach 500 signups", every="120m", deadline="")
    goal = office.goal()
    assert (goal.title, goal.cadence, goal.deadline) == ("Reach 500 signups", "every 2h", None)
    assert words == "Saved goal 1. Its next look is at 10:00." and office.phases() == ROUND
    event = goal.history[-1]
    assert (event.event, event.by, event.changed) == ("edited", ME.name, ("title", "deadline", "every"))
    assert "and was 'Reach 500'" in event.text and "Edited by" in office.posts()[-1]
    assert edit(office, every="2h") == edit(office, every="120m") == "Nothing was changed."
    edit(office, **goal.editable | {"schedule": "0 9 * * 5"})
    assert (office.goal().editable["every"], office.goal().next_run.day) == ("", 8)
    edit(office, schedule="")
    office.restart().run_for("5d")
    assert (office.goal().status, office.goal().cadence, office.phases()) == ("active", "every 1d", ROUND)


@pytest.mark.parametrize("in_the_file", [False, True])
def test_a_new_measure_withdraws_the_card_and_starts_from_its_own_readings(office, in_the_file):
    options = {"plans": [TODAY], "execute": publishes}
    office.open(**options) if in_the_file else with_a_goal(office, **options)
    office.run_for("1m")
    office.feed("signups", {"total": 900, "paid": 7})
    if in_the_file:
        office.reload(office.config(("total >= 500", "paid >= 50")))
    else:
        assert "Earlier readings no longer count" in edit(office, measure="signups.paid >= 50")
    goal, assess = office.goal(), office.model.requests[-len(ROUND)]
    assert (goal.status, [each.value for each in goal.readings]) == ("active", [7])
    assert office.cards()[0].status == "withdrawn" and office.published() == []
    assert phase_of(assess) == "assess" and "signups.total" not in assess.prompt


@pytest.mark.parametrize(("total", "typed"), [(500, {"measure": "signups.total >= 900"}), (100, {"deadline": ""})])
def test_a_look_that_is_under_way_does_not_end_it_by_what_was_just_corrected(office, total, typed):
    with_a_goal(office).run_until("2027-01-06 23:00")

    def corrected_meanwhile(request):
        goal_edits.edit(office.ambient, ME, 1, typed)
        return {"total": total}

    office.web.route("/signups", handler=corrected_meanwhile)
    if "measure" in typed:
        goals.set_status(office.ambient, ME, 1, "active", "2027-02-01")
    office.run_for("1h")
    assert office.goal().status == "active" and office.goal().editable.items() >= typed.items()


def test_a_new_title_leaves_a_waiting_card_alone(office):
    edit(with_a_goal(office, plans=[TODAY], execute=publishes), title="Grow", every="3d")
    office.decide()
    assert office.goal().steps[0].outcome == "done" and office.phases().count("assess") == 1


def test_a_goal_that_was_achieved_by_a_wrong_measure_is_corrected_and_reopened(office):
    assert "until it is reopened" in edit(with_a_goal(office, total=500), measure="signups.total >= 5000")
    assert office.phases() == []
    office.set("active")
    assert (office.goal().status, office.phases()) == ("active", ROUND)


def test_what_was_changed_in_another_tab_is_kept_or_else_named(office):
    seen = with_a_goal(office, model=False).goal().editable
    edit(office, title="Theirs", every="2h")
    edit(office, was=seen, **seen | {"deadline": "2027-03-01"})
    assert office.goal().editable == seen | {"title": "Theirs", "every": "2h", "deadline": "2027-03-01"}
    for mine, said in (({"title": "Mine"}, "title meanwhile.*'Theirs'"), ({"schedule": "@daily"}, "cadence.*'2h'")):
        with pytest.raises(Refused, match=said):
            edit(office, was=seen, **seen | mine)


def test_a_vision_is_changed_in_the_file(office):
    with pytest.raises(Refused, match=r"triggers\.yaml, under agents\.lead\.vision"):
        edit(office.open(model=False), title="Another")


def test_nobody_steers_a_goal_that_reads_more_than_they_may(office):
    with_a_goal(office, OWNER, model=False, **TEAM)
    for actor in (APPROVER, MEMBER):
        with pytest.raises(NotAllowed):
            edit(office, actor, measure="count(signups) > 5")


def test_a_private_goal_is_its_persons_to_correct_and_a_measure_needs_an_approver(office):
    track(office.open(NO_VISION, model=False, **TEAM), channel=None)
    with pytest.raises(NotFound):
        edit(office, title="The owner's")
    with pytest.raises(NotAllowed):
        edit(office, MEMBER, measure="signups.total > 5")
    assert edit(office, MEMBER, title="Move the queue").startswith("Saved")


def test_the_owners_measure_on_anothers_goal_reads_as_that_person(office):
    track(office.open(NO_VISION, model=False, **TEAM))
    edit(office, measure="signups.total > 5")
    assert office.goal().reading == "" and "may not be read" in office.goal().waits[0].text


def test_from_the_terminal(ambient, write, web):  # noqa: F811
    write(CONFIG)
    ambient("goals", "add", "Grow", "--deadline", "2099-01-01")
    assert "Saved goal 1" in ambient("goals", "edit", 1, "--title", "Reach 500", "--deadline", "").out
    goal = ambient("goals", "show", 1, "--json").json
    assert (goal["title"], goal["deadline"]) == ("Reach 500", None)
    assert "Say what to change" in ambient("goals", "edit", 1).err
    ambient("goals", "pause", 1)
    assert "when you start `ambient run`" in " ".join(ambient("goals", "resume", 1).out.split())
