"""A look that finds nothing needs no run row, and one that is lost is simply taken again."""

from datetime import timedelta

import pytest
from sqlalchemy import event

from bot.engine import rescue, slots
from bot.engine.polls import poll
from bot.engine.tick import tick
from bot.operations.pause import pause
from bot.operations.wake import wake
from bot.store.runs import lock
from bot.store.tables import Run
from tests.conftest import needs_postgresql
from tests.harness import ME
from tests.standins.model import tool_call

CONFIG = """
    sources: {queue: {type: http, url: "${WEB}/queue"}}
    triggers: [{name: backlog, type: threshold, watch: queue.depth > 9, %s}]
"""
DEEP = [{"id": "mail", "depth": 10}]


class Keeper:
    """Stands in for a worker's threads: it holds the polls that it is given."""

    executor = "keeper"

    def __init__(self):
        self.polls = []

    def take(self, polls):
        self.polls += polls


def start(bench, keys="message: Deep"):
    bench.feed("queue", [{"id": "mail", "depth": 1}])
    return bench.start(CONFIG % keys)


def claim_next(bench):
    keeper = Keeper()
    bench.clock.set(bench.trigger("backlog").next_fire_at)
    assert tick(bench.ambient.services, None, lambda: None, keeper) == []
    return keeper.polls


def test_quiet_polls_are_counted_and_insert_no_row(bench):
    start(bench)
    statements = []
    event.listen(bench.db.engine, "before_cursor_execute", lambda *given: statements.append(given[2]))
    bench.run_for("10m")
    assert [(run.outcome, run.count) for run in bench.runs()] == [("quiet", 11)]
    assert any(each.startswith("UPDATE runs") for each in statements)
    assert not any(each.startswith(("INSERT INTO runs", "DELETE FROM runs")) for each in statements)


def test_a_slot_goes_to_one_process_while_its_poll_is_under_way(bench):
    start(bench)
    assert (len(claim_next(bench)), len(claim_next(bench))) == (1, 0)


def test_a_poll_that_died_with_its_process_is_repeated_and_its_late_result_counts_for_nothing(bench):
    start(bench).feed("queue", DEEP)
    [lost] = claim_next(bench)
    with bench.db.write() as session:
        rescue.forget(session, [Keeper.executor])
    bench.drain()
    poll(bench.ambient.services, lost)
    bench.run_for("5m")
    assert bench.posts() == ["Deep"]


@pytest.mark.parametrize(("meanwhile", "posts"), [("wake", ["Deep"]), ("pause", []), ("edit", ["Very deep"])])
def test_a_poll_gives_way_to_what_happened_while_it_looked(bench, meanwhile, posts):
    start(bench).feed("queue", DEEP)
    [slow] = claim_next(bench)
    if meanwhile == "wake":
        bench.wake("backlog")
    elif meanwhile == "pause":
        pause(bench.ambient, ME, "backlog")
    else:
        bench.reload(CONFIG % "message: Very deep")
    poll(bench.ambient.services, slow)
    bench.run_for("5m")
    assert bench.posts() == posts and bench.trigger("backlog").polled_by is None


def test_a_poll_that_needs_the_model_is_queued_as_urgent_and_does_not_look_again(bench):
    start(bench, "prompt: Say it.").feed("queue", DEEP)
    bench.model.queue("Mail is deep.")
    poll(bench.ambient.services, *claim_next(bench))
    [queued], looks = bench.rows(Run, Run.phase == "due"), len(bench.web.requests)
    assert queued.queue == "urgent" and bench.model.requests == []
    bench.restart(after="5s")
    assert bench.posts() == ["Mail is deep."] and len(bench.web.requests) == looks


def test_an_alert_gives_the_model_45_seconds_over_all_its_turns(bench):
    def slowly(request):
        bench.clock.advance(timedelta(seconds=25))
        return tool_call("look", source="queue")

    bench.model.script = slowly
    start(bench, "prompt: Say it.").feed("queue", DEEP)
    bench.run_for("1m")
    [alert] = bench.posts()
    assert len(bench.model.requests) == 2 and "mail" in alert and "without a model" in alert


def test_a_poll_that_began_while_the_clock_was_a_year_ahead_does_not_put_the_next_one_there(bench):
    now = start(bench).clock.now()
    keeper = Keeper()
    bench.clock.advance(timedelta(days=365))
    tick(bench.ambient.services, None, lambda: None, keeper)
    bench.clock.set(now + timedelta(minutes=2))
    poll(bench.ambient.services, *keeper.polls)
    bench.feed("queue", DEEP)
    bench.run_for("3m")
    assert bench.posts() == ["Deep"]


@needs_postgresql
def test_a_tick_does_not_wait_for_a_run_that_somebody_holds_who_may_want_its_trigger_next(bench):
    start(bench)
    asked = wake(bench.ambient, ME, "backlog")
    bench.clock.advance(timedelta(minutes=1))
    with bench.db.write() as session:
        lock(session, asked.id)
        slots.fire_due(bench.ambient.services, None)
    assert bench.trigger("backlog").next_fire_at == bench.clock.now()
