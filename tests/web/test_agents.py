"""An agent's page: its spend, its models, its notes, and forgetting."""

import json
from datetime import timedelta

import pytest

from bot.agent import memory
from bot.engine.prune import prune
from bot.operations import goals, notes
from bot.operations.decide import decide
from bot.store import values
from bot.store.tables import Charge, Trigger
from bot.web import roster
from tests.harness import ME
from tests.standins.model import tool_call
from tests.standins.slack_workspace import MEMBER, OWNER, PRIVATE

TEAM = """
actions: {answer: {type: http, url: "${WEB}/answer", params: {body: text}, json: {body: "{{ body }}"}}}
agents:
  lead:
    team: [writer]
    toolsAllowed: [notes, answer]
    heartbeats: [{name: beat, every: 30d, prompt: Look.}]
  writer: {}
  idle: {model: claude-opus-5-5}
  coder: {executor: {command: [coder], costUsd: 0.01}, heartbeats: [{name: code, every: 30d}]}
triggers:
  - {name: weekly, type: cron, schedule: "0 9 1 1 *", sources: [], agent: lead, model: claude-opus-5-5, prompt: Sum up.}
  - {name: plain, type: cron, schedule: "0 9 1 1 *", sources: [], agent: idle, message: Hello.}
  - {name: digest, type: cron, schedule: "0 9 1 1 *", sources: [], prompt: Brief me.}
"""


def agents(dashboard):
    return {agent["slug"]: agent for agent in dashboard.api.get("/api/agents").json()}


def delete_form(page):
    [path] = [each["action"] for tag, each in page.tags if tag == "form" and each["action"].endswith("/delete")]
    return path, next(each["value"] for _, each in page.tags if each.get("name") == "version")


def test_spend_agrees_with_the_routines_and_the_whole_after_delegation_pruning_and_removal(dashboard, bench):
    dashboard.start(TEAM)
    bench.model.queue(tool_call("delegate", agent="writer", task="Write."))
    for name in ("beat", "weekly", "digest"):
        bench.wake(name)
    dashboard.post("/inbox", text="Hello")
    bench.run_for("4d")
    prune(bench.db, bench.clock.now(), timedelta(days=1))
    assert bench.rows(Charge) == []
    bench.wake("beat")
    bench.reload(TEAM.replace("  - {name: weekly", "#"))
    by_slug = {agent.slug: agent for agent in roster.agents(bench.ambient)}
    days = dashboard.api.get("/api/budget/history").json()
    assert all(each.spend.routines == sum(routine.cost for routine in each.triggers) for each in by_slug.values())
    assert sum(each.cost for each in by_slug.values()) == bench.model.bill
    assert by_slug["default"].spend.chat == round(1e6 * sum(day["chat_usd"] for day in days)) > 0
    assert sum(each.cost_today for each in by_slug.values()) == by_slug["lead"].cost_today
    assert by_slug["lead"].cost_today == round(1e6 * days[-1]["spent_usd"]) > 0
    assert by_slug["lead"].spend.other > 0 and by_slug["writer"].cost == 0
    assert "Chat and drafts" in dashboard.get("/agents/default").text
    assert "Ended goals and removed triggers" in dashboard.get("/agents/lead").text


def test_the_models_named_are_those_that_are_asked(dashboard, bench):
    dashboard.start(TEAM, AMBIENT_DAILY_CAP_USD="5")
    for name in ("beat", "weekly"):
        bench.model.queue(tool_call("delegate", agent="writer", task="Write."), "Written.", "Done.")
        bench.wake(name)
    dashboard.post("/inbox", text="Hello")
    bench.run_for("1h")
    named = {slug: {each["model"] for each in agent["models"]} for slug, agent in agents(dashboard).items()}
    asked = {slug: {each.model for each in bench.rows(Charge, Charge.agent == slug)} for slug in named}
    assert named == asked | {"coder": {"its own program"}} and named["idle"] == set()
    assert "claude-opus-5-5For weekly" in dashboard.get("/agents/lead").text
    assert bench.ambient.settings.model not in dashboard.get("/agents/lead").text
    assert "claude" not in dashboard.get("/agents/idle").text


def test_the_models_of_a_goal_are_those_that_its_round_asks(dashboard, bench):
    dashboard.start("agents: {lead: {team: [writer]}, writer: {}}\n")
    steps = {"steps": [{"task": "Write.", "agent": "writer", "in_days": 0}]}
    bench.model.script = lambda request: steps if request.schema else "Fine."
    goals.create(bench.ambient, ME, "Grow", agent="lead")
    bench.run_for("1m")
    for slug in ("lead", "writer"):
        named = {each["model"] for each in agents(dashboard)[slug]["models"]}
        assert named == {each.model for each in bench.rows(Charge, Charge.agent == slug)}


@pytest.mark.parametrize(("failures", "word"), [(1, "stumbling"), (3, "failing"), (10, "disabled")])
def test_a_routine_in_trouble_counts_once_by_its_own_word(dashboard, bench, failures, word):
    dashboard.start(TEAM)
    with bench.db.write() as session:
        row = session.get(Trigger, bench.trigger("beat").id)
        row.failures, row.last_error = failures, "it broke"
        row.disabled_at = bench.clock.now() if word == "disabled" else None
    lead = agents(dashboard)["lead"]
    assert {each: lead[each] for each in ("stumbling", "failing", "disabled") if lead[each]} == {word: 1}
    assert f"1 {word}" in dashboard.get("/agents").text


def test_a_note_is_shown_and_deleted_only_as_it_was_seen(dashboard, bench):
    bench.model.queue(tool_call("write_note", name="MEMORY.md", text="<b>Ship</b>\non Fridays"))
    dashboard.start(TEAM).bench.wake("beat")
    page = dashboard.get("/agents/lead")
    assert "<b>Ship</b> on Fridays" in page.text
    path, version = delete_form(page)
    bench.write("Never ship", "notes/lead/MEMORY.md")
    assert "has changed since you saw it" in dashboard.post(path, version=version).text
    dashboard.post(path, version=delete_form(dashboard.get("/agents/lead"))[1])
    assert not (bench.directory / "notes/lead/MEMORY.md").exists()
    assert "deleted already" in dashboard.post(path, version=version).text


def test_notes_that_are_private_to_others_and_links_are_not_shown(dashboard, bench):
    """Here the owner is MEMBER, who is not in the private channel."""
    dashboard.start(TEAM, slack=True, AMBIENT_OWNER=MEMBER, AMBIENT_USERS=OWNER)
    home = bench.directory / "notes/lead"
    for place in (OWNER, MEMBER, PRIVATE):
        (home / ".private" / place).mkdir(parents=True)
        (home / ".private" / place / "a.md").write_text(f"words of {place}")
    (home / "link.md").symlink_to(home / ".private" / OWNER / "a.md")
    (home / "marked.md").write_text("words of a private channel")
    with bench.db.write() as session:
        values.put(session, "note:notes/lead/marked.md", {"sources": [], "channels": [PRIVATE]})
    text = dashboard.get("/agents/lead").text
    assert text.count("words of") == 1 and f"only in your DM words of {MEMBER}" in text


def test_a_file_that_the_agent_did_not_write_cannot_be_deleted(dashboard, bench):
    (bench.directory / "api").mkdir()
    bench.write("Read me.", "api/README.md")
    dashboard.start("agents: {lead: {workdir: api}}\n")
    [note] = notes.notes(bench.ambient, "lead")
    assert "Delete" not in dashboard.get("/agents/lead").text
    assert "left alone" in dashboard.post(f"/agents/lead/notes/{note.key}/delete", version=note.version).text
    assert (bench.directory / "api/README.md").exists()


def test_forget_on_the_page_reaches_a_waiting_run_whose_card_shows_its_lines(dashboard, bench):
    bench.feed("answer", {})
    dashboard.start(TEAM)
    with bench.db.write() as session:
        fact = memory.remember(session, bench.clock.now(), "Ann owes a quokka.", agent="lead")
    bench.model.queue(tool_call("answer", body="Dear Ann,\nit is fixed."))
    bench.wake("beat")
    assert "│ Dear Ann,\n    │ it is fixed.\n" in dashboard.get("/approvals/1").html
    (bench.directory / "notes/lead").mkdir(parents=True)
    bench.write("ann owes a quokka", "notes/lead/MEMORY.md")
    said = dashboard.post(f"/agents/lead/facts/{fact.id}/forget").text
    assert "Forgotten." in said and "in: the note MEMORY.md of the agent lead." in said
    decide(bench.ambient, ME, 1, True)
    bench.drain()
    assert ["quokka" in json.dumps(request.body) for request in bench.model.requests] == [True, False]
