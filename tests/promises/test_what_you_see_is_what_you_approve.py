"""A ✅ on a live card runs what it stores, whatever has become of its trigger or its agent."""

import pytest

from bot.operations.pause import pause
from bot.store.tables import Run
from tests.harness import ME
from tests.promises.shop import DESK, REFUND, config, in_every_run, open_shop, refunds, saying, settle

CLERK = f"{DESK}, agent: clerk"
MEANWHILE = {
    "nothing": lambda bench: None,
    "trigger paused": lambda bench: pause(bench.ambient, ME, "desk"),
    "everything paused": lambda bench: pause(bench.ambient, ME),
    "trigger switched off": lambda bench: bench.reload(config(f"{CLERK}, enabled: false")),
    "trigger deleted": lambda bench: bench.reload(config()),
    "agent renamed": lambda bench: bench.reload(config(CLERK).replace("clerk", "cashier")),
    "action changed": lambda bench: bench.reload(config(CLERK).replace("/refund", "/restart")),
    "model down": lambda bench: bench.model.fail("overloaded", times=None),
}


@pytest.mark.parametrize("change", MEANWHILE)
def test_an_approved_tool_card_runs_at_once_in_a_run_of_its_own(bench, change):
    bench.model.script = in_every_run(REFUND)
    open_shop(bench, CLERK)
    MEANWHILE[change](bench)
    bench.run_for("1h")
    settle(bench)
    assert refunds(bench) == ["1"]
    assert [message.parent_id for message in saying(bench, "**Done")] == [bench.messages("card")[0].id]
    assert [run.outcome for run in bench.rows(Run, Run.kind == "action")] == ["posted"]
    bench.run_for("1h")
    assert refunds(bench) == ["1"] and not bench.web.requests_to("/restart")


@pytest.mark.parametrize("change", ["trigger paused", "everything paused", "trigger switched off", "trigger deleted"])
def test_a_trigger_that_is_off_asks_no_model_after_the_decision_and_posts_its_facts_plain(bench, change):
    bench.model.script = in_every_run(REFUND)
    open_shop(bench, CLERK)
    MEANWHILE[change](bench)
    settle(bench)
    bench.run_for("1h")
    assert len(bench.model.requests) == 1 and len(saying(bench, "Charged twice")) == 1
