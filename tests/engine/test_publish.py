from datetime import timedelta

import pytest

from bot.config.load import load
from bot.engine.prune import prune
from bot.engine.reload import Reloader
from bot.store.tables import Cursor, Run, Tally, Trigger

FILE = """\
sources:
  feed: {type: http, url: "${WEB}/feed"}
triggers:
  - name: beat
    type: heartbeat
    every: 10m
    preFilter: feed
    message: "{{ item.title }}"
  - name: standup
    type: cron
    schedule: "0 9 * * *"
    message: Stand up.
"""


@pytest.fixture
def running(bench):
    bench.feed("feed", [{"id": 1, "title": "Old"}])
    bench.start(FILE)
    bench.feed("feed", [{"id": 1, "title": "Old"}, {"id": 2, "title": "New"}])
    return bench


def test_a_bad_entry_is_named_and_the_others_run(bench):
    bench.feed("feed", [])
    bench.start(FILE.replace("- name: beat\n    type", "- type"), faulty=True).run_until("09:00")
    assert bench.posts() == ["Stand up."]
    assert "triggers.yaml, line 4" in bench.notices()[0]


@pytest.mark.parametrize("cut", [0, 30, 70, 120, 150, 200])
def test_a_file_that_is_cut_off_keeps_its_triggers_and_their_state(running, cut):
    running.write(FILE[:cut], end="")
    running.reload(faulty=True)
    running.restart(after="1m", faulty=True)
    assert running.path.read_text() == FILE[:cut]
    running.reload(FILE)
    running.run_until("09:00")
    assert running.posts() == ["New", "Stand up."] and len(running.notices()) <= 1


def test_the_last_good_file_runs_while_it_is_broken(running):
    running.reload(FILE + "  - {oops", faulty=True)
    running.run_until("09:00")
    assert running.posts() == ["New", "Stand up."] and len(running.notices()) == 1


def test_state_outlives_a_short_absence(running):
    running.reload("triggers: []")
    running.run_for("1h")
    assert running.posts() == []
    running.reload(FILE)
    assert running.posts() == ["New", "Stand up."]


def test_state_follows_a_rename(running):
    running.reload(FILE.replace("name: beat", "name: pulse"))
    running.run_for("10m")
    assert running.posts() == ["New"] and running.outcomes("pulse") == ["quiet", "posted"]


def test_a_source_that_points_elsewhere_gets_a_new_recorded_baseline(running):
    running.feed("other", [{"id": 7, "title": "Elsewhere"}])
    running.reload(FILE.replace("/feed", "/other"))
    running.run_for("10m")
    assert running.posts() == [] and "somewhere else" in running.runs("beat")[-1].record["saw"][0]["baseline"]


def test_the_reloader_publishes_a_change_once_it_has_settled(running):
    reloader = Reloader(running.ambient.services)
    reloader.check()
    running.write(FILE.replace("0 9", "0 11"))
    assert reloader.check() is None and reloader.check() is not None
    assert running.trigger("standup").next_fire_at.hour == 11


def test_old_records_and_long_gone_triggers_are_pruned_but_totals_stay(running):
    running.run_until("09:00")
    running.reload("triggers: []")
    prune(running.db, running.clock.now() + timedelta(days=29), timedelta(days=30))
    assert running.rows(Cursor) and running.rows(Run)
    prune(running.db, running.clock.now() + timedelta(days=31), timedelta(days=30))
    assert not (running.rows(Trigger) or running.rows(Cursor) or running.rows(Run) or running.messages())
    assert sum(tally.posts for tally in running.rows(Tally)) == 2


def test_a_slow_process_does_not_publish_an_old_file_over_a_newer_one(bench, monkeypatch):
    entry = "- {name: %s, type: cron, schedule: '0 9 * * *', message: %s}\n"
    bench.start(entry % ("first", "One"))

    def load_slowly(path, settings):
        old = load(path, settings)
        bench.reload(entry % ("first", "One") + entry % ("second", "Two"))
        return old

    monkeypatch.setattr("bot.engine.reload.load", load_slowly)
    assert Reloader(bench.ambient.services).check() is None
    bench.run_until("09:00")
    assert bench.posts() == ["One", "Two"]


def test_a_new_mistake_is_told_while_an_old_one_stands(running):
    old = FILE.replace("schedule:", "schedul:")
    for text in (old, "# moved down\n" + old, old.replace("every:", "evry:")):
        running.reload(text, faulty=True)
    assert ["evry" in notice for notice in running.notices()] == [False, True]
