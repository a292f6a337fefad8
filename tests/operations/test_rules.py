"""Who sees a rule and what it hid, and who removes it."""

import pytest

from bot.operations import rules as listing
from bot.operations.access import NotAllowed, NotFound
from bot.operations.ambient import Refused
from bot.triggers import rules, scheduling
from tests.harness import ME
from tests.operations.people import APPROVER, MEMBER, OWNER, STRANGER, TEAM

BOTS = "author == 'dependabot'"
CONFIG = f"""
    people: {{olive: {{slack: {OWNER.id}}}, max: {{slack: {MEMBER.id}}}}}
    sources:
      prs: {{type: http, url: "${{WEB}}/prs", readers: users}}
      pay: {{type: http, url: "${{WEB}}/prs"}}
    triggers:
      - &t {{name: open, type: heartbeat, every: 10m, preFilter: prs, budgetUsd: 0, channel: "#general"}}
      - {{<<: *t, name: closed, preFilter: pay}}
      - {{name: each, type: heartbeat, every: 10m, preFilter: prs, budgetUsd: 0, forEach: people, ignore: size > 5}}
"""


@pytest.fixture
def bench(bench):
    bench.feed("prs", [{"id": 1, "title": "Bump requests", "author": "dependabot"}, {"id": 2, "size": 9}])
    return bench.start(CONFIG, **TEAM)


def add(bench, name, maker):
    trigger = bench.trigger(name)
    with bench.db.write() as session:
        rule = rules.add(session, bench.clock.now(), trigger, expression=BOTS, maker=maker.id)
    bench.run_for("10m")
    return rule.id


def add_watch(bench, **keys):
    entry = {"name": "w", "type": "heartbeat", "every": "10m", "preFilter": "prs", "budgetUsd": 0, **keys}
    with bench.db.write() as session:
        person = None if "channel" in keys else MEMBER.id
        zone = bench.ambient.people.zone()
        scheduling.add_trigger(session, bench.clock.now(), entry, zone, maker=MEMBER.id, person=person)


def seen(bench, actor, name):
    """The titles that each of that trigger's rules is shown with."""
    found = listing.listed(bench.ambient, actor.id)
    return [[item.title for item in rule.items] for rule in found if rule.trigger == name]


def test_a_rule_is_for_those_who_read_its_place_and_its_source(bench):
    add(bench, "open", OWNER), add(bench, "closed", APPROVER)
    assert (
        seen(bench, MEMBER, "open") == seen(bench, OWNER, "closed") == seen(bench, ME, "closed") == [["Bump requests"]]
    )
    assert seen(bench, MEMBER, "closed") == seen(bench, STRANGER, "open") == []
    assert seen(bench, APPROVER, "closed") == [[]]  # they wrote it


def test_a_copys_rule_is_its_persons_alone(bench):
    rule = add(bench, "each/max", MEMBER)
    assert seen(bench, MEMBER, "each/max") == [["2"], ["Bump requests"]]
    assert seen(bench, ME, "each/max") == seen(bench, OWNER, "each/max") == [[]]  # the file's own, without items
    assert seen(bench, OWNER, "each/olive") == [["2"]] and seen(bench, MEMBER, "each/olive") == []
    with pytest.raises(NotFound):
        listing.show(bench.ambient, rule, items=5)
    assert listing.remove(bench.ambient, MEMBER, rule).startswith(f"Removed rule {rule} of each/max.")


def test_nobody_else_learns_of_the_rule_of_a_watch_in_a_dm(bench):
    add_watch(bench)
    rule = add(bench, "w", MEMBER)
    assert seen(bench, MEMBER, "w") == [["Bump requests"]]
    assert seen(bench, ME, "w") == seen(bench, OWNER, "w") == seen(bench, APPROVER, "w") == []
    with pytest.raises(NotFound):
        listing.remove(bench.ambient, APPROVER, rule)


def test_removing_is_for_those_who_may_pause(bench):
    rule = add(bench, "open", OWNER)
    assert not listing.show(bench.ambient, rule, MEMBER.id, items=0).removable
    with pytest.raises(NotAllowed, match="Only an approver"):
        listing.remove(bench.ambient, MEMBER, rule)
    listing.remove(bench.ambient, APPROVER, rule)
    for gone in (rule, 0, 2**70):
        with pytest.raises(NotFound):
            listing.remove(bench.ambient, APPROVER, gone)


def test_a_files_ignore_says_where_to_edit_it_and_a_watchs_can_be_removed(bench):
    with pytest.raises(Refused, match=r"edit triggers\.yaml, line 9"):
        listing.remove(bench.ambient, ME, 1)
    add_watch(bench, channel="#general", ignore=[BOTS, "size > 5"])
    listing.remove(bench.ambient, MEMBER, 3)
    assert bench.trigger("w").spec["ignore"] == ["size > 5"]
    bench.run_for("10m")
    assert seen(bench, MEMBER, "w") == [["2"]]


@pytest.mark.parametrize(("place", "kept"), [("", ["each"]), (', channel: "#general"', [])])
def test_a_rule_follows_its_maker_when_an_entry_loses_or_gains_for_each(bench, place, kept):
    def triggers_of_made_rules():
        return sorted(rule.trigger for rule in listing.listed(bench.ambient) if rule.made_by)

    add(bench, "each/olive", OWNER)
    rule = add(bench, "each/max", MEMBER)
    bench.reload(CONFIG.replace(", forEach: people", place))
    assert triggers_of_made_rules() == kept
    bench.reload(CONFIG)
    bench.run_for("10m")
    assert triggers_of_made_rules() == ["each/olive"]
    assert listing.show(bench.ambient, rule, MEMBER.id, items=0).hidden == 1 and bench.posts() == []
