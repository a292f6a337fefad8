"""A run that waits on a card stands in the way of nothing else that its trigger must do."""

from bot.operations.decide import decide
from bot.store.tables import Approval, Day, Run
from tests.harness import ME
from tests.standins.model import Answer, tool_call

CONFIG = """
    sources: {jobs: {type: http, url: "${WEB}/jobs"}}
    actions: {fix: {type: http, url: "${WEB}/fix"}}
    prices: {claude-haiku-5-5: {input: 0, output: 0}}
    agents:
      clerk: {toolsAllowed: [fix], team: [intern]}
      intern: {}
      pilot: {toolsAllowed: [fix], autoPilot: [fix]}
      coder: {executor: {command: ["true"], costUsd: 0.01}}
    triggers: [{name: it, %s}]
"""
ALERT = "type: threshold, watch: jobs.depth > 9, prompt: Fix it., agent: "
MAIL, PDF = {"id": "mail", "depth": 10}, {"id": "pdf", "depth": 10}


def start(bench, entry, *answers, **environ):
    bench.feed("jobs", [MAIL])
    bench.web.route("/fix", {})
    bench.model.queue(*answers)
    return bench.start(CONFIG % entry, **environ)


def test_a_trigger_that_its_source_disabled_comes_back_while_a_card_waits(bench):
    beat = "type: heartbeat, every: 1m, preFilter: jobs, baseline: false, prompt: Fix it., agent: clerk"
    start(bench, beat, tool_call("fix"), "PDF is deep.")
    outage = bench.web.fail("/jobs", times=None)
    bench.run_for("10m")
    assert bench.trigger("it").disabled_at
    outage.release()
    bench.feed("jobs", [MAIL, PDF])
    bench.run_for("30m")
    assert bench.posts()[-1] == "PDF is deep."


def test_a_run_that_ends_late_does_not_stand_for_a_later_one_that_was_deferred(bench):
    start(bench, 'type: cron, schedule: "5 8,12 * * 1", sources: [jobs], agent: clerk', tool_call("fix"))
    bench.run_until("09:00")
    bench.feed("jobs", [MAIL, PDF])
    with bench.db.write() as session:
        session.get_one(Day, (bench.clock.now().date(), "ambient")).spent = 999_999
    bench.run_until("13:00")
    decide(bench.ambient, ME, 1, True)
    bench.run_for("1d")
    assert "pdf" in bench.model.requests[-1].prompt


def test_a_teammate_whose_model_is_down_does_not_take_the_card_with_it(bench):
    both = Answer(tool_calls=[("fix", {}), ("delegate", {"agent": "intern", "task": "Look into it."})])
    bench.model.fail("overloaded", times=None, when=lambda request: request.prompt == "Look into it.")
    start(bench, f"{ALERT}clerk", both).run_for("1h")
    assert [card.status for card in bench.rows(Approval)] == ["pending"]


def test_an_approved_executor_does_not_queue_behind_other_runs(bench):
    start(bench, 'type: cron, schedule: "5 8 * * *", agent: coder').run_for("10m")
    assert bench.runs("it")[0].queue == "ambient"
    decide(bench.ambient, ME, 1, True)
    assert bench.runs("it")[0].queue == "urgent"


def test_runs_that_acted_on_a_free_model_each_keep_their_record(bench):
    start(bench, "type: heartbeat, every: 10m, agent: pilot", *[tool_call("fix"), "HEARTBEAT_OK"] * 3).run_for("30m")
    assert [(run.outcome, run.cost) for run in bench.rows(Run)] == [("quiet", 0)] * 3
