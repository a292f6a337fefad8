import pytest

from bot.conversations.scheduling import LINE
from bot.operations.ambient import Refused
from bot.operations.reactions import react
from bot.operations.reply import reply_in_inbox
from bot.operations.stop import press, stop_loops
from bot.store.tables import Goal
from tests.conversations.conftest import NUDGE, actor
from tests.harness import ME
from tests.standins.slack_workspace import APPROVER, GENERAL, MEMBER, OWNER, STRANGER

SOON = {"outcome": "partial", "next_check_at": "2027-01-05T10:00:00Z"}


@pytest.mark.parametrize(
    ("person", "options", "words", "left"),
    [
        (APPROVER, {}, "Cancelled 3 pending follow-ups.", []),
        (APPROVER, {"mine": True}, "Cancelled 1 pending follow-up of yours.", [MEMBER, MEMBER]),
        (APPROVER, {"channel": GENERAL}, "Cancelled 2 pending follow-ups here.", [MEMBER]),
        (MEMBER, {}, "Cancelled 2 pending follow-ups of yours.", [APPROVER]),
        (MEMBER, {"channel": GENERAL}, "Cancelled 1 pending follow-up of yours here.", [MEMBER, APPROVER]),
        (STRANGER, {}, "Cancelled 0 pending follow-ups of yours: there were none.", [MEMBER, MEMBER, APPROVER]),
    ],
)
def test_loop_stop_cancels_what_the_caller_may_and_says_how_many(talk, person, options, words, left):
    for who, channel in ((MEMBER, None), (MEMBER, "#general"), (APPROVER, "#general")):
        talk.unfinished(who, channel)
    assert stop_loops(talk.ambient, actor(person), **options) == words
    assert [each.person for each in talk.pending()] == left


@pytest.mark.parametrize("word", ["stop", "Stop.", "loop-stop", " `/loop-stop` "])
def test_a_reply_of_just_stop_stops_that_thread_alone_with_no_model(talk, word):
    root, other = talk.unfinished(), talk.unfinished()
    talk.say(OWNER, word, under=root)
    assert [each.thread_ts for each in talk.pending()] == [other.ts]
    assert "1 follow-up cancelled" in talk.texts(root)[-1] and len(talk.asked("chat")) == 2


def test_stop_in_a_sentence_or_from_a_stranger_stops_nothing(talk):
    root = talk.unfinished(OWNER, "#general")
    talk.say(OWNER, "stop the worker first?", under=root)
    talk.say(STRANGER, "stop", under=root)
    assert [each.person for each in talk.pending()] == [OWNER]


def test_stop_needs_no_mention_in_a_crowded_thread_and_chatter_does_not_undo_it(talk, bench):
    root = talk.unfinished(OWNER, "#general")
    talk.say(MEMBER, "stop", under=root)
    talk.insights.append(SOON)
    talk.say(OWNER, "thanks, Morgan", under=root)
    bench.run_for("14d")
    assert talk.fired() == []


def test_stop_outside_a_thread_stops_the_persons_loops_in_that_dm(talk):
    talk.unfinished(OWNER)
    talk.unfinished(OWNER, "#general")
    talk.say(OWNER, "stop")
    assert [each.channel for each in talk.pending()] == [GENERAL]


@pytest.mark.parametrize("during", ["answers", "insights", "nudges"])
def test_work_in_flight_does_not_bring_a_stopped_loop_back_but_a_new_message_does(talk, bench, during):
    said = {"answers": "An answer.", "insights": SOON, "nudges": NUDGE}[during]
    getattr(talk, during).append(lambda _: stop_loops(talk.ambient, actor(OWNER)) and said)
    talk.insights.extend([SOON] if during == "nudges" else [])
    root = talk.say(OWNER, "a question")
    bench.run_for("3d")
    assert len(bench.messages("answer")) == 1 and talk.fired() == [] and talk.pending() == []
    assert len(talk.asked("reflection")) == (during != "answers")
    talk.insights.append(SOON)
    talk.say(OWNER, "actually, do check", under=root)
    bench.run_for("1h")
    assert len(talk.fired()) == 1


def test_a_reflection_from_before_a_stop_counts_for_nothing_even_after_a_new_message(talk, bench):
    root = talk.say(OWNER, "a question")

    def stop_and_write(_):
        talk.say(OWNER, "stop", under=root, drain=False)
        talk.say(OWNER, "something else", under=root, drain=False)
        return SOON

    talk.insights.append(stop_and_write)
    bench.run_for("3d")
    assert talk.runs("follow-up") == []
    assert [run.outcome for run in talk.runs("reflection")] == ["cancelled", "quiet"]


def test_cancel_is_for_approvers_and_those_in_the_thread(talk, bench):
    root = talk.unfinished(OWNER, "#general")
    [line] = bench.messages(LINE)
    with pytest.raises(Refused, match="Only an approver"):
        talk.press(MEMBER, line, "Cancel")
    assert talk.press(APPROVER, line, "Cancel") == "Follow-up cancelled."
    assert talk.pending() == [] and "cancelled by Approver" in talk.texts(root)[-1]
    assert talk.thread(root)[-1].buttons == []


@pytest.mark.parametrize("fired", [False, True])
def test_a_cross_on_the_line_or_on_the_follow_up_cancels(talk, bench, fired):
    root = talk.unfinished(MEMBER, "#general", at="2027-01-04T09:00Z")
    talk.insights.append(SOON)
    bench.run_until("10:00" if fired else "08:40")
    [message] = talk.fired() if fired else bench.messages(LINE)
    react(talk.ambient, actor(STRANGER), root.channel, message.ts, "x")
    assert len(talk.pending()) == 1
    react(talk.ambient, actor(MEMBER), root.channel, message.ts, "x")
    assert talk.pending() == []


@pytest.mark.parametrize("value", ["", "-1", "²", "9" * 30, "1"])
def test_a_button_that_names_no_follow_up_is_refused(talk, value):
    talk.say(OWNER, "a question")  # run 1 is its answer
    with pytest.raises(Refused):
        press(talk.ambient, actor(OWNER), "follow_up_cancel", value)


@pytest.mark.parametrize(("person", "paused"), [(MEMBER, [MEMBER]), (APPROVER, [None, APPROVER])])
def test_loop_stop_pauses_the_callers_goals(talk, bench, person, paused):
    now = bench.clock.now()
    with bench.db.write() as session:
        for whose, status in ((None, "active"), (MEMBER, "active"), (APPROVER, "active"), (person, "achieved")):
            session.add(Goal(title="grow", person=whose, status=status, created_at=now, updated_at=now))
    assert f"Paused {len(paused)} goal" in stop_loops(talk.ambient, actor(person))
    assert [goal.person for goal in bench.rows(Goal, Goal.status == "paused")] == paused


def test_the_whole_loop_works_in_the_inbox(idle, bench):
    bench.start("triggers: []\n")
    idle.insights.extend([SOON, {**SOON, "next_check_at": "2027-01-08T10:00"}])
    reply_in_inbox(bench.ambient, ME, "a question")
    bench.run_for("2d")
    [message] = idle.fired()
    assert message.channel == "inbox" and len(idle.pending()) == 1
    run = reply_in_inbox(bench.ambient, ME, "stop", message.id)
    bench.drain()
    assert idle.pending() == [] and bench.messages()[-1].run_id == run.id
    assert [each.outcome for each in idle.runs("chat")] == ["posted", "posted"]
