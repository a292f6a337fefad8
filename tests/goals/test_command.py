from tests.cli.conftest import ambient, model, web, write  # noqa: F401

CONFIG = """
    sources: {signups: {type: http, url: "${WEB}/signups"}}
    triggers: []
"""


def test_a_goal_is_set_worked_on_shown_and_steered_from_the_terminal(ambient, write, web, model):  # noqa: F811
    web.route("/signups", {"total": 100})
    write(CONFIG)
    assert "no goals yet" in ambient("goals").out
    assert "goal-1" in ambient("goals", "add", "Reach [b]500[/b]", "--measure", "signups.total >= 500").out
    assert ambient("wake", "goal-1").status == 0
    [goal] = ambient("goals", "--json").json
    assert (goal["phase"], goal["reading"], goal["created_at"][-1]) == ("debate", "signups.total is 100", "Z")
    assert "Reach [b]500[/b]" in ambient("goals").out and "assess" in ambient("goals", "show", 1).out
    for verb, status in (("pause", "paused"), ("resume", "active"), ("drop", "dropped")):
        assert ambient("goals", verb, 1).status == 0
        assert ambient("goals", "show", 1, "--json").json["status"] == status


def test_the_worst_case_of_a_look_is_a_whole_round(ambient, write):  # noqa: F811
    write("agents: {lead: {vision: {title: Grow, budgetUsd: 0.05}}}\ntriggers: []\n")
    _, still_day = ambient("simulate", "--from", "2027-01-04", "--days", 2, "--json").json["days"]
    assert (still_day["cost_usd"], still_day["worst_case_usd"]) == (0, 0.5)


def test_bad_input_exits_with_its_cause(ambient, write, web):  # noqa: F811
    write(CONFIG)
    for arguments, said in ((("add", "Grow", "--every", "often"), "not a duration"), (("pause", 7), "no goal 7")):
        result = ambient("goals", *arguments)
        assert result.status == 1 and said in result.err
