"""The work that 0.1.0 left unfinished finishes once. releases/0.1.0/unfinished/README.md lists it.

The stand-ins are new, so all that they hold has happened since the upgrade.
"""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import timedelta

import pytest
from sqlmodel import select

from bot.conversations.follow_up import FollowUpPlan
from bot.engine import rescue
from bot.operations import goals
from bot.operations.access import OPERATOR, Reader
from bot.operations.backup import restore
from bot.operations.decide import decide
from bot.operations.why import why_run
from bot.runs.state import State
from bot.store.schema import migrate
from bot.store.tables import Approval, Run
from tests.conftest import START
from tests.conversations.conftest import ANSWER, NUDGE, actor
from tests.standins.slack import APPROVER, MEMBER, OWNER
from tests.store import history, unfinished
from tests.store.unfinished import FILES, PRIVATE_ANSWER, REFUSED, case_of

UPGRADED = START + timedelta(minutes=75)
TWO_MORE_LOOKS = "11:45"  # by the slowest heartbeat
ON_A_CARD = ("action_card", "tool_card", "alert", "chat", "step")


def take_over_from_the_dead(bench):
    with bench.db.write() as session:
        rescue.release(session, bench.clock.now(), [])


@pytest.fixture
def upgrade(bench, database_url, tmp_path):
    """Starts today's code on the kept database: in place on SQLite, and restored on PostgreSQL."""

    def upgrade(**changed_files):
        if database_url.startswith("sqlite"):
            history.load(unfinished.KEPT, database_url.removeprefix("sqlite:///"))
        else:
            restore(database_url, history.load(unfinished.KEPT, tmp_path / "kept.db"), UPGRADED)
        bench.clock.set(UPGRADED)
        for person in (OWNER, APPROVER, MEMBER):
            bench.slack.workspace.dm(person)
        talk = unfinished.start(bench, FILES | changed_files)
        take_over_from_the_dead(bench)
        bench.drain()
        return talk

    return upgrade


def waiting_cards(bench):
    return bench.rows(Approval, Approval.kind != "skill", Approval.status == "pending")


def decide_all(bench, approve):
    cards = waiting_cards(bench)
    assert len(cards) == len(ON_A_CARD) + 1  # and that of `notify`
    for card in cards:
        assert decide(bench.ambient, actor(card.person or OWNER), card.id, approve).taken
    bench.drain()


def actions(bench):
    return Counter(request.json["case"] for request in bench.web.requests_to("/act"))


def said(bench, words, channel=None):
    return len(bench.slack.messages(channel, containing=words))


def begun_afresh(bench):
    """The cases that the model was given from their beginning."""
    requests = [each for each in bench.model.requests if not (each.schema or unfinished.is_after_a_tool(each))]
    return Counter(map(case_of, requests))


def assert_in_good_order(bench):
    runs = bench.rows(Run)
    assert [run.reason for run in runs if "a fault in Ambient" in run.reason] == []
    assert said(bench, "a fault in Ambient") == 0
    assert [run.id for run in runs if run.outcome in ("running", "undelivered")] == []
    for run in runs:
        assert why_run(bench.ambient, run.id, Reader(run.private_to) if run.private_to else OPERATOR).headline


def test_every_old_run_can_be_explained_before_anything_is_decided(upgrade, bench):
    upgrade()
    assert_in_good_order(bench)


def test_approved_cards_act_once_and_their_runs_finish_once(upgrade, bench):
    upgrade()
    decide_all(bench, approve=True)
    bench.run_until(TWO_MORE_LOOKS)
    assert actions(bench) == dict.fromkeys([*ON_A_CARD, "approved"], 1)
    assert [request.json["message"] for request in bench.web.requests_to("/page")] == ["Paged from a DM."]
    for case in ("tool_card", "alert", "chat", "notify", "approved"):
        assert (said(bench, f"Finished {case}."), begun_afresh(bench)[case]) == (1, 0), case
    assert said(bench, "Finished notify.", MEMBER) == 1
    assert (waiting_cards(bench), said(bench, "The queue is full.")) == ([], 0)
    assert_in_good_order(bench)


def test_rejected_cards_do_nothing_and_are_not_proposed_again(upgrade, bench):
    upgrade()
    decide_all(bench, approve=False)
    bench.run_until(TWO_MORE_LOOKS)
    assert (actions(bench), bench.web.requests_to("/page"), waiting_cards(bench)) == ({"approved": 1}, [], [])
    for case in ("tool_card", "alert", "chat", "notify", "goal"):
        assert said(bench, f"Finished {case}.") == 1, case
    assert_in_good_order(bench)


def test_while_the_cards_wait_their_news_is_not_told_again(upgrade, bench):
    upgrade()
    before = [card.id for card in waiting_cards(bench)]
    bench.run_until(TWO_MORE_LOOKS)
    assert [card.id for card in waiting_cards(bench)] == before
    assert [case for case in ON_A_CARD if begun_afresh(bench)[case] or actions(bench)[case]] == []


def test_cards_that_nobody_decides_expire_and_are_not_proposed_again(upgrade, bench):
    upgrade()
    bench.restart(after="25h").run_for("30m")
    assert (actions(bench), waiting_cards(bench)) == ({"approved": 1}, [])
    assert [case for case in ("tool_card", "alert", "chat") if begun_afresh(bench)[case]] == []
    assert_in_good_order(bench)


def test_a_waiting_runs_news_is_posted_and_not_acted_on_again_if_the_model_then_stays_down(upgrade, bench):
    upgrade()
    outage = bench.model.fail("overloaded", times=None)
    decide_all(bench, approve=True)
    bench.run_for("3h")
    outage.release()
    bench.run_for("1h")
    assert (actions(bench)["tool_card"], begun_afresh(bench)["tool_card"], waiting_cards(bench)) == (1, 0, [])
    assert said(bench, "Finished tool_card.") + said(bench, "The first of tool_card") == 1


def test_the_alert_that_waited_pings_once_and_recovers_once(upgrade, bench):
    upgrade()
    bench.run_for("30m")
    unfinished.put(bench, "load", [{"id": "web", "percent": 10}])
    bench.run_for("1h")
    decide_all(bench, approve=True)
    bench.run_for("1h")
    assert len([message for message in bench.slack.messages("#ops") if message.pings]) == 1
    assert (said(bench, "Recovered", "#ops"), actions(bench)["alert"]) == (1, 1)


@pytest.mark.parametrize(("case", "unknown"), [("killed_thinking", 0), ("killed_acting", 1)])
def test_a_run_that_died_after_auto_pilot_began_finishes_without_acting_again(upgrade, bench, case, unknown):
    upgrade()
    bench.run_until(TWO_MORE_LOOKS)
    assert (actions(bench)[case], begun_afresh(bench)[case], said(bench, f"Finished {case}.")) == (0, 0, 1)
    notices = [each.visible for each in bench.slack.messages(containing="Auto Pilot:") if case in each.visible]
    assert ["outcome unknown" in text for text in notices] == [True] * unknown


def test_a_run_that_waited_for_the_model_posts_once(upgrade, bench):
    upgrade()
    bench.run_until(TWO_MORE_LOOKS)
    assert (begun_afresh(bench)["retrying"], said(bench, "Finished retrying.")) == (1, 1)


def test_a_goals_round_goes_on_from_its_step(upgrade, bench):
    upgrade()
    decide_all(bench, approve=True)
    bench.run_until(TWO_MORE_LOOKS)
    goal = goals.goal(bench.ambient, 1)
    assert (goal.phase, goal.progress) == (None, "Finished goal.")
    assert [(step.status, step.result) for step in goal.steps] == [("reported", "Finished step.")]
    events = [each.event for each in goal.history]
    assert events == ["created", "measured", "assess", "debate", "plan", "execute", "review"]
    assert (actions(bench)["step"], said(bench, "Finished goal.")) == (1, 1)


def test_what_was_set_for_later_comes_once_at_its_time(upgrade, bench):
    talk = upgrade()
    decide_all(bench, approve=True)
    bench.run_until("10:00")
    bench.restart(at="14:30").run_until("15:30")
    assert said(bench, "Finished deferred.") == 0
    bench.restart(at="2027-01-05 07:55").run_until("10:30")

    def times(words):
        return [each.created_at.strftime("%d %H:%M") for each in bench.messages() if words in each.text]

    assert times("Reminder: water the plants") == ["04 15:00"]
    assert times(NUDGE) == ["05 10:00"]
    assert (said(bench, "water the plants"), said(bench, "Finished deferred."), said(bench, NUDGE, OWNER)) == (1, 1, 1)
    assert len([each for each in talk.asked("reflection") if "Case reflection." in each.prompt]) == 1
    assert actions(bench) == dict.fromkeys([*ON_A_CARD, "approved"], 1)
    assert [said(bench, old) for old in ("That was dear.", "Finished gossip.", "Reach 500 signups")] == [0, 0, 0]
    assert_in_good_order(bench)


def test_a_turn_that_the_model_refused_does_not_spoil_the_next(upgrade, bench):
    question = (talk := upgrade()).say(APPROVER, "And what is the time?")
    assert [text.startswith(ANSWER) for text in talk.texts(question)] == [True]
    assert not any(REFUSED in request.prompt for request in bench.model.requests)


def test_a_private_answer_stays_from_a_run_that_can_notify_without_a_card(upgrade, bench):
    upgrade(gossip=[*FILES["gossip"], {"id": 2, "title": "More"}])
    bench.run_until("09:30")
    [gossip] = [request for request in bench.model.requests if case_of(request) == "gossip"]
    assert "Finished gossip." in gossip.prompt and PRIVATE_ANSWER not in gossip.text
    bench.wake("diary")
    assert PRIVATE_ANSWER in bench.model.requests[-1].prompt


def test_a_follow_up_that_had_begun_to_think_keeps_its_plan(tmp_path, connect):
    """The kept one has not begun, so it is given the chat's progress, with the data that 0.1.0 kept for a follow-up."""
    path = history.load(unfinished.KEPT, tmp_path / "kept.db")
    with closing(sqlite3.connect(path)) as connection, connection:
        chat = "SELECT state FROM runs WHERE kind = 'chat' AND phase = 'waiting'"
        state = json.loads(connection.execute(chat).fetchone()[0])
        state["brief"]["data"] = {"seen": 7}
        connection.execute("UPDATE runs SET state = ? WHERE kind = 'follow-up'", [json.dumps(state)])
    migrate(db := connect(f"sqlite:///{path}"))
    with db.read() as session:
        run = session.exec(select(Run).where(Run.kind == "follow-up")).one()
    assert FollowUpPlan.model_validate(State.of(run).plan).seen == 7
