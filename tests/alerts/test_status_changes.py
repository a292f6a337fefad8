"""Incidents, and changes of a field, as alerts."""

from tests.alerts.conftest import ANA, BEN

INCIDENTS = {"type": "status_change", "source": "anthropic-status", "watch": None, "message": None}
FIELD = {"type": "status_change", "source": "queue", "field": "depth", "watch": None, "message": None}


def test_an_incident_is_one_alert_until_it_is_resolved(on_call):
    page = on_call.bench.web.statuspage()
    page.resolve(page.open("Old outage"))
    incident = page.open("Elevated errors")
    on_call.start(**INCIDENTS)
    page.update(incident, "Still looking.")
    on_call.run_for("10m")
    assert "Elevated errors" in on_call.dm(ANA)[0].visible and on_call.statuses() == ["open"]
    page.resolve(incident)
    on_call.run_for("15m")
    assert on_call.told() == [2, 0, 0] and on_call.statuses() == ["recovered"]


def test_a_snoozed_incident_tells_its_updates_with_its_end(on_call):
    page = on_call.bench.web.statuspage()
    incident = page.open("Elevated errors")
    on_call.start(**INCIDENTS).press(ANA, on_call.posts[0], "Snooze")
    page.update(incident, "Still looking.")
    on_call.run_for("10m")
    assert len(on_call.posts) == 1
    page.resolve(incident)
    on_call.run_for("5m")
    assert len(on_call.posts) == 3 and on_call.told() == [0, 0, 0]


def test_a_field_recovers_when_it_is_back_at_what_it_was(on_call):
    on_call.start(items={"mail": "ok"}, **FIELD)
    for value, wait in (("slow", "15m"), ("down", "5m")):
        on_call.depths(mail=value)
        on_call.run_for(wait)
    assert on_call.statuses() == ["withdrawn", "open"] and "ok → slow" in on_call.dm(ANA)[0].visible
    on_call.depths(mail="ok")
    on_call.run_for("30m")
    assert on_call.statuses() == ["withdrawn", "recovered"] and "Acknowledge" not in on_call.posts[-1].buttons
    assert on_call.told() == [2, 0, 0]


def test_a_change_that_does_not_escalate_closes_after_a_day(on_call):
    on_call.start(items={"mail": 1}, **FIELD | {"escalate": None, "every": "6h"}).depths(mail=2)
    on_call.run_for("6h")
    on_call.press(BEN, on_call.posts[0], "Acknowledge")
    on_call.run_for("1d")
    assert on_call.statuses() == ["withdrawn"] and len(on_call.posts) == 1


def test_a_snoozed_field_is_quiet_but_for_its_recovery(on_call):
    on_call.start(items={"mail": "ok"}, **FIELD).depths(mail="slow")
    on_call.run_for("5m")
    on_call.press(ANA, on_call.posts[0], "Snooze")
    for value in ("down", "ok", "down"):
        on_call.depths(mail=value)
        on_call.run_for("5m")
    assert len(on_call.posts) == 2 and "slow → ok" in on_call.posts[1].visible


def test_an_incident_that_reopens_is_a_new_alert_which_its_first_post_shows_and_takes(on_call):
    page = on_call.bench.web.statuspage()
    incident = page.open("Elevated errors")
    (first,) = on_call.start(**INCIDENTS).posts
    on_call.react(ANA, first)
    page.resolve(incident)
    on_call.run_for("5m")
    page.update(incident, "It is back.")
    on_call.run_for("15m")
    assert "Acknowledged" not in first.visible and "Acknowledge" in first.buttons and on_call.told() == [1, 0, 0]
    assert on_call.react(BEN, first) is None and on_call.statuses() == ["recovered", "acknowledged"]
    assert all("Acknowledged by Morgan" in post.visible for post in (first, on_call.posts[-1]))
    assert on_call.ends()[1].title == "backlog: Elevated errors: identified · Impact: minor"
