import io
import json
import logging
import stat
import sys

import pytest

from bot.cli.environment import load_settings
from tests.standins.slack import SlackServer

BACKLOG = """
sources:
  queue: {type: http, url: "${WEB}/queue", id: name}
actions:
  restart: {type: http, method: POST, url: "${WEB}/restart"}
triggers:
  - {name: backlog, type: threshold, watch: queue.depth >= 1000, message: "{{ item.name }} is deep", propose: restart}
"""
DIGEST = "- {name: digest, type: cron, schedule: '0 9 * * *', prompt: Brief me.}\n"


@pytest.fixture
def card(ambient, write, web):
    web.route("/queue", [{"name": "mail", "depth": 5000}])
    web.route("/restart", text="restarted")
    write(BACKLOG)
    assert "ambient approve 1" in ambient("wake", "backlog").out


def test_init_writes_files_that_check_clean_and_overwrites_nothing(ambient, tmp_path):
    assert ambient("init").status == 0
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600
    assert "3 triggers, 0 errors, 0 warnings" in ambient("check").out
    (tmp_path / ".env").write_text("MINE=1")
    (tmp_path / "HEARTBEAT.md").unlink()
    assert [line.split()[0] for line in ambient("init").out.splitlines()[:3]] == ["kept", "wrote", "kept"]
    assert (tmp_path / ".env").read_text() == "MINE=1"


def test_reading_in_the_wrong_directory_says_so_and_leaves_nothing(ambient, tmp_path, monkeypatch):
    monkeypatch.delenv("DATABASE_URL")
    result = ambient("list", "--json")
    assert (result.json, "ambient init" in result.err) == ([], True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", ["pause", "resume", "wake digest", "approve 1", "reject 1", "resend 1"])
def test_steering_in_the_wrong_directory_fails_and_leaves_nothing(ambient, tmp_path, monkeypatch, arguments):
    monkeypatch.delenv("DATABASE_URL")
    result = ambient(*arguments.split())
    assert (result.status, result.out, "no database here" in result.err) == (1, "", True)
    assert not list(tmp_path.iterdir())


def test_a_source_that_is_switched_off_is_not_called_unknown(ambient, write):
    write(DIGEST)
    assert "ANTHROPIC_STATUS_DISABLED is set" in ambient("look", "anthropic-status").err


def test_approve_runs_the_action_once_and_prints_its_result(ambient, web, card):
    assert [each["id"] for each in ambient("inbox", "--cards", "--json").json] == [1]
    approved, again = ambient("approve", 1), ambient("approve", 1)
    assert (approved.status, "restarted" in approved.out) == (0, True)
    assert (again.status, "already settled" in again.err) == (1, True)
    assert len(web.requests_to("/restart")) == 1


def test_an_action_that_fails_fails_the_command(ambient, web, card):
    web.fail("/restart", 500)
    assert ambient("approve", 1).status == 1


def test_reject_runs_nothing(ambient, web, card):
    assert ambient("reject", 1).status == 0
    assert "Rejected by" in ambient("inbox").out
    assert not web.requests_to("/restart")


def test_a_failing_trigger_turns_amber_and_list_says_why(ambient, write, web):
    write(BACKLOG)
    assert ambient("wake", "backlog").status == 1
    assert "▲ amber" in ambient("list").out
    assert "404" in ambient("list").out
    assert "failed" in ambient("runs", "--outcome", "FAILED").out


def test_list_gives_the_cause_of_a_disabled_trigger_once(ambient, write, web):
    write(BACKLOG.replace("threshold, watch: queue.depth >= 1000", "heartbeat, preFilter: queue"))
    for _ in range(5):
        ambient("wake", "backlog")
    out = ambient("list").out
    assert ("○ grey" in out, out.count("404"), ". I keep checking" in out) == (True, 1, True)


def test_a_paused_trigger_does_not_wake(ambient, write, model):
    write(DIGEST)
    ambient("pause")
    assert "skipped" in ambient("wake", "digest").out
    assert not model.requests
    ambient("resume")
    assert "Kept for the next run" in ambient("wake", "digest", "--next", "--text", "Mind the gap").out
    assert "posted" in ambient("wake", "digest").out
    assert "Mind the gap" in model.requests[0].prompt
    assert "digest" in ambient("budget").out


def test_imported_jobs_check_clean_and_what_was_left_out_is_named(ambient, write):
    job = {
        "name": "news",
        "prompt": "Read the news",
        "schedule": {"kind": "cron", "expr": "0 7 * * *"},
        "script": "a.py",
    }
    write(json.dumps({"jobs": [job]}), "jobs.json")
    result = ambient("import", "jobs.json")
    assert "its script" in result.err
    write(result.out)
    assert [each["schedule"] for each in ambient("check", "--json").json["triggers"]] == ["0 7 * * *"]


def failures(ambient):
    result = ambient("doctor", "--json")
    failed = [each for each in result.json if each["status"] == "failed"]
    assert result.status == int(bool(failed))
    return " ".join(f"{each['what']} {each['mend']}" for each in failed)


def test_doctor_passes_with_no_keys_and_warns_of_a_disk_that_is_wiped(ambient, write, monkeypatch, tmp_path):
    write(DIGEST)
    monkeypatch.delenv("DATABASE_URL")
    monkeypatch.setenv("DYNO", "web.1")
    assert not failures(ambient)
    assert "forget the daily cap" in ambient("doctor").out
    assert not (tmp_path / "ambient.db").exists()


def test_doctor_proves_the_model_for_free(ambient, write, model, monkeypatch):
    write(DIGEST)
    assert not failures(ambient)
    monkeypatch.setenv("AMBIENT_FAST_MODEL", "claude-unheard-of")
    assert "AMBIENT_FAST_MODEL" in failures(ambient)
    assert "no known price" in failures(ambient)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-wrong")
    assert "refused ANTHROPIC_API_KEY" in failures(ambient)
    assert {request.endpoint for request in model.log} == {"count_tokens"}


def test_doctor_carries_on_past_a_database_that_is_broken(ambient, write, monkeypatch):
    write(DIGEST + "# padding\n" * 100)
    monkeypatch.setenv("DATABASE_URL", "sqlite:///triggers.yaml")
    assert "not a database" in failures(ambient)
    assert "Slack is not set up" in ambient("doctor").out


def test_doctor_names_a_channel_that_the_bot_is_not_in(ambient, write, monkeypatch):
    write(DIGEST.replace("prompt", "channel: '#ops', prompt"))
    with SlackServer() as slack:
        for name, value in {**slack.env, "AMBIENT_OWNER": "UOWNER"}.items():
            monkeypatch.setenv(name, value)
        assert not failures(ambient)
        slack.kick("#ops")
        assert "#ops" in failures(ambient)
        assert not slack.messages()


@pytest.mark.parametrize("owner", ["UOWNER", "owner@example.com"])
def test_a_wake_before_the_first_start_knows_the_owners_name_and_zone(ambient, write, monkeypatch, owner):
    write("- {name: hello, type: cron, schedule: '0 9 * * *', message: 'Hello, {founder}.'}")
    monkeypatch.delenv("AMBIENT_TIMEZONE")
    with SlackServer() as slack:
        slack.workspace.users["UOWNER"].tz = "Asia/Tokyo"
        for name, value in {**slack.env, "AMBIENT_OWNER": owner}.items():
            monkeypatch.setenv(name, value)
        ambient("wake", "hello")
        assert [message.text for message in slack.messages()] == ["Hello, Olive."]
        assert ambient("list", "--json").json[0]["next_run"].endswith("T00:00:00Z")


def test_the_log_holds_no_secret_even_in_a_traceback(ambient, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_notreal")
    load_settings()
    logging.getLogger("bot.test").error("It broke", exc_info=ValueError("ghp_notreal \x1b[2J"))
    assert "ValueError: [secret] \ufffd[2J" in capsys.readouterr().err


def test_a_misspelt_cap_is_pointed_out(ambient, write):
    write(DIGEST)
    write("AMBIENT_DAILY_CAP=0.1", ".env")
    assert "did you mean 'AMBIENT_DAILY_CAP_USD'" in ambient("check").err


def test_a_terminal_that_knows_only_ascii_is_no_cause_to_crash(ambient, write, monkeypatch):
    write(DIGEST.replace("digest", "café"))
    monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert ambient("check").status == 0
    assert b"caf?" in out.buffer.getvalue()


def test_doctor_says_that_a_key_spans_workspaces_and_takes_the_id_from_the_env_file(ambient, write, model):
    write(DIGEST)
    model.workspaces = {"wrkspc_01"}
    said = failures(ambient)
    assert "Set ANTHROPIC_WORKSPACE_ID" in said and "AMBIENT_MODEL" not in said and "claude-" not in said
    for wrong in ("wrkspc_02", "default"):
        write(f"ANTHROPIC_WORKSPACE_ID={wrong}\n", ".env")
        assert "refused ANTHROPIC_WORKSPACE_ID" in failures(ambient)
    write("ANTHROPIC_WORKSPACE_ID=wrkspc_01\n", ".env")
    assert not failures(ambient)
