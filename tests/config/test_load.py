import json
import re
from datetime import time, timedelta
from decimal import Decimal

import pytest

from bot.config.load import fingerprint, load, load_file
from bot.config.shared import Shared
from bot.config.triggers import parse_trigger
from tests.config.files import loaded, names, only_error, settings, specs
from tests.paths import CASES, ROOT, needs_cases

STARTER = ROOT / "bot" / "config" / "starter"
GOOD = "{name: good, type: cron, schedule: '0 9 * * *'}"
SHARED = """\
sources:
  queue: {type: http, url: "https://ops.example.com/q.json"}
  team: {type: ics, path: team.ics}
actions:
  drain: {type: command, command: [queuectl, "{{ queue }}"], params: {queue: string}}
agents:
  scout: {systemPrompt: Look around.}
channels:
  phone: tgram://123456789:abcdefg/42
"""


@needs_cases
def test_the_bare_list_that_users_arrive_with_loads_unchanged():
    result = load_file(CASES / "compatible-triggers.yaml", settings())
    digest, nudge, status = specs(result).values()
    assert (digest.schedule, digest.budget_usd) == ("0 9 * * *", Decimal("0.50"))
    assert (nudge.cooldown, status.channel, result.warnings) == (timedelta(days=7), "#ops-claude-status", [])


def test_the_starter_files_make_three_triggers_and_no_heartbeat():
    result = load(STARTER / "triggers.yaml", settings())
    assert list(specs(result)) == ["morning_digest", "stale_skill_nudge", "anthropic_status_announce"]
    assert (specs(result)["morning_digest"].welcome, result.warnings, result.shared.guidance) == (True, [], "")


def test_the_example_in_the_starter_file_works_once_uncommented():
    head, example = (STARTER / "triggers.yaml").read_text().split("news:\n")
    assert "review_requests" in specs(loaded(f"{head}\n{re.sub(r'(?m)^# ?', '', example)}", GITHUB_TOKEN="abcdef"))


def test_the_shipped_triggers_are_the_starter():
    assert (ROOT / "triggers.yaml").read_text() == (STARTER / "triggers.yaml").read_text()


def test_an_entry_with_no_name_gives_file_and_line_and_the_others_load():
    result = loaded(f"- {GOOD}\n- type: cron\n  schedule: '@daily'\n- {GOOD.replace('good', 'other')}\n")
    error = only_error(result)
    assert (error.file.endswith("triggers.yaml"), error.line, error.message) == (True, 2, "'name' is missing")
    assert (names(result), result.broken) == (["good", "other"], set())


CRON, BEAT = "type: cron\nschedule: '0 9 * * *'", "type: heartbeat"


@pytest.mark.parametrize(
    ("keys", "last", "cause"),
    [
        (CRON, "promt: hi", "unknown key 'promt'; did you mean 'prompt'?"),
        (CRON, "schedule: '@daily'", "'schedule' is repeated"),
        (f"{CRON}\nbudgetUsd: 1", "budget_usd: 2", "repeated in another spelling"),
        (CRON, "prompt:", "'prompt' is empty"),
        (CRON, "channel: #ops", "put the value in quotes"),
        (CRON, "prompt: {founder}", "put it in quotes"),
        (CRON, "budgetUsd: -1", "from 0 to"),
        (CRON, "budgetUsd: .nan", "not an amount"),
        (CRON, "budgetUsd: inf", "from 0 to"),
        (CRON, "timezone: Berlin", "did you mean 'Europe/Berlin'?"),
        (CRON, "sources: [queue, queu]", "unknown source 'queu'; did you mean 'queue'?"),
        (CRON, "agent: scot", "unknown agent 'scot'"),
        (CRON, "channel: ops", "unknown channel 'ops'"),
        (CRON, "prompt: ${NOT_SET}", "NOT_SET is not set"),
        (CRON, "activeHours: 10:00-18:00", "never due"),
        (CRON, "propose: restart", "unknown action 'restart'"),
        (CRON, "propose: drain", "needs its param 'queue'"),
        (CRON, "propose: {action: drain, with: {queu: a}}", "has no param 'queu'"),
        (CRON, "message: '{{ oops'", "template is not valid"),
        ("type: cron", "schedule: 0 9 30 2 *", "never due"),
        ("every: 1d", "type: goal", "unknown trigger type 'goal'"),
        (BEAT, "every: 30", "needs a unit"),
        (BEAT, "preFilter: mail", "unknown source 'mail'"),
        (BEAT, "preFilter: {source: queue, when: count(prs) > 0}", "unknown source 'prs'"),
        ("type: threshold", "watch: disk.used > 90", "unknown source 'disk'"),
        ("type: status_change\nsource: queue\nfield: state", "minImpact: major", "only to a status page"),
        ("type: status_change\nsource: queue\nfield: state", "components: [API]", "only to a status page"),
        ("type: calendar\nroutine: pre_meeting", "source: queue", "not a calendar"),
    ],
)
def test_a_bad_key_is_an_error_on_its_line_and_the_others_load(keys, last, cause):
    entry = f"name: bad\n{keys}\n{last}".replace("\n", "\n    ")
    text = f"{SHARED}triggers:\n  - {entry}\n  - {GOOD}\n"
    result = loaded(text)
    error = only_error(result)
    assert cause in error.message
    assert (error.line, error.section, error.name) == (text.count("\n") - 1, "triggers", "bad")
    assert names(result) == ["good"]


def test_a_status_change_on_another_source_must_name_its_field():
    result = loaded(f"{SHARED}triggers:\n  - {{name: s, type: status_change, source: queue}}\n")
    assert "'field' is missing" in only_error(result).message


def test_the_first_of_a_repeated_name_loads_in_whichever_file_the_second_is():
    result = loaded(f"- {GOOD}\n- {GOOD}\n", cron='[{"name": "good", "cron": "@daily", "message": "Hi"}]')
    assert [(error.file[-4:], error.line) for error in result.errors] == [("yaml", 2), ("json", 1)]
    assert all("already in triggers.yaml, line 1" in error.message for error in result.errors)
    assert [entry.line for entry in result.triggers] == [1]


def test_values_as_people_type_them():
    beat = specs(
        loaded("""
        - name: 2027
          type: Heartbeat
          daily: 9:00
          enabled: Yes
          urgent: off
          timezone: europe/berlin
          budget_usd: $0.10
          activeHours: {start: 7:00, end: 22:00}
          vars: {country: no, version: 1.10}
        """)
    )["2027"]
    assert (beat.daily, beat.active_hours.start, beat.active_hours.end) == (time(9), time(7), time(22))
    assert (beat.enabled, beat.urgent, beat.timezone, beat.budget_usd) == (True, False, "Europe/Berlin", Decimal("0.1"))
    assert beat.vars == {"country": "no", "version": "1.10"}


def test_what_is_stored_is_json_without_secrets_and_reads_back_the_same():
    environ = {"OPS_TOKEN": "s3cret-value", "CALL_TOKEN": "an0ther-one"}
    result = loaded(
        """
        sources:
          queue: {type: http, url: "https://ops.example.com", headers: {Authorization: "Bearer ${OPS_TOKEN}"}}
        triggers:
          - {name: a, type: cron, at: 2027-03-01 09:00, prompt: "Use ${CALL_TOKEN}"}
        """,
        **environ,
    )
    stored = json.dumps([result.shared.raw, result.triggers[0].raw], allow_nan=False)
    assert not any(secret in stored for secret in environ.values())
    shared, trigger = json.loads(stored)
    assert parse_trigger(trigger, environ) == specs(result)["a"]
    assert Shared.parse(shared, environ).sources == result.shared.sources
    assert Shared.parse(shared, environ).secrets == set(environ.values())


def test_an_error_never_shows_a_secret():
    result = loaded("- {name: a, type: cron, schedule: '@daily', agent: '${MY_TOKEN}'}\n", MY_TOKEN="s3cret-value")
    assert "s3cret" not in only_error(result).message


def test_a_bad_source_is_one_error_and_a_digest_that_names_it_still_loads():
    result = loaded("""
        sources:
          prs:
            type: github
            repo: acme/api
            token: ${GITHUB_TOKEN}
        triggers:
          - {name: digest, type: cron, schedule: '@daily', sources: [prs, threads]}
        """)
    error = only_error(result)
    assert (error.line, error.section, error.name) == (5, "sources", "prs")
    assert names(result) == ["digest"]
    assert "cannot read the source 'prs'" in result.warnings[0].message


@pytest.mark.parametrize(
    ("section", "line", "cause"),
    [
        ("sources:\n  a: {type: rss, url: 'https://a.example'}\n  a: {type: file, path: x}", 3, "'a' is repeated"),
        ("sources:\n  a:\n    type: file\n    path: x\n    path: y", 5, "'path' is repeated"),
        ("sources:\n  threads: {type: file, path: x}", 2, "built in"),
        ("sources:\n  a: {type: mcp, server: crm, tool: find}", 2, "unknown MCP server 'crm'"),
        ("mcp_servers: {crm: {command: [crm]}}\nsources:\n  a: {type: mcp, server: crm, tool: wipe}", 3, "'reads'"),
        ("sources: [a, b]", 1, "must map names to entries"),
        ("sources:", 1, "is empty"),
        ("sorces: {}", 1, "did you mean 'sources'?"),
        ("agents:\n  a:\n    team: [b]", 3, "unknown agent 'b'"),
        ("agents:\n  a:\n    team: [a]", 3, "a → a"),
        ("agents:\n  a:\n    vision: {title: Grow, measure: signups.total > 5}", 3, "unknown source 'signups'"),
        ("attention:\n  maxPerDay: -1", 2, "maxPerDay"),
        ("instructions: Never post in #general", 1, "cut 'instructions' short"),
    ],
)
def test_a_bad_section_is_an_error_on_its_line_and_reaches_no_worker(section, line, cause):
    result = loaded(f"{section}\ntriggers: [{GOOD}]\n")
    error = only_error(result)
    assert (error.line, cause in error.message, names(result)) == (line, True, ["good"]), error
    worker = Shared.parse(result.shared.raw, {})
    assert not (worker.sources or worker.agents or worker.instructions)


def test_each_agent_in_a_team_cycle_is_refused_and_so_are_its_triggers():
    result = loaded("""
        agents:
          a: {team: [b]}
          b: {team: [c]}
          c: {team: [a], heartbeats: [{every: 1h, prompt: Hi}]}
          d: {systemPrompt: Fine.}
        """)
    assert [error.name for error in result.errors] == ["a", "b", "c", "c-heartbeat"]
    assert "a → b → c → a" in result.errors[0].message
    assert list(result.shared.agents) == ["d"]


def test_heartbeats_under_an_agent_are_its_triggers_and_fail_one_by_one():
    result = loaded("""
        agents:
          scout:
            heartbeats:
              - {every: 1h, prompt: One}
              - {name: weekly, weekly: mon 9:00, prompt: Two}
              - {every: 1h, prompt: "${NOT_SET}"}
              - {every: 1h, every: 2h}
        """)
    assert [(entry.name, entry.spec.agent, entry.line) for entry in result.triggers] == [
        ("scout-heartbeat", "scout", 4),
        ("weekly", "scout", 5),
    ]
    assert ([error.line for error in result.errors], list(result.shared.agents)) == ([6, 7], ["scout"])


def test_auto_pilot_and_unknown_tools_are_warned_of():
    result = loaded(SHARED.replace("systemPrompt: Look around.", "autoPilot: [drain], toolsAllowed: [lok, drain]"))
    assert [warning.message for warning in result.warnings] == [
        "agent 'scout': Auto Pilot lets it run drain without asking anyone",
        "agent 'scout': there is no tool 'lok'; did you mean 'look'?",
    ]


def test_anchors_may_stand_in_sections_that_start_with_x():
    result = loaded("x-daily: &daily {type: cron, schedule: '@daily'}\ntriggers:\n  - {<<: *daily, name: a}\n")
    assert specs(result)["a"].schedule == "@daily"


def test_a_file_cut_off_inside_a_line_never_passes_for_whole():
    text = f"# Mine\n{SHARED}triggers:\n  - name: a\n    type: heartbeat\n    prompt: |\n      Hi you\n  - {GOOD}\n"
    for size in range(len(text)):
        result = loaded(text[:size])
        if text[:size].rstrip(" ")[-1:] != "\n" or size <= text.index("  - name"):
            assert result.errors or result.blank or result.unfinished, text[:size]
    whole = loaded(text)
    assert not (whole.errors or whole.blank or whole.unfinished)


def test_no_triggers_on_purpose_differs_from_a_blank_file():
    assert loaded("# nothing yet\n").blank
    assert not loaded("triggers: []\n").blank
    assert not loaded("[]\n").blank


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (None, 1, "no such file"),
        ("# a\n# caf\xe9\n".encode("cp1252"), 2, "save it as UTF-8"),
        ("[]".encode("utf-16"), 1, "save it as UTF-8"),
        ("[]".encode("utf-16-le"), 1, "save it as UTF-8"),
        (b"just words", 1, "must be a list of triggers"),
        (b"name: a\ntype: cron\n", 1, "must be a list of triggers"),
    ],
)
def test_a_file_that_cannot_be_read_is_broken(tmp_path, content, line, cause):
    path = tmp_path / "triggers.yaml"
    if content:
        path.write_bytes(content)
    result = load(path, settings())
    assert (only_error(result).line, cause in only_error(result).message, result.broken) == (line, True, {str(path)})


def test_a_folder_is_not_a_file(tmp_path):
    assert "cannot be read" in only_error(load(tmp_path, settings())).message


def test_the_fingerprint_follows_the_content_of_all_three_files(tmp_path):
    path, seen = tmp_path / "triggers.yaml", set()
    for name, text in [("triggers.yaml", "[]"), ("HEARTBEAT.md", ""), ("HEARTBEAT.md", "a"), ("cron.json", "[]")]:
        (tmp_path / name).write_text(text)
        seen.add(fingerprint(path))
    path.write_text("[]")
    assert len(seen) == 4
    assert fingerprint(path) in seen


def test_one_file_is_checked_with_what_the_yaml_beside_it_defines(tmp_path):
    (tmp_path / "triggers.yaml").write_text(f"{SHARED}triggers: [{GOOD}, {{name: bad}}]\n")
    (tmp_path / "mine.md").write_text("tasks:\n- name: t\n  preFilter: queue\n  prompt: Look.\n")
    assert specs(load_file(tmp_path / "mine.md", settings()))["t"].pre_filter.sources == ["queue"]
    assert "no such file" in only_error(load_file(tmp_path / "absent.json", settings())).message


def test_a_file_full_of_errors_is_given_up_on():
    result = loaded("- x\n" * 5000, cron='[{"name": "job", "cron": "@daily", "message": "Hi"}]')
    assert (len(result.errors), len(result.broken), names(result)) == (201, 1, ["job"])


def test_sections_and_tasks_have_limits():
    assert "limit of 1,000 names" in only_error(loaded("vars:\n" + "".join(f" v{n}: x\n" for n in range(1001)))).message
    assert "limit of 200 tasks" in only_error(loaded(heartbeat="tasks:\n" + "- name: a\n" * 201)).message


def test_a_name_may_hold_emoji_but_no_line_break():
    result = loaded('- {name: "Ann 👩\u200d🔬", type: heartbeat}\n- {name: "a\\nb", type: heartbeat}\n')
    assert (names(result), only_error(result).line) == (["Ann 👩\u200d🔬"], 2)
