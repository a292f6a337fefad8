"""`person` in sources, prompts and messages; and saying whose a source's items are."""

import json
import re
import sqlite3
import sys

import pytest

from bot.config.fields import ConfigError
from bot.config.sources import parse_source
from bot.operations import listing
from bot.operations.check import check
from bot.people.audience import Audience
from bot.sources.errors import NoAccount, SourceError
from tests.config.files import NOWHERE, settings
from tests.people.conftest import ANA, BEN, PEOPLE
from tests.standins.model import tool_call
from tests.standins.slack_workspace import OWNER

NO_GITHUB = PEOPLE.replace(", github: bholt", "")
ODD = "a b&c' OR '1'='1"
REVIEWS = """
sources:
  reviews: {type: github, list: review_requests, url: "${WEB}", token: abcdef, user: "{{ person.github }}"}
"""
TOKENS = REVIEWS.replace('user: "{{ person.github }}"', "readers: users")
DIGEST = "triggers: [{name: day, type: cron, schedule: '0 9 * * *', timezone: UTC, forEach: people, sources: reviews}]"
WATCH = "triggers: [{name: prs, type: heartbeat, every: 1m, forEach: people, preFilter: reviews, budgetUsd: 0}]"


@pytest.fixture
def queues(bench):
    """GitHub's search, with the numbers of the pull requests that wait for each login."""
    waiting = {"ana-dev": [1], "bholt": [2], "@me": [3], "ana-new": [4]}

    def search(request):
        who = request.query["q"].partition("review-requested:")[2]
        link = {"repository_url": "https://x.test/repos/acme/api", "html_url": "https://x.test/pull"}
        return {"items": [{"number": each, "title": f"PR{each}", **link} for each in waiting[who]]}

    bench.web.route("/search/issues", handler=search, etag=True)
    return waiting


def look(team, person, name="it"):
    services = team.ambient.services
    with services.db.read() as session:
        shared = services.catalog.shared(session)
    return services.sources.look(name, shared, audience=Audience(services.people, person, own_sources=[name]))


def start_with(team, source, account=ODD):
    team.start(
        json.dumps({"it": source}).join(["sources: ", "\ntriggers: []"]), PEOPLE.replace("ana-dev", f'"{account}"')
    )


def test_copies_that_are_due_together_each_read_their_own_queue(team, bench, queues):
    team.start(REVIEWS + DIGEST, ANTHROPIC_API_KEY="")
    bench.run_for("2d")
    for person, own, other in ((ANA, "PR1", "PR2"), (BEN, "PR2", "PR1")):
        assert [(own in text, other in text) for text in team.dm(person)] == [(True, False)] * 2


def test_a_changed_account_starts_a_new_baseline_and_another_key_does_not(team, bench, queues):
    team.start(REVIEWS + WATCH)
    queues["bholt"].append(5)
    team.reload(REVIEWS + WATCH, PEOPLE.replace("ana-dev", "ana-new").replace("bholt", "bholt, jira: b"))
    bench.run_for("5m")
    assert team.dm(ANA) == [] and ["PR5" in text for text in team.dm(BEN)] == [True]


def test_a_missing_account_is_told_to_its_person_once_and_stops_nobody_else(team, bench, queues):
    team.start(REVIEWS + WATCH, NO_GITHUB)
    queues["ana-dev"].append(5)
    bench.run_for("2h")
    (told,) = team.dm(BEN)
    assert "Sam has no github account under 'people'; add 'github: …'" in told
    assert (len(team.dm(ANA)), team.dm(OWNER)) == (1, [])
    assert all("ana-dev" in request.query["q"] for request in bench.web.requests_to("/search/issues"))
    assert listing.trigger(team.ambient, "prs/ben").health == "amber"
    team.reload(REVIEWS + WATCH)
    bench.run_for("1m")
    assert listing.trigger(team.ambient, "prs/ben").health == "green"


def test_the_other_sources_of_a_copy_work_without_the_account(team, bench, queues):
    config = REVIEWS + '  news: {type: http, url: "${WEB}/news"}\n' + WATCH.replace("reviews", "[reviews, news]")
    bench.feed("news", [])
    team.start(config, NO_GITHUB)
    bench.run_for("10m")
    bench.feed("news", [{"id": "Launch"}])
    bench.run_for("2m")
    (told,) = team.dm(BEN)
    assert "Launch" in told and "has no github account" in told


def test_a_source_that_is_down_is_one_notice_to_the_owner_and_one_to_each_person(team, bench):
    bench.web.fail("/search/issues", times=None)
    team.start(REVIEWS + WATCH)
    bench.run_for("1h")
    assert [["failed 5 times" in text for text in team.dm(each)] for each in (OWNER, ANA, BEN)] == [[True]] * 3


def test_check_names_who_lacks_an_account(clock):
    text = NO_GITHUB + REVIEWS.replace("${WEB}", "https://x.test") + WATCH
    (warning,) = check(NOWHERE, settings(), clock.now(), 1, {"triggers.yaml": text}).warnings
    assert warning.message.endswith("reads person.github, which is missing for ben")


def test_by_default_it_is_for_the_owner_who_is_not_given_anothers_account(team, queues):
    team.start(REVIEWS + "triggers: []")
    with pytest.raises(NoAccount, match="Olive has no github account under 'people'; add an entry"):
        look(team, "#ops", "reviews")
    team.reload(REVIEWS + "triggers: []", PEOPLE + "  me: {slack: owner, github: ana-new}\n")
    assert look(team, "#ops", "reviews").items[0]["title"] == "PR4"


def test_an_account_stays_one_value_in_an_address_and_a_body(team, bench):
    bench.web.route("/open", handler=lambda request: [{"id": request.query["agent"], "body": request.json["who"]}])
    url = "${WEB}/open?agent={{ person.github }}"
    start_with(team, {"type": "http", "url": url, "method": "POST", "json": {"who": "{{ person.github }}"}})
    assert look(team, ANA).items == [{"id": ODD, "body": ODD}]


def test_an_account_is_bound_in_a_query(team, bench):
    with sqlite3.connect(bench.directory / "shop.db") as shop:
        shop.execute("create table t as select 1 id, ? agent union select 2, 'bholt'", [ODD])
    shop.close()
    start_with(
        team,
        {"type": "sql", "url": "sqlite:///shop.db", "query": "select id from t where agent = '{{ person.github }}'"},
    )
    assert (look(team, ANA).items, look(team, BEN).items) == ([{"id": "1"}], [{"id": "2"}])
    with pytest.raises(NoAccount):
        look(team, OWNER)


def test_an_account_is_one_argument_and_a_name_is_the_files_not_slacks(team):
    program = [sys.executable, "-c", "import sys, json; print(json.dumps([{'id': each} for each in sys.argv[1:]]))"]
    start_with(team, {"type": "command", "command": [*program, "{{ person.github }}", "{{ person }}"]})
    assert look(team, ANA).items == [{"id": ODD}, {"id": "ana"}]


def test_an_account_adds_no_term_to_a_search(team, bench):
    start_with(team, {"type": "github", "list": "assigned", "url": "${WEB}", "user": "{{ person.github }}"})
    with pytest.raises(SourceError, match="not a GitHub login"):
        look(team, ANA)
    bench.web.route("/api/0/organizations/acme/issues/", [])
    query = "assigned:{{ person.github }}"
    start_with(team, {"type": "sentry", "org": "acme", "url": "${WEB}", "token": "abcdef", "query": query})
    look(team, ANA)
    assert bench.web.requests_to("/api/0/organizations/acme/issues/")[0].query["query"].endswith(f'assigned:"{ODD}"')


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ({"type": "file", "path": "{{ person.github }}.csv"}, "'path' takes no template"),
        ({"type": "sql", "url": "sqlite:///a", "query": "select 1 where a like '%{{ person.x }}%'"}, "whole value"),
        ({"type": "http", "url": "https://{{ person.host }}/a"}, "host cannot come from a template"),
    ],
)
def test_person_is_refused_where_it_would_not_be_filled_in(source, words):
    with pytest.raises(ConfigError, match=words):
        parse_source(source, {})


def test_braces_in_a_sentry_query_that_names_no_person_stay_text():
    assert parse_source({"type": "sentry", "org": "a", "token": "t", "query": '"{{ user }}"'}, {}).accounts_used == []


@pytest.mark.parametrize(
    ("keys", "asked"),
    [
        ("channel: ben", "Write Sam a short digest"),
        ("channel: '#ops', vars: {founder: Dana}", "Write Dana a short digest"),
        ("forEach: [ben], prompt: 'Greet {person} from {founder}'", "Greet Sam from Olive"),
        ("prompt: 'Greet {person}'", "Greet Olive"),
        ("forEach: [ben], prompt: 'Greet {person}', vars: {person: Pat}", "Greet Pat"),
    ],
)
def test_a_prompt_names_whom_the_run_is_for(team, bench, keys, asked):
    team.start(f"triggers: [{{name: a, type: cron, schedule: '0 9 * * *', sources: [], {keys}}}]")
    bench.run_for("2h")
    assert asked in str(bench.model.requests[0].body)


def test_a_message_has_person_and_people_but_none_of_their_secrets(team, bench):
    message = (
        "{person} is {{ person.github }}. {% for each in people if each.slack != person.slack %}"
        "{{ each.name }} ({{ each.key }}, {{ each.token | default('no token') }}){% endfor %}"
    )
    config = f"triggers: [{{name: a, type: cron, schedule: '0 9 * * *', channel: ben, message: {json.dumps(message)}}}]"
    team.start(config, PEOPLE.replace("ana-dev", "ana-dev, token: hunter22"))
    bench.run_for("2h")
    assert team.dm(BEN)[0].startswith("Sam is bholt. Morgan (ana, no token)")


@pytest.mark.parametrize("key", ["", "sk-standin"])
def test_the_tokens_queue_is_not_passed_off_as_a_teammates(team, bench, queues, key):
    everybody = PEOPLE + "  me: owner\n"
    team.start(TOKENS + DIGEST, everybody, **({} if key else {"ANTHROPIC_API_KEY": ""}))
    bench.run_for("2h")
    words = "that the source's token belongs to, which the owner, Olive, set up"
    assert words in team.dm(ANA)[0] and "not looked up for Morgan" in team.dm(ANA)[0]
    assert words not in team.dm(OWNER)[0]
    assert ["token belongs to" in str(request.body) for request in bench.model.requests] == [True] * (3 if key else 0)


@pytest.mark.parametrize(
    ("user", "person", "told", "item"),
    [
        ('user: "{{ person.github }}", ', ANA, "were read for Morgan, as the GitHub user ana-dev", "PR1"),
        ('user: "{{ person.github }}", ', BEN, "Sam has no github account", None),
        ("", ANA, "were not looked up for Morgan", "PR3"),
    ],
)
def test_a_teammate_who_asks_what_waits_on_them_is_told_whose_it_is(team, bench, queues, user, person, told, item):
    team.start(TOKENS.replace("readers", f"{user}readers") + "triggers: []", NO_GITHUB)
    team.answers.append(tool_call("look", source="reviews"))
    team.say(person, "Which PRs wait on me?")
    result = str(bench.model.requests[1].body["messages"][-1])
    assert told in result
    assert re.findall(r"PR\d", result) == ([item] if item else [])
