"""Nothing typed is lost, and nothing is sent twice, in a real browser."""

import pytest

from tests.web.browser import button, enter, expect
from tests.web.configs import DIGEST, SIGNUPS
from tests.web.conftest import TOKEN


def questions(dashboard):
    return len(dashboard.api.get("/api/runs?kind=chat").json())


def box(tab):
    return tab.get_by_label("Message", exact=True)


def test_a_draft_outlives_its_page_until_it_is_sent(tab, dashboard):
    enter(tab, dashboard.start(SIGNUPS), "/goals/new")
    tab.get_by_label("Goal", exact=True).fill("Reach 500")
    tab.get_by_label("Agent").select_option("growth")
    tab.get_by_role("link", name="Inbox").click()
    box(tab).fill("Half a\nthought")
    tab.wait_for_load_state()
    tab.go_back()
    expect(tab.get_by_label("Goal", exact=True)).to_have_value("Reach 500")
    expect(tab.get_by_label("Agent")).to_have_value("growth")
    button(tab, "Set the goal").click()
    expect(tab.get_by_role("status")).to_contain_text("The goal is set")
    tab.goto(f"{dashboard.url}/goals/new")
    expect(tab.get_by_label("Goal", exact=True)).to_have_value("")
    tab.get_by_role("link", name="Inbox").click()
    expect(box(tab)).to_have_value("Half a\nthought")


@pytest.mark.parametrize("reload", [False, True])
def test_sending_again_after_a_lost_reply_asks_once(tab, dashboard, reload):
    enter(tab, dashboard.start(DIGEST), "/inbox")
    box(tab).fill("What is due?")
    tab.route("**/inbox", lambda route: (route.fetch(), route.abort()), times=1)
    button(tab, "Send").click()
    expect(tab.get_by_role("status")).to_contain_text("No answer came")
    if reload:
        tab.reload()
    expect(box(tab)).to_have_value("What is due?")
    button(tab, "Send").click()
    expect(box(tab)).to_have_value("")
    assert questions(dashboard) == 1
    box(tab).fill("What is due?")  # meant, this time
    box(tab).press("Control+Enter")
    expect(box(tab)).to_have_value("")
    assert questions(dashboard) == 2


def test_a_copy_of_a_draft_that_was_sent_does_not_come_back(tab, dashboard):
    enter(tab, dashboard.start(DIGEST), "/inbox")
    box(tab).fill("Half")
    away, sender = tab.context.new_page(), tab.context.new_page()
    for each in (away, sender):
        each.goto(f"{dashboard.url}/inbox")
        expect(box(each)).to_have_value("Half")
    away.goto(dashboard.url)
    box(sender).fill("Half and whole")
    box(sender).press("Control+Enter")
    expect(box(tab)).to_have_value("")
    away.go_back()
    assert (box(away).input_value(), questions(dashboard)) == ("", 1)


def test_what_is_typed_while_a_message_is_being_sent_stays(tab, dashboard):
    enter(tab, dashboard.start(DIGEST), "/inbox")
    held = []
    tab.route("**/inbox", lambda route: held.append(route), times=1)
    box(tab).fill("First.")
    with tab.expect_request("**/inbox"):
        box(tab).press("Control+Enter")
    tab.keyboard.type(" And second")
    box(tab).press("Control+Enter")
    expect(tab.get_by_role("status")).to_contain_text("no answer yet")
    held[0].continue_()
    expect(tab.locator("#messages")).to_contain_text("First.")
    expect(box(tab)).to_have_value("And second")


def test_a_signed_out_tab_says_so_keeps_its_draft_and_comes_back_to_life(tab, dashboard):
    enter(tab, dashboard.start(DIGEST), "/inbox")
    box(tab).fill("Still here")
    other = tab.context.new_page()
    other.goto(dashboard.url)
    button(other, "Sign out").click()
    expect(tab.get_by_role("alert")).to_contain_text("You are signed out")
    expect(tab).to_have_title("Signed out · Ambient")
    button(tab, "Send").click()
    expect(tab.get_by_role("status")).to_contain_text("Sign in, then try again")

    other.goto(f"{dashboard.url}/signin?token={TOKEN}&next=/inbox")
    expect(box(other)).to_have_value("Still here")
    button(tab, "Send").click()
    expect(tab.locator("#messages")).to_contain_text("Still here")
    expect(box(other)).to_have_value("")  # its copy of the draft
    expect(tab).to_have_title("Inbox · Ambient")
    expect(tab.get_by_role("alert")).to_have_count(0)
