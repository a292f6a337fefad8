"""Triggers that end by themselves, and watches that lose access."""

import pytest

from bot.operations.pause import pause, resume
from bot.store.tables import Trigger
from bot.triggers import health, lifespan, watches
from bot.triggers.scheduling import add_trigger
from tests.conversations.conftest import Talk, actor
from tests.harness import ME
from tests.standins.slack_workspace import MEMBER, OWNER

SOURCE = 'sources: {queue: {type: http, url: "${WEB}/queue", readers: %s}}\n'
ALERT = {"name": "mail queue", "type": "threshold", "watch": "queue.depth > 1000", "every": "10m", "message": "Full."}
ENTRY = "triggers: [{name: backlog, type: threshold, watch: queue.depth > 1000, every: 10m, message: Full., %s}]\n"


def depth(bench, jobs, then="30m"):
    bench.feed("queue", [{"id": "mail", "depth": jobs}])
    bench.run_for(then)


def start(bench, readers="users", triggers="triggers: []\n"):
    bench.feed("queue", [{"id": "mail", "depth": 0}])
    Talk(bench).start(SOURCE % readers + triggers, AMBIENT_TIMEZONE="UTC")


def watch(bench, channel=None, **keys):
    raw = {**ALERT, "channel": channel or MEMBER, "timezone": "UTC", **keys}
    with bench.db.write() as session:
        raw["name"] = watches.free_name(session, raw["name"])
        person, zone = None if channel else MEMBER, bench.ambient.people.zone()
        return add_trigger(session, bench.clock.now(), raw, zone, maker=MEMBER, person=person).name


def live(bench):
    with bench.db.read() as session:
        return [each.name for each in watches.live(session)]


def test_a_watch_that_speaks_once_is_gone_and_gives_up_its_name(bench):
    start(bench)
    assert [watch(bench, once=True), watch(bench, name="Mail Queue", enabled=False)] == ["mail queue", "Mail Queue 2"]
    for jobs in (2000, 0, 3000):
        depth(bench, jobs)
        bench.restart()
    [post] = bench.slack.messages(MEMBER)
    assert "Full." in post.visible and live(bench) == ["Mail Queue 2"]
    assert watch(bench) == "mail queue" and bench.runs("mail queue") == []


def test_a_watch_ends_at_its_date_and_says_so_once(bench):
    start(bench)
    watch(bench, "#general", until="2027-01-04 12:00")
    bench.run_until("12:30")
    depth(bench, 2000)
    [note] = bench.slack.messages("#general")
    assert "has ended" in note.visible and live(bench) == []


def test_a_paused_watch_ends_at_its_date_too(bench):
    start(bench)
    pause(bench.ambient, actor(MEMBER), watch(bench, until="2027-01-04 12:00"))
    for time, left in (("11:59", ["mail queue"]), ("12:00", [])):
        bench.run_until(time)
        with bench.db.write() as session:
            lifespan.end_paused(session, bench.ambient.services)
        assert live(bench) == left


def test_an_entry_that_speaks_once_stays_off_until_it_is_resumed_or_edited(bench):
    start(bench, triggers=ENTRY % "once: true")
    for jobs in (2000, 0, 2000):
        depth(bench, jobs)
        bench.restart()
    assert bench.posts() == ["Full."] and bench.trigger("backlog").paused_by == lifespan.SPOKEN
    resume(bench.ambient, ME, "backlog")
    depth(bench, 0)
    assert "Recovered" in bench.posts()[-1] and bench.trigger("backlog").paused_by is None
    depth(bench, 2000)
    assert bench.posts().count("Full.") == 2 and bench.trigger("backlog").paused_by == lifespan.SPOKEN


def test_an_entry_runs_again_when_its_end_is_put_off(bench):
    start(bench, triggers=ENTRY % "until: 2027-01-04 12:00")
    bench.run_until("12:30")
    depth(bench, 2000)
    assert bench.posts() == []
    bench.reload(SOURCE % "users" + ENTRY % "until: 2027-02-01")
    assert bench.posts() == ["Full."]


@pytest.mark.parametrize(("channel", "readers"), [(None, f"[{MEMBER}]"), ("#general", '["#general"]')])
def test_a_watch_that_loses_access_pauses_tells_its_maker_and_misses_nothing(bench, channel, readers):
    start(bench, readers)
    name = watch(bench, channel)
    depth(bench, 0)
    bench.reload(SOURCE % "owner" + "triggers: []\n")
    depth(bench, 2000, then="3h")
    [told] = bench.slack.messages(MEMBER)
    assert "paused the watch *mail queue*" in told.visible and "may not be read" in told.visible
    assert bench.trigger(name).paused_by == health.LOST_ACCESS
    assert bench.posts() == [] and bench.slack.messages(OWNER) == []
    bench.reload(SOURCE % readers + "triggers: []\n")
    resume(bench.ambient, actor(MEMBER), name)
    bench.drain()
    assert len(bench.slack.messages(channel or MEMBER, containing="Full.")) == 1


def test_a_channel_that_was_opened_to_outsiders_a_moment_ago_gets_no_post(bench):
    start(bench)
    name = watch(bench, "#general", every="1m")
    depth(bench, 0, then="1m")
    asked = len(bench.slack.calls_to("conversations.info")) + len(bench.slack.calls_to("users.conversations"))
    depth(bench, 0, then="2m")
    assert len(bench.slack.calls_to("conversations.info")) + len(bench.slack.calls_to("users.conversations")) == asked
    next(each for each in bench.slack.workspace.channels.values() if each.name == "general").shared = True
    depth(bench, 2000, then="1m")
    assert bench.posts() == [] and bench.trigger(name).paused_by == health.LOST_ACCESS


def test_the_watch_of_somebody_who_has_left_pauses_and_its_channel_is_told(bench):
    start(bench)
    watch(bench, "#general")
    bench.restart(AMBIENT_USERS="")
    depth(bench, 2000)
    [told] = bench.slack.messages("#general")
    assert "no longer among the people" in told.visible and bench.slack.messages(MEMBER) == []


def test_only_its_maker_hears_that_a_watch_fails(bench):
    start(bench)
    watch(bench)
    bench.web.route("/queue", status=500)
    bench.run_for("3h")
    [told] = bench.slack.messages(MEMBER)
    assert "answered 500" in told.visible and bench.slack.messages(OWNER) == []


def test_an_entry_of_the_file_takes_a_watchs_name_and_the_watch_carries_on(bench):
    start(bench)
    watch(bench, name="backlog")
    bench.reload(SOURCE % "users" + ENTRY % "channel: owner")
    depth(bench, 2000)
    assert len(bench.rows(Trigger)) == 2 and len(live(bench)) == 1
    assert len(bench.slack.messages(MEMBER, containing="Full.")) == len(bench.slack.messages(OWNER)) == 1
