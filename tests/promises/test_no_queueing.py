"""Alerts and ✅ do not queue behind chats or another trigger's source."""

import pytest

from bot.store.tables import Run
from tests.promises.shop import BACKLOG, DEEP, SHALLOW, config
from tests.standins.slack import APPROVER, OWNER

ALERT = BACKLOG.replace("1m", "1s") + ", message: The queue is deep., propose: restart"
SOON = 15  # seconds; far less than any timeout of what hangs


def start(live, queue, *others, **environ):
    live.web.route("/queue", [queue])
    live.web.route("/tickets", [])
    live.web.route("/restart", {"restarted": True})
    slow_source = config(ALERT, *others).replace('/tickets"', '/tickets", timeout: 2m')
    live.start(slow_source, AMBIENT_CHAT_DAILY_CAP_USD="1000", **environ)


def ask_in_vain(live, questions):
    """Returns when every question is a run, and the model holds at least 16 of them."""
    hung = live.model.hang(times=None)
    for number in range(questions):
        live.slack.say(OWNER, f"Question {number}?")
    live.wait_for(lambda: hung.hits >= 16 and len(live.rows(Run, Run.kind == "chat")) == questions)
    return hung


def alert_and_approve(live):
    live.web.route("/queue", [DEEP])
    [card] = live.wait_for(lambda: live.slack.messages("#ops", containing="The queue is deep."), SOON)
    live.slack.react(APPROVER, card)
    live.wait_for(lambda: live.slack.messages("#ops", containing="Done", thread_ts=card.ts), SOON)
    assert len(live.web.requests_to("/restart")) == 1


@pytest.mark.parametrize("questions", [16, 155])
def test_slow_chats_hold_up_neither_an_alert_nor_its_approval(live, questions):
    start(live, SHALLOW)
    hung = ask_in_vain(live, questions)
    alert_and_approve(live)
    hung.release()
    live.posted("stand-in model's answer", OWNER)


@pytest.mark.parametrize(
    "keys",
    [
        "type: heartbeat, every: 1s, preFilter: tickets, message: News",
        "type: threshold, every: 1s, watch: tickets.age > 5, message: Old",
        "type: cron, schedule: '0 9 1 1 *', welcome: true, sources: [tickets], message: Digest",
    ],
    ids=["heartbeat", "threshold", "cron"],
)
def test_many_triggers_on_a_hung_source_hold_up_no_other(live, keys):
    hung = live.web.hang("/tickets", times=None)
    start(live, SHALLOW, *(f"name: stuck{number}, {keys}" for number in range(40)))
    live.wait_for(lambda: hung.hits)
    looks = len(live.web.requests_to("/queue"))
    live.wait_for(lambda: len(live.web.requests_to("/queue")) >= looks + 3, SOON)
    alert_and_approve(live)
    hung.release()
