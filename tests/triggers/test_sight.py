"""An alerting trigger that cannot see its source."""

import pytest

from bot.operations.pause import resume
from bot.triggers.scheduling import add_trigger
from tests.harness import ME
from tests.standins.slack import MEMBER, OWNER
from tests.standins.slack_workspace import OPS

CANNOT, CAN = "cannot see its source", "can see its source again"
THRESHOLD = "type: threshold, watch: queue.depth > 5, message: Deep"


def start(bench, keys=THRESHOLD, channel=OPS, slack=True, more=""):
    bench.feed("queue", [{"id": "mail", "depth": 1}])
    where = f", channel: '{channel}'" if channel else ""
    config = f"""
        sources:
          queue: {{type: http, url: "${{WEB}}/queue", readers: users}}
        triggers:
          - {{name: it, {keys}{where}}}
        {more}
    """
    bench.start(config, slack=slack, AMBIENT_OWNER=OWNER, AMBIENT_USERS=MEMBER)
    return bench.web.fail("/queue", 500, times=None)


def said(bench, to=None):
    return [each.text for each in bench.messages("notice") if to in (None, each.to) and each.status == "sent"]


def are(texts, *words):
    return len(texts) == len(words) and all(word in text for text, word in zip(texts, words, strict=True))


@pytest.mark.parametrize(
    "keys",
    [
        THRESHOLD,
        "type: status_change, source: queue, field: depth",
        "type: heartbeat, every: 1m, preFilter: queue, urgent: true, budgetUsd: 0",
    ],
)
def test_it_says_so_once_keeps_its_pace_and_alerts_when_it_sees(bench, keys):
    outage = start(bench, keys)
    bench.run_for("2m")
    assert said(bench) == []
    bench.run_for("1m")
    assert are(said(bench), CANNOT) and "127.0.0.1" not in said(bench, OPS)[0]
    bench.restart().run_for("17m")
    assert outage.hits == 20 and bench.trigger("it").disabled_at is None
    assert are(said(bench, OPS), CANNOT) and are(said(bench, "owner"), "answered 500")
    assert "I will say so where it posts" in said(bench, "owner")[0]
    assert [run.count for run in bench.runs("it") if run.outcome == "failed"] == [1, 1, 1, 1, 16]
    outage.release()
    bench.feed("queue", [{"id": "mail", "depth": 9}])
    bench.run_for("1m")
    assert len(bench.posts()) == 1 and are(said(bench, OPS), CANNOT, CAN)
    bench.web.fail("/queue", 500, times=3)
    bench.run_for("6m")
    assert are(said(bench, OPS), CANNOT, CAN, CANNOT, CAN)


def test_two_failures_at_a_time_are_never_told(bench):
    start(bench).release()
    for _ in range(3):
        bench.web.fail("/queue", 500, times=2)
        bench.run_for("3m")
    assert said(bench) == [] and bench.outcomes("it").count("failed") == 6


@pytest.mark.parametrize("every", ["1m", "1d"])
@pytest.mark.parametrize("place", [{"channel": None}, {"channel": OWNER}, {"channel": "#ops", "slack": False}])
def test_where_the_owner_reads_alone_there_is_one_notice_with_the_cause(bench, place, every):
    outage = start(bench, f"{THRESHOLD}, every: {every}", **place)
    bench.run_for(f"7{every[-1]}")
    outage.release()
    bench.run_for(f"2{every[-1]}")
    assert are(said(bench), "answered 500", CAN)


def test_each_copy_tells_its_person_once(bench):
    people = f"people: {{me: {{slack: {OWNER}}}, ana: {{slack: {MEMBER}}}}}"
    outage = start(bench, f"{THRESHOLD}, forEach: people", channel=None, more=people)
    bench.run_for("7m")
    outage.release()
    bench.run_for("2m")
    assert are(said(bench, MEMBER), CANNOT, CAN) and len(said(bench)) == 4


def test_a_watch_tells_its_channel_and_gives_its_maker_alone_the_cause(bench):
    start(bench, f"{THRESHOLD}, enabled: false")
    entry = {"name": "mine", "type": "threshold", "watch": "queue.depth > 5", "channel": OPS, "budgetUsd": 0}
    with bench.db.write() as session:
        add_trigger(session, bench.clock.now(), entry, bench.ambient.people.zone(), maker=MEMBER)
    bench.run_for("8m")
    assert are(said(bench, OPS), CANNOT) and are(said(bench, MEMBER), "answered 500") and len(said(bench)) == 2
    assert "127.0.0.1" not in said(bench, OPS)[0]


def test_neither_an_edit_nor_a_resume_repeats_it_or_loses_the_all_clear(bench):
    outage = start(bench)
    bench.run_for("3m")
    resume(bench.ambient, ME, "it")
    bench.run_for("3m")
    bench.reload(bench.path.read_text().replace("> 5", "> 6"))
    bench.run_for("3m")
    resume(bench.ambient, ME, "it")
    outage.release()
    bench.run_for("1m")
    assert are(said(bench, OPS), CANNOT, CAN)


def test_the_two_keep_their_order_through_an_outage_of_slack(bench):
    outage = start(bench)
    down = bench.slack.http_error("chat.postMessage", times=None)
    bench.run_for("4m")
    outage.release()
    bench.run_for("1m")
    down.release()
    bench.run_for("15m")
    assert are([each.visible for each in bench.slack.messages() if each.channel == OPS], CANNOT, CAN)


def test_another_trigger_is_disabled_as_before(bench):
    start(bench, "type: heartbeat, every: 1m, preFilter: queue, budgetUsd: 0")
    bench.run_for("8m")
    assert bench.trigger("it").disabled_at and are(said(bench), "so I disabled it") and said(bench, OPS) == []


def test_a_status_monitor_that_posts_nowhere_says_nothing_new(bench):
    bench.start("triggers: [{name: it, type: status_change, source: anthropic-status}]")
    bench.run_for("3m")
    assert bench.trigger("it").failures == 4 and said(bench) == []
