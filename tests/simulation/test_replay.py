"""Playing the kept week: for the operator, and for cards."""

import json
from datetime import timedelta

import pytest

from bot.delivery.text import plain
from bot.people.audience import Audience
from bot.simulation import kept_week
from bot.simulation.replay import replay_file
from bot.sources import history_limits, webhook
from bot.store import transfer
from bot.store.tables import SourceChange, Trigger
from bot.triggers import rules, watches
from bot.triggers.scheduling import add_trigger, add_trigger_run
from tests.sources.test_history import pr, shared_of

PRS = """
people: {ana: {slack: U0ANA0001, github: ana}, me: {slack: owner, github: me}}
sources:
  prs: {type: http, url: "${WEB}/prs", readers: users}
triggers:
  - {name: prs, type: heartbeat, every: 1h, preFilter: prs, prompt: Sum up.}
"""
QUIETER = PRS.replace("prompt:", "ignore: \"item.author == 'bot'\", prompt:")
WATCH = {"name": "w", "type": "heartbeat", "every": "1m", "preFilter": "prs", "budgetUsd": 0, "channel": "C0OPS"}
ANA = "U0ANA0001"


def a_week(bench, config=PRS):
    """Five pull requests arrive, of which a bot wrote three."""
    listed = [pr(0, author="ana")]
    bench.feed("prs", listed)
    bench.start(config)
    for number, author in enumerate(["bot", "ana", "bot", "ben", "bot"], 1):
        listed = [pr(number, author=author), *listed]
        bench.feed("prs", listed)
        bench.run_for("3h")


def replayed(bench, text=None, span="7d"):
    if text:
        bench.write(text)
    return replay_file(bench.ambient, bench.ambient.settings, bench.path, span)[0]


def titles(posts):
    return [post.text.split("PR ")[1][0] for post in posts]


def of(bench, person):
    return Audience(bench.ambient.people, person, person, asker=person)


def dump(bench):
    with bench.db.engine.connect() as connection:
        return [connection.execute(table.select()).all() for table in transfer.tables()]


def test_an_edit_shows_the_posts_and_the_money_that_it_saves_and_touches_nothing(bench):
    a_week(bench)
    before, requests = dump(bench), len(bench.web.requests) + len(bench.model.requests)
    result = replayed(bench, QUIETER)
    assert (result.model_calls, result.compared_with.model_calls) == (2, len(bench.model.requests)) == (2, 5)
    assert titles(result.difference.dropped) == ["1", "3", "5"] and titles(result.posts) == ["2", "4"]
    assert result.difference.summary.startswith("3 fewer posts; 3 fewer model calls; $0.0")
    assert result.difference.cost == result.cost - result.compared_with.cost < 0
    assert result.posts[0].text.startswith("Would reach the model:") and result.compared_with.replaced_at is None
    assert dump(bench) == before and len(bench.web.requests) + len(bench.model.requests) == requests


def test_once_the_edit_is_published_it_is_compared_with_what_was_in_effect_longest(bench):
    a_week(bench)
    assert replayed(bench).difference is None
    bench.reload(PRS.replace("Sum up", "A slip"))
    bench.run_for("1h")
    bench.reload(QUIETER)
    result = replayed(bench)
    assert result.difference.posts == -3 and result.compared_with.replaced_at == bench.clock.now() - timedelta(hours=1)


def test_stored_rules_apply_also_to_a_trigger_that_is_renamed(bench):
    a_week(bench)
    with bench.db.write() as session:
        rules.add(session, bench.clock.now(), bench.trigger("prs"), expression="item.author == 'bot'", maker=ANA)
    result = replayed(bench, PRS.replace("name: prs", "name: reviews"))
    assert titles(result.posts) == ["2", "4"] and result.difference.summary.startswith(("nothing", "<$", "$"))


def test_a_shorter_span_starts_from_the_state_then(bench):
    a_week(bench)
    assert titles(replayed(bench, span="7h").posts) == ["4", "5"]


def test_a_source_without_history_is_named_and_its_trigger_is_not_played(bench):
    a_week(bench)
    result = replayed(bench, PRS.replace("/prs", "/other"))
    assert not result.has_history and "somewhere else" in result.history[0].note
    more = PRS.replace("triggers:", "  jobs: {type: http, url: 'https://jobs.invalid'}\ntriggers:")
    moved = replayed(bench, more.replace("preFilter: prs", "preFilter: jobs"))
    assert moved.not_played == ["prs"] and moved.difference.summary == "nothing would differ"
    result = replayed(bench, more + "  - {name: idle, type: threshold, watch: count(jobs) == 0}")
    assert result.not_played == ["idle"] and result.difference.summary == "nothing would differ"
    assert [(each.source, each.changes, bool(each.since)) for each in result.history] == [
        ("prs", 5, True),
        ("jobs", 0, False),
    ]


MIXED = """
sources:
  queue: {type: http, url: "${WEB}/queue"}
  log: {type: http, url: "${WEB}/log?since={{ last_run }}"}
  hook: {type: webhook, secret: long-enough}
triggers:
  - {name: deep, type: threshold, watch: queue.depth > 100, every: 5m, for: 10m, budgetUsd: 0}
  - {name: old, type: threshold, watch: age(queue.since) > 155m, every: 5m, budgetUsd: 0}
  - {name: state, type: status_change, source: queue, field: state, every: 5m}
  - {name: moves, type: heartbeat, every: 5m, preFilter: {sources: queue, when: depth > 100}, budgetUsd: 0}
  - {name: digest, type: cron, schedule: "30 * * * *", sources: [queue], budgetUsd: 0}
  - {name: errors, type: threshold, watch: count(log) > 1, every: 5m, budgetUsd: 0}
  - {name: events, type: heartbeat, every: 1d, preFilter: hook, budgetUsd: 0}
"""


def test_the_same_file_posts_what_was_really_posted(bench):
    depths = [1, 2, 3, 150, 160, 170, 180, 4, 5, 6, 7, None, 8, 200, 9, *range(10, 30)]
    for index, depth in enumerate(depths):
        item = {
            "id": "mail",
            "depth": depth,
            "state": "slow" if 16 < index < 22 else "ok",
            "since": "2027-01-04T08:00Z",
        }
        bench.feed("queue", [item], status=200 if depth else 500)
        bench.feed("log", [{"id": f"{index}-{each}"} for each in range(3 if index in (5, 20) else index % 2)])
        bench.run_for("5m") if index else bench.start(MIXED, model=False)
        if index in (7, 9):
            with bench.db.write() as session:
                webhook.receive(session, bench.clock.now(), "hook", {}, b'{"title": "Deploy %d"}' % index, frozenset())
                add_trigger_run(session, bench.clock.now(), bench.trigger("events"), "webhook")
            bench.drain()
    result = replayed(bench)
    really = sorted((each.created_at, each.trigger, plain(each.text)) for each in bench.messages("post", "reply"))
    played = sorted((each.at, each.trigger, each.text) for each in result.posts if each.kind != "notice")
    assert {trigger for _, trigger, _ in really} == {row.name for row in bench.rows(Trigger)}
    assert played == really


def test_the_operator_sees_nothing_of_a_teammates_items_or_watch(bench):
    config = PRS.replace('/prs"', '/{{ person.github }}"').replace("prompt: Sum up.", "budgetUsd: 0, forEach: people")
    bench.feed("ana", [])
    bench.feed("me", [])
    bench.start(config)
    with bench.db.write() as session:
        entry = {"name": "job-hunt", "type": "heartbeat", "preFilter": "prs", "budgetUsd": 0}
        add_trigger(session, bench.clock.now(), entry, bench.ambient.people.zone(), person=ANA, maker=ANA)
    bench.feed("ana", [pr(1, title="Only for Ana")])
    bench.feed("me", [pr(2, title="Mine")])
    bench.run_for("2h")
    result = replayed(bench)
    shown = result.model_dump_json()
    assert "Mine" in shown and "Only for Ana" not in shown and "job-hunt" not in shown
    assert result.not_played == ["prs/ana"]
    hers = bench.ambient.services.replay.news("prs", shared_of(bench), of(bench, ANA))
    assert [item["title"] for item in hers.items] == ["Only for Ana"]
    assert bench.ambient.services.replay.speaks(WATCH, shared_of(bench), of(bench, ANA)).posts == 1


def test_a_card_needs_its_audience_among_the_readers_now_and_then(bench):
    a_week(bench, PRS.replace("users", "owner"))

    def hers():
        week, shared, ana = bench.ambient.services.replay, shared_of(bench), of(bench, ANA)
        news, spoke = week.news("prs", shared, ana), week.speaks(WATCH, shared, ana)
        return news and [item["id"] for item in news.items], spoke and spoke.posts

    assert hers() == (None, None)
    bench.reload(PRS)
    assert hers() == (None, None)
    bench.run_for("1h")
    bench.feed("prs", [pr(6)])
    bench.run_for("1h")
    assert hers() == (["6"], 1)
    bench.reload(PRS.replace("users", "owner"))
    assert hers() == (None, None)


def test_a_card_counts_posts_model_calls_and_cost(bench):
    a_week(bench)
    week, asked = bench.ambient.services.replay, (shared_of(bench), of(bench, ANA))
    free = week.speaks(WATCH | {"preFilter": {"sources": "prs", "when": "author != 'bot'"}}, *asked)
    assert (free.posts, free.model_calls, free.cost) == (2, 0, 0)
    assert free.since == bench.clock.now() - timedelta(hours=15)
    paid = week.speaks(WATCH | {"budgetUsd": 0.05, "prompt": "Say ${HOME}."}, *asked)
    assert (paid.posts, paid.model_calls) == (5, 5) and paid.cost > 0
    assert week.speaks(WATCH | {"preFilter": "runs"}, *asked) is None
    bench.clock.set(bench.clock.now() + timedelta(days=4))
    assert week.speaks(WATCH, *asked) is None


def test_a_card_that_would_take_too_long_plays_the_last_part_and_says_since_when(bench, monkeypatch):
    a_week(bench)
    ticks = iter(range(10**6))
    monkeypatch.setattr("bot.simulation.replaying.time.thread_time", lambda: next(ticks))
    monkeypatch.setattr(kept_week, "MAX_SECONDS", 6)
    spoke = bench.ambient.services.replay.speaks(WATCH, shared_of(bench), of(bench, ANA))
    later = [row for row in bench.rows(SourceChange) if row.seen_at > spoke.since]
    assert 0 < spoke.posts == len(later) < 5


def test_a_links_history_is_its_watchs_alone(bench):
    host = bench.web.url.removeprefix("http://")
    a_week(bench, f'web: {{allow: ["{host}"]}}' + PRS)
    people, ben = bench.ambient.people, "U0BEN0001"
    links = {
        ANA: {"prs": {"type": "http", "url": f"{bench.web.url}/a"}},
        "local": {"prs": {"type": "http", "url": f"{bench.web.url}/prs"}},
    }
    bench.feed("a", [])
    with bench.db.write() as session:
        for person, own in links.items():
            entry = {"name": f"w-{person}", "type": "heartbeat", "preFilter": "prs", "budgetUsd": 0}
            add_trigger(session, bench.clock.now(), entry, people.zone(), person=person, maker=person, links=own)
    bench.drain()
    bench.feed("a", [pr(9)])
    bench.run_for("1h")

    def news(person, own):
        past = bench.ambient.services.replay.news("prs", shared_of(bench).with_links(own), of(bench, person))
        return past and [item["id"] for item in past.items]

    assert news(ANA, links[ANA]) == ["9"] and news("local", links["local"]) == []
    assert news("local", links[ANA]) is news(ben, links[ANA]) is news(ANA, links["local"]) is None
    assert (
        bench.ambient.services.replay.speaks(WATCH, shared_of(bench).with_links(links[ANA]), of(bench, ANA)).posts == 1
    )
    with bench.db.write() as session:
        watches.remove(session, bench.ambient.services, watches.live(session, Trigger.maker == ANA)[0], "deleted")
    history_limits.prune(bench.db, bench.clock.now(), shared_of(bench))
    assert "PR 9" not in json.dumps([row.change for row in bench.rows(SourceChange)])


def test_the_command_and_the_library_replay_what_was_woken_by_hand(ambient, write, web, model, tmp_path):
    import bot

    write(PRS)
    assert "There is no history" in ambient("simulate", "--replay", "7d").out
    assert ambient("simulate", "--replay", "7d", "--json").json["model_calls"] == 0
    for authors in ([], ["bot"], ["bot", "ana"]):
        web.route("/prs", [pr(number, author=author) for number, author in enumerate(authors)])
        assert ambient("wake", "prs").status == 0
    write(QUIETER, "edited.yaml")
    out = ambient("simulate", "edited.yaml", "--replay", "7d").out
    assert "1 fewer post; 1 fewer model call" in out and "PR 0" in out and "not what the model would say" in out
    data = ambient("simulate", "--replay", "7d", "--json").json
    assert data["model_calls"] == 2 and data.keys() > ambient("simulate", "--days", "1", "--json").json.keys()
    assert bot.simulate(tmp_path / "edited.yaml", replay="7d")["difference"]["posts"] == -1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["8d"], "kept for 7 days"), (["0s"], "7d"), (["soon"], "soon"), (["7d", "--days", "2"], "does not go with")],
)
def test_a_span_that_cannot_be_played_is_refused(ambient, write, arguments, said):
    write("triggers: []\n")
    result = ambient("simulate", "--replay", *arguments)
    assert result.status != 0 and said in result.err


def test_a_card_plays_only_the_changes_that_bear_on_it_and_at_most_so_many(bench, monkeypatch):
    bench.feed("prs", [{"id": "mail", "depth": 0}])
    bench.start(PRS.replace("prompt: Sum up.", "budgetUsd: 0"))
    for depth in (1, 200, 201, 2, 3, 4, 300, 5):
        bench.feed("prs", [{"id": "mail", "depth": depth}])
        bench.run_for("1h")
    monkeypatch.setattr(kept_week, "MAX_CHANGES", 4)
    week, asked = bench.ambient.services.replay, (shared_of(bench), of(bench, ANA))
    level = week.speaks({"type": "threshold", "watch": "prs.depth > 100", "every": "1m", "budgetUsd": 0}, *asked)
    assert (level.posts, bench.clock.now() - level.since) == (2, timedelta(hours=8))  # recoveries do not count
    any_change = week.speaks(WATCH, *asked)
    assert (any_change.posts, bench.clock.now() - any_change.since) == (4, timedelta(hours=4))


def test_a_calendar_that_opted_in_is_replayed_with_another_lead_time(bench):
    event = "BEGIN:VEVENT\nUID:a\nSUMMARY:Board call\nDTSTART:20270104T090000Z\nDTEND:20270104T100000Z\nEND:VEVENT"
    bench.write(f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR", "cal.ics")
    config = """
    sources: {cal: {type: ics, path: cal.ics, history: true}}
    triggers: [{name: prep, type: calendar, source: cal, routine: pre_meeting, before: 15m, every: 5m, budgetUsd: 0}]
    """
    bench.start(config)
    bench.run_for("1h")
    (moved,) = replayed(bench, config.replace("15m", "30m")).difference.changed
    assert "Board call" in moved.after.text and moved.before.at - moved.after.at == timedelta(minutes=15)
    assert "history: true" in replayed(bench, config.replace(", history: true", "")).history[0].note
