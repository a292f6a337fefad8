"""A watched link is read at most every 15 minutes."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from bot.engine.prune import prune
from bot.sources import link_pace
from bot.sources.errors import SourceError
from bot.sources.reader import SourceReader
from bot.store.tables import Trigger, Value
from tests.conversations.watching import CONFIG, approve, ask, posts, start
from tests.standins.slack_workspace import MEMBER, OWNER

SECRET = "s3cret-t0ken-value"


@pytest.fixture
def talk(idle):
    return start(idle, CONFIG.replace("/payroll", "/payroll?key=${TOKEN}"), TOKEN=SECRET)


def watch_link(talk, url, person=OWNER, **arguments):
    assert "waits for approval" in ask(talk, person, said=url, url=url, **arguments)
    approve(talk, person)


def serve(bench, price):
    return bench.web.route("/price", {"price": price, "echo": SECRET})


def reads(bench):
    return len(bench.web.requests_to("/price"))


def kept(bench):
    return bench.rows(Value, Value.key.startswith("link:"))


def test_watches_of_two_people_share_its_reads_across_restarts_and_failures_and_all_hear(talk, bench):
    url = serve(bench, 49)
    for person, arguments in ((OWNER, {}), (OWNER, {"when": "price < 40"}), (MEMBER, {})):
        watch_link(talk, url, person, **arguments)
        bench.run_for("4m")
    assert reads(bench) == 3  # one for each request

    serve(bench, 39)
    for _ in range(3):
        bench.restart().run_for("10m")
    assert len(posts(talk)) == 3 and reads(bench) <= 3 + 2

    before = reads(bench)
    bench.web.route("/price", status=500)
    bench.run_for("90m")
    assert all(each.failures >= 5 for each in bench.rows(Trigger)) and reads(bench) - before <= 6
    serve(bench, 39)
    bench.run_for("31m")
    assert not any(each.failures for each in bench.rows(Trigger))


def test_a_wake_by_hand_reads_it_now(talk, bench):
    watch_link(talk, serve(bench, 49), name="price")
    serve(bench, 39)
    bench.run_for("1m")
    assert bench.wake("price").outcome == "posted" and reads(bench) == 2


def test_processes_that_want_it_at_once_make_one_request(talk, bench):
    link = {"type": "http", "url": serve(bench, 49)}
    with bench.db.read() as session:
        shared = bench.ambient.services.catalog.shared(session).with_links({"link": link})

    def look(_):
        return SourceReader(bench.ambient.settings, bench.db, bench.clock).look("link", shared).items[0]["price"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(look, range(4))) == [49] * 4 and reads(bench) == 1


def test_a_kept_reply_has_no_secret_serves_nobody_once_its_host_is_not_allowed_and_is_pruned(talk, bench):
    watch_link(talk, serve(bench, 49), name="price")
    [reply] = [link_pace.KeptReply(**each.value["reply"]) for each in kept(bench)]
    assert b"49" in reply.body and SECRET.encode() not in reply.body
    prune(bench.db, bench.clock.now(), timedelta(days=30))
    assert kept(bench)

    bench.reload(CONFIG.replace('"127.0.0.1"', ""))
    with bench.db.read() as session:
        shared = bench.ambient.services.catalog.shared(session).with_links(bench.trigger("price").links)
    with pytest.raises(SourceError, match="not a public address"):
        bench.ambient.services.sources.look(next(iter(shared.linked)), shared)
    prune(bench.db, bench.clock.now() + timedelta(minutes=16), timedelta(days=30))
    assert not kept(bench)
