"""Sources share the room in a request fairly, and news that does not fit comes later."""

import re

import pytest

from bot.triggers import plain
from bot.triggers.base import MAX_FINDINGS
from tests.standins.model import tool_call

CONFIG = """
    actions: {tidy: {type: http, url: "${WEB}/prs"}}
    agents: {clerk: {toolsAllowed: [tidy]}}
    sources: {charges: {type: http, url: "${WEB}/charges"}, prs: {type: http, url: "${WEB}/prs"}}
    triggers: [{name: it, schedule: "0 9 * * *", %s}]
"""
LIMIT = "budgetUsd: 0.1, model: claude-sonnet-5-5"
KINDS = {
    "cron": f"type: cron, sources: [charges, prs], {LIMIT}",
    "heartbeat": f"type: heartbeat, sources: [charges, prs], {LIMIT}",
    "pre-filter": f"type: heartbeat, preFilter: charges, baseline: false, sources: prs, {LIMIT}",
}
PRS = [{"id": n, "title": f"Change {n}"} for n in range(3)]


def charges(count, size=3_000):
    return [{"id": f"ch_{n}", "metadata": ["x"] * (size // 4)} for n in range(count)]


def new_charges(request):
    return re.findall(r'"change":"new","item":\{"id":"(ch_\d+)"', request.prompt)


@pytest.fixture
def bench(bench):
    bench.feed("charges", charges(40))
    bench.feed("prs", PRS)
    return bench


@pytest.mark.parametrize("kind", KINDS)
def test_large_charges_push_out_no_pull_request_new_or_unchanged_and_each_comes_once(bench, kind):
    bench.start(CONFIG % KINDS[kind]).run_for("10d")
    requests = bench.model.requests
    assert new_charges(requests[2]), "charges still wait while the pull requests are no longer news"
    assert all(pull["title"] in request.prompt for request in requests for pull in PRS)
    assert [key for request in requests for key in new_charges(request)] == [each["id"] for each in charges(40)]


def test_a_run_that_posts_a_card_takes_on_only_the_news_that_its_model_saw(bench):
    bench.model.queue("Seen.", tool_call("tidy"))
    bench.start(CONFIG % f"{KINDS['cron']}, agent: clerk").run_until("2027-01-06 09:00")
    first, second, third = (new_charges(each) for each in bench.model.requests if len(each.body["messages"]) == 1)
    assert second and third[0] == f"ch_{len(first + second)}"


def test_news_gets_on_however_much_is_unchanged_in_another_source(bench):
    bench.feed("charges", [])
    bench.feed("prs", [{"id": n, "title": f"Change {n}"} for n in range(200)])
    bench.start(CONFIG % KINDS["cron"].replace("0.1", "0")).run_until("09:00")
    bench.feed("charges", charges(2, size=7_000))
    bench.reload(CONFIG % KINDS["cron"].replace("0.1", "0.04"))
    bench.run_for("2d")
    assert list(map(new_charges, bench.model.requests)) == [["ch_0"], ["ch_1"]]


@pytest.mark.parametrize("model", [True, False])
def test_the_limits_on_the_number_of_items_are_shared_too(bench, model):
    bench.feed("charges", charges(MAX_FINDINGS + 5, size=0))
    bench.start(CONFIG % KINDS["cron"].replace("0.1", "0.9"), model=model).run_until("09:00")
    (post,) = bench.posts()
    assert all(pull["title"] in post for pull in PRS) and post.index("charges") < post.index("Change 0")
    assert f"{MAX_FINDINGS + 8 - (MAX_FINDINGS if model else plain.MAX_LINES)} more items wait" in post
