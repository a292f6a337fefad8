from datetime import timedelta

import pytest

from bot.engine.rewind import rewind
from bot.operations.pause import pause, resume
from bot.triggers.health import health_of
from tests.harness import ME

WATCH = """
    sources: {queue: {type: http, url: "${WEB}/queue"}}
    triggers: [{name: watch, type: threshold, watch: queue.depth > 5, message: "%s"}]
"""
BEAT = "- {name: beat, type: heartbeat, every: 30m, prompt: Check.%s}"


def colour(bench, name="watch"):
    return health_of(bench.trigger(name), bench.ambient.settings, bench.clock.now(), None).colour


def test_goes_amber_red_and_grey_then_probes_and_comes_back_by_itself(bench):
    bench.feed("queue", [])
    bench.start(WATCH.replace("threshold, watch: queue.depth > 5", "heartbeat, every: 1m, preFilter: queue") % "Deep")
    fault, colours = bench.web.fail(times=None), [colour(bench)]
    for _ in range(5):
        bench.run_for("1m")
        colours.append(colour(bench))
    assert colours == ["green", "amber", "amber", "red", "red", "grey"]
    bench.run_for("3h")
    assert len(bench.notices()) == 1 and len(bench.web.requests) < 6 + 17
    fault.release()
    bench.feed("queue", [{"id": 1, "depth": 9}])
    bench.run_for("16m")
    assert colour(bench) == "green" and bench.posts() == ["Deep"]


def test_waits_as_long_as_a_rate_limit_asks(bench):
    bench.feed("queue", [])
    bench.web.fail(status=403, headers={"Retry-After": "1800"})
    bench.start(WATCH % "Deep").run_for("29m")
    assert len(bench.web.requests) == 1 and colour(bench) == "amber"
    bench.run_for("2m")
    assert colour(bench) == "green"


@pytest.mark.parametrize("how", ["resume", "edit"])
def test_a_fault_that_no_look_can_clear_waits_for_a_person(bench, how):
    bench.feed("queue", [{"id": 1, "depth": 9}])
    bench.start(WATCH % "{{ item.nope }}").run_for("1h")
    assert bench.outcomes() == ["failed"] * 5 and "nope" in bench.notices()[0]
    if how == "edit":
        bench.reload(WATCH % "Deep")
    else:
        bench.feed("queue", [{"id": 1, "depth": 9, "nope": "Deep"}])
        resume(bench.ambient, ME, "watch")
    bench.run_for("1m")
    assert bench.posts() == ["Deep"]


@pytest.mark.parametrize("how", ["enabled", "pause", "pause all", "variable", "interval"])
def test_what_is_off_stays_off_through_a_reload_and_a_restart(bench, how):
    environ = {"variable": {"AMBIENT_DISABLED": "1"}, "interval": {"HEARTBEAT_INTERVAL": "0"}}.get(how, {})
    config = "triggers: []" if how == "interval" else BEAT % (", enabled: false" if how == "enabled" else "")
    if how == "interval":
        bench.write("- Check the mail", "HEARTBEAT.md")
    bench.start(config, **environ)
    if how.startswith("pause"):
        pause(bench.ambient, ME, "beat" if how == "pause" else None)
    bench.reload(config.replace("Check.", "Check again."))
    bench.restart(after="1h").run_for("3h")
    assert not bench.model.log and not bench.runs()


def test_a_rate_limit_that_was_read_on_a_wrong_clock_lasts_no_longer_than_it_asked(bench):
    bench.feed("queue", [])
    now = bench.start(WATCH % "Deep").clock.now()
    bench.feed("queue", [{"id": 1, "depth": 9}])

    def set_back(request):
        bench.clock.set(now)
        rewind(bench.ambient.services)  # as a peer's tick does
        return True

    bench.web.fail(status=429, headers={"Retry-After": "90"}, when=set_back)
    bench.clock.advance(timedelta(hours=2))
    bench.wake("watch")
    bench.run_for("3m")
    assert bench.posts() == ["Deep"]
