"""Every ending is told, green means that it worked, and counts are exact."""

import pytest

from bot.app import open_ambient
from bot.config.load import fingerprint, load
from bot.engine.publish import publish
from bot.store.tables import Run, Trigger
from tests.promises.deaths import Died, take_over
from tests.promises.shop import BACKLOG, DESK, TICKET, colour, config, open_shop, saying
from tests.standins.slack import OWNER

RARE = "name: desk, type: cron, schedule: '10 8 * * *', sources: [tickets]"


def die_until_given_up(bench, monkeypatch):
    """Each worker dies as it asks the model, until a run has failed."""

    def die(request):
        raise Died

    monkeypatch.setattr(bench.ambient.services.model, "create", die)
    for _ in range(100):
        try:
            bench.run_for("1m")
        except Died:
            take_over(bench)
        if failed := bench.rows(Run, Run.outcome == "failed"):
            monkeypatch.undo()
            return failed[0]
    pytest.fail("Rescue never gave up.")


@pytest.mark.parametrize("keys", [DESK, RARE], ids=["heartbeat", "cron"])
def test_when_rescue_gives_up_the_owner_is_told_and_the_trigger_is_not_green(bench, monkeypatch, keys):
    open_shop(bench, f"{keys}, budgetUsd: 10", tickets=[], AMBIENT_DAILY_CAP_USD="100")
    bench.feed("tickets", [TICKET])
    assert "stopped" in die_until_given_up(bench, monkeypatch).reason
    assert colour(bench, "desk") != "green"
    assert len([text for text in bench.notices() if "desk" in text]) == 1


def test_when_rescue_gives_up_on_a_chat_its_asker_is_told(idle, bench, monkeypatch):
    question = idle.start(AMBIENT_CHAT_DAILY_CAP_USD="100").say(OWNER, "What is new?", drain=False)
    assert "stopped" in die_until_given_up(bench, monkeypatch).reason
    bench.drain()
    assert "could not answer" in idle.texts(question)[-1]


def test_when_a_runs_work_cannot_be_built_the_owner_is_told_and_the_trigger_is_not_green(bench):
    open_shop(bench, DESK, tickets=[])
    with bench.db.write() as session:  # as a later release might have stored it
        trigger = session.get(Trigger, bench.trigger("desk").id)
        trigger.spec = trigger.spec | {"type": "seance"}
    bench.db.close()
    bench.ambient = open_ambient(bench.ambient.settings, bench.clock)  # a worker that has not read the file
    bench.run_for("10m")
    assert bench.outcomes("desk")[-1] == "failed" and colour(bench, "desk") != "green"
    bench.run_for("30m")
    assert len([text for text in bench.notices() if "desk" in text]) == 1


@pytest.mark.parametrize("failures", [1, 3, 5])
def test_a_failing_trigger_that_is_edited_is_amber_until_it_has_looked(bench, failures):
    open_shop(bench, f"{BACKLOG}, message: Deep", queue=[])
    fault = bench.web.fail(times=None)
    bench.run_for(f"{failures}m")
    fault.release()
    bench.write(config(f"{BACKLOG}, message: Very deep"))
    publish(bench.ambient.services, load(bench.path, bench.ambient.settings), fingerprint(bench.path), serving=True)
    assert colour(bench, "backlog") == "amber"
    bench.run_for("1m")
    assert colour(bench, "backlog") == "green"


@pytest.mark.parametrize(("schedule", "down", "missed"), [("* * * * *", "7d", 10_079), ("0 * * * *", "365d", 8759)])
def test_missed_runs_are_counted_exactly(bench, schedule, down, missed):
    open_shop(bench, f"name: tick, type: cron, schedule: '{schedule}', message: Tick").restart(after=down)
    assert sum(run.count for run in bench.runs("tick") if run.outcome == "missed") == missed
    assert len(saying(bench, f"{missed:,} runs")) == 1
