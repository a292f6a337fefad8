import socket

import pytest

from bot.engine import runner
from tests.paths import ROOT

MONDAY = "--from", "2027-01-04T00:00"
DIGEST = "- {name: digest, type: cron, schedule: '0 9 * * *', prompt: Brief me., budgetUsd: 0.10}\n"
PRS = """
    sources:
      prs: {type: http, url: "https://example.invalid/prs", headers: {Authorization: "Bearer ${PRS_TOKEN}"}}
    # token: "${ONLY_IN_A_COMMENT}"
    triggers:
      - {name: reviews, type: heartbeat, every: 1h, preFilter: prs}
"""


def test_a_month_of_the_shipped_file_counts_its_polls_and_runs_few(ambient, monkeypatch):
    advanced, advance = [], runner.advance
    monkeypatch.setattr(runner, "advance", lambda *arguments: advanced.append(advance(*arguments)))
    monkeypatch.delenv("ANTHROPIC_STATUS_DISABLED")
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a simulation opened a connection"))
    monkeypatch.delenv("DATABASE_URL")
    month = ambient("simulate", ROOT / "triggers.yaml", *MONDAY, "--days", 30, "--json").json
    looks = {each["name"]: each["looks"] for each in month["triggers"]}
    assert looks == {"morning_digest": 30, "stale_skill_nudge": 43_200, "anthropic_status_announce": 43_200}
    assert [day["messages"] for day in month["days"]] == [1] * 30
    assert len(advanced) < 250


def test_json_has_the_contracts_keys_and_nothing_is_left_behind(ambient, write, tmp_path):
    write(DIGEST)
    result = ambient("simulate", *MONDAY, "--days", 2, "--json").json
    assert [(run["trigger"], run["scheduled_for"], run["outcome"]) for run in result["runs"]] == [
        ("digest", "2027-01-04T09:00:00Z", "posted"),
        ("digest", "2027-01-05T09:00:00Z", "posted"),
    ]
    assert all(run["reason"] and run["cost_usd"] > 0 for run in result["runs"])
    assert result["cost_usd"] == pytest.approx(sum(run["cost_usd"] for run in result["runs"]))
    assert result["worst_case_usd"] == 0.20
    assert [path.name for path in tmp_path.iterdir()] == ["triggers.yaml"]


def test_sources_are_quiet_unless_a_scenario_gives_them_items(ambient, write):
    write(PRS)
    write("events: [{at: '10:30', sources: {prs: [{id: 7}]}}]", "news.yaml")
    quiet = ambient("simulate", *MONDAY, "--days", 1, "--json")
    assert quiet.json["cost_usd"] == 0 and quiet.json["posts"] == []
    assert "PRS_TOKEN" in quiet.err and "ONLY_IN_A_COMMENT" not in quiet.err
    busy = ambient("simulate", *MONDAY, "--scenario", "news.yaml", "--json").json
    assert [post["at"] for post in busy["posts"]] == ["2027-01-04T11:00:00Z"]


def test_names_what_would_be_deferred_and_what_lands_at_night(ambient, write, monkeypatch):
    monkeypatch.setenv("AMBIENT_DAILY_CAP_USD", "0.05")
    write("- {name: chatty, type: cron, schedule: '0 * * * *', prompt: Say something., sources: []}\n")
    out = ambient("simulate", *MONDAY, "--days", 1).out
    assert "Deferred for want of money: chatty on Mon 04 Jan" in out
    assert "Messages outside 08:00–22:00: chatty on Mon 04 Jan 00:00" in out


def test_costs_come_from_history_where_there_is_one_and_it_says_so(ambient, write, model):
    from tests.standins.model import Answer

    write(DIGEST)
    assert "the prompt's size" in ambient("simulate", *MONDAY, "--days", 1).out
    model.queue(Answer("Good morning.", input_tokens=900, output_tokens=1000))
    ambient("wake", "digest")
    paid = ambient("runs", "--json").json[0]["cost_usd"]
    result = ambient("simulate", *MONDAY, "--days", 1, "--json").json
    assert (result["triggers"][0]["basis"], result["cost_usd"]) == ("history", paid)
    assert len(model.requests) == len(ambient("runs", "--json").json) == 1


def test_runs_no_command_and_no_action(ambient, write, tmp_path):
    write("""
        sources: {disk: {type: command, command: [touch, looked]}}
        actions: {clean: {type: command, command: [touch, acted]}}
        triggers: [{name: full, type: threshold, watch: disk.used > 90, message: Full, propose: clean}]
    """)
    write("{sources: {disk: {used: 95}}, events: [{at: +5m, react: ✅}]}", "full.yaml")
    result = ambient("simulate", *MONDAY, "--scenario", "full.yaml", "--json").json
    assert [run["outcome"] for run in result["runs"] if run["kind"] == "action"] == ["posted"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["full.yaml", "triggers.yaml"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--days", "0"], "above 0"),
        (["--days", "nan"], "above 0"),
        (["--days", "1e9"], "at most 366"),
        (["--from", "soonish"], "soonish"),
        (["absent.yaml"], "absent.yaml"),
        (["--scenario", "absent.yaml"], "no such file"),
        (["--scenario", "triggers.yaml"], "not a scenario"),
    ],
)
def test_bad_input_names_its_cause(ambient, write, arguments, cause):
    write(DIGEST)
    result = ambient("simulate", *arguments)
    assert result.status != 0 and cause in result.err


def test_only_what_the_real_source_tracks_is_news(ambient, write):
    write("""
        sources: {errors: {type: sentry, org: acme, token: "${SENTRY_TOKEN}"}}
        triggers: [{name: errors, type: heartbeat, every: 1h, preFilter: errors}]
    """)
    scenario = """
        sources: {errors: [{id: 1, status: new, count: 1}]}
        events:
          - {at: "10:30", sources: {errors: [{id: 1, status: new, count: 50}]}}
          - {at: "12:30", sources: {errors: [{id: 1, status: regressed, count: 51}]}}
    """
    write(scenario, "day.yaml")
    posts = ambient("simulate", *MONDAY, "--scenario", "day.yaml", "--json").json["posts"]
    assert [post["at"] for post in posts] == ["2027-01-04T13:00:00Z"]


def test_a_scenario_is_played_against_the_triggers_beside_it(ambient, write):
    write(DIGEST)
    result = ambient("simulate", "--scenario", ROOT / "examples" / "founder" / "monday.test.yaml", "--json").json
    assert [post["trigger"] for post in result["posts"]] == ["morning_digest", "review_requests", "meeting_prep"]


def test_polls_are_not_counted_past_a_message_that_is_held(ambient, write, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_STATUS_DISABLED")
    write((ROOT / "triggers.yaml").read_text("utf-8") + "attention: {quietHours: '22:00-10:00'}\n")
    result = ambient("simulate", *MONDAY, "--days", 1, "--json")
    assert sum(run["count"] for run in result.json["runs"] if run["trigger"] == "anthropic_status_announce") == 1440
    assert "set back" not in result.err
