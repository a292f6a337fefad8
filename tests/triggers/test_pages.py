"""What is news of a web page."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.delivery.text import plain
from bot.triggers import diffs
from tests.triggers.test_changed_lines import prose, told

WATCH = """
    sources: {shop: {type: page, url: "${WEB}/shop"}}
    triggers: [{name: watch, %s}]
"""
PLAIN = "type: heartbeat, every: 1h, preFilter: shop, budgetUsd: 0"
A, B, C = (["Basic", "Free", "Pro", price, "Contact us"] for price in ("$49", "$59", "$69"))


def serve(bench, lines):
    html = "<title>Shop</title>" + "".join(f"<p>{line}</p>" for line in lines)
    bench.web.route("/shop", text=html, headers={"Content-Type": "text/html"})


def watching(bench, lines, trigger=PLAIN):
    serve(bench, lines)
    bench.start(WATCH % trigger).run_for("61m")


def show(bench, *versions, each="1h"):
    for lines in versions:
        serve(bench, lines)
        bench.restart().run_for(each)


def said(bench):
    return [plain(post) for post in bench.posts()]


def test_a_change_deep_in_a_long_page_is_posted_as_its_lines(bench):
    lines = prose(3_000)
    watching(bench, [*lines[:2_500], *A, *lines[2_500:]])
    show(bench, [*lines[5:2_500], *B, "*New* <b>plan</b>", *lines[2_500:], *lines[:5]])
    (post,) = said(bench)
    assert "after “Pro”, “$49” → “$59”" in post and "added “*New* plan”" in post
    assert "Clause" not in post and not bench.model.requests


@pytest.mark.parametrize("length", [0, 3_000])
def test_the_model_gets_the_changed_lines_and_not_those_that_moved(bench, length):
    watching(bench, [*prose(length), *A], "type: heartbeat, every: 1h, preFilter: shop")
    show(bench, [*B[4:], *prose(length), *B[:4]])
    changed = told(bench)["item"]["changed_lines"]["text"].splitlines()
    assert [line for line in changed if line[0] in "+-"] == ["- $49", "+ $59"] and "  Pro" in changed


def test_order_spacing_and_an_empty_page_are_no_news(bench):
    watching(bench, A)
    show(bench, A[::-1], ["Basic Free", "Pro", "$ 49", "Contact\n\n us"])
    show(bench, [], each="5h")
    show(bench, A)
    assert bench.messages() == []
    show(bench, [], B)
    assert "“$49” → “$59”" in said(bench)[0]


@pytest.mark.parametrize(
    "trigger",
    [
        PLAIN,
        "type: heartbeat, every: 1h, budgetUsd: 0, preFilter: {sources: shop, when: shop.number > 50}",
        "type: status_change, every: 1h, source: shop, field: text, channel: inbox",
        "type: status_change, every: 1h, source: shop, field: number, channel: inbox",
    ],
)
def test_a_page_that_flips_is_told_once(bench, trigger):
    watching(bench, A, trigger)
    show(bench, B, A, B, A, A, B, C)
    first, second = said(bench)
    assert "49" in first and "59" in first and "59" in second and "69" in second


def test_a_return_is_news_once_it_has_stayed(bench):
    watching(bench, A, PLAIN.replace("1h", "6h"))
    show(bench, A, B, A, each="6h")
    bench.run_for("36h")
    assert len(said(bench)) == 1
    bench.run_for("3d")
    assert len(said(bench)) == 2 and "“$59” → “$49”" in said(bench)[1]


@pytest.mark.parametrize("running, down", [("3d", "1s"), ("1s", "21d")])
def test_a_price_that_goes_back_much_later_is_news_at_once(bench, running, down):
    watching(bench, A, PLAIN.replace("1h", "6h"))
    show(bench, A, B, each="6h")
    bench.run_for(running)
    serve(bench, A)
    bench.restart(after=down).run_for("6h")
    assert len(said(bench)) == 2 and "“$59” → “$49”" in said(bench)[1]


@pytest.mark.parametrize("watch", ["\"'$49' not in shop.text\"", "shop.number > 50"])
def test_a_threshold_judges_the_text_but_not_an_empty_page(bench, watch):
    watching(bench, A, f"type: threshold, every: 1h, watch: {watch}, budgetUsd: 0")
    show(bench, [], each="4h")
    assert bench.messages() == []
    show(bench, B)
    assert len(said(bench)) == 1 and "$59" in said(bench)[0]


def test_a_digest_has_the_changed_lines(bench):
    watching(bench, A, "type: cron, schedule: '0 * * * *', sources: [shop], budgetUsd: 0")
    show(bench, B)
    assert "“$49” → “$59”" in said(bench)[-1]


@given(*[st.lists(st.sampled_from("abcdef"), max_size=12)] * 2)
def test_the_changed_lines_are_exactly_those_that_one_version_has_more_of(old, new):
    shown = diffs.written(diffs.changes_but_moves(old, new), old, new).splitlines()
    removed, added = ([line[2:] for line in shown if line.startswith(sign)] for sign in ("- ", "+ "))
    if not any("not shown" in line for line in removed):
        assert sorted(old + added) == sorted(new + removed) and not set(removed) & set(added)
