"""Good files, damaged at random. FUZZ_ROUNDS=20000 makes a long run of it."""

import copy
import json
import os
import random
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bot.config.document import read_json
from bot.config.expressions import Expression, ExpressionError
from bot.config.fields import ConfigError
from bot.config.importing import import_jobs
from bot.config.load import load
from bot.config.shared import Shared
from bot.config.templates import TemplateError, render
from bot.config.triggers import parse_trigger
from bot.config.yaml_reader import read_yaml
from bot.conversations import skill_file
from bot.operations.ambient import Refused
from bot.operations.words import parse_time
from bot.schedule import Cron
from bot.settings import Settings, SettingsError
from tests.config.files import NOWHERE, settings
from tests.paths import ROOT

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "250"))
SETTINGS = settings(MY_TOKEN="s3cret-value")
FILES = {
    "triggers.yaml": """\
x-base: &base {timezone: user, budgetUsd: 0.10}
vars: {team: Ops}
instructions: Be brief.
attention: {maxPerDay: 5, quietHours: "22:00-07:00"}
prices: {local: {input: 0, output: 0}}
channels: {phone: "tgram://${MY_TOKEN}/1"}
mcpServers: {crm: {command: crm, args: [serve], reads: [find]}}
sources:
  q: {type: http, url: "https://a.example/q", items: queues, headers: {Authorization: "${MY_TOKEN}"}}
  cal: {type: ics, path: a.ics}
  leads: {type: mcp, server: crm, tool: find}
actions:
  drain: {type: command, command: [drain, "{{ queue }}"], params: {queue: string}}
  tell: {type: http, url: "https://a.example", json: {n: 0.50}}
agents:
  lead:
    team: [scout]
    vision: {title: Grow, measure: count(leads) > 5, deadline: 2027-06-01}
    heartbeats:
      - {weekly: mon 9:00, prompt: Plan.}
  scout: {autoPilot: [tell], executor: {command: [x], costUsd: 1}}
heartbeat: {interval: 1h, preFilter: {source: q, when: q.depth > 1}}
triggers:
  - <<: *base
    name: digest
    type: cron
    schedule: "0 9 * * 1-5"
    activeHours: {start: 7:00, end: 22:00}
    prompt: |
      Brief {founder}.
  - name: backlog
    type: threshold
    watch: q.depth >= 1000 and age(q.at) > 5m
    message: "{{ item.name }} is full"
    propose: {action: drain, with: {queue: "{{ item.name }}"}}
    mention: [here]
    channel: phone
  - {name: state, type: status_change, source: q, field: state}
  - {name: once, type: cron, at: 2027-03-01 09:00}
  - {name: prep, type: calendar, source: cal, routine: pre_meeting}
""",
    "HEARTBEAT.md": """\
---
title: x
---
Checks
======
<!-- a note -->
## Active Tasks
- [x] Done
- Be kind.

tasks:
  * name: mail
    interval: 45
    agent: @scout
    preFilter: [q]
    prompt: |
      - Read it
  - {name: flow, prompt: Hi}
  - name: often
    cron: */15 * * * *
    prompt: "Look"
```
tasks: []
```
""",
    "cron.json": '[\n{"name": "job", "cron": "0 9 * * *",\n"message": "Hi", "timezone": "Asia/Tokyo"}\n]',
}
JOB = {
    "name": "a",
    "schedule": {"kind": "cron", "expr": "0 9 * * *", "tz": "UTC", "atMs": 1, "everyMs": 5000},
    "payload": {"message": "Hi", "model": "x"},
    "delivery": {"channel": "slack", "to": "user:U1"},
}
PIECES = [
    *"\n\n  \t\r:-*#&!|>'\"[]{}(),@%`\\?$/.09é²\0\x85\ufeff",
    *(
        "- ",
        ": ",
        "---\n",
        "```\n",
        "<!--",
        "-->",
        "tasks:\n",
        "- name: x\n",
        "<<: ",
        "*base",
        "${MY_TOKEN}",
        "{{",
        "}}",
    ),
    *("null", "true", "1e999", "9" * 30, "999999d", "\\ud800"),
]
VALUES = [None, True, 0, -1, 1e300, "", "x", "every", "at", "${MY_TOKEN}", "${UNSET}", [], [[]], [None], {}, {"a": {}}]


def damage_text(text, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(text) + 1)
        piece = chance.choice([chance.choice(PIECES), "", text[chance.randrange(len(text) + 1) :][:30]])
        text = text[:start] + piece + text[start + chance.choice([0, 0, 1, 3, 20]) :]
    return text


def damage_data(data, chance):
    data = copy.deepcopy(data)
    places, waiting = [], [data]
    while waiting:
        part = waiting.pop()
        keys = list(part) if isinstance(part, dict) else range(len(part)) if isinstance(part, list) else []
        places += [(part, key) for key in keys]
        waiting += [part[key] for key in keys]
    part, key = chance.choice(places)
    part[key] = chance.choice([*VALUES, damage_text(str(part[key]), chance)])
    return data


def check_loading(texts):
    result = load(NOWHERE, SETTINGS, texts)
    for problem in [*result.errors, *result.warnings]:
        text = texts[problem.file.rpartition("/")[2]]
        assert 1 <= problem.line <= len(text.splitlines()) + 1
        assert "s3cret" not in problem.message
    shared, *triggers = json.loads(json.dumps([result.shared.raw, *(e.raw for e in result.triggers)], allow_nan=False))
    assert Shared.parse(shared, SETTINGS.environ).sources == result.shared.sources
    assert [parse_trigger(raw, SETTINGS.environ) for raw in triggers] == [entry.spec for entry in result.triggers]
    return result


def test_the_files_are_good_before_they_are_damaged():
    result = check_loading(FILES)
    assert (result.errors, len(result.triggers)) == ([], 10)


@pytest.mark.parametrize("name", FILES)
def test_damaged_text_gives_problems_with_lines_and_triggers_that_can_be_stored(name):
    chance = random.Random(name)
    results = [check_loading({**FILES, name: damage_text(FILES[name], chance)}) for _ in range(ROUNDS)]
    assert {bool(result.errors) for result in results} == {True, False}


def test_a_value_of_the_wrong_kind_never_breaks_more_than_its_entry():
    chance, data = random.Random(1), read_yaml(FILES["triggers.yaml"]).data
    for _ in range(ROUNDS):
        result = check_loading({**FILES, "triggers.yaml": json.dumps(damage_data(data, chance), indent=1)})
        assert "job" in [entry.name for entry in result.triggers]
        assert str(NOWHERE) not in result.broken


def test_whatever_is_imported_from_a_damaged_job_loads():
    chance = random.Random(2)
    for _ in range(ROUNDS):
        result = import_jobs(json.dumps([damage_data(damage_data(JOB, chance), chance)]))
        again = load(NOWHERE, SETTINGS, {"triggers.yaml": result.yaml})
        assert again.errors == []
        assert again.triggers or result.left_out


def test_damaged_expressions_templates_and_settings_raise_only_their_own_errors(tmp_path):
    chance, item, now = random.Random(3), {"n": 5, "at": "2027-01-01", "tags": ["a"]}, datetime.now(UTC)
    expression = "q.n * 2 >= max(1, count(a-b)) and age(q.at) > 1h30m or 'a' in q.tags and q['x'] == null"
    template = "{% for t in item.tags %}{{ t | upper ~ item.n * 2 }}{% endfor %} {{ '%d' % item.n }}"
    example, worked = (ROOT / ".env.example").read_text().replace("\n# A", "\nA")[-600:].partition("\n")[2], 0
    for _ in range(ROUNDS):
        with suppress(ExpressionError, ConfigError):
            worked += Expression(damage_text(expression, chance)).evaluate(item, "q", now, len)
        with suppress(TemplateError):
            worked += bool(render(damage_text(template, chance), {"item": item}))
        with suppress(SettingsError):
            (tmp_path / ".env").write_text(damage_text(example, chance))
            worked += bool(Settings.load({}, tmp_path / ".env"))
    assert 0 < worked < 3 * ROUNDS


def test_damaged_times_and_skills_raise_only_their_own_errors():
    chance, now, zone, worked = random.Random(4), datetime(2027, 1, 4, tzinfo=UTC), ZoneInfo("Asia/Tokyo"), 0
    skill = '---\nname: "report"\ndescription: >\n  Use when: asked\n---\n1. Look.\n'
    for _ in range(ROUNDS):
        for sample in ("yesterday 9:30pm", "1h30m ago", "2027-03-01T09:00+01:00"):
            with suppress(Refused):
                assert parse_time(damage_text(sample, chance), now, zone).tzinfo is UTC
                worked += 1
        for sample in ("*/5 9-17 1,15 jan-jun mon-fri", "@daily"):
            with suppress(ValueError):
                cron = Cron(damage_text(sample, chance), zone)
                assert cron.next_after(now) > now
                assert cron.describe()
        with suppress(ValueError):
            read = skill_file.read(damage_text(skill, chance))
            assert skill_file.read(skill_file.write(read)).name == read.name
            worked += 1
    assert 0 < worked < 4 * ROUNDS


text = st.text(st.characters(exclude_categories=["Cs", "Cc", "Zl", "Zp"]) | st.just("\n"), max_size=8)
data = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=3),
    max_leaves=10,
)


@given(data)
def test_our_readers_agree_with_the_libraries_on_what_those_write(value):
    assert read_json(json.dumps(value, indent=1)).data == value
    assert read_yaml(yaml.safe_dump(value)).data == value
