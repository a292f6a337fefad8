"""While a run waits for a tool card, its alert is out, and later runs say each thing once."""

import pytest

from tests.promises.shop import (
    BACKLOG,
    DESK,
    LAST_WORDS,
    REFUND,
    SHALLOW,
    TICKET,
    in_every_run,
    open_shop,
    saying,
    settle,
    statuses,
)

MEETING = "BEGIN:VEVENT\r\nUID:a\r\nSUMMARY:Board\r\nDTSTART:20270104T082000Z\r\nDURATION:PT30M\r\nEND:VEVENT"
ALERTS = {  # a word of its facts: its entry
    "mail": BACKLOG,
    "Slow edge": "name: up, type: status_change, source: anthropic-status, prompt: Go, channel: '#ops', mention: here",
    "Board": "name: prep, type: calendar, source: team, routine: pre_meeting, channel: '#ops', mention: here",
}


@pytest.mark.parametrize("agent", ["clerk", "pilot"])
@pytest.mark.parametrize("fact", ALERTS)
def test_an_alert_goes_out_plain_before_a_card_or_an_action_and_the_answer_follows_in_its_thread(bench, fact, agent):
    bench.web.statuspage().open("Slow edge")
    bench.web.route("/team.ics", text=f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{MEETING}\r\nEND:VCALENDAR")
    bench.model.script = in_every_run(REFUND)
    open_shop(bench, f"{ALERTS[fact]}, agent: {agent}").run_for("10m")
    alert = bench.messages()[0]
    assert fact in alert.text and alert.mention and alert.status == "sent" and alert.approval_id is None
    if agent == "clerk":
        settle(bench)
    bench.run_for("30m")
    assert [message.parent_id for message in saying(bench, LAST_WORDS)] == [alert.id]
    assert [message.id for message in bench.messages() if message.mention] == [alert.id]
    assert len(bench.web.requests_to("/refund")) == 1


@pytest.mark.parametrize("decided", [True, False])
def test_a_recovery_is_posted_once_in_the_thread_of_its_alert(bench, decided):
    bench.model.script = in_every_run(REFUND)
    open_shop(bench, f"{BACKLOG}, agent: clerk")
    bench.feed("queue", [SHALLOW])
    bench.run_for("20m")
    if decided and statuses(bench) == ["pending"]:
        settle(bench)
    bench.run_for("20m")
    assert [message.parent_id for message in saying(bench, "Recovered")] == [bench.messages()[0].id]


def test_a_heartbeat_pays_for_a_change_and_posts_it_once(bench):
    bench.model.queue(REFUND)
    bench.model.script = lambda _: f"Answer {len(bench.model.requests)}."
    open_shop(bench, f"{DESK}, agent: clerk")
    bench.feed("tickets", [TICKET | {"title": "Charged three times"}])
    bench.run_for("35m")
    assert len(bench.model.requests) == 2 and len(bench.messages("post")) == 1
    settle(bench)
    bench.run_for("1h")  # the late run must not move the cursor back
    assert sum("three times" in request.prompt for request in bench.model.requests) == 1
