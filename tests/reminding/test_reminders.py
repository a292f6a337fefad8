"""Remind me if nobody has answered this by Friday."""

import pytest

from bot.operations.access import NotAllowed
from bot.operations.stop import stop_loops
from bot.operations.why import why_run
from tests.conversations.conftest import actor
from tests.reminding.conftest import QUESTION, link_to
from tests.standins.model import tool_call
from tests.standins.slack_workspace import APPROVER, GENERAL, MEMBER, OPS, OWNER, STRANGER

DUE = "2027-01-08 00:00"


def test_it_fires_once_in_their_zone_with_no_model_after_a_restart(ends):
    question = ends.ask(person=MEMBER)
    ends.write(APPROVER, "Let me look.", under=question)  # which they had seen when they asked
    assert "Fri 8 Jan 2027 at 09:00 (Asia/Tokyo)" in ends.remind(question)
    assert (ends.end().kind, ends.end().private_to, ends.end().status) == ("question", MEMBER, "open")
    ends.write(MEMBER, "anyone?", under=question)
    ends.bench.slack.app_says("CI", "Build passed", "#general", question.ts, deliver=False)
    ends.bench.restart(ANTHROPIC_API_KEY="", AMBIENT_DAILY_CAP_USD="0")
    ends.bench.run_until("2027-01-07 23:59")
    assert not ends.reminders()
    ends.bench.run_for("10d")
    [dm] = ends.reminders()
    assert QUESTION in dm.visible
    assert link_to(question) in str(dm.blocks)
    assert dm.buttons == ["Done", "Snooze", "Not one"]
    with pytest.raises(NotAllowed):
        ends.press(OWNER, "Done", 1)
    assert QUESTION not in why_run(ends.ambient, ends.checks()[0].id).text


@pytest.mark.parametrize(
    ("happens", "status"),
    [
        (lambda ends, question: ends.write(APPROVER, "It is in the vault.", under=question), "answered"),
        (lambda ends, question: ends.bench.slack.react(APPROVER, question, deliver=False), "answered"),
        (lambda ends, question: ends.bench.slack.delete(question, deliver=False), "withdrawn"),
    ],
)
def test_it_says_nothing_of_what_was_settled(ends, happens, status):
    question = ends.ask()
    ends.remind(question)
    happens(ends, question)
    ends.bench.run_for("5d")
    assert not ends.reminders()
    assert ends.end().status == status
    assert "settled meanwhile" in why_run(ends.ambient, ends.checks()[0].id).headline


def test_a_second_persons_request_is_no_answer(ends):
    question = ends.ask()
    ends.remind(question)
    ends.remind(question, APPROVER)
    ends.write(MEMBER, "I need this as well, for the release.", under=question)
    ends.bench.run_until(DUE)
    assert len(ends.reminders()) == 1


def test_asking_twice_moves_it_even_by_a_link(ends):
    question = ends.ask()
    ends.remind(question)
    assert "moved" in ends.remind(by="2027-01-11T09:00", link=link_to(question))
    ends.bench.run_until("2027-01-10 23:59")
    assert not ends.reminders()
    ends.bench.run_for("5d")
    assert len(ends.reminders()) == 1


def test_a_link_may_name_a_reply_and_this_may_be_a_post_of_the_bot(idle_ends):
    ends = idle_ends.start("triggers: [{name: s, type: cron, at: '2027-01-04T08:05Z', channel: '#ops', message: Who?}]")
    ends.bench.run_for("10m")
    ends.remind(ends.posts()[0])
    root = ends.ask("Release notes")
    ends.remind(link=link_to(ends.write(STRANGER, "Is the date final?", under=root)))
    ends.write(APPROVER, "Yes, it is.", under=root)
    ends.bench.run_for("5d")
    [dm] = ends.reminders()
    assert "Who?" in dm.visible
    assert ends.end(2).status == "answered"


def test_it_waits_out_an_outage_and_then_looks(ends):
    ends.remind(ends.ask())
    ends.remind(answered := ends.ask("And this?"))
    ends.bench.run_until("2027-01-07 23:59")
    for method in ("conversations.replies", "conversations.info"):
        ends.bench.slack.http_error(method, times=1000)
    ends.bench.run_for("5m")
    assert not ends.reminders()
    ends.write(APPROVER, "That is done.", under=answered)
    ends.bench.slack.heal()
    ends.bench.run_for("5m")
    [dm] = ends.reminders()
    assert QUESTION in dm.visible


@pytest.mark.parametrize("leaves", [APPROVER, "UBOT"])
def test_once_the_channel_is_closed_it_says_so_without_its_words(ends, leaves):
    ends.remind(ends.ask(channel="#private", person=OWNER), APPROVER)
    ends.bench.slack.kick("#private", leaves)
    ends.bench.run_for("5d")
    [dm] = ends.reminders(APPROVER)
    assert "can no longer read" in dm.visible
    assert QUESTION not in dm.visible


def test_what_cannot_be_set_is_refused_with_the_cause(ends):
    question = ends.ask()
    assert "cannot be read" in ends.remind(link=link_to(ends.ask(channel="#private", person=OWNER)))
    assert "cannot be read" in ends.remind(link=link_to(ends.ask(channel="#random")))
    assert "Ask them for the link" in ends.remind()
    assert "not the permalink" in ends.remind(link="https://example.com")
    assert "has passed" in ends.remind(question, by="2027-01-04T16:00")
    assert "90 days" in ends.remind(question, by="2028-01-04T16:00")
    assert "by:" in ends.remind(question, by="Friday")
    assert not ends.checks()


def test_they_count_among_a_persons_reminders_and_can_be_deleted_as_one(ends, monkeypatch):
    monkeypatch.setattr("bot.conversations.reminders.MAX_EACH", 1)
    first, second = ends.ask(), ends.ask("And this?")
    ends.remind(first)
    assert "must be deleted first" in ends.remind(second)
    assert "moved" in ends.remind(first, by="2027-01-07T09:00")
    ends.answers.extend([tool_call("list_schedules"), tool_call("delete_schedule", name="unanswered-1"), "Deleted."])
    ends.say(MEMBER, "Delete my reminder")
    assert "unanswered-1" in str(ends.bench.model.requests[-2].body["messages"][-1])
    assert "set" in ends.remind(second)
    ends.bench.run_for("5d")
    [dm] = ends.reminders()
    assert "And this?" in dm.visible


def test_reflection_adds_no_follow_up_for_it_but_may_for_another_request(ends):
    question = ends.ask()
    ends.remind(question)
    insight = {"outcome": "open", "next_check_at": "2027-01-13T09:00", "reason": "whether it was done"}
    ends.insights.extend([insight, insight])
    ends.bench.run_for("31m")
    assert not ends.bench.messages("follow-up-line")
    ends.say(MEMBER, "How do I rotate that key?", under=question, mentioned=True)
    ends.bench.run_for("31m")
    assert len(ends.bench.messages("follow-up-line")) == 1


def test_loop_stop_cancels_those_in_its_scope(ends):
    for person in (MEMBER, APPROVER):
        ends.remind(ends.ask(), person)
        ends.remind(ends.ask(channel="#ops"), person)
    assert stop_loops(ends.ambient, actor(MEMBER), channel=OPS) == "Cancelled 1 reminder of yours here."
    assert (
        stop_loops(ends.ambient, actor(APPROVER), mine=True, channel=GENERAL) == "Cancelled 1 reminder of yours here."
    )
    assert stop_loops(ends.ambient, actor(OWNER)) == "Cancelled 2 reminders."
    ends.bench.run_for("5d")
    assert not ends.reminders() + ends.reminders(APPROVER)
    assert ends.end().status == "withdrawn"


def test_stop_in_a_thread_cancels_only_ones_own(ends):
    question = ends.ask()
    ends.remind(question)
    ends.remind(question, APPROVER)
    ends.say(MEMBER, "stop", under=question)
    assert "Stopped: 1 reminder cancelled" in ends.texts(question)[-1]
    ends.bench.run_for("5d")
    assert (len(ends.reminders()), len(ends.reminders(APPROVER))) == (0, 1)
