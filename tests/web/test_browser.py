"""The dashboard in a real browser."""

from tests.standins.model import Answer
from tests.web.browser import button, enter, expect
from tests.web.configs import DIGEST, SIGNUPS, with_a_card


def test_signing_in_by_keyboard_and_by_link(tab, dashboard):
    dashboard.start(DIGEST, AMBIENT_TOKEN="")
    tab.goto(f"{dashboard.url}/triggers")
    expect(tab.get_by_label("Token")).to_be_focused()
    tab.keyboard.type("a guess\n")
    expect(tab.get_by_role("alert")).to_contain_text("That is not the token")
    tab.get_by_label("Token").fill(dashboard.server.link)
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading", level=1)).to_have_text("Triggers")
    button(tab, "Sign out").click()
    expect(tab.get_by_label("Token")).to_be_visible()
    tab.goto(dashboard.server.link)
    expect(tab.get_by_role("heading", name="Today's budget")).to_be_visible()
    assert tab.url == f"{dashboard.url}/"


def test_the_burndown_moves_with_no_reload(tab, dashboard, bench):
    bench.model.queue(Answer("All is calm.", input_tokens=1000, output_tokens=1000))
    enter(tab, dashboard.start(DIGEST))
    expect(tab.locator("#remaining")).to_have_text("$1.00")
    tab.evaluate("window.untouched = true")
    button(tab, "Pause everything").focus()
    bench.run_until("09:30")
    expect(tab.locator("#spent")).to_have_text("$0.012")
    expect(tab.locator("#remaining")).to_have_text("$0.988")
    assert tab.locator("#burndown").get_attribute("d").endswith("V1.2H39.58V1.2V1.2")  # 1.2% down, until 09:30
    expect(button(tab, "Pause everything")).to_be_focused()
    assert tab.evaluate("window.untouched")


def test_approving_a_card_runs_it_once(tab, dashboard, bench):
    enter(tab, with_a_card(dashboard))
    expect(tab).to_have_title("(1) Overview · Ambient")
    button(tab, "Approve").dblclick()
    expect(tab.locator("#waiting")).to_have_count(0)
    expect(tab).to_have_title("Overview · Ambient")
    bench.drain()
    assert [request.json for request in bench.web.requests_to("/restart")] == [{"note": "Restart emails"}]


def test_waking_a_trigger_with_a_text(tab, dashboard, bench):
    enter(tab, dashboard.start(DIGEST), "/triggers/digest")
    tab.get_by_label("Text for this run").fill("Mention the launch.")
    button(tab, "Wake now").click()
    expect(tab.get_by_role("status")).to_have_text("Woke digest.")
    tab.get_by_label("Text for this run").fill("Half a thought")
    bench.drain()
    expect(tab.locator("#history")).to_contain_text("Posted")
    expect(tab.get_by_label("Text for this run")).to_have_value("Half a thought")
    assert "Mention the launch." in bench.model.requests[0].text


def test_a_refused_goal_keeps_what_was_typed(tab, dashboard):
    enter(tab, dashboard.start(SIGNUPS), "/goals")
    tab.get_by_role("link", name="Set a goal").click()
    tab.get_by_label("Goal", exact=True).fill("Reach 500")
    tab.get_by_label("Measure").fill("signup.total >= 500")
    button(tab, "Set the goal").click()
    expect(tab.get_by_role("status")).to_contain_text("did you mean 'signups'")
    tab.get_by_label("Measure").fill("signups.total >= 500")
    button(tab, "Set the goal").click()
    expect(tab.get_by_role("heading", level=1)).to_have_text("Reach 500")
    button(tab, "Pause").click()
    expect(button(tab, "Resume")).to_be_visible()


def test_no_page_is_wider_than_a_phone(tab, dashboard):
    tab.set_viewport_size({"width": 360, "height": 740})
    enter(tab, with_a_card(dashboard, "a" * 150))
    dashboard.api.post("/api/goals", json={"title": "a" * 150})
    lists = "/", "/inbox", "/triggers", "/activity", "/goals", "/editor"
    for path in (*lists, "/triggers/backlog", "/runs/1", "/agents/default", "/goals/1", "/goals/new"):
        assert tab.goto(dashboard.url + path).ok
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, path
