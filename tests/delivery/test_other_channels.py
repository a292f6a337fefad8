"""The real Apprise, against a loopback webhook."""

import pytest

from bot.delivery import outbox
from bot.delivery.outbox import Button
from tests.standins.loopback import LoopbackServer, Response, TricklingServer

SECRET = "s3cr3t0pathToken99"


class Webhook(LoopbackServer):
    def __init__(self):
        self.status, self.taken = 200, []
        super().__init__()

    def handle(self, request):
        if self.status == 200:
            self.taken.append(request.json)
        return Response(request.path.encode(), self.status)


@pytest.fixture
def webhook():
    with Webhook() as server:
        yield server


@pytest.fixture
def office(open_office, webhook):
    office = open_office(HOOK=f"json://127.0.0.1:{webhook.port}/{SECRET}", AMBIENT_PUBLIC_URL="https://bot.example/")
    office.configure(channels={"phone": "${HOOK}", "odd": "nosuchservice://x", "unset": "${NOT_SET}"})
    return office


def test_a_message_arrives_as_plain_text_that_pings_nobody(office, webhook):
    message = office.send(
        "**Down** @everyone <!here> [log](https://x.example/@a) a@b.example", "cdn", to="phone", footer="$0"
    )
    [sent] = webhook.taken
    assert sent["title"] == "cdn"
    assert sent["message"] == "Down @\u200beveryone <\u200b!here> log (https://x.example/@a) a@b.example\n\n$0"
    assert office.outcome(message)[0] == "posted"
    office.edit(message, text="Up")
    office.send("Recovered", parent_id=message.id)
    assert [sent["message"] for sent in webhook.taken[1:]] == ["Recovered"]


def test_a_long_message_is_split_and_never_cut(office, webhook):
    office.send("word " * 10_000, to="phone")
    assert len(webhook.taken) > 1
    assert "".join(sent["message"] for sent in webhook.taken).count("word") == 10_000


def test_a_card_links_to_the_dashboard(office, webhook):
    office.send("Restart?", to="phone", approval_id=7, buttons=[Button("approve", "Approve", "7")])
    assert webhook.taken[0]["message"].endswith("https://bot.example/approvals/7")


def test_failures_are_retried_then_undelivered_and_can_be_sent_again(office, webhook, slack, caplog):
    webhook.status = 500
    message = office.send("Down", "cdn", to="phone")
    assert office.outcome(message)[0] == "waiting"
    office.wait(minutes=6)
    outcome, reason = office.outcome(message)
    assert outcome == "undelivered" and "500" in reason
    [notice] = slack.messages()
    assert "phone" in notice.visible
    assert SECRET not in reason + notice.visible + caplog.text
    webhook.status = 200
    with office.db.write() as session:
        outbox.resend(session, office.clock.now(), message.id)
    office.courier.deliver_due()
    assert (len(webhook.taken), office.outcome(message)[0], office.open_notices()) == (1, "posted", [])


@pytest.mark.parametrize(("to", "cause"), [("odd", "not one that Apprise can use"), ("unset", "NOT_SET")])
def test_a_channel_that_is_not_set_up_says_why(office, to, cause):
    message = office.send("Down", to=to)
    assert message.status == "undelivered" and cause in message.error


def test_a_service_that_trickles_is_hung_up_on_and_tried_later(open_office):
    with TricklingServer(b"HTTP/1.1 200 OK\r\nX-Slow: ") as server:
        office = open_office(AMBIENT_SLACK_TIMEOUT="1")
        office.configure(channels={"phone": f"json://127.0.0.1:{server.port}/"})
        message = office.send("Down", "cdn", to="phone")
        assert message.status == "pending"
        assert server.wait_for(lambda: server.fault.hung_up, timeout=3) == 1
        assert "longer than 1 s" in office.outcome(message)[1]
