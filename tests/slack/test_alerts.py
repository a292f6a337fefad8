"""Acknowledging through Slack itself, also while the bot was not listening."""

from unittest.mock import Mock

import pytest

from bot.slack.catch_up import CatchUp
from bot.slack.workspace import Workspace
from bot.store.tables import LooseEnd
from tests.alerts.conftest import ANA, BEN, OnCall, config
from tests.slack.test_catch_up import come_back, go_down
from tests.standins.slack import BOT, STRANGER


@pytest.fixture
def alert(idle):
    idle.start(config(escalate=f"[{{after: 10m, to: {STRANGER}}}, {{after: 20m, to: ben}}]"))
    idle.bench.feed("queue", [{"id": "mail", "depth": 4000}])
    idle.bench.run_for("5m")
    return idle.slack.messages("#ops")[0]


def test_the_button_works_for_somebody_who_was_paged_and_is_no_user(idle, alert):
    idle.bench.run_for("10m")
    idle.slack.click(STRANGER, idle.slack.messages(STRANGER)[0], "Acknowledge")
    idle.wait_for(lambda: idle.bench.rows(LooseEnd)[0].closed_by == STRANGER)
    idle.bench.run_for("10m")
    assert "Acknowledged by Sam" in alert.visible and not idle.slack.messages(BEN)


def test_ack_with_a_mention_asks_no_model_and_an_apps_ack_counts_for_nothing(idle, alert):
    idle.take(idle.slack.app_says("Pager", "ack", "#ops", alert.ts))
    assert "Acknowledge" in alert.buttons
    idle.say(ANA, f"<@{BOT}> ack", under=alert)
    assert "Acknowledged by Avery" in alert.visible and not idle.model.requests and not idle.replies(alert)


@pytest.mark.parametrize("how", ["eyes", "ack", "nothing"])
def test_what_was_acknowledged_during_downtime_pages_nobody(idle, alert, how):
    go_down(idle)
    idle.slack.react(BOT, alert, "eyes")
    if how == "eyes":
        idle.slack.react(ANA, alert, "eyes")
    elif how == "ack":
        idle.slack.say(ANA, "ack", "#ops", alert.ts)
    come_back(idle, after="30m")
    idle.bench.run_for("2s")
    assert len(idle.slack.messages(BEN)) == (how == "nothing")
    assert ("Acknowledged by Avery" in alert.visible) == (how != "nothing")


@pytest.mark.parametrize("acked", [True, False])
def test_an_escalation_waits_for_what_was_missed_while_the_socket_was_down(bench, acked):
    on_call = OnCall(bench)
    (alert,) = on_call.start(escalate="{after: 10s, to: ben}").posts
    connected = True
    catch_up = CatchUp(Workspace(bench.ambient), Mock(), lambda: connected)
    catch_up.look()
    connected = False
    catch_up.look()
    if acked:
        on_call.slack.say(ANA, "ack", "#ops", alert.ts, deliver=False)
    on_call.run_for("20s")
    assert not on_call.dm(BEN)
    connected = True
    catch_up.ask()
    catch_up.look()
    on_call.run_for("2s")
    assert len(on_call.dm(BEN)) == (not acked) and ("Acknowledged by Avery" in alert.visible) == acked
