from datetime import timedelta

import pytest

from bot.agent import fallback, outage
from bot.agent.ask import Answer, Ask, Cause
from bot.operations.reply import reply_in_inbox
from bot.store.tables import Notice
from tests.agent.mixed import FREE, OTHER, PAID, routines, second_server
from tests.harness import ME
from tests.standins.model import tool_call

MAIN, FAST, MINUTE = "claude-sonnet-5-5", "claude-haiku-5-5", timedelta(minutes=1)


def with_fallback(desk, config=PAID, server=None, **environ):
    other = second_server(desk, **(server or {}))
    desk.open(config, AMBIENT_FALLBACK_MODEL=OTHER, **other.env, **environ)
    return other


@pytest.mark.parametrize("error", ["overloaded", "rate_limited", "bad_key", "out_of_credit", None])
def test_the_run_that_meets_the_failure_is_answered_and_charged_at_the_fallbacks_price(desk, error):
    other = with_fallback(desk)
    desk.model.fail(error) if error else desk.model.drop()
    assert desk.think().model == desk.last_job.record.model == OTHER
    assert desk.last_job.record.fell_back.startswith(f"{MAIN} gave no answer: ")
    failed, answered = desk.charges()
    assert (failed.model, failed.cost) == (MAIN, 0 if error else failed.reserved)
    assert (answered.model, answered.cost) == (OTHER, other.bill)


def test_a_rejected_request_and_a_missing_key_are_no_outage(desk):
    other = with_fallback(desk)
    desk.model.fail("bad_request")
    assert desk.think().cause is Cause.UNUSABLE
    assert desk.restart(ANTHROPIC_API_KEY="").think().cause is Cause.NO_MODEL and other.requests == []


def test_only_runs_whose_trigger_and_agent_name_no_model_fall_back(bench):
    other = second_server(bench)
    triggers = routines(
        plain="", named=f"model: {MAIN}", fast=f"model: {FAST}, onBudget: cheaper", agent="agent: fussy"
    )
    bench.start(f"{PAID}agents: {{fussy: {{model: {MAIN}}}}}\n{triggers}", AMBIENT_FALLBACK_MODEL=OTHER, **other.env)
    bench.model.fail("overloaded", times=None)
    bench.run_for("31m")
    assert [run.trigger for run in bench.runs() if run.outcome == "posted"] == ["plain"] and len(other.requests) == 1
    reply_in_inbox(bench.ambient, ME, "Hello")
    bench.drain()
    assert [(run.outcome, run.record["model"]) for run in bench.runs() if run.kind == "chat"] == [("posted", OTHER)]


def test_a_run_that_went_cheaper_still_falls_back(bench):
    other = second_server(bench)
    config = FREE + routines(brief="onBudget: cheaper, dailyBudgetUsd: 0.1")
    bench.start(config, AMBIENT_FALLBACK_MODEL=OTHER, AMBIENT_DAILY_CAP_USD="0.1", **other.env)
    bench.model.worst_case = True
    while not bench.wake("brief").record.get("cheaper"):
        assert len(bench.runs()) < 10
    bench.model.fail("overloaded")
    run = bench.wake("brief")
    assert run.record["cheaper"] and (bench.model.requests[-1].model, run.record["model"]) == (FAST, OTHER)


def test_the_owner_is_told_once_and_the_usual_model_takes_back_over(desk):
    with_fallback(desk)
    desk.model.fail("overloaded", times=None)
    for _ in range(20):
        assert desk.think().model == OTHER
        desk.clock.advance(MINUTE)
    (notice,) = desk.notices()
    assert 4 < len(desk.model.requests) < 12 and f"The fallback, {OTHER}, takes the runs" in notice
    desk.model.heal()
    desk.clock.advance(5 * MINUTE)
    assert desk.restart().think().model == MAIN and desk.rows(Notice) == []


@pytest.mark.parametrize("spare", ["claude-sonnet-5", FAST])
def test_a_fallback_at_the_same_provider_is_neither_paused_nor_ends_the_pause(desk, spare):
    desk.open(AMBIENT_FALLBACK_MODEL=spare)
    desk.model.fail("overloaded", times=None, when=lambda request: request.model == MAIN)
    assert {desk.think().model for _ in range(6)} == {spare}
    assert [request.model for request in desk.model.requests].count(MAIN) == 3


def test_a_tool_loop_waits_for_the_model_that_it_began_with(desk):
    other = with_fallback(desk)
    desk.model.queue(tool_call("recall", query="tea"))
    desk.model.fail("bad_key", when=lambda request: len(request.body["messages"]) > 1)
    assert desk.think().cause is desk.carry_on().cause is Cause.ACCOUNT and other.requests == []
    desk.clock.advance(MINUTE)
    assert desk.carry_on().model == MAIN


@pytest.mark.parametrize("begun_by_fallback", [True, False])
def test_a_run_keeps_its_model_over_a_card_and_a_restart(desk, begun_by_fallback):
    action = 'actions: {ping: {type: http, url: "${WEB}/ping"}}\nagents: {default: {toolsAllowed: [ping]}}'
    other = with_fallback(desk, PAID + action)
    desk.feed("ping", {})
    if begun_by_fallback:
        desk.model.fail("overloaded")
    (other if begun_by_fallback else desk.model).queue(tool_call("ping"))
    assert desk.think().cause is Cause.APPROVAL
    desk.restart().decide(approve=False)
    if begun_by_fallback:
        assert desk.carry_on().model == OTHER and len(desk.model.requests) == 1
    else:
        desk.model.fail("bad_key")
        assert desk.carry_on().cause is Cause.ACCOUNT and other.requests == []


def test_a_teammate_follows_its_own_agents_rule(desk):
    other = with_fallback(desk, PAID + f"agents: {{default: {{model: {FAST}, team: [aide]}}, aide: {{}}}}")
    desk.model.fail("overloaded", when=lambda request: request.model == MAIN)
    desk.model.queue(tool_call("delegate", agent="aide", task="Count."), "It is three.")
    other.queue("Three.")
    assert desk.think().model == FAST and "Three." in desk.results()[0]


def test_an_alerts_trial_leaves_the_fallback_half_of_its_time(desk):
    with_fallback(desk)
    desk.model.fail("bad_key")
    desk.think()
    desk.clock.advance(MINUTE)
    desk.model.hang()
    assert desk.think(timeout=timedelta(seconds=2)).model == OTHER
    assert outage.pause_of(desk.last_job, MAIN).reason.endswith("within 1s")


def test_an_alert_whose_time_is_up_does_not_try_again(desk):
    other = with_fallback(desk)
    desk.model.fail("overloaded", when=lambda _: desk.clock.advance(MINUTE) or True)
    assert desk.think(timeout=timedelta(seconds=45)).cause is Cause.UNAVAILABLE and other.requests == []


def test_the_request_is_fitted_to_the_fallbacks_price(desk):
    other = with_fallback(desk, server={"worst_case": True})
    desk.model.fail("overloaded", times=None)
    assert desk.think(fast=True, tools=False, budget=20_000).model == OTHER
    assert other.bill <= 20_000 and desk.model.requests[0].body["max_tokens"] == 4_096
    refusal = desk.think(fast=True, tools=False, budget=5_000)
    assert refusal.cause is Cause.UNAVAILABLE and "can never fit" in refusal.reason and len(other.requests) == 1


@pytest.mark.parametrize("spare", ["openai:unpriced", "foundry:claude-sonnet-5-5"])
def test_a_fallback_that_cannot_be_asked_changes_nothing(desk, spare):
    other = second_server(desk)
    desk.open(AMBIENT_FALLBACK_MODEL=spare, **other.env).model.fail("bad_key")
    assert desk.think().cause is Cause.ACCOUNT and other.requests == [] and "fallback" not in desk.notices()[0]


def test_with_both_down_the_run_waits_for_whichever_is_back_first(desk):
    other = with_fallback(desk)
    desk.model.fail("out_of_credit", times=None)
    other.fail("rate_limited", retry_after=7)
    refusal = desk.think()
    assert (refusal.cause, refusal.retry_at) == (Cause.UNAVAILABLE, desk.clock.now() + timedelta(seconds=7))
    assert "credit" in refusal.reason and OTHER in refusal.reason
    assert isinstance(desk.carry_on(), Answer)


def test_a_small_question_goes_to_the_fast_model_that_can_be_asked(desk):
    with_fallback(desk)
    plain, named = Ask(prompt=""), Ask(prompt="", model=MAIN)
    assert fallback.fast_model(desk.job(), plain) == FAST
    desk.model.fail("bad_key")
    desk.think()
    assert [fallback.fast_model(desk.job(), ask) for ask in (plain, named)] == [OTHER, FAST]
    assert fallback.fast_model(desk.restart(ANTHROPIC_API_KEY="").job(), plain) is None
