"""What the model is asked to write, and how much the asking costs."""

import pytest

from bot.agent.prompt import LINKED_FOR_YOU
from bot.store.tables import Skill
from tests.agent.test_prompt import CHECKLIST

PRS = """
    sources: {prs: {type: http, url: "${WEB}/prs"}}
    triggers: [{name: it, sources: prs, schedule: "0 9 * * *", %s}]
"""


def test_the_whole_request_of_a_three_line_checklist_is_under_2500_bytes(bench):
    bench.write(CHECKLIST, "HEARTBEAT.md")
    config = """
        sources: {issues: {type: github, repo: acme/api, url: "${WEB}"}}
        channels: {telegram: "json://127.0.0.1:9/hook"}
    """
    bench.start(config, slack=True, AMBIENT_OWNER="UOWNER")
    with bench.db.write() as session:
        skill = Skill(name="triage", description="Sort issues", body="…", status="active", created_at=bench.clock.now())
        session.add(skill)
    bench.run_for("31m")
    (request,) = bench.model.requests
    assert CHECKLIST.strip() in request.prompt and {"look", "notify", "load_skill"} <= set(request.tools)
    assert request.size < 2_500


def test_a_default_digest_asks_what_needs_the_reader_and_why(bench):
    bench.feed("prs", [{"id": 1, "title": "Fix login"}])
    bench.start(PRS % "type: cron").run_until("09:00")
    (request,) = bench.model.requests
    assert "what needs them" in request.prompt and "why it matters" in request.prompt
    assert LINKED_FOR_YOU in request.system and "no web address that you were not given" in request.system


@pytest.mark.parametrize("kind", ["cron", "heartbeat"])
def test_a_trigger_with_its_own_prompt_is_told_how_to_name_items(bench, kind):
    bench.feed("prs", [{"id": 1, "title": "Fix login"}])
    bench.start(PRS % f"type: {kind}, prompt: Brief me.").run_until("09:00")
    (request,) = bench.model.requests
    assert "by its title or number" in request.system and request.prompt.endswith("Brief me.")
