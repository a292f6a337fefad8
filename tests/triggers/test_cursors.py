from datetime import timedelta

import pytest

from bot.triggers import cursors
from bot.triggers.cursors import Move
from tests.conftest import START

LATER = START + timedelta(minutes=1)
COUNT = """
    sources: {prs: {type: http, url: "${WEB}/prs%s"}}
    actions: {page: {type: http, url: "${WEB}/page"}}
    triggers: [%s]
"""
MANY = "{name: many, type: threshold, watch: count(prs) > 1, message: Many, propose: page}"
TWO = [{"id": 1}, {"id": 2}]


def move(at, fingerprint="here", **changes):
    return Move(source="prs", fingerprint=fingerprint, read_at=at, version=cursors.version_for(None, at), **changes)


def after(db, *moves):
    for each in moves:
        with db.write() as session:
            cursors.advance(session, 1, [each], [], [])
    with db.read() as session:
        return cursors.load(session, 1)["prs"]


def test_a_late_move_changes_no_mark_that_a_later_look_wrote_and_still_makes_its_others(db):
    late = move(START, put={"a": {"n": 1}, "c": {"n": 1}}, drop=["b"])
    cursor = after(db, move(LATER, put={"a": {"n": 2}, "b": {"n": 2}}), late)
    assert (cursor.state, cursor.read_at) == ({"a": {"n": 2}, "b": {"n": 2}, "c": {"n": 1}}, LATER)


def test_a_late_move_of_a_source_that_pointed_elsewhere_is_not_made(db):
    cursor = after(db, move(LATER, put={"a": {}}), move(START, "elsewhere", put={"b": {}}))
    assert (cursor.fingerprint, cursor.state) == ("here", {"a": {}})


def test_versions_go_on_rising_when_the_clock_is_set_back(db):
    cursor = after(db, move(LATER))
    assert cursors.version_for(cursor, START) > cursor.version


def cards(bench):
    return [message.buttons != [] for message in bench.messages("card")]


@pytest.mark.parametrize(("empty_for", "recovered"), [("2m", False), ("3m", True)])
def test_a_count_recovers_to_nothing_only_when_three_looks_say_so(bench, empty_for, recovered):
    bench.feed("prs", TWO)
    bench.start(COUNT % ("", MANY)).feed("prs", [])
    bench.run_for(empty_for)
    assert (len(bench.messages("reply")), cards(bench)) == (recovered, [not recovered])


def test_a_count_that_falls_recovers_at_once(bench):
    bench.feed("prs", TWO)
    bench.start(COUNT % ("", MANY)).feed("prs", TWO[:1])
    bench.run_for("1m")
    assert "Recovered" in bench.posts()[-1] and cards(bench) == [False]


def test_a_count_since_the_last_run_recovers_and_keeps_its_card(bench):
    bench.feed("prs", TWO)
    bench.start(COUNT % ("?since={{ last_run }}", MANY)).feed("prs", [])
    bench.run_for("10m")
    assert "Recovered" in bench.posts()[-1] and cards(bench) == [True]


def test_one_empty_list_does_not_make_a_heartbeats_count_news_again(bench):
    beat = '{name: b, type: heartbeat, every: 1m, budgetUsd: 0, preFilter: {source: prs, when: "count(prs) > 1"}}'
    bench.feed("prs", TWO)
    bench.start(COUNT % ("", beat)).feed("prs", [])
    bench.run_for("1m")
    bench.feed("prs", TWO)
    bench.run_for("5m")
    assert bench.posts() == []
