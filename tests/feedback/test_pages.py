"""A page is one item, so less of it means fewer of its lines."""

import pytest

from bot.operations import rules as listing
from tests.feedback.conftest import config
from tests.harness import ME
from tests.standins.model import tool_call
from tests.standins.slack import OWNER

PRICING = "{name: pricing, type: heartbeat, every: 1h, preFilter: shop, budgetUsd: 0}"
NO_VISITORS = "'Visitors' in line"


def serve(team, price, visitors):
    lines = ["Plans", f"Pro ${price}", "Contact us", f"Visitors today: {visitors}"]
    team.bench.web.route("/shop", text="\n".join(lines), headers={"Content-Type": "text/plain"})


def begin(team, trigger=PRICING, **options):
    serve(team, 40, 1)
    shop = '  shop: {type: page, url: "${WEB}/shop"}\ntriggers:'
    team.start(config(trigger).replace("triggers:", shop), **options).bench.run_for("61m")


def change(team, price, visitors):
    """The posts that it leads to."""
    before = len(team.bench.slack.messages())
    serve(team, price, visitors)
    team.bench.run_for("1h")
    return team.bench.slack.messages()[before:]


def test_a_thumbs_down_hides_a_line_and_the_rest_of_the_page_is_still_watched(team):
    begin(team, model=False)
    change(team, 40, 2)
    [post] = change(team, 40, 3)
    team.react(OWNER, post)
    team.click(OWNER, team.thread(post)[-1], "Lines with “Visitors today:”")
    card = team.card.visible
    assert "skip every line where" in card and "hidden 2 of 2 changed lines" in card and "1 of 4 in the source" in card
    assert "everything" not in card
    team.react(OWNER, team.card, "white_check_mark")

    assert change(team, 40, 4) == change(team, 40, 5) == []
    assert team.bench.runs("pricing")[-1].reason == "1 page, 1 line hidden by rule 1, none new"
    [post] = change(team, 45, 6)
    assert "“Pro $40” → “Pro $45”" in post.visible and "Visitors" not in post.visible
    assert change(team, 45, 6) == []
    [rule] = listing.listed(team.ambient)
    assert (rule.hidden, rule.items[0].title) == (3, "Visitors today: 6")

    listing.remove(team.ambient, ME, rule.id)
    assert change(team, 45, 6) == change(team, 45, 6) == []
    assert "“Visitors today: 6” → “Visitors today: 7”" in change(team, 45, 7)[0].visible


@pytest.mark.parametrize("since_the_start", [True, False])
def test_a_hidden_line_reaches_no_prompt_not_even_as_what_the_page_said_before(team, since_the_start):
    asks = PRICING.replace(", budgetUsd: 0", "")
    ignoring = asks.replace("}", f', ignore: "{NO_VISITORS}"}}')
    begin(team, ignoring if since_the_start else asks)
    team.bench.reload(team.bench.path.read_text().replace(asks, ignoring))
    change(team, 45, 2)
    [request] = team.bench.model.requests
    assert "Pro $45" in request.text and "Visitors" not in request.text


def test_a_rule_that_would_hide_the_whole_page_goes_back_to_the_model(team):
    begin(team)
    [post] = change(team, 40, 2)
    whens = "'Visitors' in item.text", NO_VISITORS
    team.answers.extend(tool_call("ignore", trigger="pricing", when=when) for when in whens)
    team.react(OWNER, post)
    first, second, _ = team.asked("chat")
    assert "hides lines of a page" in first.text and "hides the whole page" in second.text
    assert team.cards() == ["pending"] and NO_VISITORS in team.card.visible
