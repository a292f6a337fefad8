"""A press does what the screen shows, in a real browser."""

import pytest

from tests.web.browser import button, enter, expect
from tests.web.configs import BACKLOG, with_a_card


@pytest.fixture
def two_cards(dashboard, bench):
    bench.feed("queue", [{"name": "emails", "depth": 1200}, {"name": "production", "depth": 1200}])
    bench.feed("restart", {"restarted": True})
    dashboard.start(BACKLOG).bench.run_for("1m")
    return dashboard


def restarts(bench):
    bench.drain()
    return [request.json["note"] for request in bench.web.requests_to("/restart")]


def approve_of(tab, card):
    return tab.locator(f"#approval-{card}").get_by_role("button", name="Approve")


def rest_on(tab, target):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    tab.mouse.move(*place)
    return place


def withdraw_the_first(bench):
    bench.feed("queue", [{"name": "emails", "depth": 1}, {"name": "production", "depth": 1200}])
    bench.run_for("10m")


def test_approve_refuses_until_the_card_holds_the_text_on_screen(tab, dashboard, bench):
    enter(tab, with_a_card(dashboard, "$900"), "/approvals/1")
    tab.get_by_label("Note").fill("Restart $90")
    button(tab, "Approve").click()
    expect(tab.get_by_role("status")).to_contain_text("Nothing was approved")
    assert restarts(bench) == []
    tab.goto(dashboard.url)
    button(tab, "Approve").click()
    expect(tab.get_by_role("status")).to_contain_text("Nothing was approved")
    tab.get_by_role("link", name="Edit", exact=True).click()
    expect(tab.get_by_label("Note")).to_have_value("Restart $90")
    button(tab, "Update the card").click()
    expect(tab.get_by_role("status")).to_contain_text("Edited: restart")
    button(tab, "Approve").click()
    expect(tab.get_by_role("status")).to_contain_text("Approved: restart")
    expect(tab.get_by_role("status")).to_contain_text('"Restart $90"')
    assert restarts(bench) == ["Restart $90"]


def test_discarding_the_changes_lets_the_card_be_approved_as_it_is(tab, dashboard, bench):
    enter(tab, with_a_card(dashboard), "/approvals/1")
    other = tab.context.new_page()
    other.goto(tab.url)
    tab.get_by_label("Note").fill("Restart none")
    button(other, "Approve").click()
    expect(other.get_by_role("status")).to_contain_text("Nothing was approved")
    button(tab, "Discard my changes").click()
    tab.goto(dashboard.url)
    button(tab, "Approve").click()
    expect(tab.get_by_role("status")).to_contain_text("Approved")
    assert restarts(bench) == ["Restart emails"]


def test_an_edit_by_somebody_else_is_shown_and_a_decision_keeps_what_was_typed(tab, dashboard, bench):
    enter(tab, with_a_card(dashboard), "/approvals/1")
    place = rest_on(tab, button(tab, "Approve"))
    dashboard.api.post("/api/approvals/1/edit", json={"revision": 0, "texts": {"note": "Restart all"}})
    expect(tab.get_by_label("Note")).to_have_value("Restart all")
    expect(button(tab, "Approve")).to_be_enabled()
    tab.mouse.click(*place)  # however long ago it changed, the pointer has not moved since
    expect(tab.get_by_role("status")).to_contain_text("had just changed")
    tab.get_by_label("Note").fill("Restart none")
    dashboard.api.post("/api/approvals/1/reject")
    expect(tab.locator("#approval-1")).to_contain_text("Rejected")
    expect(tab.get_by_label("Note")).to_have_value("Restart none")
    expect(button(tab, "Update the card")).to_be_disabled()
    assert restarts(bench) == []


@pytest.mark.parametrize("path", ["/", "/inbox"])
def test_a_card_that_is_withdrawn_under_the_pointer_keeps_its_place(tab, two_cards, bench, path):
    enter(tab, two_cards, path)
    place, second = rest_on(tab, approve_of(tab, 1)), approve_of(tab, 2).bounding_box()
    withdraw_the_first(bench)
    expect(tab.locator("#approval-1")).to_contain_text("Withdrawn")
    expect(approve_of(tab, 2)).to_be_enabled()
    assert approve_of(tab, 2).bounding_box()["y"] >= second["y"] - 1
    tab.mouse.click(*place)
    assert restarts(bench) == []

    place = rest_on(tab, approve_of(tab, 2))
    tab.mouse.click(*place)
    expect(tab.get_by_role("status")).to_contain_text('"Restart production"')
    assert restarts(bench) == ["Restart production"]
    tab.mouse.move(5, 5)
    expect(tab.locator("[data-gone], [style*=margin]")).to_have_count(0)


def test_on_a_touch_screen_a_card_in_view_keeps_its_place(chromium, two_cards, bench):
    with chromium.new_context(has_touch=True, is_mobile=True, viewport={"width": 360, "height": 740}) as phone:
        tab = phone.new_page()
        enter(tab, two_cards, "/inbox")
        box = approve_of(tab, 1).bounding_box()
        withdraw_the_first(bench)
        expect(tab.locator("#cards #approval-1")).to_contain_text("Withdrawn")
        expect(approve_of(tab, 2)).to_be_enabled()
        tab.touchscreen.tap(box["x"] + 9, box["y"] + 9)
        assert restarts(bench) == []


def test_a_pointer_that_rests_on_text_does_not_hide_what_is_sent(tab, dashboard):
    enter(tab, with_a_card(dashboard), "/inbox")
    rest_on(tab, tab.locator("#approval-1 pre"))
    tab.get_by_label("Message", exact=True).focus()
    tab.keyboard.type("Hello")
    place = tab.get_by_label("Message", exact=True).bounding_box()
    dashboard.api.post("/api/pause")
    tab.keyboard.press("Control+Enter")
    expect(tab.get_by_text("No trigger or follow-up wakes by itself.")).to_be_visible()
    assert tab.get_by_label("Message", exact=True).bounding_box()["y"] == pytest.approx(place["y"], abs=1)


def test_the_focus_does_not_pass_to_the_next_card(tab, two_cards, bench):
    enter(tab, two_cards)
    approve_of(tab, 1).focus()
    withdraw_the_first(bench)
    expect(tab.locator("#approval-1")).to_contain_text("Withdrawn")
    expect(tab.locator("#approval-1")).to_be_focused()
    expect(approve_of(tab, 2)).to_be_enabled()
    tab.keyboard.press("Enter")
    assert restarts(bench) == []


def test_what_comes_and_goes_above_the_pointer_does_not_move_its_button(tab, two_cards):
    enter(tab, two_cards)
    rest_on(tab, approve_of(tab, 2))
    place = approve_of(tab, 2).bounding_box()["y"]
    for path, banners in (("/api/pause", 1), ("/api/resume", 0)):
        two_cards.api.post(path)
        expect(tab.get_by_text("No trigger or follow-up wakes by itself.")).to_have_count(banners)
        assert approve_of(tab, 2).bounding_box()["y"] == pytest.approx(place, abs=1)


def test_a_button_that_has_just_moved_takes_no_press(tab, two_cards, bench):
    tab.clock.install()
    enter(tab, two_cards)
    tab.clock.pause_at(tab.evaluate("Date.now() / 1000 + 1"))
    withdraw_the_first(bench)
    tab.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(tab.locator("#approval-1")).to_have_count(0)
    tab.mouse.click(*rest_on(tab, approve_of(tab, 2)))
    expect(tab.get_by_role("status")).to_contain_text("had just changed")
    assert restarts(bench) == []
    tab.clock.run_for(1100)
    tab.mouse.click(*rest_on(tab, approve_of(tab, 2)))
    expect(tab.get_by_role("status")).to_contain_text("Approved")


def test_a_page_that_cannot_be_loaded_again_says_so_until_it_can(tab, dashboard):
    enter(tab, with_a_card(dashboard), "/inbox")
    tab.route("**/inbox", lambda route: route.abort())
    dashboard.api.post("/api/approvals/1/reject")
    expect(tab.get_by_role("alert")).to_contain_text("may be out of date")
    tab.unroute("**/inbox")
    expect(tab.locator("#approval-1")).to_contain_text("Rejected")
    expect(tab.get_by_role("alert")).to_have_count(0)


def test_a_card_with_a_word_selected_shows_its_result(tab, dashboard, bench):
    enter(tab, with_a_card(dashboard), "/approvals/1")
    tab.locator("#approval-1 .prose").dblclick(position={"x": 5, "y": 8})
    dashboard.api.post("/api/approvals/1/approve")
    bench.drain()
    expect(tab.locator("#approval-1")).to_contain_text("restarted")
    expect(button(tab, "Approve")).to_have_count(0)
    assert tab.evaluate("getSelection().toString()").strip() == "emails"
