from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from bot.agent.ask import Answer as Answered
from bot.agent.ask import Ask, Cause, Finding
from bot.agent.fit import MAX_TOKENS, MIN_TOKENS
from bot.agent.think import think
from bot.runs.ending import cancel_runs
from bot.store.runs import Fenced
from bot.store.tables import Run, Tally
from tests.standins.model import Answer, tool_call


def items(count, size=500):
    return [Finding(source="prs", item={"id": f"pr-{n}", "body": "x" * size}, change="new") for n in range(count)]


def spend(desk, micro_dollars):
    desk.model.queue(Answer("Dear.", input_tokens=micro_dollars // 2, output_tokens=0))
    desk.think()


def test_an_answer_is_charged_what_it_cost_and_recorded(desk):
    desk.open().model.queue(Answer("Hello.", input_tokens=1_000, output_tokens=100))
    assert desk.think().text == "Hello."
    record = desk.last_job.record.model_dump()
    assert (record["prompt"], record["answer"], record["cost"]) == ("Brief me.", "Hello.", 3_000)
    assert record["tokens"] == {"input": 1_000, "output": 100}
    assert [(tally.model_looks, tally.cost) for tally in desk.rows(Tally)] == [(1, desk.model.bill)]


def test_with_no_key_or_no_budget_there_is_no_model(desk):
    assert desk.open().think(budget=0).cause is Cause.NO_MODEL
    assert desk.open(model=False).think().cause is Cause.NO_MODEL
    assert desk.model.log == []


def test_an_unpriced_model_is_called_only_once_it_has_a_price(desk):
    desk.open().model.models.add("claude-next-9")
    refusal = desk.think(model="claude-next-9")
    assert refusal.cause is Cause.UNUSABLE and desk.model.log == []
    desk.open("prices: {claude-sonnet-5-6: {input: 3, output: 20}}")
    desk.model.queue(Answer("Hi.", input_tokens=100, output_tokens=10))
    desk.think(model="claude-sonnet-5-6")
    assert desk.charges()[0].cost == 500


def test_max_tokens_is_lowered_before_any_item_is_left_out(desk):
    desk.open().model.worst_case = True
    sent = []
    for budget in (250_000, 70_000, 40_000):
        answer = desk.think(findings=items(30), budget=budget, tools=False)
        request = desk.model.requests[-1]
        assert request.cost <= desk.charges()[-1].reserved <= budget
        sent.append((request.body["max_tokens"], answer.findings_sent))
    assert sent[0] == (MAX_TOKENS, 30)
    assert MIN_TOKENS < sent[1][0] < MAX_TOKENS and sent[1][1] == 30
    max_tokens, count = sent[2]
    assert max_tokens == MIN_TOKENS and 0 < count < 30
    assert f"{30 - count} more items wait" in request.prompt
    assert f'"pr-{count - 1}"' in request.prompt and f'"pr-{count}"' not in request.prompt


def test_a_budget_too_small_for_tools_or_a_whole_item_still_gets_an_answer(desk):
    answer = desk.open().think(findings=items(1, size=7_000), budget=20_000)
    assert answer.findings_sent == 1
    assert desk.model.requests[0].tools == [] and "no room for tools" in desk.model.requests[0].system


@pytest.mark.parametrize(
    ("fields", "cap", "limit"),
    [
        ({"budget": 5_000}, "1", "its budgetUsd of $0.005"),
        ({"daily_budget": 5_000}, "1", "its dailyBudgetUsd of $0.005"),
        ({}, "0.005", "the whole cap of $0.005 (AMBIENT_DAILY_CAP_USD)"),
    ],
)
def test_a_run_that_can_never_fit_says_which_limit_is_too_small(desk, fields, cap, limit):
    refusal = desk.open(AMBIENT_DAILY_CAP_USD=cap).think(**fields)
    assert refusal.cause is Cause.UNUSABLE and "never fit" in refusal.reason and limit in refusal.reason
    assert desk.model.log == []


def test_the_end_of_a_day_lowers_max_tokens_but_does_not_thin_a_digest(desk):
    spend(desk.open(), 960_000)
    refusal = desk.think(findings=items(30))
    assert (refusal.cause, refusal.whole_cap) == (Cause.CAP, True) and "$0.04 is left" in refusal.reason
    assert isinstance(desk.think(), Answered) and desk.model.requests[-1].body["max_tokens"] < MAX_TOKENS
    desk.clock.advance(timedelta(days=1))
    assert desk.think(findings=items(30)).findings_sent == 30


def test_a_backlog_as_large_as_the_cap_is_not_deferred_for_ever(desk):
    spend(desk.open(AMBIENT_DAILY_CAP_USD="0.10"), 10_000)
    assert 0 < desk.think(findings=items(500)).findings_sent < 500


def test_a_triggers_own_daily_budget_is_not_the_cap(desk):
    spend(desk.open(), 95_000)
    refusal = desk.think(daily_budget=100_000)
    assert (refusal.cause, refusal.whole_cap) == (Cause.CAP, False)
    assert "held back" in desk.think(held_back=900_000).reason


def test_a_run_blocked_only_by_an_open_reservation_waits_for_it(desk):
    hang = desk.open(AMBIENT_DAILY_CAP_USD="0.06").model.hang()
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(think, desk.job(), Ask(prompt="Slow."))
        desk.model.wait_for(lambda: desk.model.billed)
        blocked = desk.think()
        hang.release()
        first.result()
    assert blocked.cause is Cause.RESERVED
    assert isinstance(desk.carry_on(), Answered)


def test_the_bill_stays_under_the_cap_with_many_runs_at_once_at_their_worst(desk):
    desk.open(AMBIENT_DAILY_CAP_USD="0.40").model.worst_case = True

    def see_through(job):
        ask = Ask(prompt="ก" * 50 * job.run.id)
        while getattr(answer := think(job, ask), "cause", None) is Cause.RESERVED:
            pass
        return getattr(answer, "cause", None)

    with ThreadPoolExecutor(8) as pool:
        causes = set(pool.map(see_through, [desk.job() for _ in range(16)]))
    assert causes == {None, Cause.CAP}
    assert 350_000 < desk.model.bill == sum(charge.cost for charge in desk.charges()) <= 400_000


def test_a_recorded_answer_is_never_bought_again(desk):
    first = desk.open().think()
    desk.restart()
    assert desk.carry_on() == first and len(desk.model.requests) == 1
    assert desk.last_job.record.answer == first.text


def test_an_answer_to_a_run_cancelled_meanwhile_is_still_paid_for(desk):
    def cancel(request):
        with desk.db.write() as session:
            cancel_runs(session, desk.ambient.services, "stopped")

    desk.open().model.queue(cancel)
    with pytest.raises(Fenced):
        desk.think()
    assert [(charge.status, charge.cost) for charge in desk.charges()] == [("settled", desk.model.bill)]
    assert desk.rows(Run)[0].state == {}


@pytest.mark.parametrize(
    "reply",
    [
        Answer(),
        Answer(" \n"),
        Answer(stop_reason="max_tokens"),
        Answer("I won't.", stop_reason="refusal"),
        Answer("Let me", tool_calls=[("look", {})], stop_reason="max_tokens"),
    ],
)
def test_a_billed_reply_with_no_answer_in_it_is_charged_and_unusable(desk, reply):
    desk.open().model.queue(reply)
    assert desk.think().cause is (Cause.REFUSED if reply.stop_reason == "refusal" else Cause.UNUSABLE)
    assert desk.charges()[0].cost == desk.model.bill > 0 and len(desk.model.requests) == 1


def test_an_answer_that_was_cut_off_says_so(desk):
    desk.open().model.queue(Answer("First,", stop_reason="max_tokens"))
    assert "cut off" in desk.think().caveat


def test_a_run_near_its_budget_is_asked_for_its_final_answer(desk):
    desk.feed("prs", [{"id": n, "body": "x" * 400} for n in range(100)])
    desk.open('sources: {prs: {type: http, url: "${WEB}/prs"}}').model.queue(tool_call("look", source="prs"), "So far.")
    answer = desk.think(budget=35_000)
    assert (answer.text, answer.caveat) == ("So far.", "This may be incomplete: it reached its budget of $0.035.")
    assert desk.model.requests[1].body["tool_choice"] == {"type": "none"} and "[cut]" in desk.results()[0]
    first, second = desk.charges()
    assert first.cost + second.reserved <= 35_000


def test_a_run_with_no_money_for_another_turn_ends_with_what_it_has(desk):
    desk.open().model.worst_case = True
    desk.model.queue(Answer("Two are stale so far.", tool_calls=[("recall", {"query": "stale"})]))
    answer = desk.think(budget=50_000)
    assert answer.text == "Two are stale so far." and "reached its budget of $0.05" in answer.caveat
    assert desk.model.bill <= 50_000
