"""A goal's page: its steps, what it waits for, and its forms."""

import re

from bot.operations import pause
from tests.goals.conftest import CONFIG, phase_of, step
from tests.goals.test_outcomes import boasts
from tests.goals.test_visions import NO_VISION
from tests.harness import ME
from tests.web.browser import button, enter, expect

GOAL = {"title": "Reach 500", "agent": "writer", "measure": "signups.total >= 500"}


def with_a_goal(dashboard, *steps, **options):
    bench, plans = dashboard.bench, [[step(task) for task in steps]]

    def answer(request):
        phase = phase_of(request)
        if phase == "plan":
            return {"steps": plans.pop() if plans else []}
        return boasts(request) if phase == "execute" else "Words."

    bench.model.script = answer
    bench.feed("signups", {"total": 100, "paid": 7})
    bench.feed("publish", {"ok": True})
    dashboard.start(CONFIG.replace(*NO_VISION), **options).api.post("/api/goals", json=GOAL)
    bench.drain()
    return dashboard


def marks(page):
    """The shape and the label of each step's icon."""
    found = re.findall(r'<li id="step-\d+">\s*<svg[^>]*aria-label="([^"]+)"><use href="[^"#]*#(\w+)', page.html)
    return [(shape, label) for label, shape in found]


def test_only_a_step_that_was_done_has_a_green_tick(dashboard, bench):
    api = with_a_goal(dashboard, "One", "Two", "Three").api
    assert marks(dashboard.get("/goals/1")) == [("clock", "Waiting for approval"), *[("clock", "Planned")] * 2]
    for card, choice in enumerate(("approve", "reject", "approve"), 1):
        if card == 3:
            bench.web.fail("/publish", 400)
        api.post(f"/api/approvals/{card}/{choice}")
        bench.drain()
    assert marks(dashboard.get("/goals/1")) == [("green", "Done"), ("skip", "Rejected"), ("red", "Failed")]
    assert [each["outcome"] for each in api.get("/api/goals/1").json()["steps"]] == ["done", "rejected", "failed"]
    assert dashboard.get("/goals/1").text.count("failed · See why") == 1


def test_the_page_and_the_tile_say_what_it_waits_for(dashboard, bench):
    with_a_goal(dashboard, model=False)
    assert all("waits for a key: ANTHROPIC_API_KEY" in dashboard.get(path).text for path in ("/goals", "/goals/1"))
    pause.pause(bench.ambient, ME, None)
    assert all("waits for everything to be resumed" in dashboard.get(path).text for path in ("/goals", "/goals/1"))


def test_resume_carries_on_now_from_the_page_the_api_and_a_button(dashboard, bench):
    with_a_goal(dashboard)
    presses = (
        lambda: dashboard.post("/goals/1/status", status="active").text,
        lambda: dashboard.api.post("/api/goals/1/status", json={"status": "active"}).json()["message"],
        lambda: dashboard.post("/press", button="goal_resume 1").text,
    )
    for total, press in enumerate(presses, 101):
        dashboard.post("/goals/1/status", status="paused")
        bench.run_for("1m")
        bench.feed("signups", {"total": total})
        assert "It looks now" in press()
        bench.drain()
        assert f"signups.total is {total}" in dashboard.get("/goals/1").text


def test_the_trend_holds_only_readings_of_the_present_measure(dashboard, bench):
    with_a_goal(dashboard, model=False).bench.run_for("1h")
    form = dashboard.get("/goals/1").fields | {"measure": "signups.paid >= 50"}
    assert "Earlier readings no longer count" in dashboard.post("/goals/1/edit", **form).text
    bench.drain()
    bench.feed("signups", {"paid": 9})
    bench.run_for("2d")
    assert "between 7 and 9" in dashboard.get("/goals/1").html
    dashboard.post("/goals/1/edit", **dashboard.get("/goals/1").fields | {"measure": ""})
    assert dashboard.api.get("/api/goals/1").json()["measure"] is None


def test_bad_input_is_refused_in_plain_words_by_every_form_and_route(dashboard):
    api = with_a_goal(dashboard, model=False).api
    before = api.get("/api/goals").json()
    for typed, words in (
        ({"title": "x" * 201}, "The title has 201 characters, and the limit is 200."),
        ({"title": ""}, "A goal needs a title."),
        ({"every": "often"}, "The cadence cannot be used: 'often' is not a duration such as 90s, 30m, 1h30m or 7d."),
        ({"every": "0"}, "The cadence must be at least 1s."),
        ({"every": "1h", "schedule": "@daily"}, "The cadence is either an interval (every) or a schedule"),
        ({"schedule": "0 99 * * *"}, "The schedule cannot be used: '0 99 * * *' is not a cron schedule: its hour"),
        ({"deadline": "soon"}, "The deadline cannot be used: 'soon' is not a date"),
        ({"measure": "total > 5"}, "The measure must name its source"),
        ({"measure": "signup.total > 5"}, "The measure cannot be used: unknown source 'signup'"),
    ):
        for path in ("/goals", "/goals/1/edit"):
            page, answer = dashboard.post(path, **GOAL | typed), api.post(f"/api{path}", json={"title": "A"} | typed)
            assert page.status == answer.status_code == 400 and words in page.text
            assert answer.json()["error"].startswith(words)
    assert "It is active, paused, achieved or dropped." in dashboard.post("/goals/1/status", status="done").text
    assert "'status' must be 'active'" in api.post("/api/goals/1/status", json={"status": "done"}).json()["error"]
    assert "no 'name'" in api.post("/api/goals/1/edit", json={"was": {"name": "A"}}).json()["error"]
    assert api.get("/api/goals").json() == before
    assert {dashboard.get(f"/goals/1/{form}").response.url.path for form in ("edit", "status")} == {"/goals/1"}


def test_a_vision_says_where_it_is_changed_and_no_link_is_dead_once_its_agent_has_gone(dashboard, bench):
    page = dashboard.start(CONFIG, model=False).get("/goals/1")
    assert "in triggers.yaml, under agents.lead.vision" in page.text and "title" not in page.fields
    bench.reload("[]")
    links = {each["href"] for tag, each in dashboard.get("/goals/1").tags if tag == "a" and each["href"][0] == "/"}
    assert {dashboard.get(link).status for link in links} == {200}


def test_its_card_comes_and_goes_live_while_a_correction_is_typed(tab, dashboard, bench):
    enter(tab, with_a_goal(dashboard, "Announce the beta"), "/goals/1")
    tab.get_by_label("Title").fill("Reach 500 signups")
    expect(tab.locator("#goal-waits")).to_contain_text("It waits for a decision on a card")
    button(tab, "Reject").click()
    expect(tab.locator("#approval-1")).to_contain_text("Rejected by")
    dashboard.api.post("/api/goals/1/edit", json={"every": "2h"})
    bench.drain()
    expect(tab.locator("#goal-waits")).to_contain_text("It waits for its next look")
    expect(tab.locator("#step-1")).to_contain_text("Rejected")
    button(tab, "Save").click()
    expect(tab.get_by_role("heading", level=1)).to_have_text("Reach 500 signups")
    expect(tab.get_by_label("Look every")).to_have_value("2h")


def test_look_now_takes_the_look_that_it_waits_for(dashboard, bench):
    page = with_a_goal(dashboard).get("/goals/1")
    [wake] = [each["action"] for tag, each in page.tags if tag == "form" and each["action"].endswith("/wake")]
    bench.run_for("1m")
    bench.feed("signups", {"total": 500})
    dashboard.post(wake)
    bench.drain()
    assert "Look now" in page.text and "Look now" not in dashboard.get("/goals/1").text
    assert dashboard.api.get("/api/goals/1").json()["status"] == "achieved"
