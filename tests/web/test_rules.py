"""The page of rules, and its API."""

import pytest

from bot.triggers import rules
from tests.harness import ME

CONFIG = """
sources: {prs: {type: http, url: "${WEB}/prs"}}
triggers:
  - {name: prs, type: heartbeat, every: 10m, preFilter: prs, budgetUsd: 0, ignore: "draft == true"}
"""
BUMPS = [
    {"id": n, "title": f"Bump <b>lib{n}</b>", "author": "dependabot", "url": f"https://example.com/{n}"}
    for n in range(7)
]


@pytest.fixture
def dashboard(dashboard):
    bench = dashboard.bench
    bench.feed("prs", BUMPS)
    dashboard.start(CONFIG)
    trigger, now = bench.trigger("prs"), bench.clock.now()
    with bench.db.write() as session:
        rules.add(session, now, trigger, expression="author == 'dependabot'", maker=ME.id)
        rules.add(session, now, trigger, instruction="Leave out chores.", maker=ME.id)
    bench.run_for("10m")
    return dashboard


def test_the_page_lists_each_with_what_it_hid_and_removes_one(dashboard):
    text = dashboard.get("/rules").text
    for words in ("Has hidden 7 items", "Bump <b>lib6</b>", "Leave out chores.", "line 4", "no value for draft"):
        assert words in text
    assert "lib0" not in text and "lib0" in dashboard.get("/rules/2").text
    after = dashboard.post("/rules/2/remove").text
    assert "Removed rule 2 of prs." in after and "dependabot" not in after
    assert dashboard.get("/rules/2").status == 404


def test_the_api_does_what_the_command_does(dashboard):
    api = dashboard.api
    assert [(each["id"], each["when"], each["hidden"]) for each in api.get("/api/rules").json()] == [
        (1, "draft == true", 0),
        (2, "author == 'dependabot'", 7),
        (3, None, 0),
    ]
    assert [each["id"] for each in api.get("/api/rules/2?limit=2").json()["items"]] == ["6", "5"]
    assert "edit triggers.yaml" in api.post("/api/rules/1/remove").json()["error"]
    assert "Removed" in api.post("/api/rules/3/remove").json()["message"]
    assert api.post("/api/rules/3/remove").status_code == 404
    assert dashboard.stranger.get("/api/rules").status_code == 401
