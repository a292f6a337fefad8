import json
import subprocess
import sys
from pathlib import Path

import pytest

from bot.agent.ask import Cause
from bot.agent.executor import Report, read_report
from bot.budget import ledger
from tests.agent.test_cards import settle

PROGRAM = [sys.executable, str(Path(__file__).with_name("program.py"))]


def config(*triggers, auto_pilot=("executor",), **keys):
    executor = {"command": PROGRAM, "resume": [*PROGRAM, "--resume", "{session}"], "costUsd": 0.1, **keys}
    agent = {"systemPrompt": "You tidy.", "executor": executor, "autoPilot": list(auto_pilot)}
    return json.dumps({"agents": {"coder": agent}, "triggers": list(triggers)})


def heartbeat(**keys):
    return {"name": "tidy", "type": "heartbeat", "every": "1h", "agent": "coder", "prompt": "Tidy up.", **keys}


def calls(desk):
    log = desk.directory / "notes/coder/calls.jsonl"
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def test_each_run_needs_a_card_and_is_charged_what_it_reports(desk):
    desk.start(config(heartbeat(), auto_pilot=()), model=False).run_for("1h")
    [card] = desk.cards()
    assert "$0.10" in card.title and "program.py" in card.shown and "Tidy up." in card.shown
    assert calls(desk) == desk.charges() == []
    settle(desk.restart(after="1m"))
    assert [(charge.reserved, charge.cost) for charge in desk.charges()] == [(100_000, 20_000)]
    assert desk.posts()[-1] == "Tidied." and len(calls(desk)) == 1
    desk.run_for("1h")
    assert len(desk.cards()) == 2 and len(calls(desk)) == 1


def test_cards_do_not_pile_up_while_one_waits(desk):
    desk.start(config(heartbeat(), auto_pilot=())).run_for("6h")
    assert len(desk.cards()) == 1


def test_a_rejected_run_starts_nothing_and_costs_nothing(desk):
    desk.start(config(heartbeat(), auto_pilot=())).run_for("1h")
    settle(desk, approve=False)
    assert calls(desk) == desk.charges() == [] and desk.trigger("tidy").failures == 0


def test_it_gets_its_prompt_on_standard_input_and_none_of_our_variables(desk):
    desk.start(config(env={"ITS_KEY": "${CODER_KEY}"}), CODER_KEY="its-own-key", OTHER="not-for-it")
    assert desk.think("Tidy $(up); now", agent="coder").text == "Tidied."
    [call] = calls(desk)
    assert call["prompt"].startswith("You tidy.") and call["prompt"].endswith("Tidy $(up); now")
    assert call["variables"]["ITS_KEY"] == "its-own-key" and call["arguments"] == []
    assert not {"ANTHROPIC_API_KEY", "DATABASE_URL", "OTHER"} & set(call["variables"])
    assert "Auto Pilot" in desk.notices()[0] and desk.model.requests == []


@pytest.mark.parametrize(("resume", "second"), [(True, ["--resume", "s-1"]), (False, [])])
def test_its_session_is_resumed_if_asked_and_starts_fresh_when_the_executor_changes(desk, resume, second):
    desk.start(config(heartbeat(resumeSession=resume))).run_for("1h")
    desk.restart().run_for("1h")
    desk.reload(config(heartbeat(resumeSession=resume), command=[*PROGRAM, "--other"]))
    desk.run_for("1h")
    assert [call["arguments"] for call in calls(desk)] == [[], second, ["--other"]]


def test_a_timeout_ends_its_whole_process_group_and_is_charged_the_reservation(desk):
    answer = desk.start(config(timeout="5s")).think("Hang.", agent="coder")
    assert answer.cause is Cause.UNUSABLE and "stopped after 5s" in answer.reason
    assert desk.charges()[0].cost == 100_000 and "outcome unknown" in desk.notices()[0]
    child = (desk.directory / "notes/coder/child.pid").read_text()
    assert not is_running(child)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True, check=False).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


@pytest.mark.parametrize(
    ("prompt", "keys", "said", "cost"),
    [
        ("Plain.", {}, "Just words.", 100_000),
        ("Crash.", {}, "exited with code 1. no login", 100_000),
        ("Tidy.", {"command": ["./missing"]}, "not started", 0),
    ],
)
def test_what_it_costs_when_it_reports_nothing(desk, prompt, keys, said, cost):
    answer = desk.start(config(**keys)).think(prompt, agent="coder")
    assert said in (getattr(answer, "text", None) or answer.reason)
    assert sum(charge.cost for charge in desk.charges()) == cost


def test_a_cost_past_the_cap_is_charged_whole_and_stops_the_next_run(desk):
    desk.start(config()).think("Spend.", agent="coder")
    with desk.db.read() as session:
        assert ledger.balance(session, desk.ambient.settings, desk.clock.now()).spent == 3_000_000
    assert desk.think("Tidy.", agent="coder").cause is Cause.CAP and len(calls(desk)) == 1


def test_nobody_is_asked_to_approve_what_cannot_be_paid_for(desk):
    answer = desk.start(config(auto_pilot=(), costUsd=0.5)).think(agent="coder")
    assert "budgetUsd" in answer.reason and desk.cards() == []


def test_it_is_not_started_again_after_a_crash_of_ours(desk):
    desk.start(config()).think_and_die(agent="coder")
    assert "interrupted" in desk.carry_on().reason and len(calls(desk)) == 1


@pytest.mark.parametrize(
    ("output", "report"),
    [
        ('{"result": "Hi", "cost_usd": 0.0000011}', Report("Hi", cost=2)),
        ('{"result": "Hi", "total_cost_usd": -5, "session_id": "--force"}', Report("Hi")),
        ('{"result": "Hi", "total_cost_usd": NaN, "is_error": true}', Report("Hi", failed=True)),
        ('{"steps": []}', Report('{"steps": []}')),
    ],
)
def test_reading_a_report(output, report):
    assert read_report(output) == report
