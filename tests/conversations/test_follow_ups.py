from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import pairwise

import pytest

from bot.clock import iso
from bot.conversations.scheduling import LINE
from bot.operations import pause
from bot.operations.access import Reader
from bot.operations.ambient import Refused
from bot.operations.stop import follow_ups, snooze_follow_up
from tests.conversations.conftest import ANSWER, NUDGE, actor
from tests.standins.slack_workspace import APPROVER, GENERAL, MEMBER, OWNER

OPENING = "🤖 self-spawn follow-up — reflection scheduled this check"
AGAIN = {"outcome": "partial", "next_check_at": "2020-01-01T00:00:00Z"}


def test_it_comes_back_to_the_thread_after_a_restart_knowing_what_was_said(talk, bench):
    question = talk.unfinished()
    line = talk.thread(question)[-1]
    assert "Mon 11 Jan 2027 at 10:00 (America/Chicago)" in line.visible and line.buttons == ["Cancel"]
    bench.restart(after="3d")
    bench.run_until("2027-01-11 15:59")
    assert talk.fired() == []
    bench.run_until("2027-01-11 16:00")
    follow_up = talk.thread(question)[-1]
    assert follow_up.visible.startswith(OPENING) and NUDGE in follow_up.visible
    assert follow_up.buttons == ["Done", "Snooze"] and line.buttons == []
    assert all(words in talk.asked("follow-up")[0].prompt for words in ("orders table", ANSWER, "migration ran"))


def test_one_that_fell_due_during_downtime_runs_once(talk, bench):
    talk.unfinished()
    bench.restart(after="20d")
    bench.run_for("5d")
    assert len(talk.fired()) == 1


def test_a_model_that_always_asks_for_another_gets_five_a_minute_apart(idle, bench):
    talk = idle.start(AMBIENT_REFLECT_AFTER="1s")
    talk.insights.extend([AGAIN] * 20)
    root = talk.say(OWNER, "a question")
    for _ in range(12):
        bench.run_for("30s")
        bench.restart()
    talk.say(OWNER, "one more", under=root)
    bench.run_for("7d")
    times = [message.created_at for message in talk.fired()]
    assert [later - time for time, later in pairwise(times)] == [timedelta(seconds=60)] * 4
    assert talk.pending() == [] and "its 5 follow-ups" in talk.runs("reflection")[-1].reason
    assert [button["label"] for each in talk.fired() for button in each.buttons] == ["Done"]


def test_a_later_reflection_moves_the_pending_one_and_it_stays_with_who_asked(talk, bench):
    root = talk.unfinished(OWNER, "#general")
    talk.insights.append({"outcome": "partial", "next_check_at": "2027-01-12T10:00"})
    talk.say(APPROVER, "we migrate on Tuesday", under=root)
    bench.run_for("1h")
    assert [(each.person, iso(each.due_at)) for each in talk.pending()] == [(OWNER, "2027-01-12T16:00:00Z")]
    assert [bool(line.buttons) for line in bench.messages(LINE)] == [False, True]


def test_a_side_question_leaves_it_pending_with_no_new_line(talk, bench):
    root = talk.unfinished()
    for insight in ({"outcome": "partial"}, {"outcome": "partial", "next_check_at": "2027-01-11T10:00"}):
        talk.insights.append(insight)
        talk.say(OWNER, "by the way", under=root)
        bench.run_for("1h")
    assert len(talk.pending()) == len(bench.messages(LINE)) == 1


@pytest.mark.parametrize("answer", ["SETTLED: it ran", "**SETTLED:** it ran", "Let me see.\n\nSETTLED — it ran"])
def test_it_stays_quiet_and_records_why_when_the_matter_was_settled(talk, bench, answer):
    root = talk.unfinished()
    talk.nudges.append(answer)
    bench.run_for("14d")
    [run] = talk.runs("follow-up")
    assert (run.outcome, run.reason) == ("quiet", "settled meanwhile: it ran")
    assert talk.fired() == [] and "settled meanwhile" in talk.texts(root)[-1]


def test_the_word_settled_in_a_sentence_does_not_silence_it(talk, bench):
    talk.unfinished()
    talk.nudges.append("Is the invoice SETTLED: yes or no?")
    bench.run_for("14d")
    assert len(talk.fired()) == 1


def test_a_reflection_that_finds_it_resolved_drops_it_for_free(talk, bench):
    root = talk.unfinished()
    talk.insights.append({"outcome": "resolved"})
    talk.say(OWNER, "it ran, thanks", under=root)
    bench.run_for("14d")
    [run] = talk.runs("follow-up")
    assert run.outcome == "quiet" and "settled" in run.reason and talk.asked("follow-up") == []


def test_a_message_that_comes_while_it_is_written_makes_it_look_again(talk, bench):
    root = talk.unfinished()
    talk.nudges.extend([lambda _: talk.say(OWNER, "it ran!", under=root, drain=False) and NUDGE, "SETTLED: it ran"])
    bench.run_for("14d")
    assert talk.fired() == [] and "it ran!" in talk.asked("follow-up")[1].prompt


def test_over_budget_it_is_deferred_to_the_persons_morning(talk, bench):
    root = talk.unfinished(APPROVER, "#general")
    bench.run_until("2027-01-11 12:00")
    talk.spend_all("ambient")
    bench.run_until("2027-01-11 17:00")
    assert [run.outcome for run in talk.runs("follow-up")] == ["deferred"]
    assert [iso(each.due_at) for each in talk.pending()] == ["2027-01-12T07:00:00Z"]
    assert "Tue 12 Jan 2027 at 08:00 (Europe/Berlin)" in talk.texts(root)[-1]
    bench.restart()
    bench.run_for("1d")
    assert [iso(each.created_at) for each in talk.fired()] == ["2027-01-12T07:00:00Z"]


@pytest.mark.parametrize("how", ["variable", "pause"])
def test_switching_everything_off_holds_back_follow_ups_and_reflection_but_not_answers(talk, bench, how):
    talk.unfinished(at="2027-01-04T09:00Z")
    bench.restart(AMBIENT_DISABLED="1") if how == "variable" else pause.pause(talk.ambient, actor(OWNER), None)
    talk.say(MEMBER, "a question")
    bench.run_until("09:03")
    assert [len(talk.asked(kind)) for kind in ("chat", "reflection", "follow-up")] == [2, 1, 0]
    bench.restart(AMBIENT_DISABLED="0") if how == "variable" else pause.resume(talk.ambient, actor(OWNER), None)
    bench.run_for("1m")
    assert [len(talk.asked(kind)) for kind in ("reflection", "follow-up")] == [2, 1]


def test_with_the_model_down_it_retries_gives_way_to_people_and_at_last_goes_out_plain(talk, bench):
    root = talk.unfinished(at="2027-01-04T09:00Z")
    bench.model.fail("overloaded", times=None, when=lambda request: "Nobody wrote this" in request.prompt)
    bench.run_until("09:40")
    talk.say(OWNER, "are you there?", under=root)
    assert len(bench.messages("answer")) == 2 and talk.fired() == []
    bench.run_until("11:30")
    [message] = talk.fired()
    assert "whether the migration ran" in message.text and "without a model" in message.text


def test_snooze_brings_it_back_a_day_later_whatever_reflection_says(talk, bench):
    talk.unfinished(at="2027-01-04T09:00Z")
    bench.run_until("09:10")
    [message] = talk.fired()
    assert talk.press(OWNER, message, "Snooze") == talk.press(OWNER, message, "Snooze")
    talk.insights.append({"outcome": "resolved"})
    bench.run_for("3d")
    assert [iso(each.created_at) for each in talk.fired()] == ["2027-01-04T09:00:00Z", "2027-01-05T09:10:00Z"]


def test_done_ends_the_loop(talk, bench):
    talk.unfinished(at="2027-01-04T09:00Z")
    bench.run_until("09:10")
    [message] = talk.fired()
    talk.insights.append(AGAIN)
    talk.press(OWNER, message, "Done")
    bench.run_for("3d")
    assert len(talk.fired()) == 1 and talk.row().outcome == "resolved" and talk.fired()[0].buttons == []
    with pytest.raises(Refused, match="stopped"):
        talk.press(OWNER, message, "Snooze")


def test_snoozes_that_race_leave_one_pending(talk):
    talk.unfinished()
    [pending] = talk.pending()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: snooze_follow_up(talk.ambient, actor(OWNER), pending.id), range(6)))
    assert [each.due_at for each in talk.pending()] == [pending.due_at + timedelta(days=1)]


def test_messages_that_race_make_one_thread_and_one_reflection(talk, bench):
    root = talk.write(OWNER, "first")
    messages = [root, *(talk.write(OWNER, f"more {number}", under=root) for number in range(3))]
    with ThreadPoolExecutor(8) as pool:
        runs = [run for run in pool.map(talk.hear, messages * 2) if run]
    bench.run_for("1h")
    assert len(runs) == len(talk.thread(root)) == 4 and len(talk.runs("reflection")) == 1
    assert [each.prompt.rpartition("] ")[2] for each in talk.asked("chat")] == [each.text for each in messages]


def test_the_reason_of_one_in_a_dm_is_listed_only_for_that_person(talk):
    talk.unfinished(MEMBER)
    talk.unfinished(APPROVER, "#general")

    def reasons(*reader):
        return [(each.person, each.reason) for each in follow_ups(talk.ambient, *reader)]

    theirs, shared = (MEMBER, "whether the migration ran"), (APPROVER, "whether the migration ran")
    assert reasons() == [(MEMBER, "(private)"), shared]
    assert reasons(Reader(OWNER)) == [shared]
    assert reasons(Reader(MEMBER)) == [theirs]
    assert reasons(Reader(MEMBER, [GENERAL])) == [theirs, shared]
