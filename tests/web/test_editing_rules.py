"""The guard and the forms, with no server."""

from dataclasses import replace

import pytest

from bot.operations.ambient import Refused
from bot.web.access import Access
from bot.web.editing import forms
from bot.web.editing.document import Document
from bot.web.site import Site
from tests.plugins import install

GUARDED = """\
vars:
  key: ${OPS_TOKEN}
sources:
  feed: {type: rss, url: "http://127.0.0.1:9/feed"}
  ops: {type: http, url: "http://127.0.0.1:9/ops", headers: {X-Key: "${OPS_TOKEN}"}}
  typed: {type: http, url: "http://127.0.0.1:9/typed", headers: {Authorization: Bearer typed-secret-1}}
  disk: {type: command, command: [df, -h]}
actions:
  ping: {type: http, url: "http://127.0.0.1:9/ping"}
  bell: {type: http, url: "http://127.0.0.1:9/bell"}
  drain: {type: command, command: [echo, drain]}
agents:
  writer: {systemPrompt: Write., workdir: drafts}
  pilot: {systemPrompt: Fly., toolsAllowed: [bell], autoPilot: [bell]}
  coder: {executor: {command: [echo], costUsd: 0.1}}
triggers:
  - {name: plain, type: cron, at: 2030-01-01, channel: "${TEAM}", sources: [disk], prompt: Hello.}
  - {name: coding, type: cron, at: 2030-01-01, agent: coder, prompt: Tidy up.}
"""
ENVIRON = {"OPS_TOKEN": "ops-secret-value", "TEAM": "inbox", "OTHER": "another value"}


def open_document(bench, key="triggers"):
    ambient = bench.ambient
    return Document(Site(ambient, Access.open(ambient.db, ambient.settings), lambda: None), key)


def added(section, entry):
    return f"{section}:\n", f"{section}:\n  {entry}\n"


REFUSED = [
    (*added("sources", "x: {type: command, command: [id]}"), "runs a command"),
    (*added("sources", 'x: {"\\x74ype": COMMAND, command: [id]}'), "runs a command"),
    (*added("sources", "x: {type: file, path: .env}"), "reads a file"),
    (*added("sources", "x: {type: ics, path: a.ics}"), "reads a file"),
    (*added("sources", "x: {type: sql, url: 'sqlite:///ambient.db', query: select 1}"), "a database"),
    (*added("sources", "x: {type: slack, channel: D123}"), "reads Slack"),
    (*added("sources", 'x: {type: rss, url: "http://127.0.0.1:9/\\x24{TEAM}"}'), "the variable TEAM"),
    ("[df, -h]", "[df, -i]", "runs a command"),
    ("9/ops", "9/elsewhere", "the variable OPS_TOKEN"),
    ("9/typed", "9/elsewhere", "holds a secret"),
    ("[echo, drain]", "[echo, more]", "runs a command"),
    ("9/bell", "9/other", "Auto Pilot"),
    ("Write.,", "Write., toolsAllowed: [ping], auto_pilot: [ping],", "Auto Pilot"),
    ("Write.,", "Write., team: [coder],", "coder runs a command"),
    ("Write.,", "Write., toolsAllowed: [drain],", "runs a command"),
    ("Fly.", "Ring all day.", "Auto Pilot"),
    ("workdir: drafts", "workdir: other", "working directory"),
    ("command: [echo],", "command: [id],", "runs a command"),
    ("Tidy up.", "Do something else.", "coder runs a command"),
    ("prompt: Hello.", "prompt: Hello., agent: pilot", "Auto Pilot"),
    ("prompt: Hello.", "prompt: Hello., propose: drain", "proposes drain"),
    ("Hello.", "'Say ${OTHER}'", "the variable OTHER"),
    ("Hello.", "'Say ${OPS_TOKEN}'", "the variable OPS_TOKEN"),
    ("prompt: Hello.", "message: '{{ key }}'", "uses key"),
    ("prompt: Hello.", "prompt: Hello., timezone: '${OTHER}'", "the variable OTHER"),
    ("vars:\n", "instructions: ${TEAM}\nvars:\n", "the variable TEAM"),
    ("vars:\n", "mcp_servers:\n  x: {command: [id]}\nvars:\n", "MCP server"),
    ("vars:\n", "channels:\n  x: json://127.0.0.1:9/\nvars:\n", "channel's URL"),
    ("sources:\n", "x-a: &a {type: command, command: [id]}\nsources:\n  x: {<<: *a}\n", "runs a command"),
]
ALLOWED = [
    ("Hello.", "Good morning."),
    ("9/feed", "9/other"),
    ("9/ping", "9/pong"),
    ("Write.", "Write well."),
    (", autoPilot: [bell]", ""),
    ("  drain: {type: command, command: [echo, drain]}\n", ""),
    ("{type: command, command: [df, -h]}", "\n    command: [df, '-h']  # free space\n    type: command"),
    ("vars:\n", "# ${OTHER} is only named here\nvars:\n"),
    added("triggers", "- {name: new, type: heartbeat, preFilter: ops, agent: writer, prompt: News.}"),
]


def test_the_guard_refuses_commands_files_and_secrets_however_they_are_written(bench):
    document = open_document(bench.start(GUARDED, **ENVIRON))
    written = bench.path.read_text()
    for old, new, why in REFUSED:
        text = GUARDED.replace(old, new, 1)
        verdict = document.judge(text)
        assert why in " ".join(verdict.objections) and verdict.report is None, (new, verdict.errors)
        with pytest.raises(Refused):
            document.save(text)
    assert bench.path.read_text() == written


def test_the_guard_allows_the_rest(bench):
    document = open_document(bench.start(GUARDED, **ENVIRON))
    for old, new in ALLOWED:
        verdict = document.judge(GUARDED.replace(old, new, 1))
        assert old in GUARDED and verdict.ok, (new, verdict.objections, verdict.errors)


def test_the_guard_covers_the_tasks_of_the_checklist(bench):
    document = open_document(bench.start(GUARDED, **ENVIRON), "heartbeat")
    task = "tasks:\n  - name: t\n    prompt: Look at ${OTHER}.\n"
    assert document.judge(task).ok  # in a prompt there, it is only text
    for line in ("agent: @coder", "channel: ${OTHER}", "propose: drain"):
        assert document.judge(f"{task}    {line}\n").objections, line


def test_all_lifts_the_guard(bench):
    document = open_document(bench.start(GUARDED, AMBIENT_WEB_EDIT="all", **ENVIRON))
    document.save(GUARDED.replace("-h]", "-i]"))
    assert "[df, -i]" in bench.path.read_text()


def test_a_file_that_no_longer_parses_can_be_mended_and_still_hides_its_secrets(bench):
    bench.start(GUARDED, **ENVIRON).write(GUARDED + "  - [\n")
    document = open_document(bench)
    assert "typed-secret-1" not in document.mask.hide(document.disk.text)
    assert document.judge(GUARDED).ok and not document.judge(GUARDED.replace("-h]", "-i]")).ok


COMMENTED = """\
# Mine.
triggers:
    -   name: digest      # the first
        type: cron
        schedule: '0 9 * * *'   # at nine
        # What it is told:
        prompt: |  # keep it short
            One.
            # Not a comment.

    # The second.
    -   {name: beat, type: heartbeat, every: 30m, prompt: 'Look.'}  # cheap
# The end.
"""
TASKS = """\
# Checks
Be brief.

tasks:
* name: mail
  cron: */15 * * * *  # often
  prompt: Any mail: urgent or not?

## Style
"""


def through_form(document, text, entry, **changes):
    entries = {each.name: each for each in forms.entries_in(document, document.load(text))}
    return forms.apply(document, text, replace(forms.fields_of(document, entries.get(entry)), **changes))


def test_a_form_changes_only_its_own_lines(bench):
    document = open_document(bench.start(COMMENTED))
    assert through_form(document, COMMENTED, "digest") == COMMENTED
    changed = through_form(document, COMMENTED, "digest", name="brief", when="*/5 * * * *", prompt="Two.\n\n  - #3")
    expected = COMMENTED.replace("digest", "brief").replace("'0 9 * * *'", '"*/5 * * * *"')
    assert changed == expected.replace("  One.\n            # Not a comment.", "Two.\n\n            - #3")
    flow = through_form(document, COMMENTED, "beat", pace="daily", when="9:00")
    assert "prompt: 'Look.', daily: 9:00}" in flow and "every" not in flow
    assert flow.count("#") == COMMENTED.count("#") and flow.startswith(COMMENTED.partition("{")[0])


@pytest.mark.parametrize("prompt", ["no", "true", "a: b # c", '"Quoted" \\ {founder}', "- 日本語 ✅", "12", "x\ny: z"])
def test_a_prompt_stays_text_whatever_it_holds(bench, prompt):
    bench.start(COMMENTED)
    for key, text, name in (
        ("triggers", COMMENTED, "digest"),
        ("triggers", COMMENTED, "beat"),
        ("heartbeat", TASKS, "mail"),
    ):
        document = open_document(bench, key)
        loaded = document.load(through_form(document, text, name, prompt=prompt))
        assert next(each.spec.prompt for each in loaded.triggers if each.name == name).strip() == prompt


def test_a_form_edits_and_adds_tasks_that_are_not_valid_yaml(bench):
    document = open_document(bench.start("[]\n"), "heartbeat")
    assert through_form(document, TASKS, "mail", pace="every", when="2h") == TASKS.replace(
        "cron: */15 * * * *", "interval: 2h"
    )
    new = {"name": "news", "pace": "every", "when": "1d", "prompt": "Any news?"}
    block = "- name: news\n  interval: 1d\n  prompt: Any news?\n"
    assert through_form(document, TASKS, "", **new) == TASKS.replace("## Style", f"{block}\n## Style")
    for text in ("", document.template, "Check the mail.\n", "tasks: []\n", "Intro\n## Active Tasks\n"):
        assert [each.name for each in document.load(through_form(document, text, "", **new)).triggers] == ["news"]


def test_a_form_adds_a_trigger_to_any_shape_of_file(bench):
    document = open_document(bench.start("[]\n"))
    bare = "- {name: a, type: heartbeat, prompt: b}\n"
    for text in ("", "triggers: []\n", bare, COMMENTED, document.template, "vars: {a: b}\n"):
        changed = through_form(document, text, "", name="new", when="0 7 * * 1", prompt="Plan.")
        assert document.load(changed).triggers[-1].spec.schedule == "0 7 * * 1"
        assert changed.count("#") == text.count("#")
    with pytest.raises(Refused, match="repeated"):
        through_form(document, bare, "", name="a", when="0 7 * * 1", prompt="Plan.")


PLUG_INS = """
    from bot.plugin import Action, Source

    class Weather(Source):
        city: str
        def read(self, context): return []

    class Shout(Action):
        words: str
        def describe(self): return self.words
        def perform(self, context): return None
"""


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (*added("sources", "x: {type: weather, city: Lima}"), "sources → x: it runs a plug-in"),
        ("city: Oslo", "city: Lima", "sources → sky: it runs a plug-in"),
        ("words: Hi", "words: Ho", "actions → hail: it runs a plug-in"),
        ("Write.,", "Write., toolsAllowed: [hail],", "agents → writer: one of its tools runs a plug-in"),
        ("Hello.", "Hello., propose: hail", "triggers → plain: it proposes hail, which runs a plug-in"),
        ("sources: [disk]", "sources: [sky]", None),
    ],
)
def test_safe_editing_treats_a_plug_in_like_a_command(bench, tmp_path, monkeypatch, old, new, why):
    install(tmp_path, monkeypatch, PLUG_INS, sources={"weather": "Weather"}, actions={"shout": "Shout"})
    text = GUARDED.replace(*added("sources", "sky: {type: weather, city: Oslo}"))
    text = text.replace(*added("actions", "hail: {type: shout, words: Hi}"))
    bench.start(text, **ENVIRON)
    verdict = open_document(bench).judge(text.replace(old, new))
    assert (verdict.objections, verdict.errors) == ([why] if why else [], [])
