from datetime import UTC, datetime, timedelta

import pytest

from bot.web import charts
from tests.web.configs import MARKUP, SIGNUPS

PLAN = {"steps": [{"task": "Write the guide", "agent": "growth", "in_days": 9}]}
FORM = {"title": "Reach 500", "agent": "growth", "measure": "signups.total >= 500", "deadline": "2027-02-01"}


@pytest.fixture
def board(dashboard, bench):
    bench.feed("signups", {"total": 312})
    return dashboard.start(SIGNUPS)


def column_of(board, title):
    text = board.get("/goals").text
    return max(("Active", "Paused", "Ended"), key=lambda name: text.rfind(name, 0, text.index(title)))


def test_a_goal_from_the_form_is_pursued_and_moves_across_the_board(board, bench):
    assert "No goals yet" in board.get("/goals").text
    bench.model.queue("It is slow.", "No objection.", PLAN, "A guide is planned.")
    assert board.post("/goals", **FORM, every="", channel="").response.url.path == "/goals/1"
    bench.run_for("1m")
    page = board.get("/goals/1").text
    assert all(words in page for words in ("A guide is planned.", "Write the guide", "312", "1 Feb", "It is slow."))
    assert column_of(board, "Reach 500") == "Active"
    assert "Reach 500" in board.get("/agents/growth").text and "Reach 500" in board.get("/triggers/goal-1").text

    board.post("/goals/1/status", status="paused")
    assert column_of(board, "Reach 500") == "Paused"
    bench.feed("signups", {"total": 510})
    board.post("/goals/1/status", status="active")
    bench.run_for("25h")
    assert column_of(board, "Reach 500") == "Ended"
    assert "between 312 and 510" in board.get("/goals/1").html


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"title": " "}, "needs a title"),
        ({"agent": "grwth"}, "did you mean 'growth'"),
        ({"measure": "signup.total >= 500"}, "signups"),
        ({"deadline": "2020-01-01"}, "already passed"),
        ({"every": "often"}, "often"),
    ],
)
def test_a_goal_that_cannot_be_used_is_refused_in_words(board, typed, words):
    page, answer = board.post("/goals", **FORM | typed), board.api.post("/api/goals", json=FORM | typed)
    assert page.status == answer.status_code == 400 and words in page.text and words in answer.json()["error"]
    assert board.api.get("/api/goals").json() == []


def test_a_missed_goal_is_reopened_only_with_a_new_deadline(board, bench):
    assert board.api.post("/api/goals", json=FORM | {"deadline": "2027-01-04T09:00"}).status_code == 201
    bench.model.queue("It is slow.", "No objection.", PLAN, "A guide is planned.")
    bench.run_for("2h")
    assert board.api.get("/api/goals/1").json()["status"] == "missed"
    assert "deadline" in board.get("/goals/1").fields
    assert board.api.post("/api/goals/1/status", json={"status": "active"}).status_code == 400
    board.api.post("/api/goals/1/status", json={"status": "active", "deadline": "2027-03-01"})
    (goal,) = board.api.get("/api/goals").json()
    assert (goal["status"], goal["deadline"]) == ("active", "2027-03-01T23:59:00Z")


def test_what_people_and_models_write_in_a_goal_stays_text(board, bench):
    bench.model.queue(MARKUP, MARKUP, {"steps": [{"task": MARKUP, "agent": "growth", "in_days": 0}]}, MARKUP, MARKUP)
    board.post("/goals", **FORM | {"title": MARKUP})
    bench.run_for("1m")
    for page in map(board.get, ("/goals", "/goals/1", "/agents/growth", "/triggers/goal-1")):
        assert MARKUP in page.text and "img" not in dict(page.tags)


def test_a_trend_holds_each_reading_until_the_next():
    start, day = datetime(2027, 1, 4, tzinfo=UTC), timedelta(days=1)
    readings = [(start, 10), (start + day, 30), (start + 2 * day, 20)]
    assert charts.trend(readings, start + 4 * day).line == "M0 100.0H25.0V0.0H50.0V50.0H100"
    assert charts.trend(readings[:1], start + day) is None
