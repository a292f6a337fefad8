"""The Inbox in a real browser."""

from tests.web.browser import button, enter, expect
from tests.web.configs import with_a_card


def test_a_card_is_muted_unmuted_and_approved_in_one_place_and_its_thread_has_one_draft(tab, dashboard, bench):
    bench.model.queue("It is the mail queue.")
    with_a_card(dashboard).post("/inbox", text="Which queue?", to=1)
    bench.drain()
    enter(tab, dashboard, "/inbox/2")
    tab.get_by_label("Reply").fill("Half a thought")
    tab.goto(f"{dashboard.url}/inbox")
    card = tab.locator("#approval-1")
    button(card, "Mute").click()
    expect(card).to_contain_text("Muted by the owner")
    button(card, "Unmute").click()
    expect(button(card, "Mute")).to_be_visible()
    button(card, "Approve").click()
    expect(card).to_contain_text("It is under way")
    bench.drain()
    expect(card).to_contain_text("Done.")
    expect(card).to_have_count(1)
    tab.get_by_role("link", name="Reply", exact=True).click()
    expect(tab.get_by_label("Reply")).to_have_value("Half a thought")
    assert tab.url.endswith("/inbox/1#reply")
