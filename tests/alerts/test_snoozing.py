"""Snooze on an alert silences its item, and says so on the post."""

from bot.operations import loose_ends
from bot.operations.why import why
from tests.alerts.conftest import ANA, BEN, config
from tests.conversations.conftest import actor


def test_it_silences_repeats_crossings_and_escalation_of_that_item_alone(on_call):
    (alert,) = on_call.start(cooldown="1h", every="1h", escalate="{after: 2h, to: ana}").posts
    assert "Other items still alert" in on_call.press(ANA, alert, "Snooze")
    assert "Snoozed by Avery until 5 Jan 08:00 UTC" in alert.visible and "Undo snooze" in alert.buttons
    on_call.run_for("3h")
    assert on_call.posts == [alert] and on_call.told() == [0, 0, 0]
    assert "a snooze keeps 1 item quiet" in why(on_call.bench.ambient, "backlog").text
    for depths in ({"mail": 0}, {"mail": 4000, "sms": 4000}, {"mail": 4000, "sms": 0}):
        on_call.depths(**depths)
        on_call.run_for("1h")
    assert [each.text.split(":")[0] for each in on_call.posts[1:]] == [
        "🟢 Recovered",
        "sms holds 4000 jobs.",
        "🟢 Recovered",
    ]
    on_call.run_for("18h")
    assert on_call.posts[-1].text == "mail holds 4000 jobs." and "Snoozed" not in alert.visible


def test_undoing_it_lets_the_escalation_go_on(on_call):
    (alert,) = on_call.start().posts
    on_call.press(ANA, alert, "Snooze")
    on_call.run_for("15m")
    assert on_call.press(BEN, alert, "Undo snooze").startswith("Refused: Only")
    on_call.press(ANA, alert, "Undo snooze")
    assert on_call.told() == [1, 0, 0] and "Snoozed" not in alert.visible and "Snooze" in alert.buttons


def test_from_an_old_post_it_reaches_the_items_present_alert(on_call):
    on_call.start()
    for depth in (0, 4000):
        on_call.depths(mail=depth)
        on_call.run_for("5m")
    on_call.press(ANA, on_call.posts[0], "Snooze")
    on_call.run_for("20m")
    assert on_call.told() == [0, 0, 0] and "Snoozed by Avery" in on_call.posts[2].visible


def test_the_button_of_an_earlier_release_still_snoozes_the_trigger(on_call):
    on_call.start().use(ANA, ("snooze", str(on_call.bench.trigger("backlog").id)))
    on_call.run_for("20m")
    assert on_call.bench.trigger("backlog").snoozed_until and on_call.told() == [0, 0, 0]


def test_other_posts_keep_the_snooze_of_their_trigger(on_call):
    on_call.start().bench.reload(config(type="heartbeat", watch=None, escalate=None, message="Hello."))
    on_call.run_for("5m")
    assert on_call.button(on_call.posts[-1], "Snooze")[0] == "snooze" and on_call.statuses() == ["withdrawn"]


def test_from_a_list_it_silences_one_item_of_a_post_that_has_two(on_call):
    (alert,) = on_call.start(items={"mail": 4000, "sms": 4000}).posts
    ambient = on_call.bench.ambient

    def offered(person):
        return [[button.label for button in end.buttons] for end in loose_ends.listed(ambient, person)]

    assert offered(BEN) == [["Acknowledge"], ["Acknowledge"]]
    assert "Snoozed this item" in loose_ends.act(ambient, actor(ANA), on_call.ends()[0].id, "snooze")
    assert offered(ANA) == [["Acknowledge", "Snooze"], ["Acknowledge"]]
    on_call.run_for("10m")
    (page,) = on_call.dm(ANA)
    assert "(1 of 2 items)" in alert.visible and "sms holds" in page.visible and "mail" not in page.visible
