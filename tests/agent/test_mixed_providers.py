"""Providers side by side, one of them alone, and a model that is free."""

import json
from datetime import timedelta

import pytest

from bot.agent import memory
from bot.agent.ask import Answer, Cause, Finding
from bot.operations import budget, draft, models_in_use
from bot.operations.dry_run import dry_run
from bot.operations.prospects import prospect
from bot.operations.reply import reply_in_inbox
from bot.store.tables import Charge, Fact, Notice
from tests.agent.mixed import FREE, OTHER, PAID, routines, second_server
from tests.harness import ME
from tests.standins.model import tool_call


@pytest.mark.parametrize("other_is_down", [True, False])
def test_an_outage_is_one_providers_and_only_its_own_answer_ends_it(desk, other_is_down):
    other = second_server(desk)
    desk.open(PAID, **other.env)
    (server, down), (_, up) = [(desk.model, None), (other, OTHER)][:: -1 if other_is_down else 1]
    server.fail("bad_key", times=None)
    assert desk.think(model=down).cause is Cause.ACCOUNT
    assert isinstance(desk.think(model=up), Answer)
    assert "paused" in desk.restart().think(model=down).reason and len(server.requests) == 1
    (notice,) = desk.rows(Notice)
    assert notice.key == ("model-openai-account" if other_is_down else "model-account")
    assert ("OPENAI" in notice.text, "Anthropic" in notice.text) == (other_is_down, not other_is_down)
    server.heal()
    desk.clock.advance(timedelta(minutes=1))
    assert isinstance(desk.think(model=down), Answer) and desk.rows(Notice) == []


def test_a_trigger_whose_provider_is_not_set_up_goes_plain_and_names_the_variable(bench):
    bench.start(PAID + routines(claude="", other=f'model: "{OTHER}"'))
    bench.run_for("1h")
    assert bench.outcomes("claude") == bench.outcomes("other") == ["posted"] and len(bench.model.requests) == 1
    reasons = [
        bench.runs("other")[0].record["without_model"],
        prospect(bench.ambient, bench.trigger("other"), {}).no_model,
        dry_run(bench.ambient, "other").reason,
    ]
    assert all("OPENAI_API_KEY is not set" in each for each in reasons) and bench.notices() == []


def test_another_provider_alone_does_everything_and_nothing_asks_for_anthropics_key(bench):
    other = second_server(bench)
    bench.start(PAID + routines(brief=""), model=False, AMBIENT_MODEL=OTHER, **other.env)
    reply_in_inbox(bench.ambient, ME, "Hello")
    bench.run_for("1h")
    assert {run.kind for run in bench.runs() if run.cost} == {"trigger", "chat", "reflection"}
    assert sum(charge.cost for charge in bench.rows(Charge)) == other.bill
    assert models_in_use.lack(bench.ambient) is draft.needed_variable(bench.ambient) is None
    assert dry_run(bench.ambient, "brief").outcome == "ask"
    assert not any("ANTHROPIC" in message.text for message in bench.messages())


@pytest.mark.parametrize(
    ("environ", "words"),
    [({}, "Set `OPENAI_API_KEY`"), ({"OPENAI_BASE_URL": "localhost:1"}, "Correct `OPENAI_BASE_URL`")],
)
def test_a_chat_and_the_editor_name_the_variable_of_their_own_model(bench, environ, words):
    bench.start("triggers: []", AMBIENT_MODEL=OTHER, **environ)
    reply_in_inbox(bench.ambient, ME, "Hello")
    bench.drain()
    assert words in bench.posts()[-1] and bench.model.requests == []
    assert f"`{draft.needed_variable(bench.ambient)}`" in words


def test_a_variable_of_another_program_is_no_model(bench):
    bench.start(routines(brief="priority: high"), model=False, AWS_REGION="eu-west-1")
    today = budget.budget(bench.ambient)
    assert (today.held_back, today.forecast) == (0, 0)
    assert models_in_use.lack(bench.ambient) == "ANTHROPIC_API_KEY is not set"
    bench.reload(routines(brief="model: 'bedrock:anthropic.claude-haiku-5-5'"))
    assert models_in_use.lack(bench.ambient) is None


@pytest.mark.parametrize("cap", ["0", "0.0001"])
def test_a_free_model_works_with_its_tools_when_the_cap_is_overspent(bench, cap):
    other = second_server(bench)
    free = f'model: "{OTHER}", dailyBudgetUsd: 0.0001'
    bench.start(FREE + routines(paid="priority: high", free=free), **other.env)
    assert bench.wake("paid").cost > 100
    bench.restart(AMBIENT_DAILY_CAP_USD=cap)
    other.queue(tool_call("recall", query="tea"), "All is in order.")
    run = bench.wake("free")
    assert (run.outcome, run.cost, run.record["requests"]) == ("posted", 0, 2)
    assert bench.posts()[-1] == "All is in order." and "free · $0.00 ·" in bench.messages()[-1].footer


def test_nothing_is_held_back_or_forecast_for_a_free_model(bench):
    other = second_server(bench)
    bench.start(FREE + routines(brief=f'model: "{OTHER}", priority: high'), **other.env)
    free = budget.budget(bench.ambient)
    bench.reload(PAID + routines(brief=f'model: "{OTHER}", priority: high'))
    paid = budget.budget(bench.ambient)
    assert (free.held_back, free.forecast) == (0, 0) and paid.held_back and paid.forecast


def test_a_full_window_ends_a_tool_loop_and_is_not_called_a_budget(desk):
    other = second_server(desk)
    desk.feed("big", [{"id": index, "text": "word " * 200} for index in range(30)])
    sources = 'sources: {big: {type: http, url: "${WEB}/big"}}\n'
    desk.open(sources + FREE.replace("output: 0", "output: 0, contextWindow: 12000"), **other.env)
    other.script = lambda request: tool_call("look", source="big") if request.tools else "Done."
    assert "context window" in desk.think(model=OTHER).caveat
    assert max(request.size for request in other.requests) < 2 * 12_000


def test_a_small_window_holds_a_prompt_and_its_answer_and_always_takes_an_item(desk):
    other = second_server(desk)
    desk.open(FREE.replace("output: 0", "output: 0, contextWindow: 4096"), **other.env)
    findings = [Finding(source="mail", item={"id": index, "text": "word " * 450}) for index in range(3)]
    assert isinstance(desk.think(model=OTHER), Answer)
    assert desk.think(model=OTHER, findings=findings).findings_sent == 1
    limits = [request.body.get("max_completion_tokens") or request.body["max_tokens"] for request in other.requests]
    assert all(request.size // 3 + most <= 4096 for request, most in zip(other.requests, limits, strict=True))


def test_a_free_models_quiet_runs_each_keep_their_record(bench):
    other = second_server(bench, script="HEARTBEAT_OK")
    pulse = "triggers: [{name: pulse, type: heartbeat, every: 10m, prompt: Anything?}]"
    bench.start(FREE + pulse, model=False, AMBIENT_MODEL=OTHER, **other.env)
    bench.run_for("35m")
    assert [run.record["answer"] for run in bench.runs("pulse")] == ["HEARTBEAT_OK"] * 3


def test_a_forgotten_fact_leaves_a_loop_with_the_reasoning_that_a_server_wants_back(desk):
    other = second_server(desk, "openrouter")
    with desk.open(PAID, **other.env).db.write() as session:
        memory.remember(session, desk.clock.now(), "drinks nettle tea")

    def forget_meanwhile(_):
        with desk.db.write() as session:
            desk.job_that_forgets.forget(session, session.get(Fact, 1))
        return tool_call("recall", query="weather")

    desk.job_that_forgets = desk.job()
    other.edit(message={"reasoning_content": "The user drinks nettle tea."})
    other.queue(forget_meanwhile, "Done.")
    assert desk.think(model=OTHER).text == "Done."
    first, second = (json.dumps(request.body) for request in other.requests)
    assert "nettle" in first and "nettle" not in second and "You called recall" in second
