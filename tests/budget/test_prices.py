from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.budget.prices import HIDDEN_TOKENS, Unpriced, price_of
from bot.config.shared import PriceSpec
from bot.money import dollars, micros
from tests.conftest import START
from tests.standins import model_prices

MODELS = st.sampled_from(sorted(model_prices.PRICES))
TOKENS = st.integers(0, 150_000)


def usage(read, wrote, short=0, long=0, cached=0, **more):
    return {
        "input_tokens": read,
        "output_tokens": wrote,
        "cache_creation_input_tokens": short + long,
        "cache_read_input_tokens": cached,
        "cache_creation": {"ephemeral_5m_input_tokens": short, "ephemeral_1h_input_tokens": long},
        **more,
    }


@given(MODELS, TOKENS, TOKENS, TOKENS, TOKENS, TOKENS)
def test_a_cost_agrees_with_an_independent_price_list(model, read, wrote, short, long, cached):
    used = usage(read, wrote, short, long, cached)
    assert price_of(model, {}, START).cost(used) == model_prices.cost(model, used)


@given(MODELS, TOKENS, st.integers(1, 4096), st.floats(0, 1), st.sampled_from(["us", "global", None]))
def test_no_answer_costs_more_than_its_worst_case(model, request_bytes, max_tokens, share, geo):
    price = price_of(model, {}, START)
    for read in (request_bytes + HIDDEN_TOKENS, int(request_bytes * share)):
        assert price.cost(usage(read, max_tokens, inference_geo=geo)) <= price.worst_case(request_bytes, max_tokens)


@pytest.mark.parametrize(("read", "cost"), [(100_000, 10_500), (100_001, 52_501)])
def test_a_long_prompt_pays_the_higher_rate_on_everything(read, cost):
    assert price_of("claude-haiku-5-5", {}, START).cost(usage(read, 1000)) == cost


def test_a_model_with_no_price_is_refused_with_the_line_to_add():
    with pytest.raises(Unpriced, match=r"prices: \{my-model: \{input"):
        price_of("my-model", {}, START)


@pytest.mark.parametrize("model", ["my-model", "claude-sonnet-5-5"])
def test_the_configured_price_wins(model):
    own = {model: PriceSpec(input=Decimal(7), output=Decimal(11))}
    assert price_of(model, own, START).cost(usage(100, 10)) == 810


@pytest.mark.parametrize("used", [None, {}, {"input_tokens": 5}, usage(-1, 5), usage(5, "5"), usage(5, None)])
def test_usage_that_says_nothing_is_not_taken_for_free(used):
    assert price_of("claude-sonnet-5-5", {}, START).cost(used) is None


@pytest.mark.parametrize(
    ("amount", "text"), [(0, "$0.00"), (7, "<$0.0001"), (4_200, "$0.0042"), (50_000, "$0.05"), (1_234_567, "$1.23")]
)
def test_money_is_shown_with_the_places_that_matter(amount, text):
    assert dollars(amount) == text


def test_a_limit_is_never_rounded_up():
    assert (micros(0.29), micros(Decimal("0.0000019"))) == (290_000, 1)


@pytest.mark.parametrize(("model", "hinted"), [("ollama:qwen3", True), ("openai:x", False), ("claude-x", False)])
def test_an_unpriced_id_with_no_prefix_is_told_where_it_goes(model, hinted):
    assert ("it goes to Anthropic" in str(Unpriced(model))) == hinted
