"""Watches that are asked for in a model's own words, and those that would have stayed silent for ever."""

import pytest

from bot.config.expressions import Expression, ExpressionError
from bot.sources import page_text
from bot.store.tables import Approval
from bot.units import as_interval
from tests.conversations.watching import DEEP, approve, ask, card, last_result, start, watch
from tests.standins.github import GitHub
from tests.standins.model import tool_call
from tests.standins.slack_workspace import OWNER

PLAN = "<div class=plan><h2>%s</h2><p class=price>%s</p></div>"
PLANS = f"<p>Home<p>Docs<p>We use cookies<main>{PLAN % ('Team', '799,00 €')}{PLAN % ('Business', '1.799,00 €')}</main>"
SECOND_PRICE = ".plan:nth-child(2) .price"


@pytest.fixture
def talk(idle):
    return start(idle)


@pytest.mark.parametrize(
    "words, interval",
    [("Hourly", "1h"), ("once a day", "1d"), ("every 5 minutes", "5 minutes"), ("every so often", "every so often")],
)
def test_an_interval_in_words(words, interval):
    assert as_interval(words) == interval


def test_a_watch_is_made_daily_and_then_hourly(talk):
    assert "Looks: every 1d" in watch(talk, every="daily", **DEEP)
    talk.answers.append(tool_call("change_trigger", name="queue depth", schedule="hourly"))
    talk.say(OWNER, "Make that hourly")
    assert "looks every 1h" in last_result(talk)


@pytest.mark.parametrize("when", ["title contains 'pay'", "'pay' in item.title.lower()"])
def test_another_languages_way_to_look_for_words_is_answered_with_ours(when):
    with pytest.raises(ExpressionError, match=r"in lower\(item.title\)"):
        Expression(when)


def test_the_card_and_the_model_are_told_of_words_that_only_letter_case_hides(talk):
    caution = "letter case counts, so “checkout” does not find “Checkout”."
    assert caution in ask(talk, source="errors", when="'checkout' in item.title") and caution in card(talk).shown
    assert "letter case" not in ask(talk, source="errors", when="'checkout' in lower(item.title)")


def test_a_pull_requests_number_is_not_taken_for_its_id(talk, bench):
    GitHub(bench.web).pull()
    assert "they look like 'acme/api#1'" in ask(talk, source="prs", when="item.id == 1")
    assert "waits for approval" in ask(talk, source="prs", when="item.id == 'acme/api#1'")


def test_a_page_with_two_prices_has_no_number_and_one_that_loses_its_number_is_told(talk, bench):
    url = bench.web.route("/plans", text=PLANS)
    assert "Give `select`" in ask(talk, said=url, url=url, when="number < 1500") and not bench.rows(Approval)
    assert page_text.read(PLANS, find="")["hints"][SECOND_PRICE] == "1.799,00 €"
    assert "waits for approval" in ask(talk, said=url, url=url, when="number < 1500", select=SECOND_PRICE)
    approve(talk)
    bench.web.route("/plans", text=PLANS.replace("1.799,00 €", "1.799,00 €, now 999,00 €"))
    bench.run_for("90m")
    [notice] = bench.notices()
    assert "'number' is null" in notice


def test_a_link_may_be_given_as_the_source_and_its_card_shows_prices_rather_than_the_menu(talk, bench):
    url = bench.web.route("/plans", text=PLANS)
    assert "7 lines, among them “799,00 € / 1.799,00 €”" in ask(talk, said=url, source=url)


def test_a_field_of_a_list_within_json_leads_to_that_list(talk, bench):
    url = bench.web.route("/stock", {"data": [{"sku": "a", "price": 5}], "at": 1})
    assert "give `items`: data" in ask(talk, said=url, url=url, when="price < 4")
    assert "a (price 5)" in ask(talk, said=url, url=url, when="price < 4", items="data", id="sku")


def test_the_model_is_not_sent_to_a_users_own_action_that_is_called_watch(idle):
    own = 'actions: {watch: {type: http, url: "${WEB}/star", description: Star a repository.}}\n'
    talk = start(idle, own + "agents: {default: {toolsAllowed: [watch]}}\ntriggers: []\n")
    talk.say(OWNER, "Tell me when it rains")
    [request] = talk.asked("chat")
    [tool] = [each for each in request.body["tools"] if each["name"] == "watch"]
    assert "Star a repository" in tool["description"]
    assert "call `watch`" not in request.system and "call `ignore`" in request.system
