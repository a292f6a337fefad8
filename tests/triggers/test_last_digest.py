"""A digest is told that a source is empty, and what it said last time."""

import json

import pytest

from bot.agent import memory
from bot.approvals import cards
from bot.runs import forgetting
from bot.store.tables import Fact, Turn
from bot.triggers.last_digest import MAX_BYTES
from tests.standins.model import tool_call


def digest(more="", source="", top=""):
    return f"""
        {top}
        sources: {{prs: {{type: http, url: "${{WEB}}/prs", {source}}}, bugs: {{type: http, url: "${{WEB}}/bugs"}}}}
        triggers: [{{name: digest, type: cron, schedule: "0 9 * * *", sources: [prs, bugs], {more}}}]
    """


@pytest.fixture
def bench(bench):
    bench.feed("prs", [{"id": 1, "title": "Fix login", "url": "https://example.com/1"}])
    bench.feed("bugs", [])
    return bench


def context(request):
    return json.loads(request.prompt.partition('<data from="context">\n')[2].partition("\n")[0])


def last_words(bench):
    return [context(request).get("said_last_time", {}).get("text") for request in bench.model.requests]


def test_an_empty_source_is_told_apart_from_one_that_could_not_be_read(bench):
    bench.start(digest()).run_until("09:00")
    bench.feed("bugs", [], status=500)
    bench.run_for("1d")
    first, second = map(context, bench.model.requests)
    assert first == {"empty_sources": ["bugs"]}
    assert "empty_sources" not in second and list(second["could_not_read"]) == ["bugs"]


def test_it_is_told_its_last_words_alone_as_data_and_within_a_bound(bench):
    long = " ".join(f"Point {n} stands." for n in range(300))
    bench.model.queue("Fix login waits for you.", long, "Quiet.")
    bench.start(digest()).run_until("09:00")
    bench.restart().run_for("3d")
    first, second, third, fourth = last_words(bench)
    assert (first, second, fourth) == (None, "Fix login waits for you.", "Quiet.")
    assert third.startswith("Point 0 stands.") and len(third.encode()) <= MAX_BYTES
    assert context(bench.model.requests[1])["said_last_time"]["when"] == "Mon 04 Jan 09:00"
    assert len(bench.rows(Turn)) == 2


def test_what_it_said_in_one_place_is_not_told_in_another(bench):
    bench.model.queue("For the owner.", "For ops.")
    bench.start(digest(), slack=True, AMBIENT_OWNER="UOWNER").run_until("09:00")
    bench.reload(digest("channel: '#ops'"))
    bench.run_for("2d")
    assert last_words(bench) == [None, None, "For ops."]


def test_each_copy_has_its_own(bench):
    bench.model.queue("One thing.", "Another thing.")
    people = "people: {ana: {slack: UMEMBER}, ben: {slack: UAPPROVER}}"
    bench.start(digest("forEach: people", top=people), slack=True, AMBIENT_OWNER="UOWNER").run_for("2d")
    readers = [
        request.system.partition("The only reader is ")[2].partition(" (")[0] for request in bench.model.requests
    ]
    assert readers[0] != readers[1]
    assert dict(zip(readers[2:], last_words(bench)[2:], strict=True)) == {
        readers[0]: "One thing.",
        readers[1]: "Another thing.",
    }


def test_it_is_not_told_what_it_said_of_a_source_that_is_now_closed_to_its_reader(bench):
    people = "people: {ana: {slack: UMEMBER}}"
    bench.start(digest("channel: ana", "readers: users", people), slack=True, AMBIENT_OWNER="UOWNER").run_for("2d")
    bench.reload(digest("channel: ana", "readers: owner", people).replace("[prs, bugs]", "[bugs]"))
    bench.run_for("1d")
    assert [bool(words) for words in last_words(bench)] == [False, True, False]


def test_words_that_may_tell_of_a_forgotten_fact_are_erased(bench):
    bench.model.queue("Your colleague departs in spring.")
    bench.start(digest())
    with bench.db.write() as session:
        memory.remember(session, bench.clock.now(), "Ana is leaving in May")
    bench.run_until("09:00")
    with bench.db.write() as session:
        forgetting.forget(session, bench.clock.now(), session.get(Fact, 1))
    bench.run_for("1d")
    assert last_words(bench) == [None, None]


def test_private_words_are_kept_from_a_run_that_may_notify_without_a_card(bench):
    bench.model.queue("Something private.")
    bench.start(digest(), slack=True, AMBIENT_OWNER="UOWNER")
    with bench.db.write() as session:
        memory.remember(session, bench.clock.now(), "I am job hunting", person="UOWNER", private_to="UOWNER")
    bench.run_for("2d")
    bench.reload(digest(top='channels: {pager: "json://127.0.0.1:9/hook"}'))
    bench.run_for("2d")
    assert [bool(words) for words in last_words(bench)] == [False, True, False, True]


@pytest.mark.parametrize("waits_for", ["the model", "a card"])
def test_a_run_that_waits_while_a_fact_is_forgotten_drops_its_last_words(bench, waits_for):
    top = 'actions: {tidy: {type: http, url: "${WEB}/prs"}}\n        agents: {clerk: {toolsAllowed: [tidy]}}'
    bench.model.queue('Your "colleague" {departs} in spring.')
    bench.start(digest("agent: clerk", top=top))
    with bench.db.write() as session:
        memory.remember(session, bench.clock.now(), "Ana is leaving in May", agent="clerk")
    bench.run_until("09:00")
    if waits_for == "a card":
        bench.model.queue(tool_call("tidy"))
    else:
        bench.model.fail("overloaded")
    bench.run_for("1d")
    with bench.db.write() as session:
        forgetting.forget(session, bench.clock.now(), session.get(Fact, 1))
    if waits_for == "a card":
        with bench.db.write() as session:
            cards.withdraw_one(session, bench.clock.now(), 1, "it is not needed")
    bench.run_for("1h")
    assert ["departs" in request.text for request in bench.model.requests] == [False, True, False]
