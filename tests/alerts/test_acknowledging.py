"""The button, 👀 and "ack"; who may; and cards."""

import pytest
from sqlmodel import delete

from bot.operations.decide import edit
from bot.operations.reply import reply_in_inbox
from bot.store.tables import AlertMessage, Approval, LooseEnd
from tests.alerts.conftest import ANA, BEN, PROPOSE, config
from tests.harness import ME
from tests.standins.model import tool_call
from tests.standins.slack import BOT, OWNER, STRANGER


@pytest.mark.parametrize("where", ["alert", "escalation"])
@pytest.mark.parametrize("how", ["button", "eyes", "ack"])
def test_every_way_of_acknowledging_stops_it_and_shows_on_the_post(on_call, where, how):
    on_call.start(every="1h").run_for("10m")
    alert, page = on_call.posts[0], on_call.dm(ANA)[0]
    message = alert if where == "alert" else page
    if how == "button":
        on_call.press(ANA, message, "Acknowledge")
    elif how == "eyes":
        assert on_call.react(ANA, message) is None
    else:
        on_call.say(ANA, "Ack!", message)
    on_call.run_for("20m")
    assert on_call.told() == [1, 0, 0] and len(on_call.posts) == 1 and not on_call.bench.model.requests
    assert "Acknowledged by Avery at 4 Jan 08:10 UTC" in alert.visible
    assert alert.buttons == ["Why?", "Snooze", "Mute", "Less like this"] and page.buttons == []


def test_ack_at_the_top_of_a_dm_takes_what_waits_there_and_other_words_take_nothing(on_call):
    on_call.start().run_for("10m")
    on_call.say(BEN, "ack is not what I would say yet", on_call.posts[0])
    assert on_call.statuses() == ["open"]
    on_call.say(ANA, "ack")
    assert on_call.statuses() == ["acknowledged"] and not on_call.bench.model.requests


def test_a_second_person_is_told_who_has_it(on_call):
    (alert,) = on_call.start().posts
    button = on_call.button(alert, "Acknowledge")
    on_call.use(ANA, button)
    assert "Avery has it already" in on_call.use(BEN, button)
    assert "Avery has it already" in on_call.react(BEN, alert)
    on_call.say(BEN, "ack", alert)
    assert "Avery has it already" in on_call.posts[1].visible and on_call.ends()[0].closed_by == ANA


@pytest.mark.parametrize("to", [STRANGER, "'#general'"])
def test_somebody_who_is_no_user_may_once_they_were_told_and_a_bot_never(on_call, to):
    (alert,) = on_call.start(escalate=f"{{after: 1m, to: {to}}}").posts
    assert on_call.press(STRANGER, alert, "Acknowledge").startswith("Refused: Only")
    on_call.run_for("1m")
    page = on_call.slack.messages(to.strip("'"))[0]
    assert on_call.react(BOT, page) is None and on_call.statuses() == ["open"]
    on_call.say(STRANGER, "ack", page)
    assert on_call.ends()[0].closed_by == STRANGER and "Acknowledged by Sam" in alert.visible


def test_a_private_alert_is_not_any_users_to_take(on_call):
    on_call.start(channel=None, forEach="[ben]")
    button = "acknowledge", str(on_call.ends()[0].id)
    assert on_call.use(OWNER, button).startswith("Refused: Only") and on_call.use(BEN, button) == "You have it now."


def test_a_button_that_names_no_alert_is_refused(bench, on_call):
    bench.start("triggers: []")
    for value in ("", "post:", "post:x", "999", "9" * 30, "post:999"):
        assert "no record of that alert" in on_call.use(OWNER, ("acknowledge", value))


def test_ack_in_the_inbox_needs_no_model(bench, on_call):
    on_call.depths(mail=4000)
    bench.start(config(channel=None))
    run = reply_in_inbox(bench.ambient, ME, "ack", bench.messages()[0].id)
    bench.run_for("20m")
    assert run.phase == "done" and on_call.statuses() == ["acknowledged"] and not bench.model.requests
    assert bench.posts()[1:] == ["You have it now."]


def test_an_approver_sees_what_the_card_runs_and_decides_it_from_the_escalation(on_call):
    on_call.start(propose=PROPOSE, escalate="[{after: 1m, to: [ana, ben, '#general']}, {after: 5m, to: owner}]")
    on_call.run_for("1m")
    (card,), (page,) = on_call.posts, on_call.dm(ANA)
    assert card.buttons == ["Approve", "Reject", "Edit", "Acknowledge", "Why?", "Snooze", "Mute"]
    assert page.buttons == ["Approve", "Reject", "Acknowledge"] and "drain?queue=mail" in page.visible
    assert all(block["expand"] for block in page.blocks if block["type"] == "section")
    for other in (*on_call.dm(BEN), *on_call.slack.messages("#general")):
        assert other.buttons == ["Acknowledge"] and "drain" not in other.visible
    assert "decided nothing" in on_call.react(ANA, page, "white_check_mark")
    on_call.press(ANA, page, "Approve")
    on_call.run_for("10m")
    assert len(on_call.bench.web.requests_to("/drain")) == 1 and on_call.told() == [1, 1, 0]
    assert page.buttons == card.buttons == [] and "Approved by Avery" in page.visible
    assert "Acknowledged by Avery" in on_call.dm(BEN)[0].visible


def test_a_card_keeps_showing_who_has_it_when_another_decides_it(on_call):
    (card,) = on_call.start(propose=PROPOSE).posts
    on_call.press(BEN, card, "Acknowledge")
    assert card.buttons[:2] == ["Approve", "Reject"]
    on_call.press(ANA, card, "Reject")
    assert "Rejected by Avery" in card.visible and card.visible.count("Acknowledged by Morgan") == 1


def test_an_expired_card_leaves_the_escalation_and_the_alert_goes_on(on_call):
    on_call.start(propose=PROPOSE, expiresAfter="15m").run_for("20m")
    assert on_call.dm(ANA)[0].buttons == on_call.dm(OWNER)[0].buttons == on_call.posts[0].buttons == ["Acknowledge"]


def test_an_edit_takes_the_buttons_from_an_escalation_that_shows_the_old_text(on_call):
    on_call.start(propose=PROPOSE).run_for("10m")
    edit(on_call.bench.ambient, ME, on_call.bench.rows(Approval)[0].id, {"queue": "sms"}, 0)
    on_call.run_for("10m")
    (old, new), (early,), (late,) = on_call.posts, on_call.dm(ANA), on_call.dm(OWNER)
    assert early.buttons == ["Acknowledge"] and new.ts.replace(".", "") in str(early.blocks)
    assert "queue=sms" in late.visible and "Approve" in late.buttons and old.buttons == []
    on_call.react(BEN, new)
    assert "Acknowledged by Morgan" in new.visible and new.buttons[:3] == ["Approve", "Reject", "Edit"]


def test_an_alert_that_went_out_plain_escalates_with_its_agents_card(on_call):
    on_call.bench.model.queue(tool_call("drain", queue="mail"), "Drained.")
    on_call.start("agents: {sre: {toolsAllowed: [drain]}}", message=None, agent="sre").run_for("10m")
    (page,) = on_call.dm(ANA)
    assert "drain?queue=mail" in page.visible
    on_call.press(ANA, page, "Approve")
    on_call.run_for("20m")
    assert on_call.told() == [1, 0, 0] and "Acknowledged by Avery" in on_call.posts[0].visible


def test_the_owner_gets_the_card_of_a_teammates_copy_and_deciding_it_takes_the_alert(on_call):
    on_call.start(propose=PROPOSE, channel=None, forEach="[ben]").run_for("10m")
    assert on_call.dm(ANA)[0].buttons == ["Acknowledge"]
    on_call.press(OWNER, on_call.dm(OWNER)[0], "Approve")
    assert on_call.statuses() == ["acknowledged"]


def test_what_was_firing_under_an_earlier_release_escalates_nothing_and_recovers_as_before(on_call):
    bench = on_call.start(cooldown="10m").bench
    with bench.db.write() as session:
        session.exec(delete(LooseEnd))
        session.exec(delete(AlertMessage))
    bench.restart().run_for("31m")
    on_call.depths(mail=0)
    bench.run_for("5m")
    assert on_call.told() == [0, 0, 0] and "Recovered" in on_call.posts[-1].visible
