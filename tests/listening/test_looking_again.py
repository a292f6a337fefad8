"""Plans change, and models and Slack fail. Nothing settled is chased, and nothing open is lost."""

import pytest

from bot.operations import closing
from bot.operations.ambient import Actor
from tests.listening.room import QUESTION, Room
from tests.standins.model import Answer
from tests.standins.slack import APPROVER, MEMBER, OWNER, STRANGER

PROMISE = "I'll send the report in an hour"
SOON = "after: 1h, every: 15m"  # so both fall due at the look of 09:15
VAGUE = "Legal had a word with me about all that"  # which no rule understands


@pytest.fixture
def room(bench):
    return Room(bench)


@pytest.mark.parametrize(
    "text, heard, happen",
    [
        (QUESTION, False, lambda room, it, heard: room.say(APPROVER, "Use the vault button", it, heard=heard)),
        (QUESTION, False, lambda room, it, heard: room.edit(it, "Found it in the wiki.", heard=heard)),
        (PROMISE, True, lambda room, it, heard: room.edit(it, "I'll send the report on Friday", heard=heard)),
        (PROMISE, False, lambda room, it, heard: room.tick(MEMBER, it, heard=heard)),
        (PROMISE, False, lambda room, it, heard: room.delete(it, heard=heard)),
        (PROMISE, False, lambda room, it, heard: room.edit(it, "I'll send the report on Friday", heard=heard)),
    ],
)
def test_what_happens_while_the_model_thinks_settles_it(room, text, happen, heard):
    it = room.start(times=SOON).say(MEMBER, text)
    room.meanwhile = lambda: happen(room, it, heard)
    room.until("10:00")
    assert len(room.model.requests) == 1 and not room.ends()


@pytest.mark.parametrize(
    "in_thread, verdict, raised", [(True, "cancelled", 0), (False, "cancelled", 0), (False, "open", 1)]
)
def test_new_words_of_the_maker_send_a_promise_back_to_be_judged(room, in_thread, verdict, raised):
    it = room.start(times=SOON).say(MEMBER, PROMISE)
    room.verdicts[VAGUE] = verdict
    room.meanwhile = lambda: room.say(MEMBER, VAGUE, it if in_thread else None, heard=False)
    room.until("09:20")
    assert not room.ends()
    room.until("10:00")
    assert len(room.model.requests) == 2 and len(room.ends()) == raised


@pytest.mark.parametrize("words", ["Make that 4pm UTC", "Sorry, I'll send the report by 4pm UTC instead"])
def test_a_moved_promise_is_chased_once_at_its_new_time(room, words):
    it = room.start(times=SOON).say(MEMBER, PROMISE)
    room.say(MEMBER, words, it)
    room.verdicts['"Make that'] = "2027-01-04 16:00"
    room.until("15:55")
    assert not room.ends()
    room.until("17:00")
    assert len(room.told(MEMBER)) == len(room.ends()) == 1


def test_a_promise_that_is_brought_forward_is_chased_at_its_new_time(room):
    it = room.start(times=SOON).say(MEMBER, "I'll send the report on Friday")
    room.until("08:20")
    room.say(MEMBER, "Make that Wednesday", it)
    room.until("08:50")
    room.until("2027-01-06 09:20")
    assert len(room.told(MEMBER)) == 1


def test_a_promise_moved_after_it_was_raised_is_withdrawn_until_then(room):
    it = room.start(times=SOON).say(MEMBER, PROMISE)
    room.until("09:20")
    room.edit(it, "I'll send the report in 3 hours")
    room.until("10:55")
    assert [end.status for end in room.ends()] == ["withdrawn"]
    room.until("11:30")
    assert [end.status for end in room.ends()] == ["withdrawn", "open"]


def test_a_snoozed_promise_that_is_called_off_does_not_come_back(room, bench):
    room.start(times=SOON).say(MEMBER, PROMISE)
    room.until("09:20")
    closing.press(bench.ambient, Actor(MEMBER, "Mem"), "loose_end_snooze", str(room.ends()[0].id))
    room.verdicts[VAGUE] = "cancelled"
    room.say(MEMBER, VAGUE)
    room.until("10:00")
    room.until("2027-01-05 10:00")
    assert [end.status for end in room.ends()] == ["withdrawn"] and len(room.told()) == 1


def test_a_promise_that_is_called_off_before_the_digest_is_withdrawn(room):
    room.start("speak: digest", times=SOON).say(STRANGER, PROMISE)
    room.until("09:20")
    room.verdicts[VAGUE] = "cancelled"
    room.say(STRANGER, VAGUE)
    room.until("09:40")
    assert [end.status for end in room.ends()] == ["withdrawn"]


@pytest.mark.parametrize("verdict, raised", [("cancelled", 0), ("open", 1)])
def test_a_promise_waits_through_quiet_hours_unjudged(room, verdict, raised):
    quiet = 'attention: {quietHours: {start: "09:00", end: "11:00", timezone: UTC}}'
    room.start(times=SOON, more=quiet).say(MEMBER, PROMISE)
    room.until("10:50")
    room.verdicts[VAGUE] = verdict
    room.say(MEMBER, VAGUE)
    assert not room.ends()
    room.until("11:20")
    assert len(room.told()) == raised and len(room.model.requests) == 1


def test_it_does_not_speak_while_slack_does_not_answer_nor_pay_again(room, bench):
    room.start(times=SOON).say(MEMBER, PROMISE)
    room.slack.http_error("conversations.history", times=None)
    bench.run_until("10:50")
    assert not room.ends() and not bench.trigger("unanswered").disabled_at
    room.slack.heal()
    room.until("11:30")
    assert len(room.told()) == len(room.model.requests) == 1


@pytest.mark.parametrize("error", ["overloaded", "out_of_credit"])
def test_nothing_is_lost_while_the_model_is_down(room, error):
    room.start(times=SOON).say(MEMBER, PROMISE)
    asked = room.say(STRANGER, QUESTION)
    room.say(STRANGER, "Who owns the pager this week?")
    fault = room.model.fail(error, times=None)
    room.until("12:00")
    assert not room.ends()
    room.say(MEMBER, "Use the vault button", asked)
    fault.release()
    room.until("13:30")
    assert sorted(end.title[:8] for end in room.ends()) == ["I'll sen", "Who owns"]


@pytest.mark.parametrize("answer", ["Lovely weather", Answer(stop_reason="refusal")])
def test_a_model_with_no_verdict_is_seldom_paid_and_no_promise_is_chased(room, bench, answer):
    room.start(times="after: 1h, every: 1h").say(MEMBER, PROMISE)
    room.say(STRANGER, QUESTION)
    judge, room.model.script = room.model.script, lambda request: answer
    for hour in (10, 11, 12, 13, 15, 20, 21, 22, 23):
        room.until(f"{hour}:30")
    assert len(room.model.requests) == 3 and [end.kind for end in room.ends()] == ["question"]
    assert any("cannot judge" in notice for notice in bench.notices())

    room.model.script = judge
    room.until("2027-01-06 12:00")
    assert len(room.told(MEMBER)) == 1


def test_what_does_not_fit_the_day_waits_and_is_looked_at_again(room, bench):
    room.start("dailyBudgetUsd: 0.02, model: claude-haiku-4-5", times=SOON).say(STRANGER, QUESTION)
    room.model.queue(Answer('{"1": "open"}', output_tokens=3_500))
    room.until("09:20")
    room.say(STRANGER, "Who owns the pager this week?")
    answered = room.say(STRANGER, "Where is the runbook?")
    room.until("20:00")
    assert len(room.ends()) == 1 and "deferred" in bench.outcomes() and room.model.bill <= 20_000
    room.tick(MEMBER, answered, heard=False)
    room.until("2027-01-05 09:00")
    assert [end.title[:8] for end in room.ends()] == ["How do I", "Who owns"]


def test_with_on_budget_plain_the_rules_step_in_for_questions(room):
    room.start("budgetUsd: 0.0001, onBudget: plain", times=SOON).say(MEMBER, PROMISE)
    room.say(STRANGER, QUESTION)
    room.until("10:00")
    assert [end.kind for end in room.ends()] == ["question"] and room.told(OWNER) and not room.model.requests


def test_more_than_a_batch_takes_turns_and_each_is_paid_for_once(room):
    room.start(times=SOON)
    for number in range(25):
        room.say(STRANGER, f"Where is runbook {number}?")
    room.until("10:30")
    assert len(room.ends()) == 25 and sum(len(each.schema["required"]) for each in room.model.requests) == 25
