"""What a rule hides wakes no model and reaches no prompt, and nothing else changes."""

from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import event

from bot.config.load import load
from bot.engine.prune import prune
from bot.operations import rules as listing
from bot.operations.dry_run import dry_run
from bot.operations.why import why
from bot.store.tables import Approval, Cursor, Day, HiddenItem, Rule
from bot.triggers import hidden_items, rules
from tests.harness import ME
from tests.standins.model import tool_call

BOTS = "author == 'dependabot'"
IGNORE = f'ignore: "{BOTS}"'
HEARTBEAT = "type: heartbeat, every: 10m, preFilter: prs"
PLAIN = f"{HEARTBEAT}, budgetUsd: 0"
DIGEST = 'type: cron, schedule: "0 9 * * *", sources: [prs]'
DEEP = "type: threshold, watch: prs.size > 100, budgetUsd: 0"


def config(*keys, name="t", source=""):
    return f"""
        actions: {{merge: {{type: http, url: "${{WEB}}/merge", params: {{id: string}}}}}}
        sources:
          prs: {{type: http, url: "${{WEB}}/prs", {source}}}
          other: {{type: http, url: "${{WEB}}/other"}}
        triggers: [{{name: {name}, {", ".join(keys)}}}]
    """


def bump(number, **fields):
    return {"id": number, "title": f"Bump lib{number}", "author": "dependabot", "size": 1, **fields}


def fix(number, **fields):
    return {"id": number, "title": f"Fix bug{number}", "author": "ana", "size": 1, **fields}


@pytest.fixture
def bench(bench):
    bench.feed("prs", [fix(1)])
    bench.feed("other", [])
    return bench


def then(bench, *items, wait="10m"):
    """The posts that follow when the list has become this."""
    before = len(bench.posts())
    bench.feed("prs", list(items))
    bench.run_for(wait)
    return "\n".join(bench.posts()[before:])


def add(bench, expression=BOTS, name="t", **options):
    trigger = bench.trigger(name)
    with bench.db.write() as session:
        return rules.add(session, bench.clock.now(), trigger, expression=expression, maker=ME.id, **options).id


def counts(bench):
    return [each.hidden for each in listing.listed(bench.ambient)]


def sent(bench):
    return "\n".join(request.text for request in bench.model.requests)


@pytest.mark.parametrize("spelling", [BOTS, f"item.{BOTS}", f"prs.{BOTS}"])
def test_hidden_items_wake_no_model_and_are_counted_once_each(bench, spelling):
    bench.start(config(HEARTBEAT, f'ignore: "{spelling}"'))
    assert counts(bench) == [0]
    then(bench, fix(1), bump(2), bump(3), wait="1h")
    then(bench, fix(1), bump(2, size=9), bump(3))
    bench.restart().run_for("20m")
    assert not bench.model.requests and counts(bench) == [2]
    assert (bench.runs()[-1].reason, bench.runs()[-1].count) == ("3 items, 2 hidden by rule 1, none new", 9)
    assert "prs: 3 items, 2 hidden by rule 1, none new" in why(bench.ambient, "t").text
    then(bench, fix(1), bump(2), bump(3), bump(4), fix(5))
    assert len(bench.model.requests) == 1 and "Fix bug5" in sent(bench) and "Bump" not in sent(bench)
    assert [each.title for each in listing.listed(bench.ambient)[0].items] == ["Bump lib4", "Bump lib3", "Bump lib2"]


def test_a_quiet_poll_writes_no_more_than_it_does_without_rules(bench):
    def writes():
        bench.run_for("20m")
        statements = []
        note = lambda _connection, _cursor, statement, *_: statements.append(statement)  # noqa: E731
        event.listen(bench.db.engine, "before_cursor_execute", note)
        bench.run_for("10m")
        event.remove(bench.db.engine, "before_cursor_execute", note)
        return [each for each in statements if each.startswith(("INSERT", "UPDATE", "DELETE"))]

    bench.feed("prs", [fix(1), bump(2)])
    bench.start(config(HEARTBEAT))
    without = writes()
    add(bench)
    assert without and writes() == without


def test_a_dry_run_and_a_failed_run_count_nothing(bench):
    bench.start(config(HEARTBEAT, IGNORE))
    bench.feed("prs", [bump(2), fix(3)])
    bench.run_for("1m")
    assert [each.item["id"] for each in dry_run(bench.ambient, "t").findings] == ["3"]
    bench.model.fail("bad_request")
    bench.run_for("10m")
    assert bench.outcomes()[-1] == "failed" and counts(bench) == [0]
    bench.run_for("1h")
    assert counts(bench) == [1]


def test_a_rule_that_names_one_source_hides_nothing_of_another(bench):
    bench.start(config("type: heartbeat, every: 10m, preFilter: [prs, other], budgetUsd: 0", f'ignore: "prs.{BOTS}"'))
    bench.feed("other", [bump(7)])
    told = then(bench, bump(2))
    assert "lib7" in told and "lib2" not in told


@pytest.mark.parametrize(
    ("expression", "cause"),
    [("auther == 'dependabot'", "no value for auther"), ("title > 5", "a value is not of the kind that it needs")],
)
def test_what_cannot_be_judged_is_not_hidden_and_that_is_said(bench, expression, cause):
    bench.start(config(PLAIN, f'ignore: "{expression}"'))
    assert "Bump lib2" in then(bench, fix(1), bump(2))
    assert f"rule 1 could not be judged for 2 items: {cause}" in why(bench.ambient, "t").text
    assert f"2 items of prs ({cause})" in listing.listed(bench.ambient)[0].problem


@pytest.mark.parametrize("keys", [PLAIN, "type: status_change, source: prs, field: size, every: 10m"])
def test_removing_a_rule_announces_nothing_old_but_every_later_change(bench, keys):
    bench.start(config(keys))
    rule = add(bench)
    assert then(bench, bump(2), bump(3), bump(4)) == then(bench, bump(2, size=5), bump(3), bump(4)) == ""
    listing.remove(bench.ambient, ME, rule)
    told = then(bench, bump(2, size=5), bump(3, size=7), bump(4))
    assert "lib3" in told and "lib2" not in told and "lib4" not in told
    assert "lib4" in then(bench, bump(2, size=5), bump(3, size=7), bump(4, size=2))
    assert not bench.rows(HiddenItem) and set(bench.rows(Cursor)[0].state) == {"2", "3", "4"}


def test_an_item_that_stops_matching_is_news_though_no_tracked_field_changed(bench):
    bench.feed("prs", [fix(1, draft=False)])
    bench.start(config(PLAIN, "ignore: draft == true", source="track: title"))
    assert then(bench, fix(1, draft=True), fix(2, draft=True)) == ""
    told = then(bench, fix(1, draft=False), fix(2, draft=False))
    assert "Fix bug1 (no longer hidden by a rule)" in told and "Fix bug2 (new)" in told
    assert then(bench, fix(1, draft=False), fix(2, draft=False)) == ""
    assert then(bench, fix(1, draft=True), fix(2, draft=True)) == "" and counts(bench) == [2]


def test_a_field_that_was_not_read_hides_nothing_and_makes_no_old_item_news(bench, monkeypatch):
    bench.feed("prs", [bump(2)])
    bench.start(config(PLAIN, IGNORE))
    look, unread = bench.ambient.services.sources.look, {key: {"author": None} for key in "23"}
    monkeypatch.setattr(bench.ambient.services.sources, "look", lambda *a, **k: replace(look(*a, **k), unread=unread))
    told = then(bench, bump(2), bump(3))
    assert "lib3" in told and "lib2" not in told
    assert "could not be judged for 2 items: a field was not read" in why(bench.ambient, "t").text
    monkeypatch.undo()
    assert then(bench, bump(2), bump(3)) == "" and counts(bench) == [2]


def test_it_stays_news_when_it_must_wait_for_the_next_run(bench):
    bench.start(config(PLAIN, "ignore: draft == true", 'propose: {action: merge, with: {id: "{{ item.id }}"}}'))
    then(bench, *(fix(n, draft=True) for n in range(2, 9)))
    then(bench, *(fix(n, draft=False) for n in range(2, 9)), wait="30m")
    assert len(bench.rows(Approval)) == 7


def test_a_digest_is_told_of_a_hidden_item_in_no_way(bench):
    bench.feed("prs", [fix(1), bump(2), bump(3)])
    bench.model.queue("Fix bug1, Bump lib2 and Bump lib3 are open.")
    bench.start(config(DIGEST, source="track: title")).run_until("10:00")
    add(bench)
    bench.model.requests.clear()
    then(bench, fix(1), bump(3), bump(4), wait="1d")  # one leaves before the rule has seen it
    then(bench, fix(1), wait="4d")
    assert len(bench.model.requests) == 5 and "Bump" not in sent(bench) + "".join(bench.posts()[1:])
    assert bench.runs()[1].reason == "3 items, 2 hidden by rule 1; none new or changed"
    assert counts(bench) == [3] and set(bench.rows(Cursor)[0].state) == {"1"}


def test_a_heartbeat_does_not_reread_what_it_said_before_the_rule(bench):
    bench.model.queue("Bump lib2 is open.", "Fix bug3 is open.")
    bench.start(config(HEARTBEAT))
    then(bench, bump(2), wait="15m")
    add(bench)
    then(bench, bump(2), fix(3))
    then(bench, bump(2), fix(3), fix(4))
    _, second, third = bench.model.requests
    assert "Bump" not in second.text + third.text and "Fix bug3 is open." in third.text


def test_a_heartbeat_does_not_read_of_a_hidden_item_in_the_history_that_it_shares(bench):
    bench.model.queue("Bump lib2 is open.")
    bench.start(config(HEARTBEAT, IGNORE + "}, {name: all", "type: heartbeat, every: 5m, preFilter: prs"))
    then(bench, bump(2), wait="5m")
    then(bench, bump(2), fix(3), wait="5m")
    assert sorted("Bump" in request.text for request in bench.model.requests) == [False, True, True]


def test_the_look_tool_shows_a_trigger_no_hidden_item(bench):
    bench.feed("prs", [fix(1), bump(2)])
    bench.model.queue(*[tool_call("look", source="prs"), "HEARTBEAT_OK"] * 2)
    bench.start(config("type: heartbeat, every: 10m", f'ignore: "prs.{BOTS}"')).run_for("20m")
    assert len(bench.model.requests) == 4 and "Fix bug1" in sent(bench) and "Bump" not in sent(bench)
    assert counts(bench) == [1]


def test_a_template_sees_no_hidden_item(bench):
    bench.feed("prs", [fix(1), bump(2)])
    bench.start(config(DIGEST, IGNORE, 'message: "{{ prs | length }} open: {{ prs[-1].title }}"')).run_until("09:00")
    assert bench.posts() == ["1 open: Fix bug1"]


def test_a_calendar_skips_hidden_meetings_and_hidden_background(bench):
    events = "".join(
        f"BEGIN:VEVENT\nUID:{hour}\nSUMMARY:{name}\nDTSTART:20270104T{hour}0000Z\nDTEND:20270104T{hour}3000Z\nEND:VEVENT\n"
        for hour, name in ((10, "Focus time"), (11, "Orders migration"))
    )
    bench.write(f"BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR", "work.ics")
    bench.feed("prs", [fix(1, title="Orders migration plan"), bump(2, title="Orders migration bump")])
    bench.start(f"""
        sources: {{work: {{type: ics, path: work.ics}}, prs: {{type: http, url: "${{WEB}}/prs"}}}}
        triggers:
          - {{name: t, type: calendar, source: work, sources: prs, routine: pre_meeting, every: 30m,
              ignore: ["work.summary == 'Focus time'", "prs.{BOTS}"]}}
    """).run_until("12:00")
    (request,) = bench.model.requests
    assert "migration plan" in request.text and "migration bump" not in request.text and counts(bench) == [1, 1]


def test_a_waiting_card_is_withdrawn_for_that_reason(bench):
    bench.start(config(PLAIN, 'propose: {action: merge, with: {id: "{{ item.id }}"}}'))
    then(bench, bump(2), fix(3))
    add(bench)
    bench.run_for("1h")
    assert [(each.status, each.verdict) for each in bench.rows(Approval)] == [
        ("withdrawn", "Withdrawn: a rule hides its item"),
        ("pending", ""),
    ]


def test_a_run_that_waits_for_the_model_looks_again_when_a_rule_is_made(bench):
    bench.start(config(HEARTBEAT))
    bench.model.fail("server_error")
    then(bench, bump(2), fix(3))
    assert bench.outcomes()[-1] == "waiting"
    add(bench)
    bench.model.requests.clear()
    bench.run_for("5m")
    assert "Fix bug3" in sent(bench) and "Bump" not in sent(bench) and counts(bench) == [1]


def test_a_deferred_run_does_not_tell_what_is_hidden_by_morning(bench):
    bench.start(config(HEARTBEAT))
    with bench.db.write() as session:
        session.add(Day(day=bench.clock.now().date(), cap="ambient", spent=10**9))
    then(bench, bump(2))
    assert bench.outcomes()[-1] == "deferred"
    add(bench)
    bench.restart(at="2027-01-05 08:00").run_for("20m")
    assert not bench.model.requests and not bench.posts() and counts(bench) == [1]


@pytest.mark.parametrize("keys", [DEEP, f"{PLAIN}, urgent: true"])
def test_an_alert_is_hidden_only_by_a_rule_that_was_asked_for_there(bench, keys):
    bench.start(config(keys))
    add(bench)
    assert "lib2" in then(bench, bump(2, size=500))
    assert listing.listed(bench.ambient)[0].problem == listing.RESTS
    add(bench, hides_alerts=True)
    assert then(bench, bump(2, size=500), bump(3, size=500)) == "" and counts(bench) == [2]


def test_rules_and_instructions_rest_once_their_trigger_is_urgent(bench):
    bench.start(config(HEARTBEAT))
    add(bench)
    add(bench, None, instruction="Skip chores.")
    then(bench, bump(2), fix(3))
    assert "Skip chores." in sent(bench)
    bench.reload(config(HEARTBEAT, "urgent: true"))
    then(bench, bump(2), fix(3), bump(4))
    last = bench.model.requests[-1].text
    assert "lib4" in last and "lib2" not in last and "Skip chores." not in last


def test_hiding_an_item_that_is_over_its_threshold_is_no_recovery(bench):
    bench.start(config(DEEP))
    assert "lib2" in then(bench, bump(2, size=500))
    rule = add(bench, hides_alerts=True)
    assert then(bench, bump(2, size=500), bump(3, size=500)) == ""
    listing.remove(bench.ambient, ME, rule)
    told = then(bench, bump(2, size=500), bump(3, size=500))
    assert "lib3" in told and "lib2" not in told  # it is over its threshold now, and nobody has heard
    assert "Recovered" in then(bench, bump(2), bump(3, size=500))


def test_a_count_leaves_hidden_items_out_and_a_new_rule_is_no_recovery(bench):
    bench.start(config("type: threshold, watch: count(prs) > 2, budgetUsd: 0"))
    bots = [bump(n) for n in range(10, 15)]
    assert "🔴" in then(bench, fix(1), *bots)
    add(bench, hides_alerts=True)
    assert then(bench, fix(1), *bots) == ""
    assert "🔴" in then(bench, fix(1), fix(2), fix(3), *bots)
    assert "Recovered" in then(bench, *bots, bump(15), bump(16), bump(17))


def test_a_hidden_incident_is_silent_to_its_end_and_after_its_rule(bench):
    page = bench.web.statuspage()
    bench.start("- {name: t, type: status_change, source: anthropic-status, channel: '#ops'}")
    told = page.open("Console is slow")
    bench.run_for("2m")
    rule = add(bench, "'Console' in name")
    page.resolve(told)
    page.resolve(page.open("Console is down"))
    page.open("API errors")
    bench.run_for("5m")
    listing.remove(bench.ambient, ME, rule)
    bench.run_for("5m")
    first, second = bench.posts()
    assert "Console is slow" in first and "API errors" in second


def test_an_ignore_keeps_its_row_through_edits_and_a_rename_and_goes_with_its_trigger(bench):
    bench.feed("prs", [bump(2)])
    bench.start(config(PLAIN, IGNORE))
    add(bench, "size > 100")
    bench.reload(config(PLAIN, IGNORE, name="pulls"))
    assert [(each.id, each.trigger, each.hidden) for each in listing.listed(bench.ambient)] == [
        (1, "pulls", 1),
        (2, "pulls", 0),
    ]
    bench.reload(config(PLAIN, "ignore: size == 7", name="pulls"))
    assert [each.when for each in listing.listed(bench.ambient)] == ["size > 100", "size == 7"]
    assert then(bench, bump(2)) == ""
    bench.reload("triggers: []")
    assert not listing.listed(bench.ambient)
    prune(bench.db, bench.clock.now() + timedelta(days=31), timedelta(days=90))
    assert not bench.rows(Rule)


def test_a_variable_in_an_ignore_is_stored_as_written(bench):
    bench.start(config(PLAIN, """ignore: "author == '${ROBOT}'" """), ROBOT="dependabot")
    assert then(bench, bump(2)) == ""
    assert [(each.expression, each.hidden) for each in bench.rows(Rule)] == [("author == '${ROBOT}'", 1)]


def test_pruning_keeps_the_count_and_the_latest_names(bench, monkeypatch):
    monkeypatch.setattr(hidden_items, "MAX_KEPT", 2)
    bench.start(config(PLAIN, IGNORE))
    for last in (2, 3, 4):
        then(bench, *map(bump, range(2, last + 1)))
    hidden_items.prune(bench.db, bench.clock.now() - timedelta(days=1))
    assert [each.key for each in bench.rows(HiddenItem)] == ["3", "4"]
    hidden_items.prune(bench.db, bench.clock.now() + timedelta(days=1))
    bench.run_for("20m")
    assert not bench.rows(HiddenItem) and counts(bench) == [3]


@pytest.mark.parametrize(
    ("ignore", "words"),
    [
        ("other.author == 'x'", "reads 'other', which is not among the trigger's sources (prs)"),
        ("user.login == 'x'", "write item.user.…"),
        ("count(prs) > 5", "has no count()"),
        ("true", "reads no field"),
        ("author = 'x'", "compare with =="),
    ],
)
def test_an_ignore_that_can_never_work_is_refused_at_load(bench, ignore, words):
    bench.start(config(PLAIN))
    bench.write(config(PLAIN, f'ignore: ["size > 5", "{ignore}"]'))
    (error,) = load(bench.path, bench.ambient.settings).errors
    assert words in error.message
