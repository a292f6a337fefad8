"""An approved action that did not end well needs attention until somebody dismisses it."""

from datetime import timedelta

import pytest

from bot.actions.proposals import Result
from bot.approvals import cards
from bot.engine.prune import prune
from bot.operations import attention
from bot.operations.access import NotAllowed
from bot.operations.ambient import Actor
from bot.store.tables import Approval
from tests.web.configs import with_a_card
from tests.web.pages import crawl


def approved(dashboard, trouble=None):
    with_a_card(dashboard)
    if trouble:
        getattr(dashboard.bench.web, trouble)("/restart", **{"status": 400} if trouble == "fail" else {})
    dashboard.api.post("/api/approvals/1/approve")
    dashboard.bench.drain()
    return dashboard


def has_a_tick(page):
    return "✅" in page.text or any(each.get("href", "").endswith("#green") for _, each in page.tags)


def test_one_that_worked_has_a_tick_and_needs_nobody(dashboard):
    assert has_a_tick(approved(dashboard).get("/approvals/1"))
    assert "Nothing needs you" in dashboard.get("/").text
    assert dashboard.api.post("/api/approvals/1/dismiss").status_code == 404


@pytest.mark.parametrize(("trouble", "word"), [("fail", "Failed"), ("drop", "Outcome unknown")])
def test_it_has_no_tick_and_stays_through_pruning_until_it_is_dismissed(dashboard, bench, trouble, word):
    approved(dashboard, trouble)
    for path in ("/approvals/1", "/inbox", "/inbox/1"):
        assert word.lower() in dashboard.get(path).text.lower() and not has_a_tick(dashboard.get(path)), path
    prune(bench.db, bench.clock.now() + timedelta(days=90), timedelta(days=30))
    overview = dashboard.get("/")
    assert "1 thing needs you" in overview.text and f"restart · {word}" in overview.text
    assert overview.text.startswith("(1) Overview")
    assert {path: page.status for path, page in crawl(dashboard).items() if page.status != 200} == {}

    with pytest.raises(NotAllowed):
        attention.dismiss(bench.ambient, Actor("U0BEN0001", "Ben"), 1)
    before = dashboard.api.get("/pulse").text
    assert "Nothing needs you" in dashboard.post("/approvals/1/dismiss").text
    assert dashboard.api.get("/pulse").text != before
    assert dashboard.api.get("/api/failed-actions").json() == []
    assert len(bench.web.requests_to("/restart")) == 1


def test_a_good_result_that_comes_late_ends_it(dashboard, bench):
    with_a_card(dashboard).api.post("/api/approvals/1/approve")
    for result, outcomes in ((cards.INTERRUPTED, ["unknown"]), (Result(True, "restarted"), [])):
        with bench.db.write() as session:
            cards.report(session, bench.clock.now(), 1, result)
        assert [each["outcome"] for each in dashboard.api.get("/api/failed-actions").json()] == outcomes


def test_one_in_a_teammates_dm_is_counted_and_not_shown(dashboard, bench):
    approved(dashboard, "fail")
    with bench.db.write() as session:
        session.get(Approval, 1).private_to = "U0BEN0001"
    overview = dashboard.get("/")
    assert "An action in somebody's DM · Failed" in overview.text and "restart" not in overview.text
    assert "restart" not in dashboard.api.get("/api/failed-actions").text
    assert dashboard.get("/approvals/1").status == 404
    assert "Nothing needs you" in dashboard.post("/approvals/1/dismiss").text
