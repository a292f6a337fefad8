"""The form, on every layout of file and every type of trigger."""

import pytest

from bot.operations.ambient import Refused
from bot.web.editing import forms
from tests.web.test_editing_rules import open_document, through_form

OLD = "{name: old, type: cron, schedule: '@daily', prompt: Hi.}"
NEW = {"name": "new", "when": "0 7 * * 1", "prompt": "Plan: the week, {founder}.\nBe brief."}
LAYOUTS = [
    "",
    "# none yet",
    "triggers: []  # none yet\n",
    "triggers: [ ]\nvars: {a: b}  # kept\n",
    "triggers:\n",
    "triggers:  # none yet\n# - name: later\nvars: {a: b}\n",
    "triggers: null # none\n",
    "triggers: ~\nvars:\n  a: b\n",
    "triggers:\n  []  # below\n",
    "triggers: [  # none\n]\n",
    '"triggers" : []\n',
    "[]  # none\n",
    "~\n",
    "---\n",
    "---\n# none\n...\n",
    "--- []\n",
    "---\nvars: {a: b}\n...\n",
    "%YAML 1.1\n---\ntriggers: []\n---\n",
    "{}\n",
    '{"triggers": []}\n',
    "{vars: {a: b}, triggers: ~}\n",
    "   vars: {a: b}  # indented\n",
    "   triggers: []\n   vars: {a: b}\n",
    "triggers: []  # none\r\nvars: {a: b}\r\n",
    "vars: {a: 日本語 ✅}\ntriggers: []",
    f"triggers: [{OLD}]  # one\n",
    f"triggers: [{OLD},]\n",
    f"triggers: [\n    {OLD}  # one\n]\n",
    f"{{vars: {{a: é✅}}, triggers: [{OLD}]}}\n",
    f"[{OLD}]\n",
    f"---\n- {OLD}\n...\n",
    f"triggers:\n- {OLD}\n# About vars.\nvars: {{a: b}}\n",
    f"triggers: &all\n       - {OLD}  # far in\n",
    f"x-old: &old {OLD}\ntriggers:\n  - *old\n",
    "triggers:\n  -\n    name: old\n    type: heartbeat\n    prompt: |\n      Hi.\n      # Not a comment.\n",
    "triggers:\n  - name: broken\n    type: nothing\n",
    "agents:\n  ops:\n    heartbeats:\n      - {every: 1h, prompt: Hi.}\n",
    "agents:\n ops:\n  heartbeats:\n  - {every: 1h, prompt: Hi.}\ntriggers: []\n",
]


def raws(document, text):
    return {entry.name: entry.raw for entry in document.load(text).triggers}


def comments(text):
    return [line[line.index("#") :] for line in text.splitlines() if "#" in line]


def test_a_trigger_is_added_to_any_layout_and_the_comments_stay(bench):
    document = open_document(bench.start("[]\n", AMBIENT_WEB_EDIT="all"))
    for text in LAYOUTS:
        changed = through_form(document, text, "", **NEW)
        after = raws(document, changed)
        new = after.pop("new")
        assert new | {"prompt": new["prompt"].strip()} == {
            "name": "new",
            "type": "cron",
            "schedule": NEW["when"],
            "prompt": NEW["prompt"],
        }, text
        assert after == raws(document, text) and comments(changed) == comments(text), text
        assert document.load(changed).shared.vars == document.load(text).shared.vars, text
        again = through_form(document, changed, "new", name="newer", when="0 8 * * 1", prompt="Short.")
        assert raws(document, again)["newer"]["schedule"] == "0 8 * * 1" and comments(again) == comments(text), text


def test_the_comment_of_an_empty_list_stays_on_its_line(bench):
    document = open_document(bench.start("[]\n"))
    changed = through_form(document, "triggers: []  # none yet\n", "", name="a", when="@daily", prompt="Hi.")
    assert changed == 'triggers:  # none yet\n  - name: a\n    type: cron\n    schedule: "@daily"\n    prompt: Hi.\n'


CHECKLISTS = [
    "tasks: []  # none yet\n",
    "tasks:\n",
    "Be brief.\n\ntasks: ~\n",
    "<!--\ntasks: []\n-->\nBe brief.\n",
    "```\ntasks: []\n```\n",
    "## Tasks\nOld notes.\n## Active Tasks\n- Check the mail\n## Done\n",
    "## Tasks\n   - Check the mail\n",
    "tasks: [{name: old, interval: 1h, prompt: Hi.}]  # one\n",
    "tasks:\n1. name: old\n   interval: 1h\n   prompt: Hi.\n",
    "tasks:\n• Name: old\n  Every: 1h\n  Description: Hi.\r\n",
    "tasks:\n  - {name: old, interval: 1h, prompt: Hi.}  # one\n\n**Be brief.**\n",
]


def test_a_task_is_added_to_any_checklist_and_those_there_can_be_edited(bench):
    document = open_document(bench.start("[]\n"), "heartbeat")
    for text in CHECKLISTS:
        changed = through_form(document, text, "", **NEW)
        assert [*raws(document, changed)] == [*(["old"] if "old" in text else []), "new"], text
        assert comments(changed) == comments(text), text
        assert all(
            prose in raws(document, changed)["new"]["instructions"] for prose in ("brief", "mail") if prose in text
        )
        if "old" in text:
            edited = through_form(document, changed, "old", name="older", pace="daily", when="9:00", prompt="Bye.")
            raw = raws(document, edited)["older"]
            assert (raw["daily"], raw["prompt"]) == ("9:00", "Bye.") and "every" not in raw and "Hi." not in edited


EVERY_TYPE = """\
sources:
  queue: {type: http, url: "http://127.0.0.1:9/queue"}
  diary: {type: ics, url: "http://127.0.0.1:9/a.ics"}
x-base: &base {type: heartbeat, every: 1h}
agents:
  ops:
    heartbeats: [{every: 2h, prompt: Look.}]
triggers:
  - {name: alert, type: threshold, watch: queue.depth > 5, message: "{{ item.depth }} jobs"}
  - name: status
    type: status_change
    source: queue
    field: state
  - {name: prep, type: calendar, source: diary, routine: pre_meeting, every: 2m}
  - {name: brief, type: calendar, source: diary, routine: morning_brief}
  - "name": once
    "type": cron
    "at": 2030-01-01 09:00
  - {<<: *base, name: merged, preFilter: {sources: [queue], when: "queue.name == 'a'"}}
  - {name: "${NAME:-named}", type: cron, schedule: "@daily"}
"""
PACES = {
    "ops-heartbeat": ("every", "5m"),
    "alert": ("every", "5m"),
    "status": ("every", "5m"),
    "prep": ("before", "5m"),
    "brief": ("at", "07:30"),
    "once": ("at", "2031-01-01 10:00"),
    "merged": ("every", "5m"),
}


def test_the_form_of_every_type_changes_what_it_shows_and_nothing_else(bench):
    bench.write(EVERY_TYPE)
    document = open_document(bench.start("[]\n", AMBIENT_WEB_EDIT="all"))
    before = raws(document, EVERY_TYPE)
    assert {entry.name for entry in document.load(EVERY_TYPE).triggers if forms.has_form(entry)} == {*PACES}
    for name, (pace, when) in PACES.items():
        assert through_form(document, EVERY_TYPE, name) == EVERY_TYPE
        changed = through_form(document, EVERY_TYPE, name, when=when)
        assert raws(document, changed) == before | {name: before[name] | {pace: when}}
    with pytest.raises(Refused, match="a prompt would do nothing"):
        through_form(document, EVERY_TYPE, "alert", prompt="Say it nicely.")


def test_the_preview_jumps_to_a_trigger_and_its_sources(dashboard):
    page = dashboard.start().post("/editor/triggers/preview", text=EVERY_TYPE.rpartition("  - ")[0])
    lines = [int(each["data-line"]) for _, each in page.tags if "data-line" in each]
    assert lines[:7] == [7, 9, 2, 10, 2, 14, 3] and "Reads queue" in page.text


@pytest.mark.parametrize(
    "text", ["a: b\n- c\n", "? - ]\n", "%FOO\n", "a: |x\n", "- a\n@b\n", "a: !<x\n", "--- a\n... b\n"]
)
def test_broken_yaml_is_explained_in_our_own_words(bench, text):
    (error,) = open_document(bench.start("[]\n")).judge(text).errors
    assert not any(word in error.message for word in ("while ", "did not find", "found ", "<"))


def test_a_broken_template_or_address_is_explained_in_our_own_words(bench):
    text = 'sources:\n  a: {type: http, url: "http://[x"}\ntriggers:\n  - {name: b, type: heartbeat, message: "{{ a"}\n'
    address, template = open_document(bench.start("[]\n")).judge(text).errors
    assert "its host is not a name or an address" in address.message and "expected '}}'" in template.message
