"""What the review says of a save, held to what then happens."""

import itertools
import re
from datetime import timedelta
from types import SimpleNamespace

import pytest

from bot.config.load import load
from bot.store.tables import Cursor, Trigger
from bot.web import rehearsal
from bot.web.editing.effects import effects_of
from tests.web.configs import DIGEST
from tests.web.test_editing_rules import open_document

BASE = """\
people:
  ana: {slack: U0ANA0001, login: ana}
  ben: {slack: U0BEN0001, login: ben}
sources:
  prs: {type: http, url: "${WEB}/prs", headers: {X-Token: "${TOKEN}"}}
  bugs: {type: http, url: "${WEB}/bugs"}
  own: {type: http, url: "${WEB}/own?of={{ person.login }}", readers: users}
heartbeat: {preFilter: bugs, every: 10m}
agents:
  growth: {description: Grows., vision: Get more sign-ups}
triggers:
  - {name: watch, type: heartbeat, every: 10m, preFilter: [prs], prompt: Look.}
  - {name: alert, type: threshold, every: 10m, watch: prs.age > 5, message: Old.}
  - {name: mine, type: heartbeat, every: 10m, forEach: people, preFilter: own, prompt: Mine.}
  - {name: dormant, type: heartbeat, every: 10m, preFilter: bugs, enabled: false}
"""
PROSE = "- Check the bugs.\n"
TASK = "tasks:\n  - name: triage\n    prompt: Triage.\n"
WATCH = BASE[BASE.index("  - {name: watch") : BASE.index("  - {name: alert")]

# The file, its new text, and the names that the review must give for each kind of effect.
EDITS = {
    "a comment": ("triggers", BASE + "# more\n", {}),
    "added": ("triggers", BASE + WATCH.replace("watch", "more"), {"starts": "more"}),
    "added, off": ("triggers", BASE + "  - {name: more, type: heartbeat, enabled: false}\n", {"idle": "more"}),
    "removed": ("triggers", BASE.replace(WATCH, ""), {"stops": "watch"}),
    "off": ("triggers", BASE.replace("Look.", "Look., enabled: false"), {"stops": "watch"}),
    "on": ("triggers", BASE.replace(", enabled: false", ""), {"starts": "dormant"}),
    "renamed": ("triggers", BASE.replace("name: watch", "name: look"), {"changes": "look"}),
    "renamed and edited": (
        "triggers",
        BASE.replace("name: watch", "name: look").replace("Look.", "See."),
        {"stops": "watch", "starts": "look"},
    ),
    "a prompt": ("triggers", BASE.replace("Look.", "See."), {"changes": "watch"}),
    "a new address": ("triggers", BASE.replace("/prs", "/bugs"), {"baseline": "alert watch"}),
    "a new token": ("triggers", BASE.replace("${TOKEN}", "${TOKEN:-}"), {"changes": "alert watch"}),
    "another source": ("triggers", BASE.replace("[prs]", "[prs, bugs]"), {"baseline": "watch", "changes": "watch"}),
    "another account": ("triggers", BASE.replace("login: ben", "login: bholt"), {"baseline": "mine/ben"}),
    "a copy lost": ("triggers", BASE.replace("forEach: people", "forEach: [ana]"), {"stops": "mine/ben"}),
    "a person lost": ("triggers", BASE.replace("  ana: {slack: U0ANA0001, login: ana}\n", ""), {"stops": "mine/ana"}),
    "forEach gained": (
        "triggers",
        BASE.replace("Look.", "Look., forEach: [ana]"),
        {"stops": "watch", "starts": "watch/ana"},
    ),
    "the section off": ("triggers", BASE.replace("bugs, every: 10m", "bugs, every: 0"), {"stops": "heartbeat"}),
    "a vision lost": ("triggers", BASE.replace(", vision: Get more sign-ups", ""), {"stops": "goal-1"}),
    "emptied": ("triggers", "", {"runs on": "alert dormant heartbeat mine/ana mine/ben watch"}),
    "only comments": ("triggers", "# later\n", {"runs on": "alert dormant heartbeat mine/ana mine/ben watch"}),
    "no key": ("triggers", BASE.partition("triggers:")[0], {"runs on": "alert dormant mine/ana mine/ben watch"}),
    "none": (
        "triggers",
        BASE.partition("triggers:")[0] + "triggers: []\n",
        {"stops": "alert dormant mine/ana mine/ben watch"},
    ),
    "a first task": ("heartbeat", PROSE + TASK, {"stops": "heartbeat", "starts": "triage"}),
    "no checklist": ("heartbeat", "", {"stops": "heartbeat"}),
}


def start(bench):
    for name in ("prs", "bugs", "own"):
        bench.feed(name, [{"id": 1, "age": 1}])
    bench.write(PROSE, "HEARTBEAT.md", end="")
    bench.write(BASE, end="")
    return bench.start(model=False, TOKEN="a-token-for-prs", AMBIENT_WEB_EDIT="all")


def running(bench):
    """Each trigger that is on, by id, with its name and what its cursors point at."""
    cursors = bench.rows(Cursor)
    return {
        row.id: (row.name, {(each.source, each.fingerprint) for each in cursors if each.trigger_id == row.id})
        for row in bench.rows(Trigger)
        if row.enabled and not row.removed_at
    }


@pytest.mark.parametrize("edit", EDITS)
def test_the_review_names_what_the_save_then_does(bench, edit):
    key, text, expected = EDITS[edit]
    document, before = open_document(start(bench), key), running(bench)
    effects = effects_of(document, text)
    said = {kind: {each.name for each in effects if each.kind == kind} for kind in {each.kind for each in effects}}
    assert said == {kind: {*names.split()} for kind, names in expected.items()} and running(bench) == before

    bench.write(text, document.path.name, end="")
    bench.reload()
    bench.run_for("11m")
    after = running(bench)
    stayed = before.keys() & after.keys()
    assert {before[id][0] for id in before.keys() - stayed} == said.get("stops", set()) - {"dormant"}
    assert {after[id][0] for id in after.keys() - stayed} == said.get("starts", set())
    assert {after[id][0] for id in stayed if after[id][1] - before[id][1]} == said.get("baseline", set())


def test_it_compares_with_what_runs_and_not_with_the_disk(bench):
    start(bench).reload("triggers: [\n", faulty=True)
    (effect,) = effects_of(open_document(bench), BASE.replace(WATCH, ""))
    assert (effect.kind, effect.name) == ("stops", "watch")
    said = {each.name: each for each in effects_of(open_document(bench, "heartbeat"), TASK)}
    assert said["heartbeat"].kind == "runs on" and "triggers.yaml cannot be read" in said["heartbeat"].why


def test_one_that_is_switched_on_gets_the_baseline_that_it_missed(bench):
    moved = BASE.replace("/prs", "/bugs")
    start(bench).reload(moved.replace("Look.", "Look., enabled: false"))
    effects = effects_of(open_document(bench), moved)
    assert [(each.kind, each.name) for each in effects] == [("baseline", "watch"), ("starts", "watch")]


def send(dashboard, step, text, key="triggers"):
    version = dashboard.get(f"/editor/{key}").fields["version"]
    return dashboard.post(f"/editor/{key}/{step}", text=text, version=version)


def test_an_emptied_file_is_not_said_to_cost_nothing(dashboard):
    dashboard.start(DIGEST)
    review, preview, week = (send(dashboard, step, "").text for step in ("review", "preview", "week"))
    assert "Keeps running unchanged: digest" in review and "write triggers: []" in review
    assert "keep running" in preview and "costs nothing" not in preview
    assert "7 looks, 7 model calls" in week and "1 trigger that would run on" in week
    assert "Stops: digest" in send(dashboard, "review", "triggers: []\n").text
    assert "$0.00 a week" in send(dashboard, "week", "triggers: []\n").text


def test_the_review_says_that_a_task_ends_the_checklist(dashboard, bench):
    bench.write(PROSE, "HEARTBEAT.md")
    review = send(dashboard.start(), "review", PROSE + TASK, "heartbeat").text
    assert "Stops: heartbeat The checklist is no longer run" in review and "Starts: triage" in review


MIXED = """\
triggers:
  - {name: poller, type: threshold, every: 10s, watch: count(approvals) > 5}
  - {name: digest, type: cron, schedule: "0 7 * * 1-5", sources: [], prompt: Brief me.}
  - {name: beat, type: heartbeat, every: 4h, activeHours: "08:00-20:00", conversation: isolated, prompt: Look.}
  - {name: once, type: cron, at: 2099-01-01, prompt: Later.}
"""


def cut_short(monkeypatch, steps):
    """The deadline passes after so many steps, however fast the machine is."""
    ticks = itertools.count()
    monkeypatch.setattr(rehearsal, "time", SimpleNamespace(monotonic=lambda: next(ticks) / 1000))
    monkeypatch.setattr(rehearsal, "MAX_SECONDS", (2 * steps + 0.5) / 1000)


def test_the_estimate_of_a_week_cut_short_is_near_the_whole_week(bench, monkeypatch):
    bench.start(MIXED).wake("digest")  # so one is priced from its history, and one from its prompt
    loaded = load(bench.path, bench.ambient.settings)
    whole = rehearsal.rehearse(bench.ambient, loaded)
    cut_short(monkeypatch, 3)
    part = rehearsal.rehearse(bench.ambient, loaded)
    assert whole.estimate is None and part.end - part.start == timedelta(seconds=70) and part.cost == 0
    assert {each.name: each.looks for each in part.estimate.triggers} == {
        each.name: each.looks for each in whole.triggers
    }
    assert part.estimate.cost == pytest.approx(whole.cost, rel=0.15) and whole.cost > 0
    assert part.estimate.worst_case == whole.worst_case and not part.estimate.capped


def test_a_part_is_never_shown_as_the_week_and_the_cap_limits_the_estimate(dashboard, monkeypatch):
    dashboard.start(DIGEST, AMBIENT_DAILY_CAP_USD="0.25")
    cut_short(monkeypatch, 4)
    week = send(dashboard, "week", DIGEST + "  - {name: eager, type: heartbeat, every: 1m, prompt: Look.}\n").text
    assert (
        re.match(r"About \$1\.[789]\d a week An estimate", week) and "only the first 2 minutes could be played" in week
    )
    assert "more than the daily cap of $0.25" in week and "digest7 looks" in week


def test_the_preview_shows_the_error_with_which_a_trigger_is_failing(dashboard, bench):
    bench.feed("prs", "down", status=500)
    watch = 'sources:\n  prs: {type: http, url: "${WEB}/prs"}\n' + DIGEST + WATCH
    dashboard.start(watch).bench.run_for("11m")
    text = dashboard.get("/editor/triggers").text
    assert text.count("As last saved") == 1
    assert "could not read prs" in text.partition("Reads prs")[2].partition("As last saved")[2]
